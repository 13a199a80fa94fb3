/* The processes that precompiled packages, and the chain of them that set the wall time. */
#ifndef JLT_WORKERS_H
#define JLT_WORKERS_H

#include "analysis/report/view.h"

typedef struct jlt_worker {
    const jlt_run *run;
    const char *package;
    uint64_t began, ended; /* dates */
    jlt_wall_time time;
    size_t step; /* its place in the chain, from 1, or 0 */
} jlt_worker;

/* The chain in its order, then the others, slowest first. */
typedef struct jlt_workers {
    jlt_worker *items; /* the caller frees them */
    size_t count, chain_length;
    uint64_t chain_ns; /* the wall time in which a worker of the chain ran */
} jlt_workers;

/* False when out of memory. */
bool jlt_workers_find(const jlt_view *view, jlt_workers *workers);

/* It has the whole chain, even if that is longer than `top`. */
jlt_grid *jlt_workers_grid(const jlt_workers *workers, size_t top);

#endif
