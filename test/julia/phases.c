/* Where the time goes. A delay that a test plants is far longer than the work around it. */
#include "julia/stock.h"

#define SUM "Main.total(Vector{Float64})"
#define TOTAL "@noinline total(v) = (s = 0.0; for x in v; s += x; end; s)\n"

TIMING_LOOP_TEST(an_instance_has_every_phase_and_its_ir_size, 2) {
    stock_record(_i, "", TOTAL "total(ones(3))\n");
    static const char *const once[][2] = {
        {"COMPILE", "compile"}, {"INFERENCE", "infer"}, {"CODEGEN", "emit"}};
    for (size_t i = 0; i < sizeof once / sizeof *once; i++)
        ck_assert_uint_eq(stock_figures(SUM, once[i][0], once[i][1]).count, 1);
    static const char *const passes[][2] = {{"LLVM_OPT", "InstCombinePass"},
                                            {"LLVM_OPT", "LICMPass"},
                                            {"LLVM_OPT", "AllocOptPass"},
                                            {"LLVM_ANALYSIS", "DominatorTreeAnalysis"},
                                            {"LLVM_EMIT", "Greedy Register Allocator"},
                                            {"LLVM_EMIT", "Loop Strength Reduction"}};
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++)
        ck_assert_msg(stock_figures(SUM, passes[i][0], passes[i][1]).count, "%s", passes[i][1]);
    ck_assert_uint_ge(stock_figures(SUM, "COMPILE", "compile").total_ns,
                      stock_figures(SUM, "LLVM_OPT", NULL).self_ns +
                          stock_figures(SUM, "LLVM_EMIT", NULL).self_ns);

    const char *sizes = strstr(test_profile_sizes("p.jlt"), SUM ": ");
    ck_assert_ptr_nonnull(sizes);
    char *rest;
    long before = strtol(sizes + strlen(SUM ": "), &rest, 10), after = strtol(rest + 3, NULL, 10);
    ck_assert_int_gt(after, 10);
    ck_assert_int_gt(before, 10);
    ck_assert_int_ne(before, after);
    ck_assert_ptr_null(strstr(test_profile_facts("p.jlt", "note"), "hook"));
}

/* LLVM prints a line for each pass that it runs in the back end. */
TIMING_LOOP_TEST(back_end_counts_equal_llvms_own_trace, 2) {
    test_write_file("s.jl", TOTAL "total(ones(3))\n");
    test_output("JULIA_LLVM_ARGS=-debug-pass=Executions " RECORD
                "--quiet --profile p.jlt -- %s s.jl 2>trace",
                stock_julia(_i));
    stock_load("p.jlt");
    static const char *const passes[] = {"Greedy Register Allocator", "Loop Strength Reduction",
                                         "Machine Dominator Tree Construction",
                                         "Live Interval Analysis", "Pre-ISel Intrinsic Lowering"};
    uint64_t seen = 0;
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++) {
        char *count = test_run("grep -c \"Executing Pass '%s'\" trace", passes[i]).out;
        uint64_t ours = stock_figures(NULL, "LLVM_EMIT", passes[i]).count;
        ck_assert_uint_eq(ours, strtoull(count, NULL, 10));
        seen += ours > 0;
    }
    ck_assert_uint_ge(seen, 4);
}

TIMING_LOOP_TEST(managers_are_the_zone_pipeline_as_with_a_linked_llvm, 2) {
    test_write_file("s.jl", TOTAL "total(ones(3))\n");
    test_output(RECORD "--quiet --csv t.csv -- %s s.jl", stock_julia(_i));
    const char *rows = test_output("grep -F '" SUM "' t.csv");
    test_assert_contains(rows, ",LLVM_OPT,pipeline,1,");
    test_assert_contains(rows, ",LLVM_EMIT,pipeline,1,");
    ck_assert_str_eq(
        test_run("grep -E ',LLVM_(OPT|EMIT),\"?[^,<]*Pass ?(Manager|Adaptor)[,<]' t.csv").out, "");
}

TIMING_LOOP_TEST(the_machine_code_is_unchanged, 2) {
    test_write_file("s.jl", TOTAL "using InteractiveUtils\ntotal(ones(3))\n"
                                  "code_native(total, (Vector{Float64},); dump_module = false)\n");
    char *plain = test_output("%s s.jl | cut -f2", stock_julia(_i));
    test_assert_contains(plain, "addsd");
    ck_assert_str_eq(test_output(RECORD "--quiet -- %s s.jl | cut -f2", stock_julia(_i)), plain);
}

TIMING_LOOP_TEST(inference_is_charged_to_the_callee_and_collections_to_gc, 2) {
    stock_record(_i, "",
                 "@generated slow(x) = (Libc.systemsleep(1); :x)\n"
                 "@generated messy(x) = (foreach(_ -> GC.gc(), 1:3); :x)\n"
                 "outer(x) = slow(x) + messy(x)\n"
                 "outer(1); GC.gc()\n");
    jlt_row slow = stock_figures("Main.slow(Int64)", "INFERENCE", "generator");
    jlt_row messy = stock_figures("Main.messy(Int64)", "INFERENCE", "generator");
    jlt_row outer = stock_figures("Main.outer(Int64)", "INFERENCE", "infer");
    jlt_row collections = stock_figures("[collections]", "GC", "during compile");
    ck_assert_uint_ge(slow.self_ns, 990 * MS);
    ck_assert_uint_ge(outer.total_ns - outer.self_ns, slow.total_ns + messy.total_ns);
    ck_assert_uint_ge(collections.count, 3);
    ck_assert_uint_lt(messy.self_ns, collections.self_ns / 2);
    ck_assert_uint_ge(stock_figures("[collections]", "GC", "at run time").count, 1);
}

