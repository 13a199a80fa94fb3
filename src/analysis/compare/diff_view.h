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

/* Did it grow by more than the threshold and the noise? The count takes in the total. */
bool jlt_diff_is_over(const jlt_diff_result *result, const jlt_diff_view *view,
                      const jlt_diff_row *row);
size_t jlt_diff_count_over(const jlt_diff_result *result, const jlt_diff_view *view);

/* One word, such as "slower" or "added". */
const char *jlt_diff_status(const jlt_diff_result *result, const jlt_diff_row *row);

/* The row's name for a reader. The caller frees it, and the grid. NULL when out of memory. */
char *jlt_diff_label(const jlt_diff_result *result, const jlt_diff_row *row);
jlt_grid *jlt_diff_grid(const jlt_diff_result *result, const jlt_diff_view *view);

/* What became of the total, as a headline with no full stop and no newline. */
void jlt_diff_print_verdict(const jlt_diff_result *result, FILE *out);

/* Lines that count the rows, and name the test. */
void jlt_diff_print_counts(const jlt_diff_result *result, FILE *out);

#endif
