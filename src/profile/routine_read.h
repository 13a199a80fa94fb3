/* What a profile holds of the run-time profiler. Ids belong to the names that it was read into. */
#ifndef JLT_ROUTINE_READ_H
#define JLT_ROUTINE_READ_H

#include "jl_timing/bytes.h"
#include "jl_timing/jl_timing.h"
#include "jl_timing/profile_format.h"

/* Node 0 is the root, and its own parent. Every other node comes after its parent. */
typedef struct jlt_profile_node {
    uint32_t parent;
    jlt_routine_kind kind;
    jlt_subject subject; /* for the compiler, what it compiled */
    uint64_t first_entry, exclusive;
} jlt_profile_node;

/*
 * With `what` JLT_LINK_ALLOCATION, `target` is a heap type and `amount` is bytes. Otherwise these
 * are calls to the node `target`, and `amount` is the time in those that were not recursive.
 */
typedef struct jlt_profile_link {
    uint32_t node, what, target;
    uint64_t count, amount;
} jlt_profile_link;

typedef struct jlt_profile_tree {
    uint32_t thread;
    uint64_t saved_at;
    jlt_buffer nodes, links; /* jlt_profile_node, jlt_profile_link */
} jlt_profile_tree;

typedef struct jlt_profile_collection {
    uint64_t sequence, start, duration, retained, freed;
    uint32_t thread;
    jlt_routine_kind cause_kind;
    jlt_subject cause;
} jlt_profile_collection;

typedef struct jlt_profile_routines {
    jlt_buffer trees, collections; /* jlt_profile_tree, jlt_profile_collection */
    jlt_buffer invalidations;      /* a jlt_subject for each */
    /* Picoseconds for an empty call, the callee's part, and a call to itself. 0 if unmeasured. */
    uint64_t call_cost, inside_cost, recursive_cost;
} jlt_profile_routines;

void jlt_profile_routines_free(jlt_profile_routines *routines);

#endif
