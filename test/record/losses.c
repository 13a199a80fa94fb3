/* Whatever is lost, the status, the CSV, every view and both verdicts say so, with the cause. */
#include "profile/source.h"
#include "record/recording.h"

#define OUTPUTS " --quiet --csv t.csv --profile p.jlt -- "

static void assert_is_loud(test_result result, const char *cause) {
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, cause);
    test_assert_contains(test_read_file("t.csv"), cause);
    assert_is_incomplete("p.jlt", cause);
    assert_is_incomplete("t.csv", cause);
    assert_no_scratch();
}

TIMING_TEST(every_view_and_export_names_the_loss) {
    const char *cause = "the recorder dropped 3 timings: blocks nest more than 4096 deep";
    assert_is_loud(test_run(RECORD OUTPUTS ACTOR " work a deep"), cause);
    static const char *const texts[] = {"report", "report --by pass", "why a", "hist --method a"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        test_result result = test_run(TEST_JLT " %s p.jlt", texts[i]);
        ck_assert_uint_eq(occurrences(result.err, cause), 1);
        test_assert_contains(result.out, test_format("Incomplete: p.jlt: %s", cause));
    }
    static const char *const files[] = {"report --format json", "export --format html",
                                        "export --format chrome", "export --format sqlite",
                                        "export --format pprof"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        test_output(TEST_JLT " %s p.jlt | zcat -f | grep -a '%s'", files[i], cause);
    test_output(TEST_JLT " export --format folded p.jlt | tail -n 1 | grep -Fx '[incomplete] 0'");
    ck_assert_str_eq(csv_of("t.csv"), test_read_file("t.csv"));
}

TIMING_TEST(a_host_on_its_own_marks_its_csv_too) {
    test_output("JL_TIMING_CSV=t.csv " ACTOR " work a deep");
    assert_is_incomplete("t.csv", "dropped 3 timings");
}

TIMING_TEST(drops_are_known_of_a_process_that_never_finished) {
    assert_is_loud(test_run(RECORD OUTPUTS ACTOR " deep quit"), "dropped 3 timings: blocks nest");
}

TIMING_TEST(closing_every_descriptor_loses_nothing) {
    test_output(RECORD OUTPUTS ACTOR " work a close many 50000 close");
    ck_assert_uint_eq(compiles_in(test_read_file("t.csv"), ""), 50001);
}

/* A sanitizer needs descriptors of its own. */
TIMING_LOOP_TEST(a_descriptor_that_cannot_be_opened_again_is_named, !TEST_SANITIZED) {
    assert_is_loud(test_run(RECORD OUTPUTS ACTOR " work a close starve many 5000"),
                   "its descriptor was closed, and it could not be opened again");
}

TIMING_LOOP_TEST(a_child_with_no_descriptor_to_spare_is_missed, !TEST_SANITIZED) {
    assert_is_loud(test_run(RECORD OUTPUTS ACTOR " starve work a"),
                   "it could not write its profile: Too many open files");
}

TIMING_LOOP_TEST(a_child_that_became_another_user_is_missed, !TEST_SANITIZED) {
    if (geteuid() != 0)
        test_skip("only root can become another user");
    assert_is_loud(test_run(RECORD OUTPUTS ACTOR " become 65534 work a"),
                   "it could not write its profile: Permission denied");
}

static const char *const fillers[] = {
    ACTOR " many 100000",
    "sh -c \"cat /dev/zero >disk/filler; " ACTOR " work a; rm disk/filler\"",
};

TIMING_LOOP_TEST(a_full_disk_is_named, 2) {
    need_mounts();
    assert_is_loud(test_run("mkdir disk && unshare -m sh -c 'mount -t tmpfs -o size=256k none disk"
                            " && " RECORD " --csv t.csv --profile disk/p.jlt -- %s; status=$?;"
                            " cp -a disk/. .; exit $status'",
                            fillers[_i]),
                   "No space left on device");
}

/* The filler takes the room that the packed process would need. */
TIMING_TEST(a_disk_that_has_no_room_for_two_copies_loses_nothing) {
    need_mounts();
    test_output("mkdir disk && unshare -m sh -c 'mount -t tmpfs -o size=1m none disk && " RECORD
                " --profile disk/p.jlt -- sh -c \"exec " ACTOR " work $(seq -s . 5000) exec sh -c "
                "\\\"cat /dev/zero >disk/filler; true\\\"\" && cp disk/p.jlt .'");
    ck_assert_uint_eq(compiles_in(csv_of("p.jlt"), "1.2.3"), 1);
}

TIMING_TEST(a_size_limit_on_the_recording_itself_is_named) {
    test_write_file("build", "for i in $(seq 40); do " ACTOR " work $(seq -s $i 40); done");
    test_result result = test_run("prlimit --fsize=6000 " RECORD " --quiet --profile p.jlt -- "
                                  "sh build 2>&1 | cat >&2");
    test_assert_contains(result.err, "missing: the recording could not be written: File too large");
    assert_is_incomplete("p.jlt", "File too large");
}

TIMING_TEST(a_child_that_ends_soon_after_the_command_is_waited_for) {
    test_output(RECORD OUTPUTS ACTOR " work a spawn work b");
    ck_assert_uint_eq(compiles_in(test_read_file("t.csv"), ""), 2);
}

TIMING_LOOP_TEST(a_host_that_outlives_the_command_is_a_loss, 2) {
    test_result result =
        test_run(RECORD OUTPUTS ACTOR " spawn %s await go >/dev/null", _i ? "work a" : "");
    kill(await_actor(), SIGKILL);
    assert_is_loud(result, _i ? "was still running at the end" : "outlived the command");
}

TIMING_TEST(a_daemon_is_no_loss_until_it_starts_a_host) {
    test_write_file("daemon", "until [ -e go ]; do sleep 0.05; done; " ACTOR " work a; touch done");
    test_result result = test_run(RECORD OUTPUTS "sh -c 'timeout 60 sh daemon & true'");
    ck_assert_int_eq(result.status, 0);
    test_assert_contains(result.err, "(sh) outlived the command");
    ck_assert_str_eq(answer_of("SELECT count(*) FROM missing", "p.jlt"), "0\n");
    test_write_file("go", "");
    await_success("test -e done");
    assert_is_incomplete("p.jlt", "it began to record after the command had ended");
}

TIMING_TEST(a_scratch_folder_that_the_command_removes_is_a_loss) {
    assert_is_loud(test_run(RECORD OUTPUTS "sh -c 'rm -r .jlt-record-*'"), "may be missing");
}

TIMING_TEST(a_recording_that_is_written_over_says_what_it_had) {
    test_write_file("build",
                    ACTOR " work a\n"
                          "until [ -z \"$(ls -A .jlt-record-*/new)\" ]; do sleep 0.01; done\n"
                          ": >p.jlt\n" ACTOR " work b\n");
    assert_is_loud(test_run(RECORD OUTPUTS "sh build"), "1 process is missing");
    ck_assert_uint_eq(compiles_in(csv_of("p.jlt"), "b"), 1);
}

TEST(a_command_that_clears_the_environment_is_no_empty_run) {
    assert_is_loud(test_run(RECORD OUTPUTS "env -i " ACTOR " work a"), "does not pass on");
}

TIMING_TEST(a_recording_cut_at_any_point_is_never_whole) {
    test_output(RECORD OUTPUTS ACTOR " work a fork many 300");
    long size = strtol(test_output("stat -c %%s p.jlt"), NULL, 10);
    test_write_file("budget", "time all <= 1 min\n");
    test_output(TEST_JLT " check budget p.jlt");
    uint64_t seed = 11;
    for (int round = 0; round < 25; round++) {
        long cut = round ? (long)(test_random(&seed) % size) : size - 8;
        test_result result =
            test_run("head -c %ld p.jlt >cut.jlt; " TEST_JLT " check budget cut.jlt", cut);
        ck_assert_msg(result.status == 1, "at %ld: %s", cut, result.err);
        test_assert_contains(result.err, cut ? "cut short" : "empty");
    }
}

TIMING_TEST(one_damaged_process_leaves_the_others_readable) {
    test_output(RECORD OUTPUTS "sh -c '" ACTOR " many 5000; " ACTOR " work a'");
    FILE *file = fopen("p.jlt", "r+b");
    jlt_record_header record = {.length = sizeof(jlt_profile_header)};
    while (file && record.type != (JLT_RECORD_EVENTS | JLT_RECORD_COMPRESSED)) {
        long skipped = record.type == JLT_RECORD_SECTION ? sizeof(jlt_section_head) : record.length;
        if (fseek(file, skipped, SEEK_CUR) != 0 || fread(&record, sizeof record, 1, file) != 1)
            abort();
    }
    if (!file || fseek(file, record.length / 2, SEEK_CUR) != 0 || fputs("XXXX", file) < 0 ||
        fclose(file) != 0)
        abort();
    assert_is_incomplete("p.jlt", "does not match its checksum");
    ck_assert_uint_eq(compiles_in(csv_of("p.jlt"), "a"), 1);
}

TIMING_TEST(a_child_that_is_killed_between_blocks_is_a_loss) {
    assert_is_loud(
        test_run(RECORD OUTPUTS "sh -c \"" ACTOR " work a system 'kill -9 \\$PPID' work b; true\""),
        "unfinished: its process died");
}

TIMING_TEST(leaving_by_exit_or_exec_is_none_where_that_is_usual_or_known) {
    test_output(RECORD OUTPUTS ACTOR " work a fork work b quit");
    test_output(RECORD OUTPUTS "sh -c '" ACTOR " work a exec " ACTOR " work b; true'");
    ck_assert_int_eq(test_run(RECORD OUTPUTS ACTOR " fork work a exec false").status, 1);
    assert_is_incomplete("p.jlt", "unfinished");
}

TEST(a_command_that_fails_before_any_host_starts_is_no_empty_run) {
    ck_assert_int_eq(test_run(RECORD OUTPUTS "sh -c no-such-command").status, 127);
    assert_is_incomplete("p.jlt", "the command failed with status 127");
    assert_is_loud(test_run(RECORD OUTPUTS "sh -c 'cd . && env -i true'"), "does not pass on");
}

static const char *const run_losses[][2] = {{"kill -9 $$", "cut short by SIGKILL"},
                                            {"kill -9 $PPID", "jlt record was killed"},
                                            {"rm -r out/.jlt-record-*", "may be missing"}};

TIMING_LOOP_TEST(with_a_file_for_each_process_a_loss_of_the_whole_run_is_kept_too, 3) {
    test_run("mkdir out && " RECORD " --profile 'out/%%p.jlt' -- sh -c '" ACTOR " work a; "
             "until [ -z \"$(ls -A out/.jlt-record-*/new)\" ]; do sleep 0.01; done; %s'",
             run_losses[_i][0]);
    await_success("! ls -A out | grep '^.jlt'");
    assert_is_incomplete("out", run_losses[_i][1]);
    ck_assert_uint_eq(compiles_in(csv_of("out"), "a"), 1);
}
