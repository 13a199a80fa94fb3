/* `jlt trace` itself: targets, arguments, signals and messages. */
#include "probes/tracing.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#define LOADER TEST_BUILD_DIR "/test/hosts/probe_dlopen"

static void assert_fails(test_result result, int status, const char *message) {
    test_assert_contains(result.err, message);
    ck_assert_int_eq(result.status, status);
}

static void assert_only_instance(const char *csv, const char *instance) {
    table t = table_read(csv);
    ck_assert_uint_eq(t.rows, 2);
    ck_assert_str_eq(table_cell(t, 1, "instance"), instance);
    ck_assert_uint_eq(table_number(t, 1, "count"), 1);
}

PROBE_TEST(arguments_and_status_pass_through) {
    need_bpftrace();
    test_write_file("out.csv", "an older and much longer result, which has to be replaced whole\n");
    test_result result = test_run(TRACE " longest -o out.csv -- " HOST
                                        " compile f 1 say 'a  \"b\" $c' say '' say -- exit 7");
    ck_assert_int_eq(result.status, 7);
    ck_assert_str_eq(result.out, "a  \"b\" $c\n\n--\n");
    assert_only_instance(test_read_file("out.csv"), "f");
}
END_TEST

PROBE_TEST(a_csv_on_stdout_has_it_to_itself) {
    need_bpftrace();
    test_result result = test_run(TRACE " longest -- " HOST " compile f 1 say hello");
    assert_only_instance(result.out, "f");
    ck_assert_str_eq(result.err, "hello\n");
}
END_TEST

PROBE_TEST(a_moved_jlt_traces_through_odd_paths) {
    need_bpftrace();
    test_output("d='a \"b\" *{$1}' && mkdir \"$d\" && cp " TEST_JLT " " HOST " " LIBRARY
                " \"$d\" && "
                "ln -s \"$d\" lib && LD_LIBRARY_PATH=lib \"$d/jlt\" trace longest -o out.csv -- "
                "\"$d/probe_host\" compile f 1");
    assert_only_instance(test_read_file("out.csv"), "f");
}
END_TEST

PROBE_TEST(a_path_that_bpftrace_cannot_take_is_reported) {
    assert_fails(test_run("cp " LIBRARY " a:b && " TRACE " slow --probes a:b -- true"), 1,
                 "a path with a colon");
}
END_TEST

PROBE_TEST(finds_probes_in_the_executable) {
    need_bpftrace();
    assert_only_instance(test_output("PATH=" TEST_BUILD_DIR "/test/hosts:$PATH " TRACE
                                     " longest -- probe_static compile f 1"),
                         "f");
}
END_TEST

PROBE_TEST(finds_probes_that_come_by_preload_dlopen_or_exec) {
    need_bpftrace();
    assert_only_instance(test_output("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=" LIBRARY
                                     " " TRACE " longest -- " LOADER),
                         "loaded()");
    assert_only_instance(test_output(TRACE " longest --probes " LIBRARY " -- " LOADER " " LIBRARY),
                         "loaded()");
    assert_only_instance(
        test_output(TRACE " longest --probes " LIBRARY " -- env " HOST " compile f 1"), "f");
}
END_TEST

PROBE_TEST(other_processes_are_not_traced) {
    need_bpftrace();
    job tracer = job_start(TRACE " longest -o out.csv -- " HOST " wait go compile mine 1");
    await_text("waiting", "");
    test_output(HOST " compile other 1 && touch go");
    ck_assert_int_eq(job_wait(tracer), 0);
    assert_only_instance(test_read_file("out.csv"), "mine");
}
END_TEST

static job attach(job host, const char *script) {
    await_text("waiting", "");
    unlink("waiting");
    job tracer = job_start(test_format(TRACE " %s -p %d >out 2>err", script, host.pid));
    await_text("err", "tracing process");
    test_write_file("go", "");
    return tracer;
}

PROBE_TEST(attaches_to_a_process_until_it_ends) {
    need_bpftrace();
    job host = job_start(HOST " compile before 1 wait go compile after 1");
    job tracer = attach(host, "longest");
    ck_assert_int_eq(job_wait(host), 0);
    ck_assert_int_eq(job_wait(tracer), 0);
    assert_only_instance(test_read_file("out"), "after");
}
END_TEST

PROBE_TEST(ctrl_c_prints_the_result_and_leaves_an_attached_process_running) {
    need_bpftrace();
    job host = job_start(HOST " wait go compile f 1 wait end compile late 1 exit 5");
    job tracer = attach(host, "longest");
    await_text("waiting", "");
    job_press_ctrl_c(tracer);
    ck_assert_int_eq(job_wait(tracer), 0);
    assert_only_instance(test_read_file("out"), "f");
    test_write_file("end", "");
    ck_assert_int_eq(job_wait(host), 5);
}
END_TEST

PROBE_TEST(slow_is_live_and_sigterm_reaches_the_command) {
    need_bpftrace();
    job tracer = job_start(TRACE " slow 0 -o out -- " HOST " compile early 1 wait never");
    await_text("out", "  early\n");
    kill(tracer.pid, SIGTERM);
    ck_assert_int_eq(job_wait(tracer), 128 + SIGTERM);
}
END_TEST

