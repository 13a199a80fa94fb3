/* The exports that keep nesting, against a model of the work and through their real readers. */
#include "export/fixture.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct model {
    uint64_t seed;
    FILE *stacks;
} model;

/* Many steps take no time, so spans often share their start, their end or both. */
static void random_work(model *m, const char *stack, const char *named, const char *on, int depth) {
    static const char *const instances[] = {"f(Int64)", "f(Float64)", "g()", NULL, NULL, NULL};
    for (uint64_t steps = depth ? test_random(&m->seed) % 5 : 60; steps > 0; steps--) {
        uint64_t random = test_random(&m->seed), ns = (random >> 8) % 20 * 1000000;
        if (random % 3 == 0 || depth == 6) {
            spend(ns);
            if (*stack)
                fprintf(m->stacks, "%s %d\n", stack + 1, (int)ns);
            continue;
        }
        const char *own = instances[(random >> 16) % 6], *subject = own ? own : on;
        const char *zone = (random >> 24) % 2 ? "a" : "b";
        bool off = (random >> 32) % 4 == 0;
        jlt_block block = begin(off ? "OFF" : "ON", zone, own);
        const char *outer = subject == named ? stack : test_format("%s;%s", stack, subject);
        random_work(m, off ? stack : test_format("%s;ON: %s", outer, zone), off ? named : subject,
                    subject, depth + 1);
        jlt_block_end(block);
    }
}

static void *random_thread(void *m) {
    random_work(m, "", NULL, NULL, 0);
    return NULL;
}

/* Returns the stacks that the profile must have. */
static char *record_random_work(uint64_t seed) {
    model m = {seed, fopen("model", "w")};
    ck_assert_ptr_nonnull(m.stacks);
    start();
    jlt_subsystem_enable("OFF", false);
    random_thread(&m);
    pthread_t thread;
    ck_assert(pthread_create(&thread, NULL, random_thread, &m) == 0 && !pthread_join(thread, NULL));
    finish();
    fclose(m.stacks);
    return stacks_of("cat model");
}

static void assert_same_stacks(const char *actual, const char *expected) {
    test_write_file("actual", actual);
    test_write_file("expected", expected);
    ck_assert(*expected);
    ck_assert_str_eq(test_output("diff expected actual | head -20"), "");
}

TIMING_LOOP_TEST(folded_stacks_equal_the_work, 10) {
    const char *expected = record_random_work(_i + 1);
    assert_same_stacks(stacks_of(EXPORT "folded t.jlt"), expected);
}

TIMING_TEST(several_files_add_up) {
    record_random_work(11);
    const char *expected = stacks_of("cat model model");
    assert_same_stacks(stacks_of("cp t.jlt u.jlt && " EXPORT "folded t.jlt u.jlt"), expected);
}

TIMING_TEST(speedscope_sees_the_work_in_each_format) {
    const char *expected = record_random_work(12);
    test_output(EXPORT "chrome -o t.json t.jlt && " EXPORT "folded -o t.txt t.jlt && " EXPORT
                       "pprof -o t.pb.gz t.jlt");
    test_output("%s", browser_command("speedscope.js", "t.json t.txt t.pb.gz"));
    assert_same_stacks(stacks_of("cat t.txt.seen"), expected);
    assert_same_stacks(stacks_of("cat t.pb.gz.seen"), expected);
    /* In a trace the subsystem is the category, not part of the name, and a start may move. */
    const char *in_trace = stacks_of("sed 's/ON: //g' model");
    assert_same_stacks(stacks_of("awk '{ $NF = int($NF / 1e6 + 0.5) \"000000\" } 1' t.json.seen"),
                       in_trace);
}

TIMING_TEST(pprof_sees_the_work) {
    test_need_program("go");
    const char *expected = record_random_work(13);
    test_output(EXPORT "pprof -o t.pb.gz t.jlt");
    test_result result = test_run("go tool pprof -traces -unit=ns t.pb.gz >traces");
    ck_assert_str_eq(result.err, "");
    assert_same_stacks(
        stacks_of("awk '/^---/ { if (s) print s, n; s = \"\"; next } { sub(/^ +/, \"\") }"
                  "/^[0-9]+(ns)? / { n = $1 + 0; sub(/^[^ ]+ +/, \"\"); s = $0; next }"
                  "s { s = $0 \";\" s }' traces"),
        expected);
    test_assert_contains(test_output("go tool pprof -top -lines t.pb.gz"), "f(Int64) t.jl:7");
}

