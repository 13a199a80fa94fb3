/*
 * Spans merged by their stack. A span is a frame for its zone, below a frame for its subject where
 * that differs from its parent's. The run-time profiler's trees, merged over all threads, stand
 * beside them and have values of their own.
 */
#ifndef JLT_CALL_TREE_H
#define JLT_CALL_TREE_H

#include "analysis/export/span_path.h"

typedef enum jlt_frame_kind {
    JLT_FRAME_ROOT,
    JLT_FRAME_SUBJECT,
    JLT_FRAME_ZONE,
    JLT_FRAME_UNKNOWN, /* holds what the inputs have only as sums */
    JLT_FRAME_ROUTINE, /* its `zone` is a jlt_routine_kind */
} jlt_frame_kind;

#define JLT_UNKNOWN_FRAME_NAME "[nesting unknown]"

/* What a node adds up. Each is its own cost, without its children's. */
typedef enum jlt_call_value {
    JLT_CALL_SPANS,
    JLT_CALL_TIME,
    JLT_CALL_ENTRIES,
    JLT_CALL_ALLOCATIONS,
    JLT_CALL_BYTES,
    JLT_CALL_RUN_TIME,
    JLT_CALL_VALUES
} jlt_call_value;

typedef struct jlt_call_measure {
    const char *name, *unit;
} jlt_call_measure;
extern const jlt_call_measure jlt_call_measures[JLT_CALL_VALUES];

/* The last value that the inputs have, which is the one to show unless the user picks another. */
jlt_call_value jlt_call_main_value(const jlt_dataset *dataset);

typedef struct jlt_call_node {
    uint32_t parent; /* an earlier node; the root is node 0 */
    jlt_frame_kind kind;
    jlt_subject subject; /* a zone's frame has the subject that it ran on */
    jlt_zone zone;
    uint64_t values[JLT_CALL_VALUES];
} jlt_call_node;

enum { JLT_CALL_MAX_DEPTH = 2 * JLT_MAX_DEPTH };

typedef struct jlt_call_tree jlt_call_tree;

/*
 * Follows the spans of the files that the dataset gets from now on, and passes them on to whatever
 * followed them before. NULL when out of memory.
 */
jlt_call_tree *jlt_call_tree_create(jlt_dataset *dataset);
void jlt_call_tree_free(jlt_call_tree *tree);

/*
 * Call it once, after the files. Each value then sums to the dataset's figure. Returns the nodes,
 * which the tree owns, or NULL if memory ran out at any time.
 */
const jlt_call_node *jlt_call_tree_finish(jlt_call_tree *tree, uint32_t *count);

#endif
