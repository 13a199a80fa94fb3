/* The table that both shells read, held to what jlt really takes. */
#include "support/test.h"

#include <string.h>

#define ROWS "sed -n \"s/^    '\\(.*|.*\\)'$/\\1/p\" '" TEST_BUILD_DIR "/gen/completions/jlt'"

TEST(every_option_exists_and_takes_a_value_if_its_row_says_so) {
    char *rows =
        test_output(ROWS " | awk -F'|' '$2 ~ /^--?[a-zA-Z]/ { print $1, $2, $3 != \"\" }'");
    test_assert_contains(rows, "report --watch 0\n");
    for (char *row; (row = strsep(&rows, "\n")) && *row;) {
        char *flag = strrchr(row, ' ');
        *flag++ = '\0';
        const char *said = test_run(TEST_JLT " %s", row).err;
        ck_assert_msg(!strstr(said, "unknown option"), "%s: %s", row, said);
        bool is_attached = strstr(row, " -O");
        ck_assert_msg(is_attached || (strstr(said, "needs a value") != NULL) == (*flag == '1'),
                      "%s: %s", row, said);
    }
}

TEST(every_long_option_of_the_sources_is_offered) {
    const char *offered = test_output(ROWS " | cut -d'|' -f1,2");
    char *options = test_output(
        "cd '" TEST_SOURCE_DIR "/src/cli' && grep -o '{\"[a-z-]*\", [a-z]*_argument' *.c | "
        "sed 's/\\.c:{\"/|--/; s/\".*//' | grep -v -e '--output$' -e '--pid$'"); /* -o and -p */
    test_assert_contains(options, "diff|--vs\n");
    for (char *option; (option = strsep(&options, "\n")) && *option;)
        test_assert_contains(offered, test_format("%s\n", option));
}

/* A wrong value gets a message that lists the right ones. */
TEST(the_values_of_an_option_are_those_that_jlt_names) {
    char *rows =
        test_output(ROWS " | awk -F'|' '$3 ~ /^words . *[^ ]* / { print $1, $2 \"|\" $3 }'");
    test_assert_contains(rows, "report --sort|words self total count\n");
    for (char *row; (row = strsep(&rows, "\n")) && *row;) {
        const char *option = strsep(&row, "|");
        char *named =
            test_output(TEST_JLT " %s nonsense %s a b 2>&1 | sed -E -n 's/, not .*//; 1s/.*( "
                                 "takes| is) //p' | tr -cs 'a-z_-' "
                                 "'\\n' | grep -vx or | sort",
                        option, strcmp(option, "export --measure") == 0 ? "--format folded" : "");
        ck_assert_str_eq(test_output("printf '%%s\\n' %s | sort", row + strlen("words ")), named);
    }
}

TEST(an_unknown_placeholder_stops_the_build) {
    test_write_file("jlt",
                    "#!/bin/sh\ncase $1 in --help) echo '  odd' ;;\n"
                    "odd) printf 'usage: jlt odd\\n\\nsummary\\n\\n  --x THING  y\\n' ;; esac\n");
    test_result result =
        test_run("chmod +x jlt && '" TEST_SOURCE_DIR "/scripts/completions' ./jlt '" TEST_SOURCE_DIR
                 "/packaging/completions/jlt.zsh.in'");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "jlt odd --help has the unknown placeholder THING");
}
