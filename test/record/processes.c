/* One recording holds every process, with what the kernel knew of each. */
#include "record/recording.h"

#include <sys/stat.h>

#define FIXTURES TEST_SOURCE_DIR "/test/recorder/fixtures/"

TIMING_TEST(forks_recorded_twice_to_one_path_count_once_by_file_or_by_folder) {
    for (int round = 0; round < 2; round++)
        test_output("mkdir -p out && " RECORD " --profile out/p.jlt -- " ACTOR
                    " work a fork fork work b");
    ck_assert_str_eq(test_output("ls -A out"), "p.jlt\n");
    ck_assert_uint_eq(compiles_in(csv_of("out/p.jlt"), ""), 5);
    ck_assert_uint_eq(compiles_in(csv_of("out"), ""), 5);
    test_assert_contains(test_output(TEST_JLT " report out/p.jlt"), "from 4 processes");
}

TIMING_TEST(each_process_has_its_command_parent_times_and_memory) {
    test_output(RECORD " --profile p.jlt -- sh -c '" ACTOR " work a fork work b; exit 0'");
    ck_assert_str_eq(
        answer_of("SELECT substr(r.command, -11), substr(p.command, 1, 3), r.state, r.self_ns,"
                  " r.exit_status, r.wall_ns > 0, r.cpu_ns > 0, r.peak_bytes > 10000"
                  " FROM runs r LEFT JOIN runs p ON p.pid = r.parent_pid ORDER BY r.self_ns",
                  "p.jlt"),
        test_format("\"k b; exit 0\",,finished,0,0,1,1,1\n"
                    "fork work b,%.3s,finished,1000000,,1,1,1\n"
                    "fork work b,sh ,finished,2000000,,1,1,1\n",
                    ACTOR));
}

TIMING_TEST(a_command_that_is_a_host_has_one_row) {
    ck_assert_int_eq(test_run(RECORD " --profile p.jlt -- " ACTOR " work a nonsense").status, 2);
    ck_assert_str_eq(answer_of("SELECT count(*), exit_status, self_ns FROM runs", "p.jlt"),
                     "1,2,1000000\n");
}

TIMING_TEST(a_name_is_stored_once_and_finished_processes_leave_the_scratch_folder) {
    uint64_t seed = 7;
    char name[20001] = "";
    for (size_t i = 0; i + 1 < sizeof name; i++)
        name[i] = (char)('a' + test_random(&seed) % 26);
    test_write_file("name", name);
    test_write_file("build", "for i in $(seq 20); do " ACTOR " work $(cat name); done\n"
                             "exec " ACTOR " await go\n");
    job running = job_start(RECORD " --quiet --profile p.jlt -- sh build");
    await_actor();
    await_success("test -z \"$(ls -A .jlt-record-*/new)\"");
    ck_assert_uint_eq(compiles_in(csv_of("p.jlt"), name), 20);
    test_write_file("go", "");
    ck_assert_int_eq(job_wait(running), 0);
    /* The instance, the method and the command hold it, and 26 letters take 5 bits each. */
    struct stat info;
    ck_assert(stat("p.jlt", &info) == 0 && info.st_size < 3 * (off_t)sizeof name);
}

TIMING_TEST(a_live_recording_never_loses_or_repeats_a_process) {
    test_write_file("build",
                    "i=0; while [ ! -e stop ]; do " ACTOR " work p$i fork work q$i || exit;"
                    " i=$((i + 1)); echo $i >count.new; mv count.new count; done\n");
    job running = job_start(RECORD " --quiet --profile p.jlt -- sh build");
    await_success("test -e count");
    for (int round = 0; round < 15; round++) {
        long done = strtol(test_read_file("count"), NULL, 10);
        ck_assert_str_eq(
            answer_of(test_format("SELECT count(*), min(count), max(count) FROM timings WHERE "
                                  "instance LIKE 'q%%' AND 0 + substr(instance, 2) < %ld",
                                  done),
                      "p.jlt"),
            test_format("%ld,2,2\n", done));
    }
    test_write_file("stop", "");
    ck_assert_int_eq(job_wait(running), 0);
}

TIMING_TEST(with_the_id_in_the_path_each_process_gets_a_whole_file) {
    test_output("mkdir out && " RECORD " --csv all.csv --profile 'out/%%p.jlt' -- " ACTOR
                " work a fork fork work b");
    ck_assert_str_eq(test_output("ls -A out | wc -l"), "4\n");
    ck_assert_str_eq(csv_of("out"), test_read_file("all.csv"));
    test_write_file("budget", "compiles instance b == 1\n");
    test_output("for each in out/*; do " TEST_JLT " check budget $each || exit; done");
}

