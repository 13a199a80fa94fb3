/* The code log as perf's own tools read it. A function that runs gets about 400 samples. */
#include "perf/recording.h"

#include <stdlib.h>
#include <string.h>

enum { ENOUGH = 40 };

static char *symbols_of(const char *scene) {
    record("", test_format(CODE_HOST " %s", scene));
    inject();
    return perf_report("jitted.data", "sym");
}

TEST(the_first_of_1000_functions_is_named_when_it_runs_at_last) {
    char *symbols = symbols_of("many 1000");
    ck_assert_int_ge(count_of(symbols, "f0(Int64)"), ENOUGH);
    ck_assert_int_ge(count_of(symbols, "f999(Int64)"), ENOUGH);
    ck_assert_int_eq(count_of(symbols, "f1(Int64)"), 0);
    ck_assert_str_eq(test_output("ls jitted-*.so | wc -l"), "1000\n");
}

TEST(a_moved_function_keeps_its_name_and_leaves_its_place) {
    char *symbols = symbols_of("moved");
    long squatter = count_of(symbols, "squatter()");
    ck_assert_int_ge(squatter, ENOUGH);
    ck_assert_int_gt(count_of(symbols, "mover()"), squatter);
}

TEST(a_reused_address_has_each_name_in_its_time) {
    char *symbols = symbols_of("reused");
    long first = count_of(symbols, "first()");
    ck_assert_int_ge(first, ENOUGH);
    ck_assert_int_gt(count_of(symbols, "second()"), first);
}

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

TEST(a_forked_child_has_a_dump_of_its_own) {
    char *symbols = symbols_of("forked");
    static const char *const names[] = {"parent()", "child()", "inherited()", "heirloom()"};
    for (int i = 0; i < 4; i++)
        ck_assert_msg(count_of(symbols, names[i]) >= ENOUGH, "%s in %s", names[i], symbols);
    ck_assert_str_eq(
        test_output("grep -al 'parent()' jit-*.dump | xargs grep -aL 'child()' | wc -l"), "1\n");
    ck_assert_str_eq(test_output("ls jit-*.dump | wc -l"), "2\n");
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
