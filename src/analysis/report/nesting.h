/* What only the spans can tell: what a subject cost with the work inside it, and what led to it. */
#ifndef JLT_NESTING_H
#define JLT_NESTING_H

#include "analysis/dataset.h"

typedef struct jlt_nest {
    /*
     * The self time of its spans and of all spans inside them, each counted once. Waiting,
     * collections and other book-keeping inside are left out: they fall on whatever happens to run.
     */
    uint64_t with_callees_ns;
    uint64_t method_with_callees_ns; /* the same for all instances of its method together */
    uint64_t recompile_waited_ns;    /* the waiting inside its spans of COMPILE, recompile */
    jlt_subject parent; /* the instance around its first span, or 0. These links form no cycle */
    uint32_t files;     /* how many inputs hold it */
} jlt_nest;

/* Follows the spans of the files that the dataset gets from now on. NULL when out of memory. */
typedef struct jlt_nesting jlt_nesting;
jlt_nesting *jlt_nesting_attach(jlt_dataset *dataset);
void jlt_nesting_free(jlt_nesting *nesting);

/* Call it after the last file. False if memory ran out. */
bool jlt_nesting_finish(jlt_nesting *nesting);

/* All zero for a subject with no spans. */
jlt_nest jlt_nesting_get(const jlt_nesting *nesting, jlt_subject subject);

#endif
