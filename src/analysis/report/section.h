/* A ranked table whose rows start with a time and its share. */
#ifndef JLT_SECTION_H
#define JLT_SECTION_H

#include "analysis/report/view.h"

typedef struct jlt_section {
    const jlt_column *columns; /* the last is what programs know a row by */
    size_t column_count, label_column;
    /* Adds the cells after the time and its share. */
    void (*add_rest)(jlt_grid *grid, const jlt_view *view, const jlt_sum *sum);
    bool adds_up; /* its rows do not overlap, so the others have a sum */
} jlt_section;

#define JLT_COLUMNS(columns) (columns), sizeof(columns) / sizeof *(columns)

/* It ranks by total_ns, and shows self_ns. NULL when out of memory. */
jlt_grid *jlt_section_grid(const jlt_view *view, jlt_sum_list sums, size_t top,
                           const jlt_section *of);

#endif
