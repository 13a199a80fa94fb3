/* jlt record --perf. */
#include "perf/recording.h"

#include <string.h>

TIMING_TEST(the_report_puts_run_time_beside_compile_time) {
    need_perf();
    test_result result =
        test_run("mkdir t && TMPDIR=t " TEST_JLT " record --perf -- " CODE_HOST " wasteful");
    ck_assert_msg(result.status == 0, "%s", result.err);
    const char *both = strstr(result.err, "Compile time and run time\n");
    const char *losses = strstr(result.err, "Cost more to compile than they ran\n");
    ck_assert_msg(both && losses > both, "%s", result.err);
    test_assert_contains(both, " worker()\n");
    test_assert_contains(losses, " 0 ns ");
    test_assert_contains(losses, " 15  idler()\n");
    ck_assert_ptr_null(strstr(losses, "worker()"));
    test_assert_contains(losses, "1 of 2 instances cost more to compile than they ran");
    ck_assert_str_eq(test_output("ls -A t; ls"), "t\n");
}

TIMING_TEST(kept_files_give_the_same_join_later) {
    need_perf();
    test_output(TEST_JLT " record --quiet --perf-dir 'a b/c' --profile p.jlt -- " CODE_HOST
                         " wasteful");
    ck_assert_str_eq(
        annotate("--profile p.jlt 'a b/c/perf.data'", "[l['instance'] for l in losses]"),
        "idler()\n");
    ck_assert_str_eq(annotate(NULL, "losses[0]['compile_ns']"),
                     test_output(TEST_JLT
                                 " query --format csv \"SELECT sum(self_ns) FROM timings "
                                 "WHERE instance = 'idler()'\" p.jlt | tail -1 | tr -d '\\r'"));
    ck_assert_str_eq(annotate(NULL, "[i['run_ns'] - 500000 * symbols[0]['samples'] "
                                    "for i in instances if i['instance'] == 'worker()']"),
                     "0\n");
}

TIMING_TEST(waiting_is_no_compile_time) {
    need_perf();
    test_output(TEST_JLT " record --quiet --perf-dir d --profile p.jlt -- " CODE_HOST " wasteful");
    test_write_file("t.csv", "instance,method,file,line,subsystem,zone,count,total_ns,self_ns,"
                             "min_ns,max_ns,p50_ns,p90_ns,p99_ns\n"
                             "idler(),idler,,0,COMPILE,compile,1,7,7,7,7,7,7,7\n"
                             "idler(),idler,,0,WAITING,lock,1,90,90,90,90,90,90,90\n");
    ck_assert_str_eq(
        annotate("--profile t.csv d/perf.data", "[i['compile_ns'] for i in instances]"), "7\n");
}

TEST(the_command_keeps_its_input_output_and_status) {
    need_perf();
    test_result result = test_run("echo word | " TEST_JLT " record --perf -- sh -c 'cat; " CODE_HOST
                                  " many 1 50; exit 7'");
    ck_assert_str_eq(result.out, "word\n");
    ck_assert_int_eq(result.status, 7);
    const char *symbols = strstr(result.err, " Symbols\n");
    ck_assert_msg(symbols && strstr(symbols, " f0(Int64)\n"), "%s", result.err);
    ck_assert_int_eq(test_run(TEST_JLT " record --quiet --perf -- sh -c 'kill -TERM $$'").status,
                     143);
    ck_assert_int_eq(test_run(TEST_JLT " record --perf -- ./absent").status, 127);
}

TEST(a_folder_that_cannot_be_made_is_refused_before_the_command_runs) {
    test_write_file("file", "");
    assert_refused("record --perf-dir file/d -- echo ran", "cannot keep perf's files in file/d");
    assert_refused("record --perf-dir file -- echo ran", "Not a directory");
}

/* The two orbits have one name in Julia's dump, apart from their numbers. */
static const char *julia_command(bool lts) {
    test_write_file("p.jl", "function orbit(x, n)\n"
                            "    for i in 1:n; x = 3.7x * (1 - x); end\n"
                            "    x\n"
                            "end\n"
                            "@inline start() = 0.3\n"
                            "go(n) = Base.invokelatest(orbit, start(), n) > 0\n"
                            "print(go(100_000_000), go(0x01))\n");
    return test_format("'%s' --startup-file=no p.jl", test_julia_path(lts));
}

TIMING_LOOP_TEST(stock_julia_gets_both_times_also_from_a_folder_that_has_moved, 2) {
    need_perf();
    test_result result =
        test_run(TEST_JLT " record --perf-dir out --profile p.jlt -- %s", julia_command(_i));
    ck_assert_str_eq(result.out, "truetrue");
    const char *both = strstr(result.err, "Compile time and run time\n");
    ck_assert_msg(both, "%s", result.err);
    test_assert_contains(both, " Main.orbit(Float64, Int64)\n");
    test_assert_contains(both, "Not in these tables: ");
    test_assert_contains(both, " ran in Julia's system image");

    test_output("mv out moved");
    ck_assert_str_eq(annotate("--profile p.jlt moved/perf.data",
                              "sorted(f\"{i['instance']} {i['run_ns'] > 5e7}\" "
                              "for i in instances if 'orbit' in i['instance'])"),
                     "Main.orbit(Float64, Int64) True\nMain.orbit(Float64, UInt8) False\n");
    ck_assert_str_eq(annotate(NULL, "[l['instance'] for l in losses if 'UInt8' in l['instance'] "
                                    "and 'orbit' in l['instance']]"),
                     "Main.orbit(Float64, UInt8)\n");
}

TIMING_TEST(a_julia_that_is_told_to_write_no_dump_is_explained) {
    need_perf();
    test_result result = test_run(
        "COLUMNS=999 ENABLE_JITPROFILING=0 " TEST_JLT " record --perf -- %s", julia_command(false));
    test_assert_contains(result.err, "none has a run time");
    test_assert_contains(result.err, "without ENABLE_JITPROFILING=0");
}
