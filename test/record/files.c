/* The CSV and the profiles of a command with any number of processes. */
#include "record/recording.h"

#define THREE_IN_TURN "sh -c '" ACTOR " work a; " ACTOR " work b work a; " ACTOR " work c'"

TIMING_TEST(hosts_run_in_turn_are_merged_and_none_overwrites_another) {
    test_result result = test_run(RECORD " --csv all.csv --profile p.jlt -- " THREE_IN_TURN);
    ck_assert_int_eq(result.status, 0);
    test_assert_contains(result.err, "4.00 ms in timed blocks, from 3 processes\n");
    test_assert_contains(result.err, "Profile: p.jlt\n");
    const char *csv = test_read_file("all.csv");
    ck_assert_uint_eq(compiles_in(csv, "a"), 2);
    ck_assert_uint_eq(compiles_in(csv, ""), 4);
    ck_assert_str_eq(csv_of("p.jlt"), csv);
    ck_assert_str_eq(test_output("ls"), "all.csv\np.jlt\n");
    assert_no_scratch();
}

TIMING_TEST(any_tree_of_forks_adds_up) {
    uint64_t seed = 4;
    for (int round = 0; round < 10; round++) {
        const char *actions = "";
        uint64_t processes = 1, compiles = 0;
        for (int step = 0; step < 6; step++) {
            bool forks = test_random(&seed) % 2;
            actions = test_format("%s %s", actions, forks ? "fork" : "work f");
            compiles += forks ? 0 : processes;
            processes *= forks ? 2 : 1;
        }
        test_result result =
            test_run("TMPDIR=. " RECORD " --csv - --quiet " ACTOR "%s work f", actions);
        ck_assert_uint_eq(compiles_in(result.err, "f"), compiles + processes);
    }
    assert_no_scratch();
}

TIMING_TEST(a_host_that_becomes_another_keeps_both_profiles) {
    job running = job_start(RECORD " --quiet --csv all.csv --profile 'p%p.jlt' -- " ACTOR
                                   " work a await go exec " ACTOR " work b");
    pid_t actor = await_actor();
    await_success(test_format("test -e p%d.jlt", actor));
    test_write_file("go", "");
    ck_assert_int_eq(job_wait(running), 0);
    ck_assert_uint_eq(compiles_in(test_read_file("all.csv"), ""), 2);
    ck_assert_uint_eq(compiles_in(csv_of(test_format("p%d-2.jlt", actor)), "b"), 1);
}

TIMING_TEST(an_exec_before_jlt_has_seen_the_first_profile_loses_neither) {
    test_output(RECORD " --csv all.csv --profile p.jlt -- sh -c 'kill -STOP $PPID; " ACTOR
                       " work a exec " ACTOR " work b; kill -CONT $PPID'");
    ck_assert_uint_eq(compiles_in(test_read_file("all.csv"), ""), 2);
    ck_assert_uint_eq(compiles_in(csv_of("p.jlt"), "a"), 1);
    ck_assert_uint_eq(compiles_in(csv_of("p.jlt"), "b"), 1);
}

TIMING_TEST(the_variables_work_as_the_options_and_survive_a_change_of_folder) {
    test_output(
        "mkdir '100%%p a' && cd 100* && JL_TIMING_CSV=%%p%%%%.csv JL_TIMING_PROFILE=p " RECORD
        " -- sh -c 'echo $$ >../pid; cd /; " ACTOR " work a; " ACTOR " work a'");
    ck_assert_uint_eq(compiles_in(test_output("cat 100*/$(cat pid)%%.csv"), "a"), 2);
    ck_assert_str_eq(test_output("ls -A 100* | sed 's/[0-9][0-9]*/N/' | LC_ALL=C sort"),
                     "N%.csv\np\n");
}

TIMING_TEST(files_of_an_earlier_run_are_not_merged_in) {
    test_output(RECORD " --profile p.jlt -- " THREE_IN_TURN);
    test_output(RECORD " --profile p.jlt --csv new.csv -- " ACTOR " work new");
    ck_assert_uint_eq(compiles_in(test_read_file("new.csv"), ""), 1);
    ck_assert_str_eq(csv_of("p.jlt"), test_read_file("new.csv"));

    test_output(RECORD " --profile p.jlt --csv new.csv -- true");
    ck_assert_uint_eq(compiles_in(csv_of("p.jlt"), ""), 0);
    ck_assert_uint_eq(compiles_in(test_read_file("new.csv"), ""), 0);
}

TIMING_TEST(a_symbolic_link_is_written_through) {
    test_output("mkdir real && touch real/p && ln -s real/p link");
    test_output(RECORD " --profile link -- " ACTOR " work a");
    ck_assert_uint_eq(compiles_in(csv_of("real/p"), "a"), 1);
}

