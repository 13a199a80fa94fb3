/* The command runs as it would without jlt. */
#include "record/recording.h"

TEST(output_input_arguments_and_status_are_the_commands) {
    test_result result = test_run("echo in | " RECORD " sh -c 'cat; printf \"<%%s>\" \"$@\"; "
                                  "echo err >&2; exit 42' sh --csv '' 'a b'");
    ck_assert_int_eq(result.status, 42);
    ck_assert_str_eq(result.out, "in\n<--csv><><a b>");
    ck_assert(strncmp(result.err, "err\n", 4) == 0);
}

TEST(a_command_that_cannot_run_gives_a_shells_status_and_changes_no_file) {
    test_write_file("text", "");
    test_write_file("old.csv", "old");
    test_result missing = test_run("TMPDIR=. " RECORD " --csv old.csv -- no-such-command");
    ck_assert_int_eq(missing.status, 127);
    ck_assert_str_eq(missing.err, "jlt: cannot run no-such-command: command not found\n");
    ck_assert_int_eq(test_run(RECORD " --profile p.jlt -- ./text").status, 126);
    ck_assert_int_eq(test_run(RECORD " -- ./").status, 126);
    ck_assert_str_eq(test_read_file("old.csv"), "old");
    ck_assert_str_eq(test_output("LC_ALL=C ls -A"), ".err\n.out\nold.csv\ntext\n");
}

TEST(wrong_usage_runs_nothing) {
    static const char *const options[] = {"--csv ''", "--csv", "--match f", "--profile="};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        ck_assert_int_eq(test_run(RECORD " %s -- touch ran", options[i]).status, 2);
    ck_assert_int_ne(access("ran", F_OK), 0);
}

TEST(signal_masks_dispositions_and_descriptors_are_inherited_unchanged) {
    static const char *const starts[] = {"env",
                                         "env --ignore-signal=CHLD,HUP,INT --block-signal=USR1"};
    static const char *const looks[] = {"grep -E '^Sig(Blk|Ign)' /proc/self/status",
                                        "ls /proc/self/fd 7</dev/null <&-"};
    for (int i = 0; i < 4; i++)
        ck_assert_str_eq(
            test_output("%s " RECORD " --profile p.jlt -- %s", starts[i / 2], looks[i % 2]),
            test_output("%s %s", starts[i / 2], looks[i % 2]));
}

TEST(a_closed_stderr_does_not_change_the_status) {
    ck_assert_int_eq(test_run(RECORD " -- sh -c 'exit 5' 2>&-").status, 5);
    test_output("mkfifo pipe");
    ck_assert_int_eq(
        test_run("(exec <pipe; exec <&-; touch go) & " RECORD " -- " ACTOR " await go 2>pipe")
            .status,
        0);
}

static const int fatal[] = {SIGINT, SIGTERM, SIGKILL, SIGPIPE, SIGABRT};

LOOP_TEST(jlt_dies_by_the_signal_that_ended_the_command, sizeof fatal / sizeof *fatal) {
    assert_dies_by(
        job_start(test_format("env --default-signal " RECORD " -- sh -c 'ulimit -c 0; kill -%d $$'",
                              fatal[_i])),
        fatal[_i]);
}

TEST(each_signal_reaches_the_command_once_from_jlt_or_the_terminal) {
    job running = job_start(RECORD " -- " ACTOR " catch await go");
    await_actor();
    const char *expected = "02\n";
    job_press_ctrl_c(running);
    await_text("caught", expected);
    static const int sent[] = {SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGTERM, SIGWINCH};
    for (size_t i = 0; i < sizeof sent / sizeof *sent; i++) {
        kill(running.pid, sent[i]);
        await_text("caught", expected = test_format("%s%02d\n", expected, sent[i]));
    }
    test_write_file("go", "");
    ck_assert_int_eq(job_wait(running), 0);
    ck_assert_str_eq(test_read_file("caught"), expected);
}

TEST(a_hang_up_reaches_the_command) {
    job running = job_start("env --default-signal " RECORD " -- " ACTOR " await go");
    await_actor();
    close(running.terminal);
    assert_dies_by(running, SIGHUP);
}

TEST(ctrl_z_and_fg_work_in_a_shell) {
    job shell = job_start("env --default-signal PS1=ready: sh -i");
    press(shell, RECORD " -- sh -c 'echo $((6 * 7)); read line; exit $line'\n");
    await_screen(shell, "42\r\n");
    press(shell, "\032");
    await_screen(shell, "Stopped");
    press(shell, "fg; exit $?\n9\n");
    ck_assert_int_eq(job_wait(shell), 9);
}

TEST(a_command_that_is_stopped_and_woken_by_its_own_id_goes_on) {
    job running = job_start(RECORD " -- " ACTOR " await go");
    pid_t actor = await_actor();
    kill(actor, SIGSTOP);
    await_success(test_format("grep -q stopped /proc/%d/status", actor));
    test_write_file("go", "");
    kill(actor, SIGCONT);
    ck_assert_int_eq(job_wait(running), 0);
}

/* jlt in another prefix, with a library of the tests in the stub's place. */
static void install_in(const char *prefix) {
    test_write_file("stub.c", "int stub;");
    test_output("mkdir -p '%1$s/bin' '%1$s/lib/jl_timing' && cp " TEST_JLT " '%1$s/bin' && "
                "ln -s '%1$s/bin/jlt' jlt && " TEST_CC
                " -fno-sanitize=all -shared stub.c -o own.so "
                "&& cp own.so '%1$s/lib/jl_timing/libjl_timing_preload.so'",
                prefix);
}

static const char *const prefixes[] = {"plain", "a space", "a:colon", "$LIB"};

LOOP_TEST(the_stub_is_preloaded_from_any_prefix_after_the_users_own, 4) {
    install_in(prefixes[_i]);
    test_result result = test_run("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=./own.so ./jlt "
                                  "record -- sh -c 'echo $LD_PRELOAD; cat /proc/self/maps'");
    ck_assert(strncmp(result.out, "./own.so:", 9) == 0);
    test_assert_contains(result.out, "/own.so\n");
    test_assert_contains(result.out,
                         test_format("/%s/lib/jl_timing/libjl_timing_preload.so\n", prefixes[_i]));
    ck_assert_ptr_null(strstr(result.err, "ld.so"));
}

TEST(a_missing_stub_is_named_when_nothing_is_recorded) {
    test_output("mkdir bin && cp " TEST_JLT " bin");
    test_assert_contains(test_run("bin/jlt record -- true").err,
                         "lib/jl_timing/libjl_timing_preload.so: No such file");
}
