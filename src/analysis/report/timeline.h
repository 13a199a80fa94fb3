/*
 * The timeline of a recorded build: what worked when, and what the build waited on. Times count
 * from its start. Several recordings follow one another.
 */
#ifndef JLT_TIMELINE_H
#define JLT_TIMELINE_H

#include "analysis/dataset.h"

typedef struct jlt_step {
    const jlt_run *run;
    const struct jlt_step *parent; /* or NULL */
    uint64_t start, end;
    uint64_t work_ns;  /* while it had no child running; 0 if it then only waited, as make does */
    uint64_t chain_ns; /* how much of that the build waited on */
    uint64_t chain_start;
} jlt_step;

/* One of the equal parts of the wall time. */
typedef struct jlt_timeline_slice {
    uint64_t start, end;
    uint64_t work_ns; /* summed over the steps */
    uint64_t cpu_ns;  /* an estimate: each step's is spread evenly */
} jlt_timeline_slice;

enum { JLT_TIMELINE_SLICES = 60 };

/* Why wall times overstate the work, if they do so by enough to change a ranking. */
typedef enum jlt_contention {
    JLT_CONTENTION_NONE,
    JLT_CONTENTION_CORES,   /* the kernel says that steps waited for a core */
    JLT_CONTENTION_OFF_CPU, /* it does not, but compilers took much longer than their CPU time */
} jlt_contention;

typedef struct jlt_timeline {
    jlt_step *steps; /* by start; none if the input has no build */
    size_t count;
    uint64_t wall_ns, cpu_ns, work_ns, chain_ns, core_wait_ns;
    jlt_timeline_slice slices[JLT_TIMELINE_SLICES];
    jlt_contention contention;
    uint64_t delay_ns, delayed_work_ns; /* the time lost to it, and what that is a part of */
} jlt_timeline;

/* False when out of memory. The caller clears it in any case. It points into the dataset. */
bool jlt_timeline_find(const jlt_dataset *dataset, jlt_timeline *timeline);
void jlt_timeline_clear(jlt_timeline *timeline);

bool jlt_dataset_has_build(const jlt_dataset *dataset);

/* Its unit, or else its program and inputs. The caller frees it; NULL when out of memory. */
char *jlt_step_label(const jlt_step *step);

#endif
