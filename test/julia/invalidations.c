/* The definition that made Julia compile an instance again. */
#include "julia/stock.h"

static char *causes_of(const char *pattern) {
    return stock_sql(
        test_format("SELECT instance, detail FROM compiles WHERE reason = 'invalidated' "
                    "AND instance LIKE '%s' ORDER BY instance, start_ns",
                    pattern));
}

TIMING_LOOP_TEST(each_recompile_names_its_method_and_they_are_ranked_by_cost, 2) {
    stock_record(_i, "",
                 "weight(x) = 1; size_of(x) = 1\n"
                 "@generated slow(x) = (Libc.systemsleep(0.7); :x)\n"
                 "@noinline total(v) = slow(weight(v[1])) + time()\n"
                 "inlined(v) = size_of(v[1])\n"
                 "report(v) = total(v) + inlined(v)\n"
                 "report([1])\n"
                 "size_of(x::Int) = 2\n"
                 "weight(x::String) = 3\n"
                 "report([1])\n"
                 "weight(x::Int) = 2.5\n"
                 "report([1])\n");
    ck_assert_str_eq(causes_of("Main.%"),
                     "Main.report(Vector{Int64})|Main.size_of(Int64) in Main at s.jl:7\n"
                     "Main.report(Vector{Int64})|Main.weight(Int64) in Main at s.jl:10\n"
                     "Main.total(Vector{Int64})|Main.weight(Int64) in Main at s.jl:10\n");
    ck_assert_str_eq(stock_json("--by invalidation", "[(r['line'], r['package']) for r in d]"),
                     "[(10, 'Main'), (7, 'Main')]");
    ck_assert_double_ge(stock_number("--by invalidation", "d[0]['total_ns']"), 0.7e9);
    test_assert_contains(stock_words("why Main.total"),
                         "invalidated by Main.weight(Int64) in Main at s.jl:10");
    test_assert_contains(stock_words("why Main.inlined"),
                         "invalidated by Main.size_of(Int64) in Main at s.jl:7");
    test_assert_contains(
        stock_words("report"),
        "is due to Main.weight(Int64) in Main (s.jl:10). Try a narrower signature");
}

/* Cached's code is invalidated if it is loaded first, and otherwise dropped as it loads. */
TIMING_LOOP_TEST(a_package_invalidates_another_in_either_order, 4) {
    stock_package("Shared", "score(x) = 1\nrank(x) = 1\n");
    stock_package("Cached", "using Shared\n"
                            "@noinline inner(v) = Shared.score(v[1]) + time()\n"
                            "outer(v) = 2inner(v)\n"
                            "precompile(outer, (Vector{Any},))\n");
    stock_package("Eager", "using Shared\n"
                           "struct Token end\n"
                           "Shared.rank(::Token) = 2\n"
                           "Shared.score(::Token) = 2\n"
                           "Shared.rank(::Type{Token}) = 2\n");
    test_output("%s -e 'using Cached, Eager'", stock_julia(_i % 2));
    stock_record(_i % 2, "",
                 test_format("using %s\nCached.outer(Any[1])\n",
                             _i / 2 ? "Eager, Cached" : "Cached, Eager"));
    ck_assert_str_eq(
        causes_of("Cached.%"),
        "Cached.inner(Vector{Any})|Shared.score(Eager.Token) in Eager at Eager.jl:5\n"
        "Cached.outer(Vector{Any})|Shared.score(Eager.Token) in Eager at Eager.jl:5\n");
    ck_assert_str_eq(stock_json("--by invalidation", "d[0]['package']"), "Eager");
}

TIMING_LOOP_TEST(code_in_the_system_image_names_what_invalidated_it, 2) {
    stock_record(_i, "",
                 "basename(\"a/b\")\n"
                 "Base.Filesystem.splitdrive(path::String) = (\"\", path)\n"
                 "Base.invokelatest(splitdir, \"a/b\")\n");
    test_assert_contains(causes_of("Base.Filesystem.splitdir(%"),
                         "(String)|Base.Filesystem.splitdrive(String) in Main at s.jl:2\n");
}

TIMING_LOOP_TEST(a_change_that_is_no_new_method_names_its_statement, 2) {
    stock_record(_i, "",
                 "rate(x) = 1; rate(x::Int) = 2\n"
                 "price(x) = rate(x) + time()\n"
                 "price(1)\n"
                 "Base.delete_method(which(rate, (Int,)))\n"
                 "other() = 1\n"
                 "price(1)\n");
    ck_assert_str_eq(causes_of("Main.price%"),
                     "Main.price(Int64)|a new binding or a deleted method at s.jl:4\n");
}

TIMING_LOOP_TEST(threads_may_define_methods_while_a_package_loads, 2) {
    stock_package("Eager", "struct Token end\nBase.convert(::Type{String}, ::Token) = \"\"\n");
    test_output("%s -e 'using Eager'", stock_julia(_i));
    char *output =
        stock_record(_i, "-t3",
                     "function redefine(m)\n"
                     "    Core.eval(m, :(f() = 0; g() = f() + 1))\n"
                     "    sum(i -> Core.eval(m, :(f() = $i; Base.invokelatest(g))), 1:300)\n"
                     "end\n"
                     "tasks = [Threads.@spawn redefine(Module()) for _ in 1:2]\n"
                     "using Eager\n"
                     "print(sum(fetch, tasks))\n");
    ck_assert_str_eq(output, "90900");
}

/* As SnoopCompile does. */
TIMING_LOOP_TEST(a_programs_own_log_of_invalidations_is_unchanged, 2) {
    char *recorded =
        stock_record(_i, "",
                     "f(x) = 1; g(x) = f(x) + time(); g(1); f(x::Real) = 2; g(1)\n"
                     "entries = ccall(:jl_debug_method_invalidation, Any, (Cint,), 1)\n"
                     "f(x::Integer) = 3; g(1); f(x::Int) = 4\n"
                     "ccall(:jl_debug_method_invalidation, Any, (Cint,), 0)\n"
                     "g(1); print(entries)\n");
    test_assert_contains(recorded, "f(x::Int64)");
    ck_assert_str_eq(recorded, test_output("%s s.jl", stock_julia(_i)));
    test_assert_contains(causes_of("Main.g%"), "Main.f(Int64) in Main at s.jl:3\n");
}
