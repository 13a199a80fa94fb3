/* A comparison as one offline page. */
#ifndef JLT_EXPORT_DIFF_PAGE_H
#define JLT_EXPORT_DIFF_PAGE_H

#include "analysis/compare/comparison.h"
#include "analysis/compare/diff_view.h"

typedef struct jlt_diff_page {
    const jlt_comparison *comparison; /* with every view */
    const jlt_diff_view *view;        /* with `top` 0, each table has as many rows as suit a page */
    char *verdict, *notes;            /* lines, which the writer cuts apart */
} jlt_diff_page;

/* False when out of memory. A failed write shows in ferror(out). */
bool jlt_diff_page_write(const jlt_diff_page *page, FILE *out);

#endif
