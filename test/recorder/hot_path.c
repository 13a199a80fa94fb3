/* The inlined path. An injected clock would switch it off, so these tests count and compare. */
#include "jl_timing/events.h"
#include "jl_timing/fold.h"
#include "recorder/fixture.h"

#include <pthread.h>
#include <string.h>
#include <ucontext.h>

static void recurse(int depth) {
    JL_TIMING(TEST, recurse);
    if (depth > 1)
        recurse(depth - 1);
}

/* The limit is met at each position in a batch, and with and without a profile. */
TIMING_LOOP_TEST(the_depth_limit_holds_on_the_real_clock, 8) {
    capture_stderr("warnings");
    if (_i % 2)
        ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    jlt_start();
    uint64_t seed = _i, before = test_random(&seed) % JLT_MAX_DEPTH + 1;
    recurse((int)before);
    recurse(JLT_MAX_DEPTH);
    ck_assert_uint_eq(jlt_dropped(), 0);
    recurse(JLT_MAX_DEPTH + 5);
    ck_assert_uint_eq(jlt_dropped(), 5);
    ck_assert_uint_eq(figures(NULL, "recurse").count, before + 2ULL * JLT_MAX_DEPTH);
}

static void ten_blocks(jlt_subject on) {
    for (int i = 0; i < 10; i++) {
        JL_TIMING_ON(TEST, hot, on);
    }
}

TIMING_TEST(a_site_that_is_hot_obeys_every_switch) {
    capture_stderr("warnings");
    jlt_start();
    ten_blocks(subject("f()"));
    jlt_stop();
    ten_blocks(subject("f()"));
    jlt_start();
    jlt_subsystem_enable("TEST", false);
    ten_blocks(subject("f()"));
    jlt_subsystem_enable("TEST", true);
    ten_blocks(JLT_NO_SUBJECT);
    ten_blocks(subject("g()") + 1);
    ck_assert_uint_eq(figures("f()", "hot").count, 10);
    ck_assert_uint_eq(figures(NULL, "hot").count, 20);
    ck_assert_uint_eq(jlt_dropped(), 10);
    start_with_fake_clock();
    ten_blocks(subject("g()"));
    assert_figures("g()", "hot", 10, 0, 0);
}

TIMING_LOOP_TEST(a_switch_is_an_end_and_a_begin, 2) {
    enum { ROUNDS = 10000 };
    jlt_start();
    if (_i)
        start_with_fake_clock();
    jlt_subsystem_enable("OFF", false);
    jlt_zone first = jlt_zone_intern("TEST", "first"), second = jlt_zone_intern("TEST", "second");
    jlt_zone off = jlt_zone_intern("OFF", "off");
    {
        JL_TIMING_ON(TEST, root, subject("f()"));
        jlt_block block = 0;
        for (int i = 0; i < ROUNDS; i++) {
            block = jlt_block_switch(block, first, JLT_NO_SUBJECT);
            spend(3);
            block = jlt_block_switch(block, second, subject("g()"));
            jlt_block_begin_named("TEST", "left_open", JLT_NO_SUBJECT);
            block = jlt_block_switch(block, off, JLT_NO_SUBJECT);
        }
        ck_assert_uint_eq(jlt_mark_get(), 1);
    }
    ck_assert_uint_eq(figures("f()", "first").count, ROUNDS);
    ck_assert_uint_eq(figures("g()", "second").count, ROUNDS);
    ck_assert_uint_eq(figures("g()", "left_open").count, ROUNDS);
    ck_assert_uint_eq(figures(NULL, NULL).self_ns, figures(NULL, "root").total_ns);
    if (_i)
        assert_figures("f()", "first", ROUNDS, 3ULL * ROUNDS, 3ULL * ROUNDS);
}

static ucontext_t scheduler, coroutine;
static jlt_task *task;

static void yield_inside_blocks(void) {
    for (;;) {
        JL_TIMING(TEST, across);
        swapcontext(&coroutine, &scheduler);
    }
}

static void *resume(void *unused) {
    JL_TIMING(TEST, scheduler);
    jlt_task_enter(task);
    swapcontext(&scheduler, &coroutine);
    jlt_task_leave(task);
    return unused;
}

/* The sanitizers do not follow swapcontext. */
TIMING_LOOP_TEST(a_scope_that_goes_on_in_another_thread_uses_that_threads_lane, !TEST_SANITIZED) {
    static char stack[1 << 18];
    jlt_start();
    task = jlt_task_create();
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&coroutine, yield_inside_blocks, 0);
    for (int i = 0; i < 10; i++) {
        pthread_t thread;
        resume(NULL);
        ck_assert_int_eq(pthread_create(&thread, NULL, resume, NULL), 0);
        pthread_join(thread, NULL);
    }
    ck_assert_uint_eq(figures(NULL, "across").count, 19);
    ck_assert_uint_eq(figures(NULL, "scheduler").count, 20);
    ck_assert_uint_eq(jlt_dropped(), 0);
}