TIMING_TEST(a_killed_command_leaves_its_csv_and_shows_where_it_was) {
    job running = job_start(RECORD " --csv t.csv -- " ACTOR " work a open stuck await go 2>err");
    kill(await_actor(), SIGKILL);
    assert_dies_by(running, SIGKILL);
    ck_assert_uint_eq(compiles_in(test_read_file("t.csv"), "a"), 1);
    test_assert_contains(test_read_file("err"), "compile on stuck\n");
    test_assert_contains(test_read_file("err"), "unfinished");
}

TIMING_LOOP_TEST(the_profile_is_readable_live_and_after_jlt_or_the_whole_job_is_killed, 2) {
    job running = job_start(RECORD " --profile p.jlt -- " ACTOR " work a await go");
    await_actor();
    await_success(TEST_JLT " report p.jlt 2>&1 | grep 'still running'");
    kill(_i ? -running.pid : running.pid, SIGKILL);
    assert_dies_by(running, SIGKILL);
    await_success(TEST_JLT " report p.jlt 2>&1 | grep unfinished");
    ck_assert_uint_eq(compiles_in(csv_of("p.jlt"), "a"), 1);
    await_success("! ls -A | grep jlt-record");
}

TIMING_TEST(a_profile_that_jlt_had_not_seen_when_it_was_killed_is_kept) {
    job running = job_start(RECORD " --profile p.jlt -- sh -c 'kill -STOP $PPID; exec " ACTOR
                                   " work a await go'");
    await_actor();
    ck_assert_uint_eq(compiles_in(csv_of("p.jlt"), "a"), 1);
    kill(running.pid, SIGKILL);
    await_success("! ls -A | grep jlt-record");
    ck_assert_uint_eq(compiles_in(csv_of("p.jlt"), "a"), 1);
}

TIMING_TEST(a_live_profile_of_another_run_is_not_replaced) {
    job other = job_start(RECORD " --quiet --profile p.jlt -- " ACTOR " work first await go");
    await_success("test -e p.jlt");
    test_output(RECORD " --profile p.jlt -- " ACTOR " work second");
    test_write_file("go", "");
    ck_assert_int_eq(job_wait(other), 0);
    ck_assert_uint_eq(compiles_in(csv_of("p.jlt"), "first"), 1);
    ck_assert_uint_eq(compiles_in(csv_of("p.*.jlt"), "second"), 1);
}

TIMING_TEST(a_damaged_profile_is_reported_and_the_rest_are_merged) {
    test_result result =
        test_run(RECORD " --csv t.csv -- sh -c '" ACTOR " work a; cd "
                        "\"${JL_TIMING_PROFILE%%/*}\"; echo junk >.x; mv .x 1.jlt'");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "process 1 is missing: not a jl_timing profile");
    ck_assert_uint_eq(compiles_in(test_read_file("t.csv"), "a"), 1);
}

static const char *const refused[][2] = {
    {"--csv no/t.csv", "cannot write no/t.csv: No such file"},
    {"--csv .", "Is a directory"},
    {"--profile no/p.jlt", "cannot write no/p.jlt: No such file"},
    {"--profile -", "must be a regular file"},
    {"--profile /dev/null", "must be a regular file"},
    {"--csv same --profile ./same", "need a file each"},
    {"--csv ./script", "refusing to overwrite"},
    {"--dump-ir script", "cannot save IR in script: Not a directory"},
};

LOOP_TEST(a_path_that_will_not_do_is_refused_before_the_command_starts,
          sizeof refused / sizeof *refused) {
    test_write_file("script", "touch ran");
    test_result result = test_run(RECORD " %s -- sh script", refused[_i][0]);
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, refused[_i][1]);
    ck_assert_str_eq(test_output("LC_ALL=C ls -A"), ".err\n.out\nscript\n");
}

TIMING_TEST(a_csv_that_fails_late_is_an_error_unless_the_command_failed) {
    test_result result = test_run(RECORD " --csv /dev/full -- " ACTOR " work a");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "No space left");
    ck_assert_int_eq(test_run(RECORD " --csv /dev/full -- sh -c 'exit 7'").status, 7);
}

TIMING_LOOP_TEST(an_inner_record_and_the_outer_both_get_the_figures, 2) {
    test_output(RECORD " --csv outer.csv -- " RECORD " --csv inner.csv %s -- " THREE_IN_TURN,
                _i ? "--profile inner.jlt" : "");
    ck_assert_uint_eq(compiles_in(test_read_file("outer.csv"), ""), 4);
    ck_assert_str_eq(test_read_file("outer.csv"), test_read_file("inner.csv"));
}

LLVM_TIMING_TEST(jlt_run_is_a_host_like_any_other) {
    test_write_file("p.jl", "f(x) = 2x\nprintln(f(21))\n");
    ck_assert_str_eq(
        test_output(RECORD " --csv outer.csv -- " TEST_JLT " run --csv inner.csv p.jl"), "42\n");
    test_assert_contains(test_read_file("outer.csv"), "Main.f(Int64)");
    ck_assert_str_eq(test_read_file("outer.csv"), test_read_file("inner.csv"));
}
