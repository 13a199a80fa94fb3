/* The whole wait, apart from packages. A delay that a test plants is far longer than the work. */
#include "julia/stock.h"

#include <signal.h>

#define PHASE(name) "sum(r['wall_ns'] for r in d['wall'] if r['phase'] == '" name "')"
#define WALL "sum(r['wall_ns'] for r in d['wall'])"

TIMING_LOOP_TEST(a_slow_macro_is_named_with_its_line, 2) {
    stock_record(_i, "",
                 "macro table()\n"
                 "    Libc.systemsleep(2); 42\n"
                 "end\n"
                 "answer() = @table\n");
    ck_assert_str_eq(stock_sql("SELECT zone, file, line, package FROM timings "
                               "WHERE subsystem = 'LOWERING' AND self_ns > 1.99e9"),
                     "macro @table|s.jl|4|Main\n");
    const char *report = stock_words("report");
    ck_assert_msg(strstr(report, " of wall time time share Where it went ") < report + 20, "%s",
                  report);
    test_assert_contains(report, "* Macro expansion at s.jl:4 takes 2.");
    test_assert_contains(report, ", in @table. Try a macro that does less");
    ck_assert_ptr_null(strstr(report, "* Base."));
}

TIMING_LOOP_TEST(parsing_lowering_and_methods_have_their_statements, 2) {
    stock_record(_i, "",
                 "body = join(\"push!(all, v -> v * $i)\\n\" for i in 1:150)\n"
                 "include_string(Main, \"\\nfunction fill(all)\\n$(body)end\", \"made.jl\")\n"
                 "for i in 1:3\n"
                 "    @eval numbered(::Val{$i}) = $i\n"
                 "end\n");
    ck_assert_str_eq(stock_sql("SELECT zone, line, count FROM timings WHERE file = 'made.jl' "
                               "AND zone != 'lower' ORDER BY zone"),
                     "define|2|151\nparse|0|1\n");
    ck_assert_str_eq(stock_json("--by statement", "d[0]['instance'], d[0]['zone']"),
                     "[source made.jl:2] lower");
    ck_assert_uint_eq(stock_figures("[source s.jl:4]", "METHODS", "define").count, 3);
}

TIMING_LOOP_TEST(rows_hold_the_wait_and_leave_the_programs_own_time, 2) {
    stock_record(_i, "",
                 "f(x) = sum(sort([x, 2x])); f(1)\nLibc.systemsleep(1); sleep(1)\natexit(() -> "
                 "Libc.systemsleep(1))\n");
    double wall = stock_number("", WALL), run = stock_number("", PHASE("run"));
    ck_assert_double_eq_tol(wall, strtod(stock_sql("SELECT wall_ns FROM runs"), NULL), 30e6);
    ck_assert_double_ge(run, 3e9);
    ck_assert_double_le(run - 3e9, (wall - 3e9) / 4);
    ck_assert_double_eq(stock_number("", PHASE("waiting")), 0);
    ck_assert_double_gt(stock_number("", PHASE("startup")), 0);
    test_assert_contains(stock_words("report"), "* The program's own run time takes 3.");
}

TIMING_LOOP_TEST(the_summary_opens_with_the_wall_time_and_its_shares_add_up, 2) {
    const char *said =
        test_run(RECORD "--profile p.jlt -- %s -e 'f(x) = x * rand(); f(1)'", stock_julia(_i)).err;
    ck_assert_ptr_eq(strstr(said, "\njl_timing: "), said);
    ck_assert(strstr(said, " of wall time\n") < strstr(said, " in timed blocks"));
    ck_assert_double_eq_tol(stock_number("", "sum(r['share'] for r in d['wall'])"), 1, 1e-4);
    double sum = 0;
    for (const char *at = strstr(said, "Julia's own compile total"); (at = strchr(at, '%')); at++) {
        const char *start = at;
        while (start[-1] != ' ')
            start--;
        sum += strtod(start, NULL);
    }
    ck_assert_double_le(sum, 100.2);
}

TIMING_LOOP_TEST(threads_that_wait_for_a_compile_are_in_no_ranking, 2) {
    stock_record(_i, "-t4",
                 "@generated slow(x) = (Libc.systemsleep(1); :(x + 1))\n"
                 "const r = Ref{Any}(1)\n"
                 "job() = slow(r[])\n"
                 "Threads.@threads :static for _ in 1:4; job(); end\n");
    ck_assert_uint_gt(stock_figures(NULL, "WAITING", "lock").self_ns, 2000 * MS);
    ck_assert_uint_lt(stock_figures(NULL, "UNATTRIBUTED", NULL).self_ns, 500 * MS);
    ck_assert_uint_lt(stock_figures(NULL, "LLVM_LINK", NULL).self_ns, 500 * MS);
    ck_assert_str_eq(stock_json("", "d['methods'][0]['method']"), "Main.slow");
    ck_assert_str_eq(stock_json("", "'WAITING' in [r['subsystem'] for r in d['subsystems']]"),
                     "False");
    ck_assert_double_le(stock_number("", "max(r['share'] for r in d['call_sites'][:-1])"), 1);
    const char *report = stock_words("report");
    test_assert_contains(report, "waiting for this work");
    test_assert_contains(report, "Try a lighter generator");
}