static jlt_buffer encoded(jlt_table *table) {
    jlt_buffer bytes = {0};
    for (jlt_subject on = 0; on < 3; on++)
        for (jlt_zone zone = 1; zone <= 3; zone++)
            jlt_cell_encode(jlt_table_cell(table, on, zone), &bytes);
    jlt_table_clear(table);
    return bytes;
}

/* Given one event at a time, the fold can take none of its short cuts for leaves. */
LOOP_TEST(runs_of_one_leaf_fold_as_single_events_do, 12) {
    enum { SPANS = 40000 };
    static uint32_t events[4 * SPANS + 3] = {JLT_EVENT_BEGIN, 3};
    static jlt_fold at_once, singly;
    uint64_t seed = _i;
    uint32_t *end = events + 2, zone = 1, on = 0, least = 0, spread = 1;
    for (int span = 0; span < SPANS; span++) {
        if (test_random(&seed) % 50 == 0) {
            zone = 1 + test_random(&seed) % 2;
            on = test_random(&seed) % 3;
            least = test_random(&seed) % (2U << _i * 2);
            spread = 1 + test_random(&seed) % 200;
        }
        *end++ =
            test_random(&seed) % 99 << JLT_TAG_BITS | (on ? JLT_EVENT_BEGIN_ON : JLT_EVENT_BEGIN);
        *end++ = zone;
        if (on)
            *end++ = on;
        *end++ = (least + test_random(&seed) % spread) << JLT_TAG_BITS | JLT_EVENT_END;
    }
    *end++ = JLT_EVENT_END;

    jlt_table first = {0}, second = {0};
    uint64_t lost = jlt_fold_events(&at_once, &first, events, end);
    for (const uint32_t *at = events; at < end; at += jlt_event_words(*at))
        lost += jlt_fold_events(&singly, &second, at, at + jlt_event_words(*at));
    ck_assert_uint_eq(lost, 0);
    ck_assert_uint_eq(at_once.time, singly.time);
    jlt_buffer a = encoded(&first), b = encoded(&second);
    ck_assert_uint_eq(a.size, b.size);
    ck_assert_mem_eq(a.data, b.data, a.size);
    free(a.data);
    free(b.data);
}

#ifdef __x86_64__
static volatile uint64_t steps;

/* It waits for the recorder, since a block before that would only move the moment in question. */
static void time_each_step(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    if (!steps && jlt_busy != JLT_INSIDE)
        return;
    steps++;
    if (jlt_busy)
        return;
    ten_blocks(JLT_NO_SUBJECT);
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~0x100;
}

static void *end_in_single_steps(void *unused) {
    ten_blocks(JLT_NO_SUBJECT);
    __asm__ volatile("pushfq; orq $0x100, (%%rsp); popfq" ::: "memory");
    return unused;
}

TIMING_LOOP_TEST(a_handler_may_open_blocks_as_soon_as_an_ending_thread_looks_free,
                 !TEST_SANITIZED) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = time_each_step, .sa_flags = SA_SIGINFO},
              NULL);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, end_in_single_steps, NULL), 0);
    pthread_join(thread, NULL);
    ck_assert_uint_eq(figures(NULL, "hot").count, 20);
}
#endif

static const char *const plug_in_flags[] = {"", "-Wl,-Bsymbolic-functions",
                                            "-Wl,--exclude-libs,ALL"};

TIMING_LOOP_TEST(a_second_copy_of_the_library_leaves_the_hosts_recorder_whole,
                 TEST_SANITIZED ? 0 : 3) {
    test_write_file("plug_in.c",
                    "#include <jl_timing.h>\n"
                    "void work(void) {\n"
                    "    jlt_start();\n"
                    "    for (int i = 0; i < 9999; i++) { JL_TIMING(PLUG_IN, work); }\n"
                    "}\n");
    test_write_file(
        "host.c", "#include <dlfcn.h>\n"
                  "#include <jl_timing.h>\n"
                  "int main(void) {\n"
                  "    jlt_csv_set_path(\"t.csv\");\n"
                  "    void (*work)(void) = dlsym(dlopen(\"./plug_in.so\", RTLD_NOW), \"work\");\n"
                  "    for (int i = 0; i < 5; i++) { JL_TIMING(HOST, outer); work(); }\n"
                  "}\n");
    const char *cc = TEST_CC " -O2 -I" TEST_SOURCE_DIR "/src/jl_timing -L" TEST_BUILD_DIR "/lib";
    test_output("%s -shared -fPIC plug_in.c -o plug_in.so -l:libjl_timing.a %s && "
                "%s host.c -o host -ljl_timing -Wl,-rpath," TEST_BUILD_DIR "/lib",
                cc, plug_in_flags[_i], cc);
    ck_assert_int_eq(strstr(test_output(TEST_EMULATOR "./host 2>&1"), "a second copy") != NULL,
                     _i == 1);
    ck_assert_str_eq(test_output("cut -d, -f6,7 t.csv | xargs"),
                     _i ? "zone,count outer,5\n" : "zone,count outer,5 work,49995\n");
}
