/* The sections of the report that show something amiss. */
#ifndef JLT_WASTE_H
#define JLT_WASTE_H

#include "analysis/report/outliers.h"
#include "analysis/report/view.h"

/* In each list, total_ns is the time that could be saved. */
typedef struct jlt_waste {
    jlt_outliers outliers;
    jlt_sum_list recompiled; /* spans are the recompiles, and self_ns their time */
    jlt_sum_list repeated;   /* in several inputs: spans are those, and self_ns the time in all */
    uint64_t repeated_ns;    /* the self time of instances beyond one input's share */
} jlt_waste;

/* False when out of memory. Either way the caller clears it. */
bool jlt_waste_find(const jlt_view *view, jlt_waste *waste);
void jlt_waste_clear(jlt_waste *waste);

/* NULL when out of memory. */
jlt_grid *jlt_outliers_grid(const jlt_view *view, const jlt_waste *waste, size_t top);
jlt_grid *jlt_recompiled_grid(const jlt_view *view, const jlt_waste *waste, size_t top);
jlt_grid *jlt_repeated_grid(const jlt_view *view, const jlt_waste *waste, size_t top);

#endif
