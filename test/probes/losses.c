/* Full maps and lost events, brought about in the real bpftrace. */
#include "probes/tracing.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static void assert_incomplete(int status, const char *err, const char *cause) {
    test_assert_contains(err, test_format("jlt: the result is incomplete: %s", cause));
    ck_assert_int_eq(status, 1);
}

PROBE_TEST(a_full_map_is_reported_under_either_name_of_the_limit) {
    need_bpftrace();
    test_result result = test_run("BPFTRACE_MAP_KEYS_MAX=8 " TRACE " longest -- " HOST " many 20");
    assert_incomplete(result.status, result.err, "a map is full");
    ck_assert_uint_eq(table_read(result.out).rows, 1 + 8);

    result = test_run("BPFTRACE_MAX_MAP_KEYS=8 " TRACE " instances -- " HOST " many 20");
    assert_incomplete(result.status, result.err, "a map is full");
    ck_assert_uint_eq(histogram_samples(result.out, "@compile_us["), 8);
    ck_assert_ptr_null(strstr(result.out, "WARNING"));
}
END_TEST

PROBE_TEST(a_full_map_in_a_users_script_is_shown_once_and_apart_from_the_output) {
    need_bpftrace();
    test_write_file("s.bt", "usdt::julia:compile__end {\n"
                            "    printf(\"<%d>\", arg1);\n"
                            "    @m[arg1] = 1;\n"
                            "}\n");
    test_result result = test_run("BPFTRACE_MAX_MAP_KEYS=2 " TRACE " s.bt -- " HOST " many 5");
    assert_incomplete(result.status, result.err, "a map is full");
    ck_assert_uint_eq(occurrences(result.err, "s.bt:3:"), 1);
    test_assert_contains(result.out, "<1><2><3><4><5>\n");
    ck_assert_uint_eq(occurrences(result.out, "@m["), 2);
}
END_TEST

PROBE_TEST(names_that_look_like_reports_are_only_names) {
    need_bpftrace();
    const char *name = "f\nLost 3 events\nstdin:1:1-2: WARNING: Map full\n"
                       "__BPFTRACE_NOTIFY_PROBES_ATTACHED\n()";
    table t = table_read(test_output(TRACE " longest -- " HOST " compile '%s' 1", name));
    ck_assert_str_eq(table_cell(t, 1, "instance"), name);
}
END_TEST

static int last_cpu(void) {
    cpu_set_t allowed;
    ck_assert_int_eq(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    int cpu = CPU_SETSIZE - 1;
    while (!CPU_ISSET(cpu, &allowed))
        cpu--;
    return cpu;
}

/*
 * Fires more events than a small buffer holds while bpftrace is stopped, then lets it go on. The
 * host keeps to one CPU, as each may have a buffer of its own, and to the last, whose losses some
 * versions overlook.
 */
static job overflow_buffer(const char *script, const char *last_steps) {
    test_need_program("taskset");
    char *real = test_output("printf %%s \"$(command -v bpftrace)\"");
    test_write_file("bpftrace", test_format("#!/bin/sh\necho $$ >pid\nexec '%s' \"$@\"\n", real));
    test_output("chmod +x bpftrace");
    job tracer = job_start(test_format("env PATH=.:\"$PATH\" BPFTRACE_PERF_RB_PAGES=2 " TRACE
                                       " %s >out 2>err --probes " LIBRARY " -- taskset -c %d " HOST
                                       " wait go many 3000 wait end %s",
                                       script, last_cpu(), last_steps));
    await_text("waiting", "");
    pid_t bpftrace = (pid_t)strtol(test_read_file("pid"), NULL, 10);
    ck_assert_int_gt(bpftrace, 1);
    kill(bpftrace, SIGSTOP);
    test_output("rm waiting && touch go");
    await_text("waiting", "");
    kill(bpftrace, SIGCONT);
    return tracer;
}

/* No event follows the loss, so a bpftrace that uses perf buffers never hears of it. */
PROBE_TEST(slow_notices_a_loss_at_the_very_end) {
    need_bpftrace();
    job tracer = overflow_buffer("slow 0", "");
    test_write_file("end", "");
    int status = job_wait(tracer);
    assert_incomplete(status, test_read_file("err"), "bpftrace lost events");
    ck_assert_uint_lt(occurrences(test_read_file("out"), "f(Val{"), 3000);
    ck_assert_ptr_null(strstr(test_read_file("out"), "@listed"));
}
END_TEST

PROBE_TEST(lost_events_of_a_users_script_are_reported) {
    need_bpftrace();
    test_write_file("s.bt", "usdt::julia:compile__end { printf(\"compile %d\\n\", arg1); }\n");
    job tracer = overflow_buffer("s.bt", "compile last 1");
    /* Once there is room again, the next event brings the news of the loss. */
    await_text("out", "compile 20\n");
    test_write_file("end", "");
    int status = job_wait(tracer);
    assert_incomplete(status, test_read_file("err"), "bpftrace lost events");
}
END_TEST