/* The sleep is deeper in the stack than the frames that the errors left. */
TIMING_LOOP_TEST(an_error_ends_the_work_that_it_leaves, 2) {
    stock_package("Broken", "__init__() = (Libc.systemsleep(0.2); error())\n");
    char *output = stock_record(
        _i, "",
        "macro bad() Libc.systemsleep(0.2); error() end\n"
        "deep(n) = n == 0 ? (Libc.systemsleep(1); eval(:(1 + 1))) : deep(n - 1) * rand()\n"
        "function main()\n"
        "    for code in (:(@bad), :(1 = 2), :(using Broken), :(f(::Missed) = 1))\n"
        "        try eval(code) catch; print(\"caught \") end\n"
        "    end\n"
        "    try eval(:(@bad)) catch end\n"
        "    deep(1000)\n"
        "end\n"
        "main()\n");
    ck_assert_str_eq(output, "caught caught caught caught ");
    ck_assert_uint_ge(stock_figures(NULL, "LOWERING", "macro @bad").self_ns, 400 * MS);
    ck_assert_uint_lt(stock_figures(NULL, "LOWERING", "macro @bad").self_ns, 1200 * MS);
    ck_assert_uint_ge(stock_figures("[package Broken]", "LOADING", "__init__").self_ns, 200 * MS);
    ck_assert_double_ge(stock_number("", PHASE("run")), 1e9);
}

TIMING_LOOP_TEST(a_macro_that_switches_tasks_is_not_charged_for_the_others, 2) {
    char *output = stock_record(_i, "",
                                "macro shares()\n"
                                "    Libc.systemsleep(0.2)\n"
                                "    wait(@async (Libc.systemsleep(1.5); eval(:(other() = 1))))\n"
                                "    sleep(0.5); Libc.systemsleep(0.2); 42\n"
                                "end\n"
                                "print(@shares)\n");
    ck_assert_str_eq(output, "42");
    uint64_t own = stock_figures("[source s.jl:6]", "LOWERING", "macro @shares").self_ns;
    ck_assert_uint_ge(own, 400 * MS);
    ck_assert_uint_lt(own, 1500 * MS);
    ck_assert_uint_ge(stock_figures("[source s.jl:6]", "WAITING", "idle").self_ns, 400 * MS);
    ck_assert_double_ge(stock_number("", PHASE("run")), 1.5e9);
}

TIMING_LOOP_TEST(a_task_switch_that_julia_refuses_leaves_the_accounts_right, 2) {
    stock_record(_i, "",
                 "@generated g(x) = (try sleep(0.01) catch end; Libc.systemsleep(0.5); :x)\n"
                 "g(1)\n"
                 "sleep(1.5)\n");
    ck_assert_uint_ge(stock_figures("Main.g(Int64)", "INFERENCE", "generator").self_ns, 500 * MS);
    ck_assert_double_ge(stock_number("", PHASE("run")), 1.5e9);
}

TIMING_LOOP_TEST(lowering_that_the_program_asks_for_is_timed, 2) {
    stock_record(_i, "",
                 "macro slow() Libc.systemsleep(0.1) end\n"
                 "Meta.lower(Main, :(@slow))\n"
                 "macroexpand(Main, :(@slow))\n");
    ck_assert_str_eq(
        stock_sql("SELECT line, count FROM timings WHERE zone = 'macro @slow' ORDER BY line"),
        "2|1\n3|1\n");
}

TIMING_LOOP_TEST(a_killed_julia_shows_the_macro_generator_or_init_that_it_was_in, 8) {
    static const char *const cases[][2] = {
        {"macro hang() die() end\n@hang\n", "in macro @hang on [source s.jl:3]."},
        {"@generated hang(x) = die()\nhang(1)\n",
         "in inference of Main.hang(Int64), in its generator at s.jl:2."},
        {"using Fatal\n", "in __init__ on [package Fatal]."},
        {"using Stuck\n", "in __init__ on [package Stuck], last of all in idle on"}};
    const char *die = "die() = (Libc.systemsleep(1); ccall(:raise, Cint, (Cint,), 9))\n";
    stock_package("Fatal", test_format("%s__init__() = die()\n", die));
    stock_package("Stuck", "__init__() = run(`sh -c \"sleep 2; kill -9 $(getpid())\"`)\n");
    test_write_file("s.jl", test_format("%s%s", die, cases[_i / 2][0]));
    if (_i / 2 >= 2)
        test_run("%s s.jl", stock_julia(_i % 2));
    ck_assert_int_eq(test_run(RECORD "--profile p.jlt -- %s s.jl", stock_julia(_i % 2)).status,
                     128 + SIGKILL);
    const char *report = stock_words("report");
    ck_assert_ptr_eq(strstr(report, "Killed after "), report);
    test_assert_contains(report, cases[_i / 2][1]);
    ck_assert_double_lt(stock_number("", PHASE("run")), 0.9e9);
}
