/* The exports of a call tree. Each returns 0 or an errno value, and leaves ferror to the caller. */
#ifndef JLT_EXPORT_STACKS_H
#define JLT_EXPORT_STACKS_H

#include "analysis/export/call_tree.h"
#include "analysis/export/page_timeline_spans.h"
#include "analysis/report/view.h"

typedef int jlt_tree_writer(const jlt_dataset *dataset, const jlt_call_node *nodes, uint32_t count,
                            FILE *out);

jlt_tree_writer jlt_folded_write, jlt_pprof_write;

/* The view is rolled up, with no match. */
int jlt_html_write(const jlt_view *view, const jlt_bars *bars, const jlt_call_node *nodes,
                   uint32_t count, FILE *out);

/* A folded stack has room for one value. jlt_folded_write takes the main one. */
int jlt_folded_write_value(const jlt_dataset *dataset, const jlt_call_node *nodes, uint32_t count,
                           jlt_call_value value, FILE *out);

#endif
