/* Instance x pass cells that took far longer than their IR size explains. */
#ifndef JLT_OUTLIERS_H
#define JLT_OUTLIERS_H

#include "analysis/report/history.h"
#include "analysis/report/rollup.h"

/*
 * A pass is judged once it has run on this many instances of known size. Its cell is out of line
 * at this many times the usual time, if the excess is also this part of all time.
 */
enum { JLT_OUTLIER_PEERS = 5, JLT_OUTLIER_FACTOR = 4, JLT_OUTLIER_PART = 200 };

/* The caller frees cells.items. */
typedef struct jlt_outliers {
    jlt_sum_list cells; /* total_ns is the excess over the usual time */
    bool judged;        /* some pass had enough peers */
} jlt_outliers;

/* False when out of memory. */
bool jlt_outliers_find(const jlt_rollup *rollup, const jlt_history *histories, jlt_outliers *found);

#endif
