/* No verdict passes on a build whose compilers were not timed. */
#include "builds/build.h"

static void record_gcc(void) {
    test_write_file("a.c", "int f(void) { return 1; }\n");
    test_write_file("Makefile", "$(shell gcc -MM a.c >a.d)\na.o: a.c; gcc -c a.c\n");
    test_write_file("budget", "time all <= 1 ms\n");
    test_output("unset MAKEFLAGS; " RECORD "make");
}

TIMING_TEST(a_gcc_build_is_refused) {
    record_gcc();
    test_output("cp p.jlt old.jlt");
    const char *commands[] = {"check budget p.jlt", "diff --threshold 10% p.jlt old.jlt"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        test_result result = test_run(TEST_JLT " %s", commands[i]);
        ck_assert_int_eq(result.status, 1);
        test_assert_contains(result.err, "p.jlt: it has no timed blocks to judge: cc1 ran");
    }
}

TIMING_TEST(an_up_to_date_build_passes_though_it_preprocesses) {
    record_gcc();
    test_output("unset MAKEFLAGS; " RECORD "make && mv p.jlt old.jlt && " RECORD "make");
    test_output(TEST_JLT " check budget p.jlt");
    test_output(TEST_JLT " diff --threshold 10%% old.jlt p.jlt");
}

TIMING_TEST(a_clang_that_cannot_be_hooked_is_refused) {
    record_gcc();
    test_output("cp /bin/true clang-77 && " RECORD "./clang-77 -c a.c");
    test_result result = test_run(TEST_JLT " check budget p.jlt");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "clang-77 ran");
}

TIMING_TEST(a_build_that_is_timed_in_part_says_so) {
    record_gcc();
    test_output(RECORD "sh -c 'gcc -c a.c && %s -x c -c a.c'", build_clang(CLANGS - 1));
    test_write_file("budget", "time all <= 1 min\ncompiles instance absent == 0\n");
    test_result result = test_run(TEST_JLT " check budget p.jlt");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "these figures leave out a compiler: cc1 ran");
    test_assert_contains(result.err, "budget:2: no instance matches 'absent'; cc1 ran");
}
