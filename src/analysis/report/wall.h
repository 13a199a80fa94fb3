/*
 * Where the wall time of a Julia command went. Each moment is split evenly among the threads and
 * processes that work in it. A moment in which none does is waiting if every Julia waits, and else
 * the program's own run time.
 */
#ifndef JLT_WALL_H
#define JLT_WALL_H

#include "analysis/dataset.h"
#include "analysis/grid.h"

typedef enum jlt_phase {
    JLT_PHASE_STARTUP,
    JLT_PHASE_LOADING,
    JLT_PHASE_PARSING,
    JLT_PHASE_LOWERING,
    JLT_PHASE_METHODS,
    JLT_PHASE_INFERENCE,
    JLT_PHASE_CODEGEN,
    JLT_PHASE_LLVM,
    JLT_PHASE_OTHER_COMPILE,
    JLT_PHASE_IMAGES,
    JLT_PHASE_COLLECTIONS,
    JLT_PHASE_OVERHEAD,
    JLT_PHASE_WAITING,
    JLT_PHASE_RUN,
    JLT_PHASES
} jlt_phase;

jlt_phase jlt_phase_of(const jlt_name *zone);

typedef struct jlt_wall_time {
    uint64_t wall_ns;
    uint64_t ns[JLT_PHASES]; /* they add up to it */
} jlt_wall_time;

/* The sum from one phase to another, both included. */
uint64_t jlt_wall_sum(const jlt_wall_time *time, jlt_phase first, jlt_phase last);

/*
 * Follows the spans of the files that the dataset gets from now on, and passes them on to whatever
 * followed them before. NULL when out of memory.
 */
typedef struct jlt_wall jlt_wall;
jlt_wall *jlt_wall_attach(jlt_dataset *dataset);
void jlt_wall_free(jlt_wall *wall);

/* Call it after the last file. False if memory ran out. */
bool jlt_wall_finish(jlt_wall *wall);

/* NULL unless all inputs are profiles, and Julia's start-up is in them. */
const jlt_wall_time *jlt_wall_total(const jlt_wall *wall);

/* The same for one process. False when out of memory. */
bool jlt_wall_of_run(const jlt_wall *wall, const jlt_run *run, jlt_wall_time *time);

/* Did the process load this package? */
bool jlt_wall_run_loaded(const jlt_wall *wall, const jlt_run *run, const char *package);

jlt_grid *jlt_wall_grid(const jlt_wall_time *time);

#endif
