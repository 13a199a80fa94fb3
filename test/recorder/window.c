/* A stretch of the process as a profile of its own. */
#include "jl_timing/window.h"

#include "recorder/fixture.h"
#include "support/profile.h"

#include <errno.h>
#include <pthread.h>

static void close_to(const char *path) {
    jlt_buffer profile = jlt_window_close();
    FILE *file = fopen(path, "w");
    ck_assert(!profile.failed && file && fwrite(profile.data, profile.size, 1, file) == 1);
    fclose(file);
    free(profile.data);
}

/* With no profile of the process, with one, and with one that is past its limit. */
TIMING_LOOP_TEST(each_window_replays_to_the_figures_of_its_stretch, 9) {
    jlt_profile_set_limit(_i % 3 == 2 ? 300 : UINT64_MAX);
    if (_i % 3)
        ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    start_with_fake_clock();
    uint64_t seed = _i;
    for (int round = 0; round < 3; round++) {
        random_work(&seed, 500);
        jlt_reset();
        ck_assert_int_eq(jlt_window_open(), 0);
        random_work(&seed, 6000);
        span("longer than a gap", subject("f()"), UINT64_C(1) << 33);
        close_to("w.jlt");
        ck_assert_int_eq(jlt_csv_dump("w.csv"), 0);
        assert_replay_equals("w.jlt", "w.csv");
    }
}

TIMING_TEST(blocks_across_an_edge_are_left_out_or_cut) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    start_with_fake_clock();
    jlt_block before = jlt_block_begin_named("TEST", "before", subject("early()"));
    ck_assert_int_eq(jlt_window_open(), 0);
    span("inside", subject("f()"), 5);
    jlt_block_end(before);
    jlt_block after = jlt_block_begin_named("TEST", "after", subject("g()"));
    spend(7);
    close_to("w.jlt");
    spend(100);
    jlt_block_end(after);
    ck_assert_int_eq(jlt_finish(), 0);

    loaded *window = load("w.jlt"), *whole = load("t.jlt");
    ck_assert_int_eq(window->profile.state, JLT_PROFILE_FINISHED);
    ck_assert_uint_eq(jlt_name_count(&window->names.of[JLT_SUBJECTS]), 2);
    ck_assert_uint_eq(count_in(window, "f()", "inside"), 1);
    ck_assert_uint_eq(jlt_snapshot_select(&window->figures, "g()", NULL, NULL)->total_ns, 7);
    ck_assert_uint_eq(jlt_process_wall_ns(&window->profile.process), 12);
    ck_assert_uint_eq(jlt_snapshot_select(&whole->figures, "g()", NULL, NULL)->total_ns, 107);
    ck_assert_uint_eq(count_in(whole, "early()", "before"), 1);
    unload(window);
    unload(whole);
}

static void compile(const char *instance, const char *trigger) {
    JL_TIMING_ON(COMPILE, compile, subject(instance));
    jlt_compile_set_cause(JLT_NO_SUBJECT, JLT_REASON_DISPATCH, NULL, subject(trigger), "a.jl", 3);
    jlt_compile_set_ir_size(JLT_NO_SUBJECT, 9, 4);
    spend(1);
}

TIMING_TEST(a_window_has_its_own_notes_and_losses) {
    start_with_fake_clock();
    compile("early()", "other()");
    jlt_block_begin(0, JLT_NO_SUBJECT);
    ck_assert_int_eq(jlt_window_open(), 0);
    compile("f()", "g()");
    jlt_block_begin(0, JLT_NO_SUBJECT);
    close_to("w.jlt");
    ck_assert_str_eq(test_profile_causes("w.jlt"), "f(): dispatch from g() at a.jl:3\n");
    ck_assert_str_eq(test_profile_sizes("w.jlt"), "f(): 9 -> 4\n");
    loaded *window = load("w.jlt");
    ck_assert_uint_eq(window->profile.dropped, 1);
    unload(window);
}

static void *work(void *unused) {
    for (int i = 0; i < 20000; i++)
        jlt_block_end(jlt_block_begin_named("TEST", "hot", JLT_NO_SUBJECT));
    return unused;
}

TIMING_TEST(a_window_records_all_threads_and_then_stops) {
    ck_assert(jlt_window_close().failed);
    ck_assert_int_eq(jlt_window_open(), 0);
    ck_assert_int_eq(jlt_window_open(), EBUSY);
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, NULL), 0);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    close_to("w.jlt");
    ck_assert(!jlt_is_timing());
    loaded *window = load("w.jlt");
    ck_assert_uint_eq(count_in(window, NULL, "hot"), 60000);
    ck_assert_uint_eq(window->profile.thread_count, 3);
    unload(window);
}
