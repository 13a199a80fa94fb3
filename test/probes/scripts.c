/* The shipped scripts, run by the real bpftrace on a host whose clock is exact. */
#include "probes/tracing.h"

#include <stdlib.h>
#include <string.h>

/* Traces the host while it also records into timing.csv. */
static char *trace_host(const char *script, const char *steps) {
    need_bpftrace();
    test_result result =
        test_run("JL_TIMING_CSV=timing.csv " TRACE " %s -- " HOST " %s", script, steps);
    /* bpftrace may have warnings of its own about a user's script. */
    bool silent = strstr(script, ".bt") ? !strstr(result.err, "jlt: ") : !*result.err;
    ck_assert_msg(result.status == 0 && silent, "%d: %.2000s", result.status, result.err);
    return result.out;
}

static table recorded(void) {
    return table_read(test_read_file("timing.csv"));
}

static void assert_row(table t, const char *instance, uint64_t count, uint64_t max_ns) {
    size_t row = table_find(t, "instance", instance);
    ck_assert_uint_eq(table_number(t, row, "count"), count);
    ck_assert_uint_eq(table_number(t, row, "max_ns"), max_ns);
}

static void assert_first_bucket(const char *out, const char *heading, const char *bucket) {
    test_assert_contains(out, heading);
    const char *line = strchr(strstr(out, heading), '\n') + 1;
    ck_assert_str_eq(test_format("%.*s", (int)strlen(bucket), line), bucket);
}

PROBE_TEST(instances_counts_what_the_csv_counts) {
    char *out = trace_host("instances", "compile 'first()' 5000 nested threads many 5000");
    ck_assert_uint_eq(table_count(recorded(), "subsystem", "COMPILE"), 6003);
    ck_assert_uint_eq(histogram_samples(out, "@compile_us["), 6003);
    ck_assert_uint_eq(occurrences(out, "@compile_us["), 5008);
    ck_assert_uint_eq(histogram_samples(out, "@compile_us[first(), "), 1);
    ck_assert_uint_eq(histogram_samples(out, "@compile_us[shared(3), "), 200);
    assert_first_bucket(out, "[outer(), ", "[2K, 4K) ");
}
END_TEST

PROBE_TEST(instances_keeps_long_names_apart) {
    char *out = trace_host("instances", test_format("compile %0300dA 1 compile %0300dB 1", 0, 0));
    ck_assert_uint_eq(occurrences(out, test_format("@compile_us[%0199d, ", 0)), 2);
}
END_TEST

PROBE_TEST(passes_counts_what_the_csv_counts) {
    char *out = trace_host("passes", "threads");
    ck_assert_uint_eq(table_count(recorded(), "subsystem", "LLVM_"), 3000);
    ck_assert_uint_eq(histogram_samples(out, "@pass_us["), 3000);
    assert_first_bucket(out, "@pass_us[GVNPass]", "[32, 64)            1000 |");
    assert_first_bucket(out, "@pass_us[LoopAnalysis]", "[1]                 1000 |");
    assert_first_bucket(out, "@pass_us[Greedy]", "[8, 16)             1000 |");
}
END_TEST

PROBE_TEST(slow_lists_compiles_from_the_threshold_up) {
    char *out = trace_host("slow 2", "compile under 1999999 compile at 2000000 nested");
    ck_assert_uint_eq(occurrences(out, "()\n") + occurrences(out, "  at\n"), 2);
    test_assert_contains(out, "  outer()\n");
    test_assert_contains(out, "       3.000 ");
    ck_assert_ptr_null(strstr(out, "under"));

    out = trace_host("slow", "compile under 9999999 compile over 12034000");
    test_assert_contains(out, "      12.034 ");
    ck_assert_ptr_null(strstr(out, "under"));

    out = trace_host("slow 0", "threads");
    ck_assert_uint_eq(occurrences(out, "  shared("),
                      table_count(recorded(), "subsystem", "COMPILE"));
}
END_TEST

PROBE_TEST(names_cannot_drive_the_terminal) {
    char *out = trace_host("slow 0", "compile 'a\033[2J\xc2\x9b\xce\xb1' 1");
    test_assert_contains(out, "a\\x1b[2J\\xc2\\x9b\xce\xb1\n");
}
END_TEST

PROBE_TEST(longest_is_exact_for_nesting_threads_and_many_instances) {
    table t = table_read(trace_host("longest", "nested threads many 5000"));
    ck_assert_uint_eq(t.rows, 1 + 5007);
    ck_assert_uint_eq(table_count(t, "instance", ""),
                      table_count(recorded(), "subsystem", "COMPILE"));
    ck_assert_str_eq(table_cell(t, 1, "instance"), "outer()");
    assert_row(t, "outer()", 1, 3000000);
    assert_row(t, "inner()", 1, 1000000);
    assert_row(t, "shared(4)", 200, 53004);
    assert_row(t, "f(Val{4999})", 1, 5999);
}
END_TEST

