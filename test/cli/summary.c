#include "analysis/summary.h"

#include "support/test.h"

static uint64_t clock_ns = 1;
static uint64_t read_clock(void) {
    return clock_ns;
}

static void spend(const char *subsystem, const char *zone, const char *instance, uint64_t ms) {
    jlt_block block =
        jlt_block_begin_named(subsystem, zone, jlt_subject_intern(instance, NULL, NULL, 0));
    clock_ns += ms * 1000000;
    jlt_block_end(block);
}

TIMING_TEST(each_section_ranks_self_time_and_keeps_its_total) {
    unsetenv("COLUMNS");
    jlt_clock_set(read_clock);
    jlt_start();
    spend("INFERENCE", "infer", "f(Int64)", 72);
    for (int i = 1; i <= 7; i++)
        spend("LLVM_OPT", "GVNPass", test_format("g(Val{%d})\033[0m", i), i);
    jlt_snapshot *snapshot = jlt_snapshot_take();
    FILE *out = fopen("summary", "w");
    ck_assert_int_eq(jlt_summary_print(snapshot, out), 0);
    fclose(out);
    jlt_snapshot_free(snapshot);

    const char *text = test_read_file("summary");
    test_assert_contains(text, "100 ms in timed blocks");
    test_assert_contains(text, "72.0 ms  72.0%          1  INFERENCE\n"
                               "    28.0 ms  28.0%          7  LLVM_OPT\n");
    test_assert_contains(text, "Top instances\n    72.0 ms  72.0%          1  f(Int64)\n");
    test_assert_contains(text, "6.00 ms   6.0%          3  other (3 more)\n");
    test_assert_contains(text, "Top passes\n    28.0 ms  28.0%          7  GVNPass (LLVM_OPT)\n");
    test_assert_contains(text, "cells\n    7.00 ms   7.0%          1  GVNPass on g(Val{7})\\x1b");
}
