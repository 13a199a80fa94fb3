/* `jlt trace` with a stand-in for each version of bpftrace, and for one that misbehaves. */
#include "probes/tracing.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROBE_LOOP_TEST(name, count) TIMING_LOOP_TEST(name, JLT_WITH_DTRACE ? (count) : 0)
#define CSV "instance,id,count,max_ns\r\nf(),1,262144,5\r\n"

enum { OLDEST = 17, NEWEST = 26, VERSIONS = NEWEST - OLDEST + 1 };

/* From here on, any process that jlt leaves behind becomes a child of the test. */
static void use_stand_in(int minor, const char *steps) {
    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    const char *path = getenv("PATH");
    setenv("PATH",
           test_format(TEST_SOURCE_DIR "/test/probes/stand_in:%s", path ? path : "/usr/bin"), 1);
    setenv("MINOR", test_format("%d", minor), 1);
    setenv("STEPS", steps, 1);
}

/* A process that was killed along with its parent may take a moment to go. */
static void assert_nothing_left(void) {
    for (int tries = 0; waitpid(-1, NULL, WNOHANG) >= 0; tries++) {
        ck_assert_msg(tries < 3000, "a process was left behind");
        usleep(10000);
    }
    ck_assert_int_eq(errno, ECHILD);
}

static void assert_fails(test_result result, const char *message) {
    test_assert_contains(result.err, message);
    ck_assert_int_eq(result.status, 1);
    assert_nothing_left();
}

PROBE_LOOP_TEST(each_version_gives_a_clean_result, VERSIONS) {
    use_stand_in(OLDEST + _i, "attach; await_target; print_maps");
    test_result result = test_run(TRACE " longest -- " HOST " say ran");
    ck_assert_str_eq(result.err, "ran\n");
    ck_assert_str_eq(result.out, CSV);
    ck_assert_int_eq(result.status, 0);
    test_assert_contains(test_output("BPFTRACE_MAP_KEYS_MAX=9 " TRACE " longest -- " HOST), ",9,");
    test_assert_contains(test_output("BPFTRACE_MAX_MAP_KEYS=9 " TRACE " longest -- " HOST), ",9,");
    assert_nothing_left();
}
END_TEST

PROBE_LOOP_TEST(each_version_fails_after_a_loss, VERSIONS) {
    static const char *const losses[][2] = {{"fill_map; fill_map", "a map is full"},
                                            {"refuse_update", "the kernel refused an update"},
                                            {"lose_events", "bpftrace lost events"}};
    test_write_file("stdin", ""); /* a user's script, under the name in the stand-in's warnings */
    for (size_t i = 0; i < sizeof losses / sizeof *losses; i++) {
        use_stand_in(OLDEST + _i,
                     test_format("attach; await_target; %s; print_maps", losses[i][0]));
        test_result result = test_run(TRACE " longest -- " HOST);
        assert_fails(result, test_format("the result is incomplete: %s", losses[i][1]));
        ck_assert_str_eq(result.out, CSV);

        result = test_run(TRACE " stdin -- " HOST);
        assert_fails(result, test_format("the result is incomplete: %s", losses[i][1]));
        ck_assert_str_eq(result.out, "\n\n@count[1]: 262144\n@max_ns[1]: 5\n@name[1, 0, 3]: f()\n");
    }
}
END_TEST

PROBE_TEST(a_scripts_own_limit_is_not_overruled) {
    use_stand_in(NEWEST, "attach; print_maps");
    test_write_file("set.bt", "config = { max_map_keys = 5 }\n");
    test_write_file("unset.bt", "// max_map_keys = 5\n");
    test_assert_contains(test_output(TRACE " set.bt -- " HOST), "@count[1]: 4096\n");
    test_assert_contains(test_output(TRACE " unset.bt -- " HOST), "@count[1]: 262144\n");
}
END_TEST

PROBE_TEST(a_script_that_overflows_the_stack_gets_shorter_strings) {
    use_stand_in(20, "[ $BPFTRACE_MAX_STRLEN -gt 64 ] && echo 'BPF stack limit' >&2 && exit 1;"
                     "attach; echo $BPFTRACE_MAX_STRLEN");
    test_write_file("s.bt", "");
    ck_assert_str_eq(test_output(TRACE " s.bt -- " HOST), "64\n");
    assert_fails(test_run("BPFTRACE_STRLEN=100 " TRACE " s.bt -- " HOST), "BPF stack limit");
}
END_TEST

static const struct {
    const char *version, *steps, *options, *message;
} never_attached[] = {
    {"echo bpftrace v0.16.0", "", "", "needs bpftrace 0.17 or later"},
    {"echo who knows", "", "", "says \"who knows\""},
    {"exec sleep 600", "", "--attach-timeout 0.2", "within 0.2 s; see --attach-timeout"},
    {"", "hang", "--attach-timeout 0.2", "within 0.2 s; see --attach-timeout"},
    {"", "ignore_signals; sleep 600 & while echo busy; do sleep 0.01; done", "--attach-timeout 0.2",
     "within 0.2 s; see --attach-timeout"},
    {"", "kill -STOP $target; echo 'ERROR: the cause'; exit 1", "",
     "the cause\njlt: bpftrace did not"},
};

