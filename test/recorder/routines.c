/* The run-time profiler's trees, as a reader of the profile gets them. */
#include "jl_timing/bytes.h"
#include "jl_timing/routine_save.h"
#include "recorder/fixture.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void start_profiler(void) {
    start_with_fake_clock();
    ck_assert_int_eq(jlt_profile_set_path("run.jlt"), 0);
    jlt_profiler_start();
}

static loaded *finish(void) {
    ck_assert_int_eq(jlt_finish(), 0);
    return load("run.jlt");
}

static jlt_frame enter(const char *name, uint64_t ns) {
    jlt_frame frame = jlt_routine_enter(subject(name), JLT_ENTERED_DIRECTLY);
    spend(ns);
    return frame;
}

static size_t tree_count(const loaded *file) {
    return JLT_ITEM_COUNT(file->profile.routines.trees, jlt_profile_tree);
}

static const jlt_profile_tree *tree_at(const loaded *file, size_t index) {
    ck_assert_uint_lt(index, tree_count(file));
    return &JLT_ITEMS(file->profile.routines.trees, jlt_profile_tree)[index];
}

static const char *name_of(const loaded *file, const jlt_profile_node *node) {
    return jlt_name_get(&file->names.of[JLT_SUBJECTS], node->subject)->subject.instance;
}

/* "path=exclusive " for each node. */
static char *paths(const loaded *file, size_t index) {
    const jlt_profile_tree *tree = tree_at(file, index);
    const jlt_profile_node *nodes = JLT_ITEMS(tree->nodes, jlt_profile_node);
    char *text = test_format("%s", "");
    for (size_t i = 0; i < JLT_ITEM_COUNT(tree->nodes, jlt_profile_node); i++) {
        char *path = test_format("=%lu ", nodes[i].exclusive);
        for (size_t at = i; at; at = nodes[at].parent)
            path =
                test_format("/%s%s%s", (const char *[]){"", "", "C:", "jit:", "gc"}[nodes[at].kind],
                            name_of(file, &nodes[at]), path);
        text = test_format("%s%s", text, path);
    }
    return text;
}

typedef struct sums {
    uint64_t entries, inclusive, exclusive, allocations, bytes;
} sums;

/* Over all threads. NULL is any routine, and a negative `how` any kind of entry. */
static sums sums_of(const loaded *file, const char *name, int how) {
    sums sum = {0};
    for (size_t t = 0; t < tree_count(file); t++) {
        const jlt_profile_tree *tree = tree_at(file, t);
        const jlt_profile_node *nodes = JLT_ITEMS(tree->nodes, jlt_profile_node);
        for (size_t i = 0; i < JLT_ITEM_COUNT(tree->nodes, jlt_profile_node); i++)
            if (!name || strcmp(name_of(file, &nodes[i]), name) == 0)
                sum.exclusive += nodes[i].exclusive;
        for (size_t i = 0; i < JLT_ITEM_COUNT(tree->links, jlt_profile_link); i++) {
            jlt_profile_link link = JLT_ITEMS(tree->links, jlt_profile_link)[i];
            bool call = link.what != JLT_LINK_ALLOCATION;
            if ((name &&
                 strcmp(name_of(file, &nodes[call ? link.target : link.node]), name) != 0) ||
                (how >= 0 && link.what != (unsigned)how))
                continue;
            *(call ? &sum.entries : &sum.allocations) += link.count;
            *(call ? &sum.inclusive : &sum.bytes) += link.amount;
        }
    }
    return sum;
}

TIMING_TEST(each_kind_of_entry_has_its_count_and_each_kind_of_work_its_node) {
    start_profiler();
    jlt_frame outer = enter("f", 10);
    for (jlt_entered how = JLT_ENTERED_DIRECTLY; how <= JLT_ENTERED_COMPILER; how++)
        for (unsigned i = 0; i <= how; i++) {
            jlt_frame frame = jlt_routine_enter(subject("g"), how);
            spend(100);
            jlt_routine_exit(frame);
        }
    jlt_routine_exit(outer);
    spend(7);
    jlt_routine_invalidated(subject("g"));
    loaded *file = finish();
    ck_assert_str_eq(paths(file, 0), "=7 /f=10 /f/g=600 /f/C:g=400 /f/jit:g=500 ");
    for (int how = JLT_ENTERED_DIRECTLY; how <= JLT_ENTERED_COMPILER; how++)
        ck_assert_uint_eq(sums_of(file, "g", how).entries, how + 1);
    ck_assert_uint_eq(sums_of(file, "f", -1).inclusive, 1510);
    ck_assert_uint_eq(JLT_ITEMS(tree_at(file, 0)->nodes, jlt_profile_node)[2].first_entry, 1010);
    ck_assert_uint_eq(JLT_ITEM_COUNT(file->profile.routines.invalidations, jlt_subject), 1);
    unload(file);
}
END_TEST

