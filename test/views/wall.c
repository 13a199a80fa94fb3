/* Where the wall time went, when threads overlap. */
#include "views/scene.h"

#include <pthread.h>

#define PHASES "{r['phase']: r['wall_ns'] for r in d['wall'] if r['phase'] != 'run'}"

enum { KINDS = 4, WAITS = KINDS - 1, MOMENTS = 300, THREADS = 3 };
static const char *const subsystems[KINDS] = {"INFERENCE", "LLVM_OPT", "LOWERING", "WAITING"};
static const char *const phases[KINDS] = {"inference", "llvm", "lowering", "waiting"};

/* Each moment lasts this long, which any number of the threads divides. */
#define MOMENT (6 * MS)

static void spend(int kind, uint64_t from, uint64_t to) {
    jlt_zone zone = jlt_zone_intern(subsystems[kind], "zone");
    jlt_block_end_at(jlt_block_begin_at(zone, scene_subject("f(Int)"), from * MS), to * MS);
}

static void on_a_thread(void *(*work)(void *), void *argument) {
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, work, argument), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
}

static void begin_as_julia(void) {
    scene_begin();
    scene_spend("STARTUP", "start-up", "[start-up]", MS);
}

static void *wait_and_work(void *unused) {
    spend(WAITS, 100, 150);
    spend(1, 150, 250);
    spend(WAITS, 250, 360);
    return unused;
}

TIMING_TEST(a_moment_is_split_among_those_that_work_and_waiting_counts_only_alone) {
    begin_as_julia();
    spend(0, 100, 200);
    spend(1, 200, 300);
    on_a_thread(wait_and_work, NULL);
    scene_end();
    ck_assert_str_eq(
        scene_json(REPORT "p.jlt", PHASES),
        "{'startup': 1000000, 'inference': 75000000, 'llvm': 125000000, 'waiting': 60000000}");
    const char *text = scene_words(REPORT "p.jlt");
    test_assert_contains(text, "spent 100 ms waiting for this work");
    test_assert_contains(text, "p.jlt: 301 ms in timed blocks");
}

TIMING_TEST(other_hosts_and_older_profiles_of_julia_have_no_wall_time) {
    scene_begin();
    jlt_fact_add("julia", "1.12.5");
    spend(0, 100, 200);
    scene_end();
    ck_assert_str_eq(scene_json(REPORT "p.jlt", "'wall' in d"), "False");
}

TIMING_TEST(past_the_limit_the_sums_still_count) {
    jlt_profile_set_limit(1);
    begin_as_julia();
    for (int i = 0; i < 50000; i++)
        scene_spend("INFERENCE", "infer", "f(Int)", 10);
    scene_end();
    test_assert_contains(scene_words(REPORT "p.jlt 2>&1"), "passed JL_TIMING_PROFILE_LIMIT");
    ck_assert_str_eq(scene_json(REPORT "p.jlt", PHASES "['inference']"), "500000");
}

typedef struct random_thread {
    uint64_t *seed;
    int innermost[MOMENTS]; /* a kind, or -1 */
} random_thread;

static void *nest_at_random(void *argument) {
    random_thread *thread = argument;
    struct {
        jlt_block block;
        int kind;
    } open[2 * MOMENTS];
    int depth = 0;
    for (int moment = 0; moment <= MOMENTS; moment++) {
        uint64_t time = (moment + 1) * MOMENT;
        while (depth && (moment == MOMENTS || test_random(thread->seed) % 3 == 0))
            jlt_block_end_at(open[--depth].block, time);
        for (int i = 0; i < 2 && moment < MOMENTS && test_random(thread->seed) % 4 == 0; i++) {
            open[depth].kind = (int)(test_random(thread->seed) % KINDS);
            jlt_zone zone = jlt_zone_intern(subsystems[open[depth].kind], "zone");
            open[depth++].block = jlt_block_begin_at(zone, scene_subject("f(Int)"), time);
        }
        if (moment < MOMENTS)
            thread->innermost[moment] = depth ? open[depth - 1].kind : -1;
    }
    return NULL;
}

TIMING_LOOP_TEST(random_threads_give_what_counting_each_moment_gives, 5) {
    uint64_t seed = _i + 1, expected[KINDS] = {0};
    random_thread threads[THREADS];
    begin_as_julia();
    for (int i = 0; i < THREADS; i++) {
        threads[i].seed = &seed;
        on_a_thread(nest_at_random, &threads[i]);
    }
    scene_end();
    for (int moment = 0; moment < MOMENTS; moment++) {
        int counts[KINDS] = {0};
        for (int i = 0; i < THREADS; i++)
            if (threads[i].innermost[moment] >= 0)
                counts[threads[i].innermost[moment]]++;
        int working = counts[0] + counts[1] + counts[2];
        for (int kind = 0; working && kind < WAITS; kind++)
            expected[kind] += MOMENT * counts[kind] / working;
        expected[WAITS] += !working && counts[WAITS] ? MOMENT : 0;
    }
    /* The start and end of the process can split a moment, which then divides less evenly. */
    for (int kind = 0; kind < KINDS; kind++)
        ck_assert_double_eq_tol(
            strtod(scene_json(REPORT "p.jlt", test_format(PHASES "['%s']", phases[kind])), NULL),
            (double)expected[kind], 10);
}
