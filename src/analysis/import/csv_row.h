/* Turns the figures of a CSV's row back into a cell. */
#ifndef JLT_IMPORT_CSV_ROW_H
#define JLT_IMPORT_CSV_ROW_H

#include "jl_timing/cell.h"

enum { JLT_CSV_MARKS = 5 };

typedef struct jlt_csv_row {
    uint64_t count, total, self;
    uint64_t marks[JLT_CSV_MARKS]; /* min, p50, p90, p99 and max, ascending */
} jlt_csv_row;

/*
 * Adds spans that have these sums and quantiles: each takes the length of the next mark at or
 * above its rank. `scratch` is overwritten. False when out of memory.
 */
bool jlt_csv_row_add(const jlt_csv_row *row, jlt_cell *cell, jlt_histogram *scratch);

#endif
