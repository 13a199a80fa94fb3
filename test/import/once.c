/* An input counts once, however it is named or packed. */
#include "import/importing.h"

#include <string.h>

#define PROFILES TEST_SOURCE_DIR "/test/recorder/fixtures/"
#define ACTOR TEST_BUILD_DIR "/test/hosts/record_host"

static const char *const samples[] = {SAMPLE_PROFILE, PROFILES "v2-recording.jlt",
                                      FIXTURES "clang22.json", PROFILES "sample.csv"};
enum { SAMPLES = sizeof samples / sizeof *samples };

LOOP_TEST(any_mix_of_names_for_one_file_gives_its_figures_once, SAMPLES) {
    const char *name = test_format("in%s", strrchr(samples[_i], '.'));
    test_output(
        "mkdir d && cp %1$s d/%2$s && ln d/%2$s hard && ln -s d/%2$s soft && ln -s d folder",
        samples[_i], name);
    const char *once = test_output(CSV_OF "d/%s", name);
    const char *names[] = {test_format("d/%s", name), "d", "hard", "soft", "folder", "./d/", "-"};
    uint64_t seed = _i;
    for (int round = 0; round < 8; round++) {
        const char *words = names[round % 2];
        for (int more = 0; more < 3; more++)
            words = test_format("%s %s", words, names[test_random(&seed) % 7]);
        ck_assert_str_eq(test_output(CSV_OF "%s <hard", words), once);
    }
}

LOOP_TEST(a_gzipped_input_reads_as_the_plain_one, SAMPLES) {
    const char *name = basename(samples[_i]), *plain = test_output(CSV_OF "%s", samples[_i]);
    test_output("mkdir d && gzip <%s >d/%s.gz", samples[_i], name);
    ck_assert_str_eq(test_output(CSV_OF "d/%s.gz", name), plain);
    ck_assert_str_eq(test_output(CSV_OF "d"), plain);
    ck_assert_str_eq(test_output("gunzip -k d/*.gz && " CSV_OF "d"), plain);
    test_result cut = test_run("head -c -12 d/*.gz >cut.gz && " CSV_OF "cut.gz");
    ck_assert_int_eq(cut.status, 1);
    test_assert_contains(cut.err, "cut.gz: the gzip data is cut short");
}

TEST(a_gzipped_trace_comes_through_a_pipe) {
    ck_assert_str_eq(test_output("gzip <" FIXTURES "clang22.json | " CSV_OF "-"),
                     test_output(CSV_OF "- <" FIXTURES "clang22.json"));
}

static char *counts(const char *paths) {
    return test_output(CSV_OF "%s | tail -n +2 | cut -d, -f1,7 | tr '\\n' ' '", paths);
}

static void assert_set_opens_whole(void) {
    static const char *const ways[] = {"set/run.jlt", "set", "set/run*.jlt", "set/run.jlt set",
                                       "link"};
    test_output("ln -s set/run.jlt link");
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
        ck_assert_str_eq(counts(ways[i]), "first,1 second,2 third,1 ");
    test_assert_contains(test_run(CSV_OF "set").err, "skipped 1 file that an earlier run left");
    test_assert_contains(counts("set/run.*.jlt"), "stale,1");
    ck_assert_str_eq(test_output(TEST_JLT
                                 " diff --format csv --metric compiles --by subsystem "
                                 "set/run*.jlt --vs set 2>/dev/null | tail -n 1 | cut -d, -f1-4"),
                     "0,4,4,\n");
}

/* A second run to the same path has left one file of the first. */
TEST(a_set_of_version_1_opens_whole_and_without_leftovers) {
    test_output("cp -R " PROFILES "v1-set set");
    assert_set_opens_whole();
}

/* Its last process is started by a shell, which is no host. */
TIMING_TEST(so_does_the_set_of_a_host_on_its_own) {
    test_write_file("helper", ACTOR " work third; true");
    test_output("mkdir set && export JL_TIMING_PROFILE=set/run.jlt && " ACTOR
                " work stale fork work stale"
                " && " ACTOR " work first system 'sh helper' fork work second");
    assert_set_opens_whole();
}

TEST(a_folder_and_its_file_are_not_two_runs_of_a_diff) {
    test_output("mkdir d && cp " SAMPLE_PROFILE " d/a.jlt");
    test_assert_contains(test_output(TEST_JLT " diff d d/a.jlt --vs d/a.jlt d"),
                         "With one run on a side");
}
