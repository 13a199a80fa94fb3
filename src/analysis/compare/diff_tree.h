/* The call trees of both sides as one. Frames are joined by their stable names. */
#ifndef JLT_DIFF_TREE_H
#define JLT_DIFF_TREE_H

#include "analysis/compare/diff.h"
#include "analysis/export/call_tree.h"

typedef struct jlt_diff_node {
    uint32_t parent; /* an earlier node; the root is node 0 */
    uint32_t frame;  /* in `frames`, whose first part is the name; 0 for the root */
    double total[2]; /* per run, with the children */
    uint32_t first_child, next_sibling;
    bool is_subject;
} jlt_diff_node;

/* It starts all zero. */
typedef struct jlt_diff_tree {
    jlt_buffer nodes;
    jlt_name_set frames, subjects;
    size_t runs[2];
} jlt_diff_tree;

/* Adds a run, and finishes `calls`. Waiting is left out, as in the rows. False without memory. */
bool jlt_diff_tree_add(jlt_diff_tree *tree, jlt_side side, jlt_diff_metric metric,
                       const jlt_dataset *dataset, jlt_call_tree *calls);

/* Call it once, after the runs. */
void jlt_diff_tree_finish(jlt_diff_tree *tree);
void jlt_diff_tree_clear(jlt_diff_tree *tree);

#endif
