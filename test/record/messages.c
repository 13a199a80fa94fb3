/* The summary, the notes, and what is said when there is nothing to show. */
#include "record/recording.h"

#include "analysis/summary.h"

TEST(an_empty_result_is_said_even_when_quiet_and_is_no_table) {
    test_result result = test_run(RECORD " --quiet --csv - -- true");
    ck_assert_int_eq(result.status, 0);
    test_assert_contains(result.err, "nothing was recorded: no process of true wrote a profile");
    ck_assert_ptr_null(strstr(result.err, "self"));
}

TIMING_TEST(a_host_with_nothing_but_bookkeeping_is_an_empty_result_with_its_notes) {
    test_result result = test_run(RECORD " --quiet -- " ACTOR " note Why. work [unattributed]");
    test_assert_contains(result.err, "nothing was recorded: a host of libjl_timing ran");
    test_assert_contains(result.err, "Note: Why.\n");
}

TIMING_TEST(quiet_prints_nothing_after_a_good_run) {
    ck_assert_str_eq(test_run(RECORD " --quiet --profile p -- " ACTOR " note N. work a").err, "");
}

TIMING_TEST(each_distinct_note_is_printed_once_and_whole) {
    const char *wide = test_format("%0300d.", 7);
    const char *texts[] = {
        test_run(RECORD " --profile p -- " ACTOR " note %s note 'B\033[2J' fork work a", wide).err,
        test_output(TEST_JLT " report p")};
    for (int i = 0; i < 2; i++) {
        ck_assert_uint_eq(occurrences(texts[i], "Note: "), 2);
        ck_assert_uint_eq(occurrences(texts[i], test_format("Note: %s\n", wide)), 1);
        ck_assert_uint_eq(occurrences(texts[i], "Note: B\\x1b[2J"), 1);
    }
}

TIMING_TEST(dump_ir_makes_its_folder_and_counts_the_files) {
    test_result result = test_run(RECORD " --dump-ir ir/of --match 'f(' -- "
                                         "sh -c 'echo $JL_TIMING_DUMP_IR $JL_TIMING_DUMP_MATCH'");
    test_assert_contains(result.out, test_output("cd ir/of && echo $(pwd -P) 'f('"));
    result = test_run(RECORD " --dump-ir ir/of -- " ACTOR " fork work a count 'IR files saved'");
    test_assert_contains(result.err, "Saved 2 IR files in ir/of\n");
    test_assert_contains(test_run(RECORD " --quiet --dump-ir ir -- " ACTOR " work a").err,
                         "--dump-ir works on Julia only");
}

static uint64_t clock_ns = 1;
static uint64_t read_clock(void) {
    return clock_ns;
}

static char *summary_with_total(int64_t total_ms) {
    static const struct {
        const char *subject, *subsystem, *zone;
        uint64_t ms;
    } rows[] = {{"f(Int64)", "INFERENCE", "infer", 50},
                {"f(Int64)", "LLVM_OPT", "GVNPass", 70},
                {"[module text]", "LLVM_EMIT", "pipeline", 10},
                {"[collections]", "GC", "during compile", 20},
                {"[collections]", "GC", "at run time", 500},
                {"[collections]", "GC", "waiting", 9},
                {"[unattributed]", "UNATTRIBUTED", "compile", 46},
                {"[jl_timing]", "OVERHEAD", "recording", 4}};
    jlt_clock_set(read_clock);
    jlt_start();
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        jlt_block block = jlt_block_begin_named(rows[i].subsystem, rows[i].zone,
                                                jlt_subject_intern(rows[i].subject, NULL, NULL, 0));
        clock_ns += rows[i].ms * 1000000;
        jlt_block_end(block);
    }
    jlt_counter_add(jlt_counter_intern("Julia's compile total (ns)"), total_ms * 1000000);
    jlt_snapshot *snapshot = jlt_snapshot_take();
    FILE *out = fopen("summary", "w");
    ck_assert_int_eq(jlt_summary_print(snapshot, out), 0);
    fclose(out);
    jlt_snapshot_free(snapshot);
    return test_read_file("summary");
}

TIMING_TEST(the_accounts_are_shares_of_julias_total) {
    test_assert_contains(summary_with_total(200),
                         "compile total is 200 ms:\n  60.0% in instances, 5.0% in whole modules, "
                         "10.0% in collections, 23.0% unattributed\n");
}

TIMING_TEST(more_than_julias_total_is_shown_as_times) {
    const char *accounts = strstr(summary_with_total(100), "Julia's own");
    ck_assert_ptr_nonnull(accounts);
    test_assert_contains(accounts, "not comparable");
    test_assert_contains(accounts, "120 ms in instances");
    ck_assert_ptr_null(strchr(accounts, '%'));
}

TIMING_TEST(only_instances_and_modules_are_ranked_as_instances) {
    const char *text = summary_with_total(0);
    test_assert_contains(text, "Top instances\n     120 ms  16.9%          2  f(Int64)\n"
                               "    10.0 ms   1.4%          1  [module text]\n\n");
    ck_assert_ptr_null(strstr(text, "Julia's own"));
}
