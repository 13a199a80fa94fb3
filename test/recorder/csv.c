#include "recorder/fixture.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

TIMING_TEST(the_csv_has_a_row_for_each_cell) {
    start_with_fake_clock();
    {
        JL_TIMING_ON(COMPILE, compile,
                     jlt_subject_intern("Main.f(Int64, Bool)", "Main.f", "a.jl", 7));
        for (int i = 1; i <= 100; i++)
            span("pass", 0, i);
    }
    ck_assert_int_eq(jlt_csv_dump("t.csv"), 0);
    ck_assert_str_eq(
        test_read_file("t.csv"), CSV_HEADER
        "\"Main.f(Int64, Bool)\",Main.f,a.jl,7,COMPILE,compile,1,5050,0,5050,5050,5050,5050,5050\n"
        "\"Main.f(Int64, Bool)\",Main.f,a.jl,7,TEST,pass,100,5050,5050,1,100,50,90,99\n");
}

TIMING_LOOP_TEST(figures_of_every_length_are_written_as_printf_writes_them, 19) {
    unsigned long long power = 1;
    for (int i = 0; i < _i; i++)
        power *= 10;
    const unsigned long long times[] = {power - 1, power, power + 1234567890123456789 % power};
    start_with_fake_clock();
    for (int i = 0; i < 3; i++)
        span(test_format("z%d", i), 0, times[i]);
    ck_assert_int_eq(jlt_csv_dump("t.csv"), 0);
    for (int i = 0; i < 3; i++)
        test_assert_contains(
            test_read_file("t.csv"),
            test_format(",z%1$d,1,%2$llu,%2$llu,%2$llu,%2$llu,%2$llu,%2$llu,%2$llu\n", i,
                        times[i]));
}

static const char *const cells[][2] = {
    {"say \"hi\"", "\"say \"\"hi\"\"\""},
    {"two\nlines", "\"two\nlines\""},
    {"a;b", "\"a;b\""},
    {"=cmd()", "'=cmd()"},
    {"+(a, b)", "\"'+(a, b)\""},
    {"-x", "'-x"},
    {"@m", "'@m"},
    {" =x", "' =x"},
    {"'=x", "''=x"},
    {"'plain", "'plain"},
    {"\xce\xb1\xf0\x9f\x98\x80", "\xce\xb1\xf0\x9f\x98\x80"},
    {"caf\xe9 \xed\xa0\x80 \xc0\xaf \xe2\x82", "caf\\xe9 \\xed\\xa0\\x80 \\xc0\\xaf \\xe2\\x82"},
};

TIMING_LOOP_TEST(any_name_stays_text, sizeof cells / sizeof *cells) {
    start_with_fake_clock();
    span("z", jlt_subject_intern(cells[_i][0], "m", NULL, -1), 1);
    ck_assert_int_eq(jlt_csv_dump("t.csv"), 0);
    ck_assert_str_eq(test_read_file("t.csv"),
                     test_format(CSV_HEADER "%s,m,,0,TEST,z,1,1,1,1,1,1,1,1\n", cells[_i][1]));
}

static bool keep_instance(const jlt_row *row, void *list) {
    *(*(const char ***)list)++ = row->instance;
    return true;
}

TIMING_TEST(names_are_whole_up_to_the_limit_and_apart_beyond_it) {
    static char name[JLT_MAX_NAME_BYTES + 8];
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    ck_assert_int_eq(jlt_csv_set_path("t.csv"), 0);
    /* Two-byte characters after one of one byte, so that a cut at a fixed offset would split one.
     */
    name[0] = name[JLT_MAX_NAME_BYTES - 1] = 'z';
    for (int i = 1; i < JLT_MAX_NAME_BYTES - 1; i++)
        name[i] = i % 2 ? '\xce' : '\xb1';
    for (int last = 'a'; last <= 'c'; last++) {
        name[JLT_MAX_NAME_BYTES] = (char)(last == 'c' ? 0 : last);
        span("z", jlt_subject_intern(name, "m", NULL, 0), 0);
    }
    const char *found[4] = {"", "", "", ""}, **next = found;
    jlt_snapshot *snapshot = jlt_snapshot_take();
    jlt_snapshot_each(snapshot, JLT_BY_CELL, keep_instance, (void *)&next);
    jlt_snapshot_free(snapshot);
    ck_assert_int_eq(next - found, 3);
    ck_assert(strstr(found[0], "\xb1...#") && strlen(found[0]) <= JLT_MAX_NAME_BYTES);
    ck_assert(strstr(found[1], "\xb1...#") && strcmp(found[0], found[1]) != 0);
    ck_assert(strcmp(found[2], name) == 0);
    ck_assert_int_eq(jlt_finish(), 0);
    test_output(TEST_JLT " export --format csv t.jlt | cmp - t.csv");
}