PROBE_LOOP_TEST(without_probes_attached_nothing_runs,
                sizeof never_attached / sizeof *never_attached) {
    use_stand_in(NEWEST, never_attached[_i].steps);
    setenv("VERSION", never_attached[_i].version, 1);
    test_write_file("out", "old");
    test_result result =
        test_run(TRACE " slow -o out %s -- " HOST " say ran", never_attached[_i].options);
    assert_fails(result, never_attached[_i].message);
    ck_assert_str_eq(result.out, "");
    ck_assert_str_eq(test_read_file("out"), "old");
}
END_TEST

PROBE_LOOP_TEST(a_signal_before_attaching_leaves_nothing_behind, 3) {
    const int number = (int[]){SIGINT, SIGTERM, SIGKILL}[_i];
    use_stand_in(NEWEST, "ignore_signals; hang");
    job tracer = job_start(TRACE " slow -- " HOST " say ran >out");
    await_text("ready", "");
    kill(tracer.pid, number);
    ck_assert_int_eq(job_wait(tracer), 128 + number);
    assert_nothing_left();
    ck_assert_str_eq(test_read_file("out"), "");
}
END_TEST

static const char *const bad_ends[][2] = {
    {"ignore_signals; attach; hang", "bpftrace was killed"},
    {"ignore_signals; attach; while echo; do sleep 0.01; done", "bpftrace was killed"},
    {"attach; exec >&- 2>&-; ignore_signals; hang", "bpftrace was killed"},
    {"attach; await_signal; print_maps", "did not exit within 0.2 s of the process"},
};

PROBE_LOOP_TEST(a_bpftrace_that_outlasts_the_command_is_ended, sizeof bad_ends / sizeof *bad_ends) {
    use_stand_in(NEWEST, bad_ends[_i][0]);
    assert_fails(test_run(TRACE " longest --exit-timeout 0.2 -- " HOST), bad_ends[_i][1]);
}
END_TEST

PROBE_TEST(a_bpftrace_that_fails_is_reported) {
    use_stand_in(NEWEST, "attach; kill -KILL $$");
    test_result result = test_run(TRACE " longest -- " HOST " say ran");
    assert_fails(result, "bpftrace failed with status 137");
    test_assert_contains(result.err, "ran\n");
    use_stand_in(NEWEST, "attach; await_target; echo 'Error printing map: why' >&2");
    assert_fails(test_run(TRACE " longest -- " HOST), "could not print a map");
}
END_TEST

PROBE_TEST(a_child_of_bpftrace_does_not_hold_up_the_end) {
    use_stand_in(NEWEST, "attach; sleep 600 & await_target; print_maps");
    ck_assert_str_eq(test_output(TRACE " longest -- " HOST), CSV);
    assert_nothing_left();
}
END_TEST

/* Traces a running host, which must still be running afterwards. */
static test_result trace_process(const char *options, bool ctrl_c) {
    job host = job_start(HOST " wait end exit 5");
    await_text("waiting", "");
    job tracer = job_start(test_format(TRACE " longest %s -p %d >out 2>err", options, host.pid));
    if (ctrl_c) {
        await_text("err", "tracing process");
        await_text("ready", "");
        job_press_ctrl_c(tracer);
    }
    int status = job_wait(tracer);
    test_write_file("end", "");
    ck_assert_int_eq(job_wait(host), 5);
    return (test_result){status, test_read_file("out"), test_read_file("err")};
}

PROBE_TEST(ctrl_c_has_bpftrace_print_its_maps) {
    use_stand_in(NEWEST, "attach; await_signal; print_maps");
    test_result result = trace_process("", true);
    ck_assert_str_eq(result.out, CSV);
    ck_assert_int_eq(result.status, 0);
}
END_TEST

PROBE_TEST(a_bpftrace_that_ignores_ctrl_c_is_killed) {
    use_stand_in(NEWEST, "ignore_signals; attach; hang");
    assert_fails(trace_process("--exit-timeout 0.2", true), "bpftrace was killed");
}
END_TEST

PROBE_TEST(a_later_signal_cuts_the_wait_short) {
    use_stand_in(NEWEST, "ignore_signals; attach; while sleep 0.1; do kill $PPID; done");
    assert_fails(trace_process("", false), "a second signal had bpftrace killed");
}
END_TEST

PROBE_TEST(a_shipped_script_must_last_as_long_as_the_process) {
    use_stand_in(NEWEST, "attach; print_maps");
    assert_fails(trace_process("", false), "bpftrace ended before the process did");
}
END_TEST

/* Returns once the stand-in has printed more than the FIFO `pipe` holds, which nobody reads yet. */
static job fill_pipe(const char *options, int *reader) {
    use_stand_in(NEWEST, "attach; seq 100000; touch ready; await_target");
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    *reader = open("pipe", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    job tracer =
        job_start(test_format(TRACE " passes -o pipe %s 2>err -- " HOST " wait end", options));
    await_text("ready", "");
    await_text("waiting", "");
    return tracer;
}

PROBE_TEST(a_slow_reader_gets_everything) {
    int reader;
    job tracer = fill_pipe("", &reader);
    test_output("seq 100000 >expected && { touch end; cmp - expected; } <pipe");
    ck_assert_int_eq(job_wait(tracer), 0);
    close(reader);
}
END_TEST

PROBE_TEST(a_stalled_reader_does_not_keep_jlt_from_ending) {
    int reader;
    job tracer = fill_pipe("--exit-timeout 0.2", &reader);
    kill(tracer.pid, SIGTERM);
    ck_assert_int_eq(job_wait(tracer), 128 + SIGTERM);
    test_assert_contains(test_read_file("err"), "cannot write pipe: its reader outlasted");
    close(reader);
    assert_nothing_left();
}
END_TEST