TIMING_TEST(deep_mutual_recursion_folds_and_counts_once) {
    start_profiler();
    jlt_subject pair[] = {subject("even"), subject("odd")};
    for (int i = 0; i < 300001; i++) {
        jlt_routine_enter(pair[i % 2], JLT_ENTERED_DIRECTLY);
        spend(1);
    }
    enter("leaf", 50);
    loaded *file = finish();
    ck_assert_str_eq(paths(file, 0), "=0 /even=150001 /even/odd=150000 /even/leaf=50 ");
    ck_assert_uint_eq(sums_of(file, "even", -1).entries, 150001);
    ck_assert_uint_eq(sums_of(file, "even", -1).inclusive, 300051);
    ck_assert_uint_eq(sums_of(file, "odd", -1).inclusive, 300050);
    unload(file);
}
END_TEST

/* Routines that all call each other have more paths than any tree could hold. */
TIMING_TEST(random_calls_match_a_plain_count_even_in_a_full_tree) {
    enum { ROUTINES = 24, DEPTH = 40 };
    start_profiler();
    jlt_subject ids[ROUTINES];
    sums expected[ROUTINES] = {0};
    for (int i = 0; i < ROUTINES; i++)
        ids[i] = subject(test_format("r%d", i));
    jlt_frame frames[DEPTH];
    int stack[DEPTH], active[ROUTINES] = {0}, depth = 0;
    uint64_t seed = 8;
    for (int step = 0; step < 400000; step++) {
        uint64_t random = test_random(&seed) >> 8, ns = random >> 32 & 1023;
        if (depth == 0 || (depth < DEPTH && random % 2)) {
            int routine = stack[depth] = (int)((random >> 4) % ROUTINES);
            frames[depth++] = jlt_routine_enter(ids[routine], (random >> 16) % 3);
            expected[routine].entries++;
            active[routine]++;
        } else {
            active[stack[--depth]]--;
            jlt_routine_exit(frames[depth]);
        }
        spend(ns);
        for (int i = 0; i < ROUTINES; i++)
            expected[i].inclusive += active[i] ? ns : 0;
        if (depth)
            expected[stack[depth - 1]].exclusive += ns;
    }
    loaded *file = finish();
    ck_assert_uint_eq(JLT_ITEM_COUNT(tree_at(file, 0)->nodes, jlt_profile_node), JLT_MAX_PATHS + 1);
    for (int i = 0; i < ROUTINES; i++) {
        sums found = sums_of(file, test_format("r%d", i), -1);
        ck_assert_mem_eq(&found, &expected[i], sizeof found);
    }
    unload(file);
}
END_TEST

TIMING_TEST(an_outer_exit_closes_the_frames_that_a_jump_skipped) {
    start_profiler();
    jlt_frame outer = enter("f", 1), inner = enter("g", 2);
    enter("h", 4);
    jlt_routine_exit(outer);
    spend(8);
    jlt_routine_exit(inner);
    jlt_routine_exit(0);
    enter("g", 16);
    loaded *file = finish();
    ck_assert_str_eq(paths(file, 0), "=8 /f=1 /f/g=2 /f/g/h=4 /g=16 ");
    unload(file);
}
END_TEST

TIMING_TEST(time_while_stopped_counts_nowhere) {
    start_profiler();
    jlt_frame outer = enter("f", 1), inner = enter("g", 2);
    jlt_profiler_stop();
    spend(1000);
    jlt_routine_exit(inner);
    ck_assert_uint_eq(enter("unseen", 1000), 0);
    jlt_allocation_add(jlt_heap_type_intern("Unseen"), 8);
    jlt_profiler_start();
    jlt_profiler_start();
    jlt_routine_exit(enter("h", 4));
    jlt_routine_exit(outer);
    loaded *file = finish();
    ck_assert_str_eq(paths(file, 0), "=0 /f=1 /f/g=2 /f/h=4 ");
    ck_assert_uint_eq(sums_of(file, "f", -1).inclusive, 7);
    ck_assert_uint_eq(sums_of(file, NULL, -1).allocations, 0);
    unload(file);
}
END_TEST

