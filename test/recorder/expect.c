#include "recorder/fixture.h"

#include <unistd.h>

static void compile(const char *instance, uint64_t pass_ns) {
    JL_TIMING_ON(COMPILE, compile, subject(instance));
    JL_TIMING(LLVM_OPT, GVNPass);
    spend(pass_ns);
}

static void assert_fails(jlt_verdict verdict, const char *message) {
    ck_assert_msg(!verdict.holds, "%s", verdict.message);
    test_assert_contains(verdict.message, message);
}

TIMING_TEST(compiles_are_counted_by_instance_and_by_method) {
    start_with_fake_clock();
    compile("f(Int64)", 10);
    compile("f(Bool)", 20);
    compile("f(Bool)", 30);
    ck_assert(jlt_expect_compiles("f(Int64)", 1).holds);
    ck_assert(jlt_expect_compiles("f", 3).holds);
    ck_assert(jlt_expect_compiles("g", 0).holds);
    assert_fails(jlt_expect_compiles("f(Bool)", 1),
                 "expected count of COMPILE/compile on f(Bool) to be 1, but it is 2 (count 2; ns: "
                 "total 50, self 0, min 20, p50 20, p90 30, p99 30, max 30)");
    assert_fails(jlt_expect_compiles("g", 1), "but it is 0");
}

TIMING_TEST(bounds_include_their_ends) {
    start_with_fake_clock();
    for (int i = 1; i <= 100; i++)
        compile(i % 2 ? "f()" : "g()", i);
    ck_assert(jlt_expect_pass_quantile("GVNPass", 0.99, 99).holds);
    assert_fails(jlt_expect_pass_quantile("GVNPass", 0.99, 98),
                 "expected p99_ns of */GVNPass on any subject to be at most 98, but it is 99");
    const uint64_t exact[] = {50, 2500, 2500, 1, 99, 49, 89, 99};
    for (jlt_metric metric = JLT_COUNT; metric <= JLT_P99_NS; metric++) {
        ck_assert(jlt_expect("f", "LLVM_OPT", NULL, metric, exact[metric], exact[metric]).holds);
        assert_fails(jlt_expect("f", "LLVM_OPT", NULL, metric, exact[metric] + 1, UINT64_MAX),
                     "to be at least");
    }
}

TIMING_TEST(an_expectation_cannot_pass_on_nothing) {
    capture_stderr("warnings");
    assert_fails(jlt_expect_compiles("f", 0), "call jlt_start first");
    start_with_fake_clock();
    compile("f()", 1);
    assert_fails(jlt_expect_pass_quantile("GvnPass", 0.5, 100), "no span matches");
    assert_fails(jlt_expect_pass_quantile("GVNPass", 99, 100), "write p99 as 0.99");
    jlt_block_begin(999, 0);
    assert_fails(jlt_expect_compiles("f", 1), "1 timings were dropped");
}

TIMING_TEST(the_macro_aborts_with_the_place_and_the_figures) {
    start_with_fake_clock();
    compile("f()", 1);
    JLT_ASSERT(jlt_expect_compiles("f", 1));
    pid_t child = fork();
    if (child == 0) {
        capture_stderr("message");
        JLT_ASSERT(jlt_expect_compiles("f", 2));
        _exit(0);
    }
    ck_assert_int_eq(wait_for(child), 128 + SIGABRT);
    test_assert_contains(test_read_file("message"), "expect.c:");
    test_assert_contains(test_read_file("message"), "on f to be 2, but it is 0");
}
