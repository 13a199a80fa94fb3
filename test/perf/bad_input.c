/* Each message names the cause and the fix. */
#include "perf/recording.h"

TEST(wrong_usage_gives_status_2) {
    static const char *const words[] = {"",
                                        "a b",
                                        "--by pass a",
                                        "--disasm-top -1 a",
                                        "--format x a",
                                        "--by instance a",
                                        "--by line --format dot a"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        ck_assert_int_eq(test_run(TEST_JLT " annotate %s", words[i]).status, 2);
}

TEST(a_file_that_is_no_recording_is_named) {
    test_output("touch empty && echo some text >text && mkfifo pipe");
    assert_refused("annotate absent", "absent: No such file or directory");
    assert_refused("annotate empty", "empty: the file is empty");
    assert_refused("annotate text", "text: not a perf recording; give the file of 'perf record'");
    assert_refused("annotate pipe", "pipe: not a perf recording");
}

TEST(what_a_recording_lacks_is_named) {
    record("", CODE_HOST " many 1 20");
    assert_refused("annotate --format dot perf.data",
                   "no call chains; record again with 'perf record -g'");
    test_output("head -c 200 perf.data >cut.data");
    assert_refused("annotate cut.data", "cut.data: perf failed: ");
    assert_refused("annotate cut.data", "cut short or damaged: copy it whole, or record again");
    record("-c 10000000000", "true");
    assert_refused("annotate perf.data", "has no samples; record for longer");
}

TEST(a_missing_perf_is_named_and_the_command_does_not_run) {
    test_write_file("perf.data", "PERFILE2");
    static const char *const words[] = {"annotate perf.data", "record --perf -- /bin/touch ran"};
    for (int i = 0; i < 2; i++) {
        test_result result = test_run("PATH=/absent TMPDIR=. " TEST_JLT " %s", words[i]);
        test_assert_contains(
            result.err, "perf is not installed, or not on PATH; on Debian, install linux-perf");
        ck_assert_int_eq(result.status, 1);
    }
    ck_assert_str_eq(test_output("ls -A | xargs"), ".err .out perf.data\n");
}

/* The real perf, under a filter that refuses perf_event_open as a container's does. */
TEST(a_perf_that_is_not_permitted_is_explained) {
    need_perf();
    test_result result = test_run(TEST_BUILD_DIR "/test/hosts/without_perf_events " TEST_JLT
                                                 " record --perf -- touch ran");
    test_assert_contains(result.err,
                         "not permitted to record. Run 'sysctl kernel.perf_event_paranoid=2'");
    ck_assert_int_eq(result.status, 1);
    ck_assert_str_eq(test_output("ls"), "");
}

TEST(a_recording_without_the_monotonic_clock_is_refused) {
    need_perf();
    test_output("JL_TIMING_PERF=jitdump " PERF_RECORD " " CODE_HOST " many 1 20");
    assert_refused("annotate perf.data", "perf.data: it was recorded without -k 1");
    assert_refused("annotate perf.data", "record again with 'perf record -k 1'");
}

TEST(a_host_that_wrote_no_dump_gets_advice) {
    need_perf();
    test_output(PERF_RECORD " " CODE_HOST " many 1 20");
    test_assert_contains(test_output(TEST_JLT " annotate perf.data"), "JL_TIMING_PERF=jitdump");
}

TEST(a_host_that_wrote_only_a_map_gets_advice) {
    need_perf();
    test_output("JL_TIMING_PERF=map " PERF_RECORD " sh -c 'echo $$ >pid; exec " CODE_HOST
                " many 1 20'");
    test_result result = test_run(TEST_JLT " annotate perf.data; rm /tmp/perf-$(cat pid).map");
    test_assert_contains(result.out, " f0(Int64)\n");
    test_assert_contains(result.out, "A perf map has only names");
}

LOOP_TEST(a_dump_from_an_earlier_or_a_later_process_is_refused, 2) {
    const char *other =
        "mkdir other && sleep 0.05 && JITDUMPDIR=other JL_TIMING_PERF=jitdump " CODE_HOST
        " many 1 0";
    if (_i == 0)
        test_output("%s", other);
    record("", CODE_HOST " many 1 20");
    if (_i == 1)
        test_output("%s", other);
    test_output("cp jit-*.dump own && cp other/* jit-*.dump");
    assert_refused("annotate perf.data", ".dump: the jitdump is from another process, ");
    test_output("dd if=own of=$(echo jit-*.dump) bs=24 count=1 conv=notrunc");
    assert_refused("annotate perf.data", "from another process with the same id");
}

TEST(a_cut_dump_is_used_up_to_the_cut) {
    record("", CODE_HOST " many 3 50");
    test_output("truncate -s -20 jit-*.dump");
    char *symbols = annotated_symbols("perf.data");
    ck_assert_int_gt(count_of(symbols, "f0(Int64)"), 0);
    ck_assert_int_eq(count_of(symbols, "f2(Int64)"), 0);
    test_assert_contains(test_read_file("notes"), ".dump is cut short at offset ");
    test_assert_contains(test_read_file("notes"), "first 2 functions");
    test_output("truncate -s 30 jit-*.dump");
    assert_refused("annotate perf.data", ".dump: the jitdump is cut short at offset 30");
    test_output("echo some text >$(echo jit-*.dump)");
    assert_refused("annotate perf.data", ".dump: not a jitdump");
}

TEST(names_beside_a_dump_are_used_as_far_as_they_are_whole) {
    record("", CODE_HOST " every 3 50");
    test_output("printf 'f1(Int64)\\0one\\0absent\\0x\\0f2(Int64)\\0cu' >$(echo jit-*.dump).names");
    char *symbols = annotated_symbols("perf.data");
    ck_assert_int_gt(count_of(symbols, "f0(Int64)"), 0);
    ck_assert_int_gt(count_of(symbols, "one"), 0);
    ck_assert_int_gt(count_of(symbols, "f2(Int64)"), 0);
    test_output("rm *.names && mkfifo $(echo jit-*.dump).names");
    assert_refused("annotate perf.data", "the .names file beside it: it must be a regular file");
}
