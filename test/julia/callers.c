/* The call that made Julia compile an instance. */
#include "julia/stock.h"

#define LEAF "@noinline leaf(x) = (time(); x)\n"

static char *callers_of_leaf(void) {
    return stock_sql("SELECT instance, reason, triggered_by, call_file, call_line FROM compiles "
                     "WHERE method = 'Main.leaf' ORDER BY start_ns");
}

TIMING_LOOP_TEST(a_dispatch_names_its_caller_through_inlined_frames_and_in_tasks, 2) {
    stock_record(_i, "",
                 LEAF "@noinline function middle(items)\n"
                      "    leaf(items[1])\n"
                      "end\n"
                      "@inline helper(items) = leaf(first(items))\n"
                      "@noinline outer(items) = (helper(items); 1)\n"
                      "@noinline in_task(items) = leaf(items[1])\n"
                      "driver() = middle(Any[1.0f0])\n"
                      "driver()\n"
                      "outer(Any[0x1])\n"
                      "fetch(Threads.@spawn in_task(Any['c']))\n"
                      "leaf(:top)\n"
                      "precompile(leaf, (Bool,))\n"
                      "@time Base.invokelatest(leaf, Int8(1))\n");
    ck_assert_str_eq(callers_of_leaf(),
                     "Main.leaf(Float32)|dispatch|Main.middle(Vector{Any})|s.jl|3\n"
                     "Main.leaf(UInt8)|dispatch|Main.outer(Vector{Any})|s.jl|5\n"
                     "Main.leaf(Char)|dispatch|Main.in_task(Vector{Any})|s.jl|7\n"
                     "Main.leaf(Symbol)|dispatch|None|s.jl|12\n"
                     "Main.leaf(Bool)|precompile|None|s.jl|13\n"
                     "Main.leaf(Int8)|dispatch|None|s.jl|14\n");
    const char *why = stock_words("why 'leaf(Float32)'");
    test_assert_contains(why, "run-time dispatch, called by Main.middle(Vector{Any}), at s.jl:3.");
    test_assert_contains(why, "Main.driver() s.jl:8 run-time dispatch s.jl:9 ");
}

/* Julia interprets the first test set, and compiles the second. */
TIMING_LOOP_TEST(a_test_set_gives_each_compile_its_own_line, 2) {
    stock_record(_i, "",
                 "using Test\n" LEAF "@testset \"outer\" begin\n"
                 "    @test leaf(1) == 1\n"
                 "    @testset \"inner\" begin\n"
                 "        @test leaf(1.0) == 1\n"
                 "    end\n"
                 "end\n"
                 "@testset \"loop\" begin\n"
                 "    for x in Any[0x1]\n"
                 "        @test leaf(x) == 1\n"
                 "    end\n"
                 "end\n");
    ck_assert_str_eq(callers_of_leaf(), "Main.leaf(Int64)|dispatch|None|s.jl|4\n"
                                        "Main.leaf(Float64)|dispatch|None|s.jl|6\n"
                                        "Main.leaf(UInt8)|dispatch|None|s.jl|11\n");
}

TIMING_LOOP_TEST(why_follows_a_call_in_base_up_to_the_users_line, 2) {
    stock_record(_i, "",
                 "struct Point end\n"
                 "@noinline Base.show(io::IO, ::Point) = (time(); write(io, 'p'))\n"
                 "@noinline function describe(items)\n"
                 "    show(devnull, items); 1\n"
                 "end\n"
                 "describe(Any[Point()])\n");
    ck_assert_str_eq(stock_sql("SELECT substr(triggered_by, 1, 21), reason FROM compiles "
                               "WHERE instance LIKE 'Base.show(IOContext%, Point)'"),
                     "Base.show_delim_array|dispatch\n");
    test_assert_contains(
        stock_words("why 'show(IOContext...Point)'"),
        "In your own code, it was reached from Main.describe(Vector{Any}) at s.jl:4.");
}

TIMING_LOOP_TEST(a_caller_in_the_system_image_is_named_and_the_start_of_a_task_has_none, 2) {
    stock_record(_i, "",
                 "struct Point end\n"
                 "string(Expr(:call, :f, Point()))\n"
                 "job() = time()\n"
                 "wait(schedule(Task(job)))\n");
    ck_assert_str_eq(
        stock_sql("SELECT substr(triggered_by, 1, 15), call_file, call_line FROM compiles "
                  "WHERE instance LIKE 'Base.show_unquoted(%Point%'"),
        "Base.show_list(|show.jl|None\n");
    ck_assert_str_eq(
        stock_sql("SELECT triggered_by, call_line FROM compiles WHERE method = 'Main.job'"),
        "None|3\n");
}

TIMING_LOOP_TEST(call_sites_are_ranked_by_what_they_made_julia_compile, 2) {
    stock_record(_i, "",
                 "@generated slow(x) = (Libc.systemsleep(0.3); :x)\n"
                 "@noinline leaf(x) = (time(); slow(x))\n"
                 "@noinline function each(items)\n"
                 "    for x in items; leaf(x); end\n"
                 "end\n"
                 "precompile(each, (Vector{Any},)); leaf(1)\n"
                 "each(Any[1.0, 'c', :s, 0x1])\n");
    ck_assert_str_eq(stock_json("--by call-site", "d[0]['caller'], d[0]['line'], d[0]['count']"),
                     "in Main.each 4 4");
    ck_assert_double_ge(stock_number("--by call-site", "d[0]['total_ns']"), 1.2e9);
    test_assert_contains(stock_words("report"),
                         "* Run-time dispatch in Main.each (s.jl:4) has to compile 4 callees");
    test_assert_contains(stock_words("report"), "Try a type at this line");
}

TIMING_LOOP_TEST(finding_a_caller_deep_in_a_recursion_allocates_nothing_in_julia, 2) {
    char *recorded =
        stock_record(_i, "",
                     "same(::Val{N}) where {N} = N\n"
                     "const values = Any[Val(i) for i in 1:30]\n"
                     "deep(n) = n == 0 ? sum(same, values) : deep(n - 1) + (time() > 0)\n"
                     "precompile(deep, (Int,))\n"
                     "print(@allocated(deep(20000)) < 20_000_000)\n");
    ck_assert_str_eq(recorded, "true");
}

TIMING_LOOP_TEST(stack_traces_are_unchanged, 2) {
    char *recorded = stock_record(
        _i, "",
        "macro m() error() end\n"
        "@generated g(x) = error()\n"
        "for code in (:(@m), :(g(1)), :(using Absent))\n"
        "    try eval(code) catch; foreach(println, stacktrace(catch_backtrace())) end\n"
        "end\n");
    test_assert_contains(recorded, "@m");
    ck_assert_str_eq(recorded, test_output("%s s.jl", stock_julia(_i)));
}
