/* What the front end records. */
#include "language/language.h"

#include <llvm/Config/llvm-config.h>

/* The count in the row of t.csv that starts with `subject` and has `zone`; 0 if there is none. */
static long count_of(const char *subject, const char *zone) {
    const char *csv = test_read_file("t.csv"), *start = test_format("\n%s", subject);
    const char *cells = test_format(",%s,", zone);
    for (const char *row = csv; (row = strstr(row, start)); row++) {
        const char *found = memmem(row, strcspn(row + 1, "\n"), cells, strlen(cells));
        if (found)
            return strtol(found + strlen(cells), NULL, 10);
    }
    return 0;
}

static test_result record(const char *text) {
    test_write_file("p.jl", text);
    return test_run(RUN " --csv t.csv p.jl");
}

TIMING_TEST(each_instance_has_one_compile_with_its_phases) {
    static const char *const subjects[] = {
        "Main.square(Int64),Main.square,p.jl,2,",
        "Main.square(Float64),Main.square,p.jl,2,",
        "Main.fib(Int64),Main.fib,p.jl,3,",
        "Main.describe(Int64),Main.describe,p.jl,5,",
        "Main.describe(Bool),Main.describe,p.jl,7,",
        "Main.sumsquares(Vector{Float64}),Main.sumsquares,p.jl,9,",
        "\"Base.fill(Int64, Int64)\",Base.fill,prelude/collections.jl,",
    };
    static const char *const phases[] = {"LOWERING,lower", "INFERENCE,infer", "CODEGEN,emit",
                                         "LLVM_OPT,InstCombinePass", "LLVM_EMIT,pipeline"};
    ck_assert_int_eq(record(test_read_file(PROGRAMS "/specialize.jl")).status, 0);
    for (size_t i = 0; i < sizeof subjects / sizeof *subjects; i++) {
        ck_assert_int_eq(count_of(subjects[i], "COMPILE,compile"), 1);
        for (size_t j = 0; j < sizeof phases / sizeof *phases; j++)
            ck_assert_msg(count_of(subjects[i], phases[j]) > 0, "%s has no %s", subjects[i],
                          phases[j]);
    }
    ck_assert_str_eq(test_output("grep -c ,COMPILE,compile,1, t.csv"), "14\n");
    ck_assert_str_eq(test_output("grep -c ,COMPILE, t.csv"), "14\n");
    ck_assert_int_eq(count_of("[file p.jl]", "PARSING,parse"), 1);
}
END_TEST

TIMING_TEST(inlined_callee_is_compiled_and_pays_for_its_inference) {
    ck_assert_str_eq(record("inner(x) = x\nouter(x) = inner(x)\nprint(outer(1))").out, "1");
    ck_assert_int_eq(count_of("Main.inner(Int64)", "COMPILE,compile"), 1);
    ck_assert_int_eq(count_of("Main.inner(Int64)", "INFERENCE,infer"), 1);
    ck_assert_int_eq(count_of("Main.outer(Int64)", "INFERENCE,infer"), 1);
}
END_TEST

TIMING_TEST(only_what_is_needed_is_compiled) {
    ck_assert_str_eq(record("unused(x) = x\nf(x) = 2x + 1\nprint(f(1))").out, "3");
    ck_assert_str_eq(test_output("grep ,COMPILE, t.csv | cut -d, -f1"), "Main.f(Int64)\n");
}
END_TEST

TIMING_TEST(redefinition_recompiles_only_its_dependants) {
    ck_assert_int_eq(record(test_read_file(PROGRAMS "/redefinition_reaches_callers.jl")).status, 0);
    ck_assert_int_eq(count_of("Main.price(Int64)", "COMPILE,compile"), 3);
    ck_assert_int_eq(count_of("Main.price(Float64)", "COMPILE,compile"), 1);
    ck_assert_int_eq(count_of("Main.bill(Vector{Any})", "COMPILE,compile"), 1);
}
END_TEST

TIMING_TEST(nospecialize_leaves_one_instance) {
    const char *calls = "(x) = x isa Real\nfor x in Any[1, 2.5, \"a\", nothing] print(f(x)) end";
    ck_assert_str_eq(record(test_format("f%s", calls)).out, "truetruefalsefalse");
    ck_assert_str_eq(test_output("grep -c '^Main.f(.*,COMPILE,' t.csv"), "4\n");
    ck_assert_str_eq(record(test_format("f(@nospecialize x)%s", calls + 3)).out,
                     "truetruefalsefalse");
    ck_assert_str_eq(test_output("grep '^Main.f(.*,COMPILE,' t.csv | cut -d, -f1,7"),
                     "Main.f(Any),1\n");
}
END_TEST