TIMING_TEST(a_host_with_a_path_of_its_own_is_in_the_recording_too) {
    test_output(RECORD " --profile p.jlt -- " ACTOR " path own.jlt work a");
    ck_assert_uint_eq(compiles_in(csv_of("own.jlt"), "a"), 1);
    ck_assert_uint_eq(compiles_in(csv_of("p.jlt"), "a"), 1);
    assert_no_scratch();
}

TIMING_LOOP_TEST(a_link_to_another_file_system_gets_every_process, 2) {
    need_mounts();
    test_output("mkdir disk && ln -s disk/p.jlt link && unshare -m sh -c 'mount -t tmpfs none disk"
                " && %s && " RECORD " --profile link -- " ACTOR
                " fork fork work a && ls -A disk >names && cp disk/p.jlt copy'",
                _i ? "touch disk/p.jlt" : "true");
    ck_assert_str_eq(test_read_file("names"), "p.jlt\n");
    test_output("test -L link");
    ck_assert_uint_eq(compiles_in(csv_of("copy"), "a"), 4);
}

TIMING_TEST(a_replaced_profile_keeps_its_mode) {
    test_output("umask 022; touch p.jlt && chmod 600 p.jlt && " RECORD " --profile p.jlt -- " ACTOR
                " fork work a");
    ck_assert_str_eq(test_output("stat -c %%a p.jlt"), "600\n");
}

TIMING_TEST(a_command_that_cannot_run_leaves_the_old_profile) {
    test_output(RECORD " --profile p.jlt -- " ACTOR " work a && cp p.jlt old");
    ck_assert_int_eq(test_run(RECORD " --profile p.jlt -- no-such-command").status, 127);
    test_output("cmp p.jlt old");
}

static const char *const accidents[] = {"rm p.jlt", ": >p.jlt", "mv p.jlt q.jlt"};

TIMING_LOOP_TEST(the_recording_outlives_what_the_command_does_to_its_file, 3) {
    test_output(RECORD " --csv t.csv --profile p.jlt -- sh -c '%s; " ACTOR " work a'",
                accidents[_i]);
    ck_assert_uint_eq(compiles_in(test_read_file("t.csv"), "a"), 1);
    ck_assert_str_eq(csv_of("?.jlt"), test_read_file("t.csv"));
}

TEST(a_stored_recording_opens) {
    ck_assert_str_eq(answer_of("SELECT substr(command, 1, 13), self_ns, cpu_ns > 0 FROM runs "
                               "WHERE self_ns < 1e9 ORDER BY 2",
                               FIXTURES "v2-recording.jlt"),
                     "sh -c recorde,0,1\nrecord_host w,1000000,1\nrecord_host w,2000000,1\n");
    ck_assert_str_eq(test_output(TEST_JLT " export --format csv " FIXTURES
                                          "v2-recording.jlt | grep -v '^[ab],'"),
                     test_read_file(FIXTURES "sample.csv"));
}

TIMING_TEST(an_inner_recording_beside_the_outer_one_counts_once) {
    test_output("mkdir out && " RECORD " --profile out/outer.jlt -- sh -c '" ACTOR
                " work a; " RECORD " --profile out/inner.jlt -- " ACTOR " fork work b'");
    static const char *const ways[] = {"out", "out/outer.jlt", "out/outer.jlt out/inner.jlt"};
    for (int i = 0; i < 3; i++)
        ck_assert_str_eq(answer_of("SELECT count(*), sum(self_ns) FROM runs", ways[i]),
                         "4,3000000\n");
}

TIMING_TEST(a_run_that_finds_its_path_taken_says_so_and_is_a_leftover_later) {
    job other = job_start(RECORD " --quiet --profile p.jlt -- " ACTOR " work first await go");
    await_actor();
    test_assert_contains(test_run(RECORD " --quiet --profile p.jlt -- " ACTOR " work second").err,
                         "another run has the profile's path");
    test_write_file("go", "");
    ck_assert_int_eq(job_wait(other), 0);
    test_assert_contains(test_run(TEST_JLT " report p.jlt").err, "not read: 1 file beside it");
    ck_assert_uint_eq(compiles_in(csv_of("p*.jlt"), ""), 2);
    test_output("touch -d '1 minute ago' p*.jlt && " RECORD " --profile p.jlt -- " ACTOR
                " work third");
    ck_assert_uint_eq(compiles_in(csv_of("p*.jlt"), ""), 1);
}

TIMING_TEST(runs_in_turn_replace_each_other_however_soon) {
    test_output("for i in $(seq 20); do export JL_TIMING_PROFILE=own.jlt; sh -c '" ACTOR
                " work a; exec " ACTOR " work b' && " RECORD " --profile p.jlt -- true; done");
    ck_assert_str_eq(test_output("ls"), "own.jlt\np.jlt\n");
}
