/* All that one reading of the runs gives: the rows of one scope, or of each and the call tree. */
#ifndef JLT_COMPARISON_H
#define JLT_COMPARISON_H

#include "analysis/compare/diff_tree.h"

/* Set the first three fields and zero the rest. */
typedef struct jlt_comparison {
    jlt_scope by;
    jlt_diff_metric metric;
    bool every_view;

    const jlt_diff_result *results[JLT_SCOPES]; /* NULL for one not asked for, or not in all runs */
    jlt_diff_tree tree;
    const char *without_nesting; /* the path of a run that leaves the tree of no use, or NULL */
    jlt_buffer paths[2];         /* of each side's runs, as const char * */

    jlt_diff *diffs[JLT_SCOPES];
    jlt_span_sums units; /* this and the rest are of the run being read */
    jlt_call_tree *calls;
    void (*add_call)(const jlt_span *span, void *calls);
} jlt_comparison;

/* Does the dataset say what the rows of this scope need? */
bool jlt_comparison_can_group(const jlt_dataset *dataset, jlt_scope by);

/*
 * Begin. For each run, follow its dataset, read the files, and add it; its path must outlive the
 * comparison. Then finish, and clear in any case. False means out of memory.
 */
bool jlt_comparison_begin(jlt_comparison *c);
bool jlt_comparison_follow(jlt_comparison *c, jlt_dataset *dataset);
bool jlt_comparison_add(jlt_comparison *c, jlt_side side, const char *path,
                        const jlt_dataset *dataset);
bool jlt_comparison_finish(jlt_comparison *c);
void jlt_comparison_clear(jlt_comparison *c);

#endif