TIMING_TEST(allocations_and_collections_go_to_the_innermost_routine) {
    jlt_gc_begin();
    jlt_gc_end(1, 1);
    start_profiler();
    enter("f", 1);
    jlt_allocation_add(jlt_heap_type_intern("Node"), 32);
    enter("g", 2);
    jlt_allocation_add(jlt_heap_type_intern("Node"), 32);
    jlt_allocation_add(jlt_heap_type_intern("Box"), 16);
    jlt_gc_begin();
    spend(500);
    jlt_gc_end(48, 32);
    jlt_gc_end(0, 0);
    loaded *file = finish();
    ck_assert_str_eq(paths(file, 0), "=0 /f=1 /f/g=2 /f/g/gc=500 ");
    ck_assert_uint_eq(sums_of(file, "f", -1).bytes, 32);
    ck_assert_uint_eq(sums_of(file, "g", -1).bytes, 48);
    ck_assert_uint_eq(sums_of(file, "g", -1).allocations, 2);
    ck_assert_uint_eq(file->profile.routines.collections.size, sizeof(jlt_profile_collection));
    jlt_profile_collection gc =
        *JLT_ITEMS(file->profile.routines.collections, jlt_profile_collection);
    ck_assert_str_eq(test_format("%lu %lu %lu %lu %lu %s", gc.sequence, gc.start, gc.duration,
                                 gc.retained, gc.freed,
                                 name_of(file, &(jlt_profile_node){.subject = gc.cause})),
                     "2 1003 500 48 32 g");
    unload(file);
}
END_TEST

TIMING_TEST(unknown_ids_are_dropped_and_counted) {
    capture_stderr("err");
    start_profiler();
    ck_assert_uint_eq(jlt_routine_enter(999, JLT_ENTERED_DIRECTLY), 0);
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): as an FFI could
    ck_assert_uint_eq(jlt_routine_enter(subject("f"), (jlt_entered)JLT_LINK_ALLOCATION), 0);
    jlt_allocation_add(999, 8);
    jlt_routine_invalidated(999);
    ck_assert_uint_eq(jlt_dropped(), 4);
    test_assert_contains(test_read_file("err"), "never interned");
    unload(finish());
}
END_TEST

static void recurse(jlt_subject routine, jlt_heap_type type, int depth) {
    jlt_frame frame = jlt_routine_enter(routine, JLT_ENTERED_DIRECTLY);
    jlt_allocation_add(type, 16);
    for (int i = 0; depth && i < 2; i++)
        recurse(routine, type, depth - 1);
    jlt_routine_exit(frame);
}

static void *work(void *parent) {
    jlt_thread_describe("worker", *(uint32_t *)parent);
    jlt_routine_enter(subject("left open"), JLT_ENTERED_DIRECTLY);
    recurse(subject("f"), jlt_heap_type_intern("Node"), 13);
    return NULL;
}

TIMING_TEST(threads_keep_exact_trees_on_the_real_clock_while_they_are_saved) {
    enum { THREADS = 4, CALLS = (1 << 14) - 1 };
    ck_assert_int_eq(jlt_profile_set_path("run.jlt"), 0);
    jlt_profiler_start();
    uint32_t parent = jlt_thread_id();
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, &parent);
    for (int i = 0; i < 200; i++)
        jlt_routines_save();
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    loaded *file = finish();
    ck_assert_uint_eq(tree_count(file), THREADS);
    sums f = sums_of(file, "f", -1), outer = sums_of(file, "left open", -1);
    ck_assert_uint_eq(f.entries, (size_t)THREADS * CALLS);
    ck_assert_uint_eq(f.bytes, (size_t)THREADS * CALLS * 16);
    ck_assert_uint_eq(f.inclusive, f.exclusive);
    ck_assert_uint_eq(outer.inclusive, outer.exclusive + f.exclusive);
    ck_assert_uint_eq(file->profile.threads[0].parent, parent);
    ck_assert_uint_gt(file->profile.routines.inside_cost, 0);
    ck_assert_uint_gt(file->profile.routines.recursive_cost, 0);
    ck_assert_uint_gt(file->profile.routines.call_cost, file->profile.routines.inside_cost);
    unload(file);
}
END_TEST

/* ThreadSanitizer holds signals back until a call of libc, and the loop makes none. */
#ifndef __SANITIZE_THREAD__
static sigjmp_buf catcher;

static void jump_unless_locked(int number) {
    if (jlt_busy != JLT_INSIDE)
        siglongjmp(catcher, number);
}

