/* What all of jlt's commands have in common. */
#include "support/test.h"

#include <string.h>

TEST(the_version_names_llvm_or_says_that_there_is_none) {
    test_assert_contains(test_output(TEST_JLT " --version"),
                         JLT_WITH_LLVM ? "(LLVM " : "(without LLVM)");
}

TEST(every_listed_command_has_help_and_refuses_an_unknown_option) {
    char *names = test_output(TEST_JLT " --help | sed -n 's/^  \\([a-z]*\\) .*/\\1/p'");
    test_assert_contains(names, "run\nopt\n");
    for (char *name = strtok(names, "\n"); name; name = strtok(NULL, "\n")) {
        test_assert_contains(test_output(TEST_JLT " %s --help", name),
                             test_format("usage: jlt %s ", name));
        test_result wrong = test_run(TEST_JLT " %s --nonsense", name);
        ck_assert_int_eq(wrong.status, 2);
        test_assert_contains(wrong.err, "unknown option --nonsense");
        if (strcmp(name, "doctor") != 0) /* the one that needs no argument */
            ck_assert_int_eq(test_run(TEST_JLT " %s", name).status, 2);
    }
}

TEST(an_unknown_command_is_wrong_usage) {
    test_result result = test_run(TEST_JLT " nonsense");
    ck_assert_int_eq(result.status, 2);
    test_assert_contains(result.err, "unknown command 'nonsense'");
}

TEST(output_that_cannot_be_written_is_an_error) {
    test_result result = test_run(TEST_JLT " --help >/dev/full");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "No space left");
}
