/* The tables that rank self time. */
#ifndef JLT_RANKINGS_H
#define JLT_RANKINGS_H

#include "analysis/grid.h"
#include "analysis/report/rollup.h"

typedef struct jlt_ranking_options {
    jlt_group by;
    jlt_order order;
    size_t top;
    const char *title; /* NULL for the usual one */
    /* Rank only instances and modules, or only LLVM's passes. */
    bool focused;
    bool outside;      /* add a row for what `focused` leaves out */
    bool callees;      /* the rollup's nesting is good for a column */
    bool wide;         /* the table stands alone, and has room for more columns */
    uint64_t whole_ns; /* what the shares are of */
} jlt_ranking_options;

/* The sums are those of one of the rollup's groups, or some of them. NULL when out of memory. */
jlt_grid *jlt_ranking_grid(const jlt_rollup *rollup, jlt_sum_list sums,
                           const jlt_ranking_options *options);

#endif
