/* Names stay text in every format. page.c has the page's test. */
#include "export/fixture.h"

#include <string.h>

TIMING_TEST(folded_stacks_keep_one_line_and_two_frames_for_each_name) {
    record_hostile_names();
    test_output(EXPORT "folded -o t.txt t.jlt");
    ck_assert_str_eq(test_output("awk -F';' '{ n[NF]++ } END { print NR, n[2] }' t.txt"),
                     "10 10\n");
    const char *text = test_read_file("t.txt");
    test_assert_contains(text, "\ntwo\\x0alines\\x0d 5\\u2028;");
    test_assert_contains(text, "\nf(Int64\uff1b by);");
    test_assert_contains(text, "\n\\x1b[2J\\u009b;");
    ck_assert_uint_eq(strlen(test_output("tail -1 t.txt")),
                      JLT_MAX_NAME_BYTES + strlen(";A: long 1000000\n"));
}

static const char *const listings[][2] = {
    {"sqlite", "sqlite3 out 'select instance from timings'"},
    {"chrome", "sqlite3 :memory: \"select value->>'name' from json_each(readfile('out'), "
               "'$.traceEvents') where value->>'cat' = 'instance'\""},
    {"pprof", "go tool pprof -traces out"},
};

TIMING_LOOP_TEST(readers_get_each_name_back, sizeof listings / sizeof *listings) {
    test_need_program("sqlite3");
    test_need_program("go");
    record_hostile_names();
    const char *text =
        test_output(EXPORT "%s -o out t.jlt && %s", listings[_i][0], listings[_i][1]);
    for (int i = 0; i < HOSTILE_NAMES; i++)
        ck_assert_msg(strstr(text, test_format("%s\n", hostile_names[i])), "name %d", i);
    ck_assert(strstr(text, test_format("%0*d\n", JLT_MAX_NAME_BYTES, 1)));
}
