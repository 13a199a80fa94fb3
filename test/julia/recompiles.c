/* What a recompile costs. */
#include "julia/stock.h"

#include <stdlib.h>

/* The time in the instance's row of the report's table, or "" if it has none. */
static char *reported_ns(const char *instance) {
    return test_output(
        TEST_JLT " report --format json p.jlt | python3 -c \"import json, sys; "
                 "print(*(row['total_ns'] for row in json.load(sys.stdin).get('recompiled', []) "
                 "if row['instance'] == '%s'), end='')\"",
        instance);
}

TIMING_LOOP_TEST(a_recompile_costs_what_julia_says_with_its_inference_and_callees, 2) {
    char *output = stock_record(
        _i, "",
        "@noinline leaf(x) = x + 1\n"
        "@noinline middle(x) = leaf(x) + time()\n"
        "@generated slow(x) = (Libc.systemsleep(0.5); :x)\n"
        "top(x) = slow(leaf(x)) + middle(x)\n"
        "top(1)\n"
        "@noinline leaf(x::Int) = x / 2\n"
        "Base.cumulative_compile_timing(true); before = Base.cumulative_compile_time_ns()[2]\n"
        "top(1)\n"
        "print(Base.cumulative_compile_time_ns()[2] - before)\n");
    double theirs = strtod(output, NULL);
    ck_assert_double_gt(theirs, 500e6);
    ck_assert_double_eq_tol(strtod(reported_ns("Main.top(Int64)"), NULL), theirs, theirs / 5);
    ck_assert_str_eq(reported_ns("Main.middle(Int64)"), "None");
    ck_assert_str_eq(reported_ns("Main.slow(Float64)"), "");
}

TIMING_LOOP_TEST(an_invalidated_callee_of_new_code_has_its_own_cost, 2) {
    stock_record(_i, "",
                 "@noinline leaf(x) = x + 1\n"
                 "@generated slow(x) = (Libc.systemsleep(0.2); :x)\n"
                 "@noinline middle(x) = slow(leaf(x)) + time()\n"
                 "middle(1)\n"
                 "@noinline leaf(x::Int) = x / 2\n"
                 "top(x) = 2middle(x); top(1)\n");
    uint64_t ns = stock_figures("Main.middle(Int64)", "COMPILE", "recompile").total_ns;
    ck_assert_uint_gt(ns, 200 * MS);
    ck_assert_str_eq(reported_ns("Main.middle(Int64)"), test_format("%ju", (uintmax_t)ns));
    ck_assert_str_eq(reported_ns("Main.top(Int64)"), "");
}

TIMING_LOOP_TEST(compiling_into_a_package_image_is_no_recompile, 2) {
    test_output("mkdir -p Twice/src depot");
    test_write_file("Twice/src/Twice.jl",
                    "module Twice; @noinline go(x) = x + time(); go(1); end\n");
    test_output("JULIA_LOAD_PATH=\"$PWD:\" JULIA_DEPOT_PATH=\"$PWD/depot:\" " RECORD
                "--quiet --profile p.jlt -- %s -e 'using Twice'",
                stock_julia(_i));
    stock_load("p.jlt");
    ck_assert_uint_ge(stock_figures("Twice.go(Int64)", "COMPILE", "compile").count, 2);
    ck_assert_str_eq(reported_ns("Twice.go(Int64)"), "");
}
