/* What the run-time profiler recorded in all files of a dataset, summed for the views. */
#ifndef JLT_CALLS_H
#define JLT_CALLS_H

#include "analysis/dataset.h"

/* Entries by jlt_entered. Calls of native code and compiles are only in `all`. */
typedef struct jlt_entry_counts {
    uint64_t all, by[JLT_ENTERED_INLINE + 1];
} jlt_entry_counts;

/* Moments count from the start of the profile. A routine that was never entered has UINT64_MAX. */
typedef struct jlt_calls_figures {
    jlt_entry_counts entries;
    uint64_t inclusive, exclusive, first_entry;
    uint64_t collecting;         /* the part of `exclusive` in collections that it caused */
    uint64_t collections;        /* their number, for a node */
    uint64_t allocations, bytes; /* its own, without its callees' */
} jlt_calls_figures;

/* All compiles are one routine, with no subject. */
typedef struct jlt_calls_routine {
    jlt_routine_kind kind;
    jlt_subject subject;
    jlt_calls_figures figures;
    uint64_t invalidations;
    uint64_t overhead; /* the estimate of how much of the exclusive time is the profiler's */
} jlt_calls_routine;

/*
 * A thread's root is its own parent. Any other node comes after its parent. The profile's nodes for
 * the collector join their parents, so that the tree does not depend on when the heap filled up.
 */
typedef struct jlt_calls_node {
    uint32_t parent, depth, routine, run, thread;
    jlt_subject compiled;
    bool in_compiler;
    jlt_calls_figures figures; /* the inclusive time is that of the subtree */
} jlt_calls_node;

typedef struct jlt_calls_edge {
    uint32_t caller, callee; /* routines */
    jlt_entry_counts entries;
    uint64_t inclusive; /* over all of a callee's edges, it sums to the callee's */
} jlt_calls_edge;

typedef struct jlt_calls_allocation {
    uint32_t owner; /* a routine, or a node */
    jlt_heap_type type;
    uint64_t count, bytes;
} jlt_calls_allocation;

/* What all routines allocated of one type. */
typedef struct jlt_calls_type {
    jlt_heap_type type;
    uint32_t routines;
    uint64_t count, bytes;
} jlt_calls_type;

typedef struct jlt_calls_collection {
    uint32_t run, cause; /* the cause is a routine */
    uint64_t start;
    const jlt_profile_collection *is;
} jlt_calls_collection;

typedef struct jlt_calls_thread {
    uint32_t run;
    bool profiled; /* if not, it has no sums */
    uint64_t start, total, compiling, collecting;
    const jlt_profile_thread *is;
} jlt_calls_thread;

/* Runs are numbered from 0. It points into the dataset, which must outlive it. */
typedef struct jlt_calls {
    const jlt_dataset *dataset;
    jlt_calls_routine *routines;
    jlt_calls_node *nodes;
    jlt_calls_edge *edges;
    jlt_calls_allocation *allocations, *node_allocations;
    jlt_calls_type *types;
    jlt_calls_collection *collections;
    jlt_calls_thread *threads;
    size_t routine_count, node_count, edge_count, allocation_count, node_allocation_count,
        type_count, collection_count, thread_count;
    uint64_t total, compiling, collecting, overhead;
    uint64_t call_cost; /* picoseconds, in the last run that measured it; or 0 */
} jlt_calls;

/* Did the run-time profiler run in any of the files? */
bool jlt_calls_exist(const jlt_dataset *dataset);
#define JLT_CALLS_LACKING                                                                          \
    "no input has calls: record them with 'jlt run --instrument --profile PATH'"

/* False when out of memory. The caller clears `calls` in any case. */
bool jlt_calls_sum(jlt_calls *calls, const jlt_dataset *dataset);
void jlt_calls_clear(jlt_calls *calls);

/* Never empty. What is no routine of the program has a name in brackets, such as [compiler]. */
const char *jlt_routine_label(const jlt_dataset *dataset, jlt_routine_kind kind,
                              jlt_subject subject);
const char *jlt_calls_routine_name(const jlt_calls *calls, size_t routine);
const jlt_name *jlt_calls_routine_subject(const jlt_calls *calls, size_t routine);
const char *jlt_calls_type_name(const jlt_calls *calls, jlt_heap_type type);

/* "outside", "routine", "native", "compiler" or "collector". */
const char *jlt_routine_kind_name(jlt_routine_kind kind);

#endif
