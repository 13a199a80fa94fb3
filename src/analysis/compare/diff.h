/* Joining the runs of two sides, row by row. docs/diff.md gives the rules. */
#ifndef JLT_DIFF_H
#define JLT_DIFF_H

#include "analysis/build/span_sums.h"
#include "analysis/compare/quantity.h"
#include "analysis/compare/scope.h"
#include "analysis/dataset.h"

#define JLT_DIFF_ERROR_RATE 0.05

typedef enum jlt_diff_metric { JLT_DIFF_TIME, JLT_DIFF_COMPILES, JLT_DIFF_SPANS } jlt_diff_metric;
typedef enum jlt_side { JLT_OLD, JLT_NEW } jlt_side;

typedef struct jlt_diff_row {
    /* The name is in `instance`, also for a method or a package. NULL where the side lacks the row.
     */
    const jlt_name *subject[2];
    const jlt_name *zone;
    const char *stable_name;
    uint32_t alike;           /* above 1, it sums that many subjects which could not be paired */
    bool namesakes;           /* other rows have the same stable name */
    double mean[2];           /* per run */
    double least[2], most[2]; /* of any run */
    double p;                 /* NAN without two runs a side */
    bool beyond_noise;
} jlt_diff_row;

/* It lasts as long as its jlt_diff. */
typedef struct jlt_diff_result {
    jlt_scope by;
    jlt_diff_metric metric;
    size_t runs[2];
    jlt_diff_row total;
    jlt_diff_row *rows; /* the largest absolute change first */
    size_t row_count;
} jlt_diff_result;

/* NULL when out of memory. The others fail only for that reason too. */
typedef struct jlt_diff jlt_diff;
jlt_diff *jlt_diff_create(jlt_scope by, jlt_diff_metric metric);
void jlt_diff_free(jlt_diff *diff);

/* Datasets with the same side and `run` are parts of one run. */
bool jlt_diff_add(jlt_diff *diff, jlt_side side, uint32_t run, const jlt_dataset *dataset);

/* In its place, for the files of a build: each has all the time of the compilers that ran on it. */
bool jlt_diff_add_units(jlt_diff *diff, jlt_side side, uint32_t run, const jlt_span_sums *sums);

/* Call it once, when each side has a run. */
const jlt_diff_result *jlt_diff_finish(jlt_diff *diff);

/* What the rows of a scope tell a subject by. The strings are those of the arguments. */
jlt_name jlt_diff_row_subject(jlt_scope by, const jlt_name *full, const char *package);

/* What spans of this zone add to a comparison. */
uint64_t jlt_diff_measure(jlt_diff_metric metric, const jlt_name *zone, uint64_t self_ns,
                          uint64_t spans);

static inline double jlt_diff_change(const jlt_diff_row *row) {
    return row->mean[JLT_NEW] - row->mean[JLT_OLD];
}

#endif