TIMING_TEST(the_variable_writes_the_csv_at_exit) {
    test_output("mkdir '100%%p' && cd '100%%p' && JL_TIMING_CSV=t-%%p-%%%%.csv " RECORDER_HOST
                " wander");
    test_assert_contains(test_output("cat 100*/t-[0-9]*-%%.csv"), "f(),f,host.jl,3,HOST,work,3,");
    test_result result = test_run("JL_TIMING_CSV=- " RECORDER_HOST " plain");
    ck_assert_str_eq(result.out, "done\n");
    test_assert_contains(result.err, CSV_HEADER "f(),f,host.jl,3,COMPILE,compile,1,");
}

TIMING_TEST(exit_inside_a_block_ends_it) {
    ck_assert_int_eq(test_run("JL_TIMING_CSV=t.csv " RECORDER_HOST " exit").status, 7);
    test_assert_contains(test_read_file("t.csv"), ",HOST,leaving,1,");
}

TEST(with_no_variable_a_host_records_and_writes_nothing) {
    ck_assert_str_eq(test_output(RECORDER_HOST " count 2>&1; ls"), "0 spans\ndone\n");
}

TIMING_TEST(a_path_that_cannot_be_written_is_reported) {
    test_result result = test_run("JL_TIMING_CSV=missing/t.csv " RECORDER_HOST " plain");
    ck_assert_int_eq(result.status, 0);
    test_assert_contains(result.err, "missing/t.csv: No such file or directory\n");
    test_assert_contains(test_run("JL_TIMING_CSV=. " RECORDER_HOST " plain").err, "Is a directory");
    test_assert_contains(test_run("JL_TIMING_CSV=/dev/full " RECORDER_HOST " plain").err,
                         "/dev/full: No space left on device");
    test_assert_contains(test_run("mkfifo p; JL_TIMING_CSV=p " RECORDER_HOST " plain").err,
                         "cannot write");
}

TIMING_TEST(a_failed_write_leaves_the_old_file_whole) {
    capture_stderr("warnings");
    test_write_file("t.csv", "precious\n");
    start_with_fake_clock();
    for (int i = 0; i < 2000; i++)
        span(test_format("zone %d", i), 0, 1);
    struct rlimit old;
    getrlimit(RLIMIT_FSIZE, &old);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, old.rlim_max});
    int error = jlt_csv_dump("t.csv");
    setrlimit(RLIMIT_FSIZE, &old);
    ck_assert_int_eq(error, EFBIG);
    ck_assert_str_eq(test_output("cat t.csv; find . -name '*.tmp'"), "precious\n");
    ck_assert_str_eq(test_read_file("warnings"), "jl_timing: cannot write t.csv: File too large\n");
}

TIMING_TEST(a_link_and_its_target_s_permissions_are_kept) {
    test_output("echo old >real.csv; chmod 640 real.csv; ln -s real.csv link.csv");
    ck_assert_int_eq(jlt_csv_dump("link.csv"), 0);
    ck_assert_str_eq(test_output("readlink link.csv; stat -c %%a real.csv; cat real.csv"),
                     "real.csv\n640\n" CSV_HEADER);
}

TIMING_TEST(standard_output_is_appended_to_and_not_replaced) {
    test_output("JL_TIMING_CSV=/dev/stdout " RECORDER_HOST " plain >>both");
    test_assert_contains(test_read_file("both"), "done\n" CSV_HEADER);
}

TIMING_TEST(subsystems_are_switched_by_the_variable) {
    test_result result = test_run(
        "JL_TIMING_CSV=t.csv JL_TIMING_SUBSYSTEMS=-HOST,+GC,-HSOT " RECORDER_HOST " plain");
    ck_assert_str_eq(result.err,
                     "jl_timing: JL_TIMING_SUBSYSTEMS names an unknown subsystem, 'HSOT'\n");
    ck_assert_str_eq(test_output("cut -d, -f5 t.csv"), "subsystem\nCOMPILE\n");
}