TIMING_TEST(slow_method_lookup_is_a_zone_and_the_cache_spares_it) {
    const char *program = "f(x) = x\ng = 1\nfor i in 1:";
    ck_assert_int_eq(record(test_format("%s1 f(g) end", program)).status, 0);
    long once = count_of("[file p.jl]", "METHOD_LOOKUP,slow");
    ck_assert_int_gt(once, 0);
    ck_assert_int_eq(record(test_format("%s1000 f(g) end", program)).status, 0);
    ck_assert_int_eq(count_of("[file p.jl]", "METHOD_LOOKUP,slow"), once);
}
END_TEST

TEST(time_macro_gives_the_share_of_compiling) {
    test_write_file("p.jl", "f(x) = 2x\nprintln(@time f(1))\nprintln(@time f(2))");
    test_write_file("out", test_output(RUN " p.jl"));
    ck_assert_str_eq(test_output("sed -E 's/[0-9]+\\.[0-9]+/N/g' out"),
                     "  N seconds (N% compilation time)\n2\n  N seconds\n4\n");
}
END_TEST

TIMING_TEST(collections_are_zones) {
    ck_assert_int_eq(record(test_read_file(PROGRAMS "/collection_keeps_live_values.jl")).status, 0);
    ck_assert_int_gt(count_of("", "GC,collect"), 0);
}
END_TEST

TIMING_TEST(error_at_run_time_leaves_a_csv) {
    ck_assert_int_eq(record("f(v) = v[2]\nf([1])").status, 1);
    ck_assert_int_eq(count_of("Main.f(Vector{Int64})", "COMPILE,compile"), 1);
}
END_TEST

TIMING_TEST(error_inside_a_phase_ends_its_blocks) {
    ck_assert_int_eq(record("f(").status, 1);
    ck_assert_int_eq(count_of("[file p.jl]", "PARSING,parse"), 1);
    ck_assert_int_eq(record("for i in 1:2\n    x = Vector{<:i}\nend").status, 1);
    ck_assert_int_eq(count_of("Main.top-level scope at line 1,", "COMPILE,compile"), 1);
}
END_TEST

TIMING_TEST(a_fatal_error_of_llvm_leaves_a_csv) {
    test_write_file("p.jl", test_read_file(PROGRAMS "/specialize.jl"));
    test_result result = test_run(RUN " --passes 'loop(licm)' --csv t.csv p.jl");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "jlt: p.jl: cannot compile: LICM requires MemorySSA");
    test_assert_contains(test_read_file("t.csv"), ",LLVM_INIT,warm_up,1,");

#if LLVM_VERSION_MAJOR >= 22
    /* Named alone, this pass insists on a fixed point, which it misses on a later instance. */
    test_write_file("p.jl", test_format("square(x) = x * x\nsquare(2)\n%s",
                                        test_read_file(PROGRAMS "/hotloop.jl")));
    result = test_run(RUN " --passes instcombine --csv t.csv p.jl");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "jlt: p.jl: cannot compile: Instruction Combining");
    ck_assert_int_eq(count_of("Main.square(Int64)", "COMPILE,compile"), 1);
#endif

    result = test_run(RUN " --passes trigger-crash-module p.jl");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "LLVM crashed");
}
END_TEST

TEST(timings_overwrite_neither_the_program_nor_each_other) {
    static const char *const commands[] = {RUN " --csv p.jl", RUN " --profile ./p.jl",
                                           "JL_TIMING_CSV=p.jl " RUN, "JL_TIMING_PROFILE=p.jl " RUN,
                                           RUN " --csv t --profile t"};
    test_write_file("p.jl", "print(1)");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        test_result result = test_run("%s p.jl", commands[i]);
        ck_assert_int_eq(result.status, 1);
        test_assert_contains(result.err, i < 4 ? "overwrite the input" : "a file each");
        ck_assert_str_eq(test_read_file("p.jl"), "print(1)");
    }
}
END_TEST
