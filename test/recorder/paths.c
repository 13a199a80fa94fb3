/* What others do to a profile's path, and what several hosts do to one. */
#include "recorder/fixture.h"

#include <string.h>
#include <unistd.h>

#define FIXTURES TEST_SOURCE_DIR "/test/recorder/fixtures/"

static void spans(int count) {
    while (count--)
        span("z", subject("f()"), 1);
}

static const char *const accidents[] = {": >t.jlt", "truncate -s 100 t.jlt", "cp small t.jlt",
                                        "cp large t.jlt"};

TIMING_LOOP_TEST(truncating_or_copying_over_a_live_profile_harms_neither_host_nor_copy, 4) {
    capture_stderr("warnings");
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    start_with_fake_clock();
    spans(30000);
    test_output("echo small >small && seq 1000000 >large && %s && cp t.jlt after", accidents[_i]);
    spans(100000);
    ck_assert_int_eq(jlt_finish(), ESTALE);
    assert_figures("f()", "z", 130000, 130000, 130000);
    test_assert_contains(test_read_file("warnings"), "another program truncated or overwrote it");
    ck_assert_str_eq(test_output("cmp t.jlt after && find . -name '.jlt*'"), "");
}

TIMING_TEST(a_finished_profile_is_one_file_and_may_be_truncated_under_a_running_host) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    start_with_fake_clock();
    spans(1000);
    ck_assert_int_eq(jlt_finish(), 0);
    ck_assert_str_eq(test_output("find . -name '*jlt*'; : >t.jlt"), "./t.jlt\n");
    jlt_start();
    spans(50000);
    assert_figures("f()", "z", 51000, 51000, 51000);
}

TIMING_TEST(a_live_profile_may_be_renamed) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    start_with_fake_clock();
    spans(10);
    test_output("mkdir other && mv t.jlt other/u.jlt");
    for (int round = 0; round < 2; round++) {
        loaded *file = load("other/u.jlt");
        ck_assert_uint_eq(count_in(file, NULL, "z"), 10);
        unload(file);
        jlt_finish();
    }
}

/* They choose the path before any of them has it, as hosts that start together do. */
TIMING_LOOP_TEST(hosts_that_start_at_the_same_moment_keep_a_profile_each, TEST_SEEDS(40)) {
    enum { HOSTS = 4 };
    if (_i % 2)
        test_output("cp " FIXTURES "v%d.jlt t.jlt && chmod u+w t.jlt", 1 + _i / 2 % 2);
    test_output("mkfifo ready go && for i in 1 2 3 4; do JL_TIMING_PROFILE=t.jlt " RECORDER_HOST
                " together 3<>go 4<>ready & done; exec 3<>go 4<>ready; head -c 4 <&4; printf 1234 "
                ">&3; wait");
    ck_assert_str_eq(test_output("ls *.jlt | wc -l"), "4\n");
    ck_assert_str_eq(test_output(TEST_JLT
                                 " query --format csv \"SELECT count(DISTINCT pid) FROM runs "
                                 "WHERE command LIKE '%%together'\" . | tr -d '\\r'"),
                     test_format("count(DISTINCT pid)\n%d\n", HOSTS));
}

TIMING_TEST(the_next_run_replaces_a_killed_one_and_its_tail) {
    test_output("cp -R " FIXTURES
                "v2-killed/. . && chmod u+w run.jlt && JL_TIMING_PROFILE=run.jlt " RECORDER_HOST
                " plain");
    ck_assert_str_eq(test_output("find . -name '*jlt*'"), "./run.jlt\n");
}

TEST(a_killed_profile_has_its_last_events_beside_it_or_says_that_they_are_missing) {
    loaded *file = load(FIXTURES "v2-killed/run.jlt");
    ck_assert_uint_eq(count_in(file, NULL, NULL), 300);
    ck_assert_str_eq(open_blocks(file), "compile on stuck; ");
    unload(file);
    test_result alone = test_run("sed s,/tmp/,/nil/, " FIXTURES
                                 "v2-killed/run.jlt >t.jlt && " TEST_JLT " report t.jlt");
    test_assert_contains(alone.err, "file with its last events was not found");
}

TIMING_TEST(a_replaced_profile_its_tail_and_its_children_keep_the_mode) {
    test_output("touch t.jlt && chmod 640 t.jlt");
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    pid_t child = fork();
    if (child == 0) {
        spans(1);
        _exit(0);
    }
    ck_assert_int_eq(wait_for(child), 0);
    ck_assert_str_eq(test_output("stat -c %%a *.jlt .jlt-*"), "640\n640\n640\n640\n");
}

static const char *const variables[] = {"JL_TIMING_CSV", "JL_TIMING_PROFILE"};

TIMING_LOOP_TEST(a_variable_that_names_a_program_does_not_destroy_it, 2) {
    test_write_file("a.jl", "println(1)\n");
    test_result result = test_run("%s=a.jl " RECORDER_HOST " plain", variables[_i]);
    ck_assert_int_eq(result.status, 0);
    test_assert_contains(result.err, "a.jl: refusing to overwrite a program");
    ck_assert_str_eq(test_read_file("a.jl"), "println(1)\n");
}