PROBE_TEST(longest_keeps_any_name_whole) {
    static const char *const parts[] = {
        ",", "\"", "\n", "\r\n", "\\", "%s", "]: ", "α", "😀", " ", "@count[1]: 9\n"};
    static const int lengths[] = {10, 63, 64, 198, 199, 200, 398, 1000, 3979};
    enum { COUNT = sizeof lengths / sizeof *lengths };
    uint64_t seed = 7;
    char *names[COUNT];
    const char *steps = "compile '=cmd()' 1";
    for (int i = 0; i < COUNT; i++) {
        char *name = test_format("%0*d", lengths[i], 0);
        for (int at = 1; at + 16 < lengths[i];) {
            const char *part = parts[test_random(&seed) % (sizeof parts / sizeof *parts)];
            at = (int)((char *)mempcpy(name + at, part, strlen(part)) - name);
        }
        names[i] = name;
        steps = test_format("%s compile '%s' %d", steps, name, 100 + i);
    }
    table t = table_read(trace_host("longest", steps));
    ck_assert_uint_eq(t.rows, 2 + COUNT);
    for (int i = 0; i < COUNT; i++)
        assert_row(t, names[i], 1, 100 + i);
    assert_row(t, "'=cmd()", 1, 1);
}
END_TEST

PROBE_TEST(longest_keeps_names_apart_past_its_limit) {
    table t = table_read(trace_host("longest", test_format("compile %05000dA 2 compile %05000dB 1 "
                                                           "compile %03979dα 0",
                                                           0, 0, 0)));
    ck_assert_uint_eq(t.rows, 4);
    ck_assert_str_eq(table_cell(t, 1, "instance"), test_format("%03980d", 0));
    ck_assert_str_ne(table_cell(t, 1, "id"), table_cell(t, 2, "id"));
    ck_assert_str_eq(table_cell(t, 3, "instance"), test_format("%03979d", 0));
}
END_TEST

static void write_counting_script(void) {
    test_write_file("count.bt", "usdt::julia:compile__start { @compile_start = count(); }\n"
                                "usdt::julia:compile__end { @compile_end = count(); }\n"
                                "usdt::julia:pass__start { @pass_start = count(); }\n"
                                "usdt::julia:pass__end { @pass_end = count(); }\n"
                                "usdt::julia:block__start { @block_start = count(); }\n"
                                "usdt::julia:block__end { @block_end = count(); }\n");
}

static void assert_counts_match(const char *out, table t) {
    static const char *const kinds[][2] = {{"compile", "COMPILE"}, {"block", ""}};
    uint64_t passes = table_count(t, "subsystem", "LLVM_OPT") +
                      table_count(t, "subsystem", "LLVM_ANALYSIS") +
                      table_count(t, "subsystem", "LLVM_EMIT");
    test_assert_contains(out, test_format("@pass_start: %lu\n", passes));
    test_assert_contains(out, test_format("@pass_end: %lu\n", passes));
    for (int i = 0; i < 2; i++) {
        uint64_t count = table_count(t, "subsystem", kinds[i][1]);
        if (!count)
            continue;
        test_assert_contains(out, test_format("@%s_start: %lu\n", kinds[i][0], count));
        test_assert_contains(out, test_format("@%s_end: %lu\n", kinds[i][0], count));
    }
}

PROBE_TEST(every_probe_fires_as_often_as_the_csv_says) {
    write_counting_script();
    char *out = trace_host("count.bt", "compile a 1 many 10 nested threads exits");
    test_assert_contains(out, "@compile_end: 1017\n");
    assert_counts_match(out, recorded());
}
END_TEST

PROBE_TEST(probes_carry_their_arguments_with_recording_off) {
    need_bpftrace();
    test_write_file(
        "show.bt",
        "usdt::julia:compile__start { @id = arg1; }\n"
        "usdt::julia:compile__end { printf(\"compile %s %d %d\\n\", str(arg0), arg1 == @id, arg2); "
        "}"
        "usdt::julia:pass__start { printf(\"start %s %d\\n\", str(arg0), arg2 == @id); }\n"
        "usdt::julia:pass__end { printf(\"pass of %s %d\\n\", str(arg1), arg3); }\n"
        "usdt::julia:block__start { printf(\"block in %s\\n\", str(arg0)); }\n"
        "usdt::julia:block__end { printf(\"block %s %d\\n\", str(arg1), arg3); }\n");
    char *out = test_output(TRACE " show.bt -- " HOST " exits");
    static const char *const lines[] = {
        "compile by_return() 1 100\n",  "compile by_goto() 1 200\n", "compile by_longjmp() 1 300\n",
        "compile afterwards() 1 400\n", "start ThrowingPass 1\n",    "pass of by_longjmp() 300\n",
        "block in LLVM_OPT\n",          "block ThrowingPass 300\n"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        ck_assert_msg(occurrences(out, lines[i]) == 1, "not once: %s%s", lines[i], out);
}
END_TEST

#define OPT TEST_JLT " opt --quiet --csv timing.csv -o out.o two.ll"

LLVM_PROBE_TEST(counts_match_on_real_llvm_passes) {
    need_bpftrace();
    test_write_file("two.ll", "define i64 @square(i64 %x) {\n"
                              "  %y = mul i64 %x, %x\n"
                              "  ret i64 %y\n"
                              "}\n"
                              "define i64 @fourth(i64 %x) {\n"
                              "  %y = call i64 @square(i64 %x)\n"
                              "  %z = call i64 @square(i64 %y)\n"
                              "  ret i64 %z\n"
                              "}\n");
    write_counting_script();
    char *out = test_output(TRACE " count.bt -- " OPT);
    assert_counts_match(out, recorded());

    out = test_output(TRACE " passes -- " OPT);
    static const char *const passes[] = {"InstCombinePass", "Greedy Register Allocator"};
    for (int i = 0; i < 2; i++) {
        uint64_t samples = histogram_samples(out, test_format("@pass_us[%s]", passes[i]));
        ck_assert_uint_ge(samples, 2);
        ck_assert_uint_eq(samples, table_count(recorded(), "zone", passes[i]));
    }
}
END_TEST
