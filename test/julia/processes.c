/* Threads, package images, errors and sudden ends. */
#include "julia/stock.h"

#include <signal.h>

TIMING_LOOP_TEST(four_threads_compile_each_instance_once, 2) {
    char *output = stock_record(_i, "-t4",
                                "@noinline work(::Val{N}, x) where {N} = sum(i -> i * x, 1:N)\n"
                                "sums = zeros(40)\n"
                                "Threads.@threads :static for i in 1:40\n"
                                "    sums[i] = work(Val(i), 1.0); i % 10 == 0 && GC.gc(false)\n"
                                "end\n"
                                "println(sum(sums))\n");
    ck_assert_str_eq(output, "11480.0\n");
    for (int i = 1; i <= 40; i++) {
        const char *instance = test_format("Main.work(Val{%d}, Float64)", i);
        ck_assert_uint_eq(stock_figures(instance, "COMPILE", "compile").count, 1);
        ck_assert_uint_gt(stock_figures(instance, "LLVM_OPT", "InstCombinePass").count, 0);
    }
}

/* With one thread for the image, and with two. */
TIMING_LOOP_TEST(a_package_image_is_timed_by_instance, 4) {
    test_write_file("Slow.jl",
                    "module Slow\n"
                    "@noinline work(x, ::Val{N}) where {N} = (while x < N; x += time(); end; x)\n"
                    "@noinline flat(x) = x + time()\n"
                    "foreach(n -> precompile(work, (Float64, Val{n})), 1:8)\n"
                    "precompile(flat, (Int,))\n"
                    "end\n");
    test_output("JULIA_IMAGE_THREADS=%d JULIA_DEPOT_PATH=$PWD/depot: JULIA_LOAD_PATH=$PWD: " RECORD
                "--quiet --profile p.jlt -- %s -e 'using Slow'",
                1 + _i / 2, stock_julia(_i % 2));
    ck_assert_str_eq(test_output("ls -A | grep jlt"), "p.jlt\n");
    stock_load("p.jlt");
    const char *work = "Slow.work(Float64, Val{8})", *flat = "Slow.flat(Int64)";
    ck_assert_uint_eq(stock_figures("Slow.work", "COMPILE", "compile").count, 8);
    ck_assert_uint_eq(stock_figures(work, "CODEGEN", "emit").count, 1);
    ck_assert_uint_gt(stock_figures(work, "INFERENCE", "infer").count, 0);
    ck_assert_uint_gt(stock_figures(work, "LLVM_EMIT", "Greedy Register Allocator").count, 0);
    ck_assert_uint_gt(stock_figures(work, "LLVM_OPT", "LICMPass").count, 0);
    ck_assert_uint_gt(stock_figures(flat, "LLVM_OPT", "InstCombinePass").count, 0);
    ck_assert_uint_eq(stock_figures(flat, "LLVM_OPT", "LICMPass").count, 0); /* it has no loop */
    test_assert_contains(test_profile_causes("p.jlt"), "Slow.flat(Int64): precompile");
    ck_assert_ptr_null(strstr(test_profile_sizes("p.jlt"), "Slow.flat(Int64): 0"));
}

TIMING_LOOP_TEST(a_killed_julia_keeps_its_modules_and_shows_where_it_was, 2) {
    test_write_file("s.jl", "@noinline done(x) = x + time(); done(1)\n"
                            "@generated fatal(x) = ccall(:raise, Cint, (Cint,), 9)\n"
                            "outer(x) = fatal(x); outer(1)\n");
    test_result result = test_run(RECORD "--profile p.jlt -- %s s.jl", stock_julia(_i));
    ck_assert_int_eq(result.status, 128 + SIGKILL);
    test_assert_contains(result.err, "infer on Main.fatal(Int64)");
    stock_load("p.jlt");
    ck_assert_uint_eq(stock_figures("Main.done(Int64)", "COMPILE", "compile").count, 1);
}

/* Julia jumps out of inference without a word, and the sleep afterwards is not compile time. */
TIMING_LOOP_TEST(errors_inside_the_compiler_leave_no_block_open, 2) {
    char *output = stock_record(_i, "",
                                "@generated bad(x) = error(\"no\")\n"
                                "deep(n) = deep(n + 1) + 1\n"
                                "@generated overflows(x) = deep(0)\n"
                                "for f in (bad, overflows)\n"
                                "    try (x -> f(x))(1) catch e; println(typeof(e)) end\n"
                                "end\n"
                                "Libc.systemsleep(0.1); later(x) = x + time(); later(1)\n");
    ck_assert_str_eq(output, "ErrorException\nStackOverflowError\n");
    ck_assert_uint_eq(stock_figures("Main.later(Int64)", "COMPILE", "compile").count, 1);
    char *stacks = test_output(TEST_JLT " report p.jlt");
    ck_assert_ptr_null(strstr(stacks, "still open"));
}

LLVM_TIMING_LOOP_TEST(saved_ir_is_valid_and_disowns_a_replay, 2) {
    test_write_file("s.jl", "@noinline wanted(x) = x + time(); @noinline other(x) = x - time()\n"
                            "wanted(1); other(1)\n");
    test_output(RECORD "--quiet --dump-ir ir --match wanted -- %s s.jl", stock_julia(_i));
    ck_assert_str_eq(test_output("ls ir | sed 's/[0-9][0-9-]*/N/'"),
                     "Main.wanted.N.optimised.ll\nMain.wanted.N.unoptimised.ll\n");
    char *text = test_output("cat ir/*.unoptimised.ll");
    test_assert_contains(text, "; Main.wanted(Int64) is the function");
    test_assert_contains(text, "are not Julia's");
    test_output("for f in ir/*; do " TEST_LLVM_BINDIR "/llvm-as -o /dev/null $f || exit; done");
}
