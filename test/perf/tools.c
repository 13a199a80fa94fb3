/* The code log as perf's own tools read it. annotate.c has the counts of more scenes. */
#include "perf/recording.h"

#include <stdlib.h>
#include <string.h>

enum { ENOUGH = 40 };

/* The line of each byte of the first function, from the library that perf makes of it. */
static char *line_of_each_byte(void) {
    inject();
    return test_output("so=$(echo jitted-*-1.so); "
                       "start=$(objdump -h $so | awk '$2 == \".text\" { print $4 }'); "
                       "for i in $(seq 0 14); do printf '%%x\\n' $((0x$start + i)); done | "
                       "addr2line -s -e $so | sed 's/^toy.src://' | xargs");
}

TEST(every_instruction_from_the_first_to_the_last_has_its_line) {
    record("", CODE_HOST " many 1");
    ck_assert_str_eq(line_of_each_byte(), "1 1 1 1 2 2 2 2 3 3 3 3 3 4 5\n");
    test_assert_contains(test_output(PERF " annotate -i jitted.data --stdio 'f0(Int64)'"), "imul");
}

TEST(lines_out_of_order_or_past_the_end_are_left_out) {
    record("", CODE_HOST " odd");
    ck_assert_str_eq(test_output("echo '%s' | tr ' ' '\\n' | uniq -c | xargs", line_of_each_byte()),
                     "4 1 9 other.src:8 2 9 1\n");
}

TEST(two_threads_load_at_once_and_each_load_has_its_thread) {
    char *out = record("", CODE_HOST " threads 100");
    inject();
    char *symbols = perf_report("jitted.data", "sym");
    ck_assert_int_ge(count_of(symbols, "left0(Int64)"), ENOUGH);
    ck_assert_int_ge(count_of(symbols, "right100(Int64)"), ENOUGH);
    test_write_file("out", out);
    ck_assert_str_eq(test_output(PERF " script -i jitted.data --show-mmap-events -F tid | "
                                      "awk '/jitted-/ { print $1 }' | sort | uniq -c | xargs"),
                     test_output("awk '{ print 100, $2 }' out | sort | xargs"));
}

TEST(the_map_needs_no_inject_step) {
    need_perf();
    test_output("JL_TIMING_PERF=map " PERF_RECORD " -- sh -c 'echo $$ >pid; exec " CODE_HOST
                " many 1000'");
    char *symbols = perf_report("perf.data", "sym");
    ck_assert_str_eq(test_output("m=/tmp/perf-$(cat pid).map; wc -l <$m; rm $m; ls"),
                     "1000\nperf.data\npid\nreport\n");
    ck_assert_int_ge(count_of(symbols, "f0(Int64)"), ENOUGH);
    ck_assert_int_ge(count_of(symbols, "f999(Int64)"), ENOUGH);
}
