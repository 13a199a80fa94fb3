/* Asks a Julia which groups of hooks work in it. */
#ifndef JLT_LAUNCH_JULIA_CHECK_H
#define JLT_LAUNCH_JULIA_CHECK_H

#include <stdbool.h>
#include <stddef.h>

typedef enum jlt_julia_standing {
    JLT_JULIA_RUN,     /* the project's tests run this version, so it gets no self-test */
    JLT_JULIA_READ,    /* its hooks were written from Julia's source, and never run */
    JLT_JULIA_GUESSED, /* it gets the hooks of the nearest version */
} jlt_julia_standing;

typedef struct jlt_julia_group {
    char name[48]; /* "inference", "LLVM's passes" */
    bool works;
    char cause[128]; /* if it does not: "Julia crashed with SIGSEGV" */
} jlt_julia_group;

enum { JLT_JULIA_MOST_GROUPS = 16 };

typedef struct jlt_julia_check {
    char release[64]; /* "1.11.9" */
    int llvm;         /* the major version, or 0 */
    jlt_julia_standing standing;
    size_t group_count;
    jlt_julia_group groups[JLT_JULIA_MOST_GROUPS];
    char error[256]; /* why the call failed */
} jlt_julia_check;

/*
 * Starts `julia`, which may be a wrapper or a name on PATH, with the hooks, and ends it once they
 * have decided. That takes a moment, or some seconds if the self-test has to run. False, with the
 * cause in `error`, if it cannot be started or the hooks do not get into it.
 */
bool jlt_julia_check_run(const char *julia, jlt_julia_check *check);

#endif