TIMING_TEST(a_cycle_is_shared_out_and_marked_as_an_estimate) {
    stock_record(CURRENT, "",
                 "@eval heavy(n) = n < 1 ? 0.0 :\n"
                 "    light(n) + $(foldl((e, k) -> :($e + sin($k * n)), 1:300; init = 0.0))\n"
                 "light(n) = heavy(n - 1)\n"
                 "precompile(heavy, (Int,))\n");
    ck_assert_uint_eq(
        stock_figures("Main.heavy(Int64)", "INFERENCE", "infer in a cycle (estimate)").count, 1);
    ck_assert_uint_gt(stock_figures("Main.heavy(Int64)", "INFERENCE", NULL).self_ns,
                      3 * stock_figures("Main.light(Int64)", "INFERENCE", NULL).self_ns);
}

TIMING_LOOP_TEST(the_accounts_close, 2) {
    char *output =
        stock_record(_i, "", test_read_file(TEST_SOURCE_DIR "/test/workloads/latency.jl"));
    double julia = strtod(output + strlen("compile_ns "), NULL);
    double named = (double)stock_named_ns();
    double collections = (double)stock_figures(NULL, "GC", "during compile").self_ns;
    double all = (double)(stock_figures(NULL, NULL, NULL).self_ns -
                          stock_figures(NULL, "GC", "at run time").self_ns);
    static const char *const outside[] = {"STARTUP", "LOADING", "PARSING", "LOWERING", "METHODS"};
    for (size_t i = 0; i < sizeof outside / sizeof *outside; i++)
        all -= (double)stock_figures(NULL, outside[i], NULL).self_ns;
    /* A busy machine slows collections most, so the lower bound leaves them out. */
    ck_assert_double_ge(named, 0.9 * (julia - collections));
    ck_assert_double_le(named, julia);
    ck_assert_double_eq_tol(all / julia, 1.02, 0.04);
    ck_assert_uint_gt(stock_figures("[unattributed]", "UNATTRIBUTED", NULL).count, 0);
    ck_assert_uint_gt(stock_figures("[jl_timing]", "OVERHEAD", NULL).count, 0);
}

TIMING_TEST(what_julia_compiles_to_start_is_kept_out_of_the_accounts) {
    test_result result =
        test_run(RECORD "--profile p.jlt -- %s -e 'f(x) = x + time(); f(1)'", stock_julia(LTS));
    test_assert_contains(result.err, "% in instances");
    stock_load("p.jlt");
    ck_assert_uint_gt(stock_figures("[start-up]", "LLVM_EMIT", NULL).count, 0);
}

TIMING_TEST(recompiled_entry_points_are_those_of_trace_compile) {
    stock_record(CURRENT, "--trace-compile=trace",
                 "@noinline a(x) = x + time(); @noinline b(x) = 2a(x); c(x) = b(x) + 1\n"
                 "c(1); b(2.0); @noinline a(x::Int) = x - time()\n"
                 "c(1); b(2.0); c(3.0); @noinline a(x::Int) = x * time()\n"
                 "b(1); c(1)\n");
    test_write_file("causes", test_profile_causes("p.jlt"));
    char *theirs =
        test_output("sed -n 's/.*(Main.\\(.\\)), \\(.*\\)}) # recompile/\\1(\\2)/p' trace");
    ck_assert_str_eq(theirs, "c(Int64)\nb(Int64)\nc(Int64)\n");
    ck_assert_str_eq(test_output("sed -n 's/^Main.\\(.*\\): invalidated from  at.*/\\1/p' causes"),
                     theirs);
}

TIMING_LOOP_TEST(each_compile_has_its_entry_point_and_says_if_it_is_a_recompile, 2) {
    stock_record(_i, "",
                 "@noinline rate(x) = x + time()\n"
                 "@noinline price(x) = x * rate(x)\n"
                 "price(1)\n"
                 "@noinline rate(x::Int) = x - time()\n"
                 "price(1)\n");
    test_write_file("causes", test_profile_causes("p.jlt"));
    ck_assert_str_eq(
        test_output("sed -n '/^Main.[pr]/s|/[^ ]*/||gp' causes | LC_ALL=C sort"),
        "Main.price(Int64): dispatch from  at s.jl:3\n"
        "Main.price(Int64): invalidated from  at s.jl:5, Main.rate(Int64) in Main at s.jl:4\n"
        "Main.rate(Int64): first call from Main.price(Int64) at s.jl:3\n"
        "Main.rate(Int64): first call from Main.price(Int64) at s.jl:5\n");
}
