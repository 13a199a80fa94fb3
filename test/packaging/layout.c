/* What depends on what: jlt loads LLVM only where it must, and the checks of the build work. */
#include "support/test.h"

#include <string.h>

#define PROFILE TEST_SOURCE_DIR "/test/recorder/fixtures/v1.jlt"

static bool loads_llvm(const char *arguments) {
    test_output("rm -f log.*; LD_DEBUG=files LD_DEBUG_OUTPUT=log " TEST_JLT
                " %s; grep -q libc.so log.*",
                arguments);
    return test_run("grep -E 'file=lib(LLVM|gc[.])' log.*").status == 0;
}

TEST(no_view_and_no_recording_loads_llvm_or_libgc) {
    static const char *const commands[] = {"--version",
                                           "run --help",
                                           "record -- true",
                                           "trace --list",
                                           "report " PROFILE,
                                           "export --format html " PROFILE,
                                           "report " TEST_SOURCE_DIR
                                           "/test/import/fixtures/clang22.json"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        ck_assert_msg(!loads_llvm(commands[i]), "%s", commands[i]);
    test_write_file("p.jl", "println(1)\n");
    ck_assert_int_eq(loads_llvm("run p.jl"), JLT_WITH_LLVM);
}

LOOP_TEST(without_its_llvm_part_a_command_says_what_to_install_and_writes_nothing, 2) {
    test_result result =
        test_run("mkdir bin && cp " TEST_JLT " bin && touch in && bin/jlt %s --profile p.jlt in",
                 _i ? "run" : "opt");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(
        result.err, JLT_WITH_LLVM
                        ? "/libjl_timing_compiler.so, which is missing: keep lib/jl_timing beside"
                        : "install LLVM 22 or 19 and libgc");
    ck_assert_str_eq(test_output("ls"), "bin\nin\n");
}

static const char *const breaches[][2] = {
    {"jl_timing/a.c:profile/profile.h", "jl_timing may not use profile"},
    {"analysis/report/a.c:profile/source.h", "profile/source.h is private to profile"},
    {"analysis/a.h:llvm-c/Core.h", "analysis may not use LLVM"},
    {"new/a.c:stdio.h", "new has no rules"},
};

LOOP_TEST(the_include_check_catches_each_kind_of_breach, sizeof breaches / sizeof *breaches) {
    const char *breach = breaches[_i][0], *header = strchr(breach, ':') + 1;
    test_result result = test_run("file=src/%.*s && mkdir -p $(dirname $file) && echo '#include "
                                  "\"%s\"' >$file && " TEST_SOURCE_DIR
                                  "/scripts/check-includes src " TEST_SOURCE_DIR "/src/folders.txt",
                                  (int)(header - 1 - breach), breach, header);
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.out, breaches[_i][1]);
}

TEST(the_closing_count_gives_each_reason_for_a_skip) {
    test_write_file("a", "skipped no perf\nskipped no Julia here\nran 5\n");
    test_write_file("b", "skipped no perf\nran 5\n");
    ck_assert_str_eq(
        test_output(TEST_SOURCE_DIR "/scripts/count-tests a b"),
        "1 skipped: no Julia here\n2 skipped: no perf\n7 passed, 0 failed, 3 skipped\n");
}