PROBE_TEST(ctrl_c_ends_the_command_and_prints_the_result) {
    need_bpftrace();
    job tracer = job_start(TRACE " longest -o out -- " HOST " compile f 1 wait never");
    await_text("waiting", "");
    job_press_ctrl_c(tracer);
    ck_assert_int_eq(job_wait(tracer), 128 + SIGINT);
    assert_only_instance(test_read_file("out"), "f");
}
END_TEST

PROBE_TEST(tracing_goes_on_if_the_command_handles_ctrl_c) {
    need_bpftrace();
    job tracer = job_start(TRACE " longest -o out -- " HOST " trap wait never compile f 1");
    await_text("waiting", "");
    job_press_ctrl_c(tracer);
    ck_assert_int_eq(job_wait(tracer), 0);
    assert_only_instance(test_read_file("out"), "f");
}
END_TEST

PROBE_TEST(a_users_script_gets_its_parameters) {
    need_bpftrace();
    test_write_file("my script.bt", "usdt::julia:compile__end {\r\n"
                                    "  printf(\"%s %s\\n\", str($1), str(arg0)); exit(); }\r\n");
    test_assert_contains(
        test_output(TRACE " 'my script.bt' 'two words' -- " HOST " compile %0100d 1", 0),
        test_format("two words %0100d\n", 0));
}
END_TEST

PROBE_TEST(a_broken_script_runs_nothing_and_keeps_the_old_output) {
    need_bpftrace();
    test_write_file("bad.bt", "usdt::julia:compile__end { @x = ; }\n");
    test_write_file("out", "old");
    test_result result = test_run(TRACE " bad.bt -o out -- " HOST " say ran");
    assert_fails(result, 1, "bad.bt:1:");
    ck_assert_str_eq(result.out, "");
    ck_assert_str_eq(test_read_file("out"), "old");
}
END_TEST

PROBE_TEST(output_that_cannot_be_written_is_reported) {
    assert_fails(test_run(TRACE " slow -o no/such -- " HOST), 1, "cannot write no/such: No such");
    need_bpftrace();
    assert_fails(test_run(TRACE " slow -o /dev/full -- " HOST), 1, "No space left");
    assert_fails(test_run(TRACE " longest -- " HOST " many 1000 >/dev/full"), 1, "No space left");
}
END_TEST

PROBE_TEST(missing_bpftrace_is_reported) {
    test_result result = test_run("PATH=/nowhere " TRACE " slow -- " HOST " say ran");
    assert_fails(result, 1, "bpftrace is not installed");
    ck_assert_str_eq(result.out, "");
}
END_TEST

PROBE_TEST(missing_privilege_is_reported) {
    test_need_program("bpftrace");
    test_output("cp " TEST_JLT " . && chmod 755 . ..");
    assert_fails(test_run("%s ./jlt trace slow -- ./jlt --version",
                          geteuid() ? "" : "setpriv --reuid=65534 --regid=65534 --clear-groups"),
                 1, "tracing needs root");
}
END_TEST

TEST(a_target_without_probes_is_reported) {
    assert_fails(test_run(TRACE " slow -- sh"), 1, "sh has no julia probes");
    assert_fails(test_run(TRACE " slow -p $$; exit $?"), 1, "has no julia probes");
    test_write_file("text", "not ELF\n");
    assert_fails(test_run(TRACE " slow --probes text -- sh"), 1, "text has no julia probes");
    if (!JLT_WITH_DTRACE)
        assert_fails(test_run(TRACE " slow -- " HOST), 1, "has WITH_DTRACE=0");
}
END_TEST

static const struct {
    const char *arguments;
    int status;
    const char *message;
} mistakes[] = {
    {"", 2, "name a script"},
    {"slow", 2, "either -p PID or -- COMMAND"},
    {"slow --", 2, "either -p PID or -- COMMAND"},
    {"slow -p 1 -- true", 2, "either -p PID or -- COMMAND"},
    {"slow -p 12x", 2, "'12x' is not a process id"},
    {"slow 1.5 -- true", 2, "MS must be a whole number"},
    {"slow --attach-timeout 0 -- true", 2, "seconds above 0, not '0'"},
    {"slow --exit-timeout inf -- true", 2, "seconds above 0, not 'inf'"},
    {"slow --exit-timeout 1s -- true", 2, "seconds above 0, not '1s'"},
    {"passes 3 -- true", 2, "unexpected '3'"},
    {"nope -- true", 1, "no such script: nope"},
    {"--show nope", 1, "no such script: nope"},
    {". -- true", 1, "Is a directory"},
    {"slow -p 999999999", 1, "no such process: 999999999"},
    {"slow -- no-such-command", 1, "no-such-command: command not found"},
    {"slow -- ./missing", 1, "./missing: No such file"},
    {"slow --probes missing -- true", 1, "missing: No such file"},
};

LOOP_TEST(mistakes_are_named, sizeof mistakes / sizeof *mistakes) {
    assert_fails(test_run(TRACE " %s", mistakes[_i].arguments), mistakes[_i].status,
                 mistakes[_i].message);
}
END_TEST

TEST(every_script_is_listed_and_built_in) {
    ck_assert_str_eq(test_output(TRACE " --list | cut -d' ' -f1 | sort"),
                     test_output("basename -s .bt " TEST_SOURCE_DIR "/probes/*.bt | sort"));
    ck_assert_str_eq(test_output(TRACE " --show slow"),
                     test_read_file(TEST_SOURCE_DIR "/probes/slow.bt"));
}
END_TEST
