/* What the compiles of a dataset say about each subject. */
#ifndef JLT_HISTORY_H
#define JLT_HISTORY_H

#include "analysis/dataset.h"

typedef struct jlt_history {
    /* Instructions over all compiles. Inlining grows IR, so each counts at its larger size. */
    uint64_t ir_size;
    uint64_t compiles;
    /* Compiles that replaced invalidated code, or repeated one of the same process. */
    uint64_t recompiles, recompile_ns;
    /* Of the first compile that has a cause. */
    bool has_cause;
    jlt_reason reason;
    jlt_subject trigger;
    int line;
    const char *file;
    /* Of the last recompile. */
    jlt_reason last_reason;
    const char *last_detail;
    const jlt_run *last_run;
} jlt_history;

/* Indexed by subject. The caller frees it. NULL when out of memory. */
jlt_history *jlt_histories(const jlt_dataset *dataset);

/* "run-time dispatch" */
const char *jlt_reason_text(jlt_reason reason);

#endif
