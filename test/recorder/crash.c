/* What a profile holds while its host runs, and after the host dies. */
#include "recorder/fixture.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Shared with the host: the spans that each of its two threads has finished. */
static _Atomic uint64_t *finished;

static void *spin(void *index) {
    for (uint64_t i = 0;; i++) {
        char name[32];
        snprintf(name, sizeof name, "f%d()", (int)(i / 64));
        {
            JL_TIMING_ON(TEST, spin, subject(name));
        }
        finished[(uintptr_t)index]++;
    }
    return NULL;
}

/* Returns 0 in the host, which by then has a profile. */
static pid_t fork_host(void) {
    finished = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t host = fork();
    if (host == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(SIGSEGV, SIG_DFL);
        if (jlt_profile_set_path("t.jlt") != 0)
            _exit(99);
    }
    return host;
}

static pid_t start_busy_host(void) {
    pid_t host = fork_host();
    if (host == 0) {
        pthread_t second;
        pthread_create(&second, NULL, spin, (void *)1);
        spin(NULL);
    }
    return host;
}

static void await_spans(uint64_t count) {
    while (finished[0] + finished[1] < count)
        usleep(20);
}

static void kill_host(pid_t host) {
    kill(host, SIGKILL);
    ck_assert_int_eq(wait_for(host), 128 + SIGKILL);
}

/* Each thread may have ended one span that it had not yet counted. */
TIMING_LOOP_TEST(a_busy_host_killed_at_a_seeded_point_loses_no_span, TEST_SEEDS(200)) {
    uint64_t seed = _i;
    pid_t host = start_busy_host();
    await_spans(1 + test_random(&seed) % 30000);
    kill_host(host);
    loaded *file = load("t.jlt");
    ck_assert_int_eq(file->profile.state, JLT_PROFILE_UNFINISHED);
    ck_assert_uint_ge(count_in(file, NULL, "spin"), finished[0] + finished[1]);
    ck_assert_uint_le(count_in(file, NULL, "spin") + file->profile.open_block_count,
                      finished[0] + finished[1] + 2);
    unload(file);
    unlink("t.jlt");
}

static void work_then_hang_in_a_pass(uint64_t spans) {
    for (uint64_t i = 0; i < spans; i++)
        span("done", 0, 0);
    jlt_block_begin_named("COMPILE", "compile", subject("slow(Int64)"));
    jlt_block_begin_named("LLVM_OPT", "GVNPass", 0);
    finished[0] = spans;
}

static void assert_names_the_hung_pass(loaded *file, uint64_t spans) {
    ck_assert_uint_eq(count_in(file, NULL, NULL), spans);
    ck_assert_str_eq(open_blocks(file), "compile on slow(Int64); GVNPass on slow(Int64); ");
    unload(file);
}

static const int deaths[] = {SIGKILL, SIGSEGV, SIGABRT, 0};

TIMING_LOOP_TEST(any_death_keeps_the_exact_count_and_the_open_blocks, TEST_SEEDS(40)) {
    uint64_t seed = _i, spans = test_random(&seed) % 5000;
    int death = deaths[_i % 4];
    pid_t host = fork_host();
    if (host == 0) {
        work_then_hang_in_a_pass(spans);
        raise(death);
        _exit(0);
    }
    ck_assert_int_eq(wait_for(host), death ? 128 + death : 0);
    assert_names_the_hung_pass(load("t.jlt"), spans);
    if (_i == 0) {
        test_result report = test_run(TEST_JLT " report t.jlt");
        test_assert_contains(report.out, "GVNPass on slow(Int64)");
        test_assert_contains(report.err, "its process died");
    }
}

/* The host itself writes nothing once it hangs, so this waits for the recorder's own thread. */
TIMING_TEST(past_the_limit_a_hung_host_still_gets_its_spans_out) {
    jlt_profile_set_limit(1000);
    pid_t host = fork_host();
    if (host == 0) {
        work_then_hang_in_a_pass(50000);
        for (;;)
            pause();
    }
    await_spans(1);
    for (bool complete = false; !complete; usleep(50000)) {
        loaded *file = load("t.jlt");
        complete = file->profile.open_block_count == 2;
        unload(file);
    }
    kill_host(host);
    assert_names_the_hung_pass(load("t.jlt"), 50000);
}

TIMING_TEST(a_live_profile_reads_without_gaps) {
    pid_t host = start_busy_host();
    await_spans(1);
    for (int round = 0; round < 10; round++) {
        kill(host, SIGCONT);
        uint64_t before = finished[0] + finished[1];
        loaded *file = load("t.jlt");
        kill(host, SIGSTOP);
        ck_assert_int_eq(file->profile.state, JLT_PROFILE_LIVE);
        ck_assert_uint_ge(count_in(file, NULL, "spin"), before);
        ck_assert_uint_le(count_in(file, NULL, "spin"), finished[0] + finished[1] + 2);
        ck_assert_uint_le(file->profile.open_block_count, 2);
        unload(file);
        if (before > 1000000)
            break;
    }
    kill_host(host);
}

/* ThreadSanitizer has a thread of its own that does. */
TIMING_LOOP_TEST(the_recorder_s_thread_does_not_keep_a_process_alive, !TEST_SANITIZED) {
    test_output("JL_TIMING_CSV=t.csv JL_TIMING_PROFILE=t.jlt JL_TIMING_PROFILE_LIMIT=0 timeout "
                "60 " RECORDER_HOST " pthread_exit");
    assert_replay_equals("t.jlt", "t.csv");
}