TIMING_TEST(a_signal_handler_may_jump_out_of_an_entry_or_an_exit) {
    ck_assert_int_eq(jlt_profile_set_path("run.jlt"), 0);
    jlt_profiler_start();
    jlt_subject f = subject("f"), g = subject("g");
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1};
    ck_assert_int_eq(timer_create(CLOCK_MONOTONIC, &event, &timer), 0);
    for (volatile int round = 0; round < 1000; round++) {
        jlt_frame outer = enter("outer", 0);
        if (!sigsetjmp(catcher, 1)) {
            signal(SIGUSR1, jump_unless_locked);
            timer_settime(timer, 0, &(struct itimerspec){{0, 1000000}, {0, 20000}}, NULL);
            for (;;) {
                jlt_frame frame = jlt_routine_enter(f, JLT_ENTERED_DIRECTLY);
                jlt_routine_exit(jlt_routine_enter(g, JLT_ENTERED_DIRECTLY));
                jlt_routine_exit(frame);
            }
        }
        signal(SIGUSR1, SIG_IGN);
        jlt_routine_exit(outer);
    }
    loaded *file = finish();
    sums outer = sums_of(file, "outer", -1), in_f = sums_of(file, "f", -1);
    ck_assert_uint_eq(outer.entries, 1000);
    ck_assert_uint_eq(in_f.inclusive, in_f.exclusive + sums_of(file, "g", -1).inclusive);
    ck_assert_uint_eq(outer.inclusive, outer.exclusive + in_f.inclusive);
    unload(file);
}
END_TEST
#endif

TIMING_TEST(a_save_writes_only_what_changed) {
    start_profiler();
    for (int i = 0; i < 1000; i++)
        jlt_routine_exit(enter(test_format("r%d", i), 1));
    struct stat before, after;
    jlt_routines_save();
    ck_assert_int_eq(stat("run.jlt", &before), 0);
    jlt_routine_exit(enter("r5", 1));
    jlt_routines_save();
    ck_assert_int_eq(stat("run.jlt", &after), 0);
    ck_assert_int_lt(after.st_size - before.st_size, 200);
    loaded *file = finish();
    ck_assert_uint_eq(sums_of(file, "r5", -1).entries, 2);
    unload(file);
}
END_TEST

/* ThreadSanitizer lets no child of a process with threads start one. */
#ifndef __SANITIZE_THREAD__
TIMING_TEST(a_forked_child_counts_its_own_calls_under_the_frames_that_it_inherits) {
    test_leave_out_if_emulated("qemu aborts if the child of a process with threads starts one");
    start_profiler();
    jlt_frame outer = enter("f", 1);
    jlt_routine_exit(enter("g", 2));
    pid_t child = fork();
    if (child == 0) {
        jlt_routine_exit(enter("g", 4));
        spend(8);
        jlt_routine_exit(outer);
        _exit(jlt_finish());
    }
    ck_assert_int_eq(wait_for(child), 0);
    loaded *file = finish(), *childs = load(test_format("run.%d.jlt", child));
    ck_assert_str_eq(paths(file, 0), "=0 /f=1 /f/g=2 ");
    ck_assert_str_eq(paths(childs, 0), "=0 /f=8 /f/g=4 ");
    ck_assert_uint_eq(sums_of(childs, NULL, -1).entries, 1);
    ck_assert_uint_eq(sums_of(childs, "f", -1).inclusive, 12);
    unload(file);
    unload(childs);
}
END_TEST
#endif

TIMING_TEST(a_run_that_hangs_and_is_killed_keeps_its_last_tree) {
    pid_t child = fork();
    if (child == 0) {
        jlt_profile_set_path("run.jlt");
        jlt_profiler_start();
        enter("main", 0);
        recurse(subject("f"), 0, 3);
        enter("hang", 0);
        sleep(60);
        _exit(1);
    }
    for (uint64_t hung = 0; !hung; usleep(20000)) {
        if (access("run.jlt", F_OK) != 0)
            continue;
        loaded *live = load("run.jlt");
        hung = sums_of(live, "hang", -1).inclusive;
        unload(live);
    }
    kill(child, SIGKILL);
    ck_assert_int_eq(wait_for(child), 128 + SIGKILL);
    loaded *file = load("run.jlt");
    ck_assert_int_eq(file->profile.state, JLT_PROFILE_UNFINISHED);
    ck_assert_uint_eq(sums_of(file, "f", -1).entries, 15);
    ck_assert_uint_gt(sums_of(file, "hang", -1).exclusive, 0);
    unload(file);
}
END_TEST

TEST(a_profile_of_calls_from_version_1_opens) {
    loaded *file = load(TEST_SOURCE_DIR "/test/recorder/fixtures/v1-calls.jlt");
    ck_assert_uint_eq(sums_of(file, "cos", -1).entries, 3);
    ck_assert_uint_eq(sums_of(file, "main()", -1).inclusive, 90000000);
    ck_assert_uint_eq(sums_of(file, "grow()", -1).bytes, 128);
    ck_assert_uint_eq(file->profile.routines.collections.size, sizeof(jlt_profile_collection));
    unload(file);
}
END_TEST

TEST(the_profiler_is_off_at_first) {
    jlt_start();
    ck_assert_uint_eq(enter("f", 1), 0);
    jlt_user_probe(NULL, 0);
    jlt_profiler_start();
    ck_assert_uint_eq(enter("f", 1), TEST_TIMING_);
}
END_TEST
