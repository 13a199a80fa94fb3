/* The run-time profiler, as the rest of the recorder sees it. Callers are inside the recorder. */
#ifndef JLT_ROUTINE_H
#define JLT_ROUTINE_H

#include "jl_timing/routine_tree.h"

/* The profiler's clock stands still while it is stopped. Only differences have a meaning. */
uint64_t jlt_profiler_time(void);
bool jlt_profiler_is_on(void);

/* This thread's tree, made on first need. NULL is counted as a drop. */
jlt_live_tree *jlt_routines_prepare(void);

/* As the public calls, with `what` as in a link's key. */
jlt_frame jlt_routines_push(unsigned what, jlt_subject subject);
void jlt_routines_pop(jlt_frame frame);

/* After a signal handler jumped out of the hot path. */
void jlt_routines_recover(void);

/* After jlt_clock_set. */
void jlt_routines_clock_changed(void);

/* Closes this thread's frames and stops the profiler. */
void jlt_routines_finish(void);
void jlt_routines_thread_ends(void);

/* In a forked child, whose figures start from nothing. */
void jlt_routines_forget(void);

#endif
