/* Printing a comparison, and holding it to a threshold. */
#ifndef JLT_DIFF_VIEW_H
#define JLT_DIFF_VIEW_H

#include "analysis/compare/diff.h"
#include "analysis/grid.h"

typedef struct jlt_diff_view {
    jlt_format format;
    size_t top; /* rows over the threshold are shown beyond it */
    bool has_threshold;
    /* Growth must pass both. A share is of the row's old figure, and for `least` of the total. */
    jlt_quantity threshold, least;
} jlt_diff_view;

/* How many rows, the total among them, grew by more than the threshold and the noise. */
size_t jlt_diff_count_over(const jlt_diff_result *result, const jlt_diff_view *view);

/* Returns 0 or ENOMEM. */
int jlt_diff_print(const jlt_diff_result *result, const jlt_diff_view *view, FILE *out);

#endif
