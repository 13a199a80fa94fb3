/* Threads and tasks. */
#include "recorder/fixture.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { THREADS = 8 };

static void run_on_thread(void *(*body)(void *), void *argument) {
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, body, argument), 0);
    pthread_join(thread, NULL);
}

static atomic_int finished;

static void *work(void *index) {
    uint64_t seed = (uintptr_t)index;
    random_work(&seed, 20000);
    finished++;
    return NULL;
}

/* With no profile, with one, and with one that reaches its limit on the way. */
TIMING_LOOP_TEST(eight_threads_and_a_reader_give_the_figures_of_a_serial_run, 3) {
    if (_i == 2)
        jlt_profile_set_limit(300000);
    ck_assert_int_eq(jlt_profile_set_path(_i ? "t.jlt" : NULL), 0);
    start_with_fake_clock();
    for (uintptr_t i = 0; i < THREADS; i++)
        work((void *)i);
    ck_assert_int_eq(jlt_csv_dump("serial.csv"), 0);
    jlt_reset();
    finished = 0;
    if (_i == 2)
        jlt_profile_set_limit(900000);
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, (void *)i), 0);
    for (uint64_t seen = 0; finished < THREADS;) {
        uint64_t count = figures(NULL, NULL).count;
        ck_assert_uint_ge(count, seen);
        seen = count;
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    ck_assert_int_eq(jlt_csv_set_path("parallel.csv"), 0);
    ck_assert_int_eq(jlt_finish(), 0);
    test_output("diff serial.csv parallel.csv >&2");
    if (_i)
        assert_replay_equals("t.jlt", "serial.csv");
}

static void *hot_loop(void *unused) {
    for (int i = 0; i < 200000; i++) {
        JL_TIMING(TEST, hot);
    }
    finished++;
    return unused;
}

TIMING_TEST(the_hot_path_loses_nothing_to_snapshots) {
    jlt_start();
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, hot_loop, NULL), 0);
    while (finished < 2)
        figures(NULL, "hot");
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    ck_assert_uint_eq(figures(NULL, "hot").count, 400000);
}

static pthread_key_t late_key;

static void late_destructor(void *unused) {
    (void)unused;
    span("destructor", 0, 2);
}

static void *exit_inside_a_block(void *unused) {
    pthread_setspecific(late_key, &late_key);
    jlt_block_begin_named("TEST", "abandoned", 0);
    spend(3);
    return unused;
}

TIMING_TEST(a_thousand_short_threads_are_all_counted) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    ck_assert_int_eq(jlt_csv_set_path("t.csv"), 0);
    start_with_fake_clock();
    pthread_key_create(&late_key, late_destructor);
    for (int i = 0; i < 1000; i++)
        run_on_thread(exit_inside_a_block, NULL);
    assert_figures(NULL, "abandoned", 1000, 3000, 3000);
    assert_figures(NULL, "destructor", 1000, 2000, 2000);
    ck_assert_int_eq(jlt_finish(), 0);
    assert_replay_equals("t.jlt", "t.csv");
}

TIMING_LOOP_TEST(threads_that_never_end_leave_the_csv_and_the_profile_equal, 6) {
    test_output(
        "JL_TIMING_CSV=t.csv JL_TIMING_PROFILE=t.jlt JL_TIMING_PROFILE_LIMIT=%s " RECORDER_HOST
        " endless",
        _i % 2 ? "2k" : "1G");
    test_assert_contains(test_read_file("t.csv"), ",HOST,spin,");
    assert_replay_equals("t.jlt", "t.csv");
    loaded *file = load("t.jlt");
    test_assert_contains(open_blocks(file), "forever on ; ");
    unload(file);
}

typedef struct moving {
    jlt_task *task;
    jlt_block outer, inner;
} moving;

static void *resume_elsewhere(void *data) {
    moving *state = data;
    JL_TIMING(TEST, second_scheduler);
    spend(1000000);
    jlt_task_enter(state->task);
    spend(7);
    jlt_block_end(state->inner);
    span("fresh", 0, 2);
    jlt_block_end(state->outer);
    jlt_task_leave(state->task);
    return NULL;
}

TIMING_TEST(a_task_ends_its_blocks_on_another_thread_and_suspended_time_is_not_charged) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    ck_assert_int_eq(jlt_csv_set_path("t.csv"), 0);
    start_with_fake_clock();
    moving state = {.task = jlt_task_create()};
    {
        JL_TIMING(TEST, scheduler);
        JL_TIMING(TEST, slice);
        jlt_task_enter(state.task);
        state.outer = jlt_block_begin_named("COMPILE", "compile", subject("f()"));
        spend(10);
        state.inner = jlt_block_begin_named("TEST", "wait", 0);
        spend(20);
        jlt_task_leave(state.task);
        spend(500);
    }
    assert_figures("f()", "wait", 0, 20, 20);
    run_on_thread(resume_elsewhere, &state);
    jlt_task_free(state.task);
    assert_figures(NULL, "slice", 1, 530, 500);
    assert_figures(NULL, "second_scheduler", 1, 1000009, 1000000);
    assert_figures("f()", "compile", 1, 39, 10);
    assert_figures("f()", "wait", 1, 27, 27);
    assert_figures("f()", "fresh", 1, 2, 2);
    ck_assert_uint_eq(figures("f()", "wait").min_ns, 27);
    ck_assert_int_eq(jlt_finish(), 0);
    assert_replay_equals("t.jlt", "t.csv");
}

TIMING_TEST(freeing_a_suspended_task_ends_its_blocks) {
    start_with_fake_clock();
    jlt_task *outer = jlt_task_create(), *inner = jlt_task_create();
    jlt_task_enter(outer);
    jlt_block_begin_named("TEST", "outer", 0);
    jlt_task_enter(inner);
    ck_assert_uint_eq(jlt_mark_get(), 0);
    jlt_block_begin_named("TEST", "inner", 0);
    spend(4);
    jlt_task_leave(outer);
    spend(100);
    jlt_task_free(inner);
    jlt_task_free(outer);
    assert_figures(NULL, "inner", 1, 4, 4);
    assert_figures(NULL, "outer", 1, 4, 0);
}

/* Tasks take turns at random, each with blocks open across its turns. */
TIMING_LOOP_TEST(interleaved_tasks_keep_the_sum, 5) {
    enum { TASKS = 4 };
    start_with_fake_clock();
    jlt_task *tasks[TASKS];
    for (int i = 0; i < TASKS; i++)
        tasks[i] = jlt_task_create();
    uint64_t seed = _i, spans = 0, busy = 0;
    for (int turn = 0; turn < 3000; turn++) {
        uint64_t random = test_random(&seed);
        jlt_task_enter(tasks[random % TASKS]);
        if (random >> 8 & 1)
            spans += jlt_block_begin_named("TEST", random >> 9 & 1 ? "a" : "b", 0) != 0;
        else
            jlt_block_end(jlt_mark_get());
        spend(random >> 52);
        busy += jlt_mark_get() ? random >> 52 : 0;
        jlt_task_leave(tasks[random % TASKS]);
        spend(12345);
    }
    for (int i = 0; i < TASKS; i++)
        jlt_task_free(tasks[i]);
    assert_figures(NULL, NULL, spans, busy, busy);
}
