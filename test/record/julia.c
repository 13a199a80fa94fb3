/* jlt record and jlt trace around the real Julia: the current release, then the long-term one. */
#include "record/recording.h"

#define COMPILES "@noinline twice(x) = 2x; println(Base.invokelatest(twice, 21))"
#define TWICE "Main.twice(Int64)"

static const char *julia(int which) {
    return test_format("'%s' --startup-file=no --history-file=no", test_julia_path(which));
}

/*
 * The COMPILE spans of the instances whose names start with `prefix`. A REPL's whole CSV has
 * megabytes, which the tests' reader takes minutes over under a sanitizer.
 */
static uint64_t compile_spans(const char *path, const char *prefix) {
    return compiles_in(test_output("sed -n '1p; /,COMPILE,compile,/p' %s", path), prefix);
}

static void write_launcher(const char *name, int which) {
    test_write_file(name, test_format("#!/bin/sh\nexec %s \"$@\"\n", julia(which)));
    test_output("chmod +x %s", name);
}

TIMING_LOOP_TEST(a_launcher_gives_julias_output_status_and_timings, 2) {
    write_launcher("launcher", _i);
    test_result result = test_run(RECORD " --csv t.csv -- ./launcher -e '" COMPILES "; exit(3)'");
    ck_assert_int_eq(result.status, 3);
    ck_assert_str_eq(result.out, "42\n");
    test_assert_contains(result.err, "from 1 process\n");
    test_assert_contains(result.err, "Top passes");
    ck_assert_uint_eq(compile_spans("t.csv", TWICE), 1);
}

/* Julia can hang on a SIGTERM during a compile, so `sleep` is compiled before "ready". */
TIMING_LOOP_TEST(a_signal_to_jlt_ends_julia_and_the_csv_is_written, 4) {
    int number = _i / 2 ? SIGTERM : SIGHUP;
    job running = job_start(
        test_format("env --default-signal " RECORD " --csv t.csv -- %s -e '" COMPILES
                    "; for seconds in (0, 60); seconds > 0 && write(\"ready\", \"1\\n\"); "
                    "sleep(seconds) end' >out 2>err",
                    julia(_i % 2)));
    await_actor();
    kill(running.pid, number);
    assert_dies_by(running, number);
    ck_assert_uint_eq(compile_spans("t.csv", TWICE), 1);
}

TIMING_LOOP_TEST(the_repl_works_and_survives_ctrl_c, 2) {
    job repl = job_start(
        test_format("env --default-signal TERM=dumb " RECORD " --csv t.csv -- %s -q", julia(_i)));
    await_screen(repl, "julia> ");
    press(repl, COMPILES "\n");
    await_screen(repl, "42\r\n");
    await_screen(repl, "julia> ");
    /* One block is compiled before any of it runs. Julia swallows a Ctrl-C during inference. */
    press(repl, "let; ccall(:puts, Cint, (Cstring,), string(7^3)); "
                "while true GC.safepoint() end end\n");
    await_screen(repl, "343\r\n");
    job_press_ctrl_c(repl);
    await_screen(repl, "InterruptException");
    await_screen(repl, "julia> ");
    press(repl, "exit(5)\n");
    await_screen(repl, "in timed blocks");
    ck_assert_int_eq(job_wait(repl), 5);
    ck_assert_uint_eq(compile_spans("t.csv", TWICE), 1);
}

TIMING_LOOP_TEST(child_julias_are_merged_and_other_children_keep_the_users_preload_only, 2) {
    test_write_file("own.c", "int own;");
    test_output(TEST_CC " -fno-sanitize=all -shared own.c -o own.so");
    test_write_file("parent.jl",
                    COMPILES "\n"
                             "run(`$(Base.julia_cmd()) --startup-file=no -e '" COMPILES "'`)\n"
                             "write(\"julia.maps\", read(`cat /proc/$(getpid())/maps`))\n"
                             "write(\"cat.maps\", read(`cat /proc/self/maps`))\n");
    test_result result =
        test_run("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=./own.so " RECORD
                 " --csv t.csv --profile p.jlt -- %s parent.jl",
                 julia(_i));
    ck_assert_str_eq(result.out, "42\n42\n");
    test_assert_contains(result.err, "from 2 processes\n");
    ck_assert_uint_eq(compile_spans("t.csv", TWICE), 2);
    test_assert_contains(test_output(TEST_JLT " report p.jlt"), "parent.jl");
    test_assert_contains(test_read_file("julia.maps"), "/own.so");
    test_assert_contains(test_read_file("julia.maps"), "/libjl_timing_hooks.so");
    test_assert_contains(test_read_file("cat.maps"), "/own.so");
    ck_assert_ptr_null(strstr(test_read_file("cat.maps"), "/libjl_timing_hooks.so"));
}

TIMING_LOOP_TEST(dump_ir_says_how_many_files_matched_from_a_prefix_with_a_space, 2) {
    const char *command = test_format("-- %s -e '" COMPILES "'", julia(_i));
    test_output("mkdir -p 'a b:c/bin' 'a b:c/lib' && cp " TEST_JLT
                " 'a b:c/bin' && cp -r " TEST_BUILD_DIR "/lib/jl_timing 'a b:c/lib'");
    test_result result = test_run("'a b:c/bin/jlt' record --dump-ir ir --match twice %s", command);
    size_t files = occurrences(test_output("ls ir"), "\n");
    ck_assert_uint_gt(files, 0);
    test_assert_contains(result.err, test_format("Saved %zu IR file", files));
    test_assert_contains(test_run(RECORD " --quiet --dump-ir ir --match thrice %s", command).err,
                         "nothing that Julia compiled matched 'thrice'");
}

static void assert_trace_agrees_with_the_csv(const char *command) {
    need_bpftrace();
    test_write_file("s.jl", "@noinline twice(x) = 2x\n"
                            "foreach(x -> Base.invokelatest(twice, x), Any[1, 1.0, 1f0])\n");
    const char *traced = test_output("JL_TIMING_CSV=t.csv " TRACE " instances -- %s s.jl", command);
    ck_assert_uint_eq(histogram_samples(traced, "@compile_us[Main.twice("), 3);
    ck_assert_uint_eq(histogram_samples(traced, "@compile_us["), compile_spans("t.csv", ""));
}

PROBE_TEST(trace_knows_julia_by_its_library) {
    ck_assert_int_eq(symlink(test_julia_path(0), "renamed"), 0);
    assert_trace_agrees_with_the_csv("./renamed --startup-file=no");
}

PROBE_TEST(trace_knows_a_launcher_by_its_name) {
    write_launcher("julia", 1);
    assert_trace_agrees_with_the_csv("./julia");
}
