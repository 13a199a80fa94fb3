/* A host for the recorder's tests. Its argument picks what it does. */
#include "jl_timing/jl_timing.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static jlt_subject f(void) {
    return jlt_subject_intern("f()", "f", "host.jl", 3);
}

static void plain(void) {
    JL_TIMING_ON(COMPILE, compile, f());
    for (int i = 0; i < 3; i++) {
        JL_TIMING(HOST, work);
    }
}

static void wander(void) {
    if (chdir("/") == 0)
        plain();
}

static void exit_inside(void) {
    JL_TIMING(HOST, leaving);
    exit(7);
}

static uint64_t span_count(void) {
    jlt_snapshot *snapshot = jlt_snapshot_take();
    uint64_t count = jlt_snapshot_select(snapshot, NULL, NULL, NULL)->count;
    jlt_snapshot_free(snapshot);
    return count;
}

static void count(void) {
    plain();
    printf("%" PRIu64 " spans\n", span_count());
}

static void spin(int spans) {
    for (int i = 0; i < spans; i++) {
        JL_TIMING(HOST, spin);
    }
}

static void many(void) {
    spin(100000 - (int)span_count());
    uint64_t spans = span_count();
    printf("%" PRIu64 " spans, %" PRIu64 " dropped\n", spans, jlt_dropped());
}

static void reuse_descriptors(void) {
    spin(1);
    int own = open("own", O_RDWR | O_CREAT, 0666);
    for (int fd = 3; fd < 32 && own >= 0; fd++)
        dup2(own, fd);
    many();
}

static atomic_int spinning;

static void *spin_forever(void *unused) {
    JL_TIMING(HOST, forever);
    spin(1000);
    spinning++;
    for (;;)
        spin(1000);
    return unused;
}

static void endless(void) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, spin_forever, NULL);
    while (spinning < 2)
        usleep(100);
}

static void exit_thread(void) {
    plain();
    pthread_exit(NULL);
}

/* The first child records nothing. The second outlives its parent's files. */
static void fork_children(void) {
    plain();
    int parent_alive[2];
    pid_t child;
    {
        JL_TIMING(HOST, across);
        if (fork() == 0)
            exit(0);
        if (wait(NULL) < 0 || pipe(parent_alive) != 0 || (child = fork()) < 0)
            exit(1);
        if (child == 0) {
            JL_TIMING(HOST, child);
        }
    }
    if (child) {
        printf("%d\n", (int)child);
        fflush(stdout);
        jlt_finish();
    }
    close(parent_alive[1]);
    if (child ? wait(NULL) != child : read(parent_alive[0], &child, 1) != 0)
        exit(1);
    exit(0);
}

/* Says on descriptor 4 that it has started, and waits for a byte on descriptor 3. */
static void together(void) {
    char byte = 0;
    if (write(4, &byte, 1) == 1 && read(3, &byte, 1) == 1)
        plain();
}

static _Atomic uint64_t sample_time = 1000;

static uint64_t sample_clock(void) {
    return sample_time;
}

static void *sample_worker(void *parent) {
    jlt_thread_describe("worker", *(uint32_t *)parent);
    jlt_counter_add(jlt_counter_intern("code bytes"), -4);
    for (uint64_t i = 0; i < 2000; i++) {
        JL_TIMING_ON(HOST, spin, i % 500 ? JLT_NO_SUBJECT : f());
        sample_time += i;
    }
    return NULL;
}

/* Every kind of record and event, at fixed times. */
static void sample(void) {
    jlt_clock_set(sample_clock);
    jlt_profile_set_limit(2048);
    jlt_fact_add("pipeline", "default<O2>");
    plain();
    jlt_reset();
    jlt_task *task = jlt_task_create();
    {
        JL_TIMING_ON(COMPILE, compile, f());
        sample_time += 5;
        jlt_compile_set_ir_size(f(), 40, 25);
        {
            JL_TIMING_ON(COMPILE, compile, jlt_subject_intern("g(Int64, Bool)", "g", "host.jl", 9));
            JL_TIMING(LLVM_OPT, GVNPass);
            jlt_compile_set_cause(JLT_NO_SUBJECT, JLT_REASON_INVALIDATED, "h(::Int64)", f(),
                                  "host.jl", 4);
            sample_time += 30;
        }
        jlt_compile_set_ir_size(f(), 25, 12);
        jlt_task_enter(task);
        jlt_block_begin_named("HOST", "task", JLT_NO_SUBJECT);
        sample_time += 1000000000;
        jlt_task_leave(task);
    }
    jlt_task_free(task);
    jlt_counter_add(jlt_counter_intern("code bytes"), 100);
    uint32_t own = jlt_thread_id();
    pthread_t worker;
    pthread_create(&worker, NULL, sample_worker, &own);
    pthread_join(worker, NULL);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } modes[] = {{"plain", plain},        {"wander", wander},
                 {"exit", exit_inside},   {"count", count},
                 {"many", many},          {"reuse", reuse_descriptors},
                 {"endless", endless},    {"pthread_exit", exit_thread},
                 {"fork", fork_children}, {"sample", sample},
                 {"together", together}};
    for (size_t i = 0; argc == 2 && i < sizeof modes / sizeof *modes; i++) {
        if (strcmp(argv[1], modes[i].name) == 0) {
            modes[i].run();
            puts("done");
            return fflush(stdout) != 0;
        }
    }
    return 2;
}