static char *trace_events(const char *columns) {
    test_need_program("sqlite3");
    return test_output("sqlite3 :memory: \"select %s from json_each(readfile('t.json'), "
                       "'$.traceEvents') where value->>'ph' != 'M'\"",
                       columns);
}

TIMING_TEST(spans_of_the_same_start_and_length_come_parent_first) {
    start();
    jlt_block outer = begin("A", "outer", "f()"), middle = begin("A", "middle", NULL);
    span("B", "inner", NULL, 1500);
    span("B", "instant", NULL, 0);
    jlt_block_end(middle);
    jlt_block_end(outer);
    finish();
    test_output(EXPORT "chrome -o t.json t.jlt");
    ck_assert_str_eq(trace_events("value->>'ph', value->>'cat', value->>'name', value->>'dur'"),
                     "X|instance|f()|1.5\nX|A|outer|1.5\nX|A|middle|1.5\nX|B|inner|1.5\n"
                     "i|B|instant|\n");
}

TIMING_TEST(the_trace_of_a_live_host_shows_its_open_blocks) {
    start();
    begin("A", "hung", "f()");
    span("A", "done", NULL, 1000);
    test_output("cp t.jlt copy.jlt && " EXPORT "chrome -o t.json copy.jlt");
    ck_assert_str_eq(trace_events("value->>'name', value->>'$.args.state'"),
                     "done|\nf()|still open\nhung|still open\n");
}

TIMING_TEST(a_task_that_is_suspended_counts_once_and_only_while_it_runs) {
    test_need_program("go");
    start();
    jlt_task *task = jlt_task_create();
    jlt_task_enter(task);
    jlt_block block = begin("A", "a", "f()");
    spend(1000);
    jlt_task_leave(task);
    spend(50000);
    jlt_task_enter(task);
    spend(2000);
    jlt_block_end(block);
    jlt_task_leave(task);
    jlt_task_free(task);
    finish();
    ck_assert_str_eq(test_output(EXPORT "folded t.jlt"), "f();A: a 3000\n");
    test_output(EXPORT "pprof -o t.pb.gz t.jlt");
    test_assert_contains(test_output("go tool pprof -top -sample_index=spans t.pb.gz"),
                         "100% of 1 total");
}

TIMING_TEST(the_deepest_nesting_fits) {
    start();
    jlt_block outermost = begin("A", "a", "f()");
    for (int depth = 2; depth <= JLT_MAX_DEPTH; depth++)
        begin("A", "a", depth % 2 ? "f()" : "g()");
    spend(1000);
    jlt_block_end(outermost);
    finish();
    ck_assert_str_eq(test_output(EXPORT "folded t.jlt | awk -F';' '{ print NF }'"), "8192\n");
    test_output("for f in chrome pprof html; do " EXPORT "$f -o out t.jlt || exit; done");
}

TIMING_TEST(past_the_limit_the_sums_stay_whole_and_the_lack_is_told) {
    jlt_profile_set_limit(10000);
    start();
    for (int i = 0; i < 100000; i++)
        span("A", "a", NULL, 1000);
    finish();
    test_result result = test_run(EXPORT "folded -o t.txt t.jlt");
    test_assert_contains(result.err, "t.jlt: the profile passed its size limit");
    ck_assert_str_eq(test_output("awk '{ sum += $NF; $NF = \"\"; print } END { print sum }' t.txt"),
                     "A: a \n[nesting unknown];A: a \n100000000\n");
    test_assert_contains(test_run(EXPORT "chrome -o t.json t.jlt").err, "missing from the trace");
}

LLVM_TEST(the_stacks_of_a_clang_trace_sum_to_its_table) {
    test_write_file("t.c", "int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }\n");
    test_need_program(TEST_LLVM_BINDIR "/clang");
    test_output(TEST_LLVM_BINDIR "/clang -O2 -ftime-trace -ftime-trace-granularity=0 -c t.c");
    test_output(EXPORT "chrome -o out.json t.json && " EXPORT "folded -o out.txt t.json");
    test_output("%s", browser_command("speedscope.js", "out.json"));
    const char *sum = "awk '{ sum += $NF } END { printf \"%.0f\", sum }'";
    const char *expected =
        test_output(EXPORT "csv t.json | awk -F, 'NR > 1 { print $(NF - 5) }' | %s", sum);
    ck_assert_str_ne(expected, "0");
    ck_assert_str_eq(test_output("%s out.txt", sum), expected);
    ck_assert_str_eq(test_output("%s out.json.seen", sum), expected);
    test_output("grep -q 'COMPILE: compile;.*;f;.*InstCombinePass [0-9]*$' out.txt");
}
