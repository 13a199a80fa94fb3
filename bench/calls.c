/*
 * What the run-time profiler adds to a call. With no argument it prints the nanoseconds for each
 * call of the plain recursion, which is how calls.sh runs it under uftrace. With a path for the
 * profile it prints those of each variant.
 */
#include "jl_timing/jl_timing.h"

#include <time.h>

enum { DEPTH = 19, CALLS = (2 << DEPTH) - 1 };

static jlt_subject routines[2];
static jlt_heap_type type;
static volatile uint64_t sink;

/* A full binary tree of calls. The store after the second keeps it from becoming a loop. */
// NOLINTBEGIN(bugprone-macro-parentheses): `before` may be a declaration
#define RECURSION(name, before, after)                                                             \
    __attribute__((noinline)) static void name(int depth) {                                        \
        before;                                                                                    \
        if (depth) {                                                                               \
            name(depth - 1);                                                                       \
            name(depth - 1);                                                                       \
        }                                                                                          \
        after;                                                                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)

RECURSION(plain, (void)0, sink = 0)
RECURSION(two_reads, uint64_t start = jlt_cpu_ticks(), sink = jlt_cpu_ticks() - start)
RECURSION(profiled, jlt_frame frame = jlt_routine_enter(routines[0], JLT_ENTERED_DIRECTLY),
          (jlt_routine_exit(frame), sink = 0))
RECURSION(mutual, jlt_frame frame = jlt_routine_enter(routines[depth % 2], JLT_ENTERED_DIRECTLY),
          (jlt_routine_exit(frame), sink = 0))
RECURSION(allocating, jlt_allocation_add(type, 16), sink = 0)
RECURSION(probing, jlt_user_probe("depth", depth), sink = 0)

/* As many again, in a loop. */
static void reads_in_loop(int depth) {
    for (int i = 1; i < 2 << depth; i++) {
        uint64_t start = jlt_cpu_ticks();
        sink = jlt_cpu_ticks() - start;
    }
}

static void calls_in_loop(int depth) {
    for (int i = 1; i < 2 << depth; i++)
        jlt_routine_exit(jlt_routine_enter(routines[0], JLT_ENTERED_DIRECTLY));
}

static double cost(void (*recursion)(int)) {
    struct timespec start, end;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    recursion(DEPTH);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
           CALLS;
}

int main(int argc, char **argv) {
    printf("%f", cost(plain));
    if (argc > 1) {
        if (jlt_profile_set_path(argv[1]) != 0)
            return 1;
        routines[0] = jlt_subject_intern("even", NULL, NULL, 0);
        routines[1] = jlt_subject_intern("odd", NULL, NULL, 0);
        type = jlt_heap_type_intern("Node");
        double off = cost(profiled);
        jlt_profiler_start();
        void (*const variants[])(int) = {two_reads, profiled, mutual, allocating, probing};
        for (size_t i = 0; i < sizeof variants / sizeof *variants; i++)
            printf(" %f", cost(variants[i]));
        printf(" %f", off);
        printf(" %f", cost(reads_in_loop));
        printf(" %f", cost(calls_in_loop));
    }
    putchar('\n');
    return jlt_dropped() != 0;
}
