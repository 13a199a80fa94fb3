/*
 * A stand-in compiler for the tracing tests. Its arguments are steps, taken in order:
 *
 *     compile NAME NS   one compile that takes NS on the host's own clock
 *     many N            one compile each of N instances
 *     nested            a compile of 3 ms with one of 1 ms inside it
 *     threads           four threads compile the same five instances, with passes, 50 times each
 *     exits             leave compiles by return, goto and longjmp
 *     collect           a collection of 700 ns, then the user probe
 *     say TEXT          print a line
 *     wait FILE         create "waiting", then wait until FILE exists
 *     trap              from now on SIGINT ends a wait, not the process
 *     exit STATUS
 */
#include "jl_timing/jl_timing.h"

#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 4, WAIT_LIMIT_MS = 120000 };

static _Thread_local uint64_t now_ns;
static volatile sig_atomic_t interrupted;

static uint64_t read_clock(void) {
    return now_ns;
}

__attribute__((unused)) static jlt_subject subject(const char *name) {
    return jlt_subject_intern(name, NULL, NULL, 0);
}

/* Each caller gets its own copy of the block. */
static inline __attribute__((always_inline)) void compile(const char *name, uint64_t ns) {
    JL_TIMING_ON(COMPILE, compile, subject(name));
    now_ns += ns;
}

static void many(long count) {
    for (long i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "f(Val{%ld})", i);
        compile(name, 1000 + (uint64_t)i);
    }
}

static void nested(void) {
    JL_TIMING_ON(COMPILE, compile, subject("outer()"));
    now_ns += 2000000;
    compile("inner()", 1000000);
}

/* The longest compile of shared(K) takes 53,000 + K nanoseconds. */
static void *compile_shared(void *index) {
    for (uint64_t i = 0; i < 250; i++) {
        char name[32];
        snprintf(name, sizeof name, "shared(%d)", (int)(i % 5));
        JL_TIMING_ON(COMPILE, compile, subject(name));
        now_ns += 1000 * (uintptr_t)index + i % 5;
        {
            JL_TIMING(LLVM_OPT, GVNPass);
            now_ns += 39000;
            JL_TIMING(LLVM_ANALYSIS, LoopAnalysis);
            now_ns += 1000;
        }
        {
            JL_TIMING(LLVM_EMIT, Greedy);
            now_ns += 10000;
        }
        JL_TIMING(CODEGEN, emit);
    }
    return NULL;
}

static void threads(void) {
    pthread_t ids[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        if (pthread_create(&ids[i], NULL, compile_shared, (void *)i) != 0)
            abort();
    for (int i = 0; i < THREADS; i++)
        pthread_join(ids[i], NULL);
}

static void leave_by_return(void) {
    for (;;) {
        JL_TIMING_ON(COMPILE, compile, subject("by_return()"));
        now_ns += 100;
        return;
    }
}

static void leave_by_goto(void) {
    {
        JL_TIMING_ON(COMPILE, compile, subject("by_goto()"));
        now_ns += 200;
        goto out;
    }
out:
    now_ns += 5000;
}

static void leave_by_longjmp(jmp_buf *handler) {
    JL_TIMING_ON(COMPILE, compile, subject("by_longjmp()"));
    JL_TIMING(LLVM_OPT, ThrowingPass);
    now_ns += 300;
    longjmp(*handler, 1);
}

static void exits(void) {
    static jmp_buf handler;
    leave_by_return();
    leave_by_goto();
    volatile jlt_mark mark = jlt_mark_get();
    if (!setjmp(handler))
        leave_by_longjmp(&handler);
    jlt_unwind_to(mark);
    compile("afterwards()", 400);
}

static void collect(void) {
    jlt_gc_begin();
    now_ns += 700;
    jlt_gc_end(4000, 2000);
    jlt_user_probe("balance", -5);
}

static void note_interrupt(int number) {
    interrupted = number;
}

static void wait_for(const char *path) {
    int marker = creat("waiting", 0600);
    if (marker >= 0)
        close(marker);
    for (int ms = 0; ms < WAIT_LIMIT_MS && !interrupted && access(path, F_OK) != 0; ms += 10)
        usleep(10000);
}

int main(int argc, char **argv) {
    jlt_clock_set(read_clock);
    for (int i = 1; i < argc; i++) {
        const char *step = argv[i];
        if (strcmp(step, "compile") == 0 && i + 2 < argc) {
            compile(argv[i + 1], strtoull(argv[i + 2], NULL, 10));
            i += 2;
        } else if (strcmp(step, "many") == 0 && i + 1 < argc) {
            many(strtol(argv[++i], NULL, 10));
        } else if (strcmp(step, "collect") == 0) {
            collect();
        } else if (strcmp(step, "nested") == 0) {
            nested();
        } else if (strcmp(step, "threads") == 0) {
            threads();
        } else if (strcmp(step, "exits") == 0) {
            exits();
        } else if (strcmp(step, "say") == 0 && i + 1 < argc) {
            puts(argv[++i]);
        } else if (strcmp(step, "wait") == 0 && i + 1 < argc) {
            wait_for(argv[++i]);
        } else if (strcmp(step, "trap") == 0) {
            signal(SIGINT, note_interrupt);
        } else if (strcmp(step, "exit") == 0 && i + 1 < argc) {
            return (int)strtol(argv[++i], NULL, 10);
        } else {
            fprintf(stderr, "bad step: %s\n", step);
            return 2;
        }
    }
    return 0;
}
