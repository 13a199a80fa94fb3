/* Gathers the threads' tables into the sums of the whole process. */
#ifndef JLT_COLLECT_H
#define JLT_COLLECT_H

#include "jl_timing/snapshot.h"
#include "jl_timing/thread.h"

typedef enum jlt_occasion {
    JLT_COLLECT_ONLY,
    JLT_COLLECT_AND_RESET,
    JLT_COLLECT_AT_END, /* marks in the profile how far each thread had come */
} jlt_occasion;

/* Brings the sums up to date, and lends them out until jlt_collect_end. */
const jlt_snapshot *jlt_collect_begin(jlt_occasion occasion);
void jlt_collect_end(void);

/* A thread hands itself over at its start, and says when it has ended. Neither call waits. */
void jlt_collect_enlist(jlt_thread *thread);
void jlt_collect_ended(void);

/* In a forked child. */
void jlt_collect_forget(void);

#endif
