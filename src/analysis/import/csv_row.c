#include "analysis/import/csv_row.h"

/* Up to here single samples take less memory than pages of buckets. */
enum { MOST_SAMPLES = 128 };

/* How many spans take each mark. The first is always the min, and the last the max. */
static void share_out(uint64_t count, uint64_t shares[JLT_CSV_MARKS]) {
    static const unsigned percents[JLT_CSV_MARKS] = {0, 50, 90, 99, 100};
    uint64_t placed = 0;
    for (int i = 0; i < JLT_CSV_MARKS; i++) {
        uint64_t rank = count / 100 * percents[i] + (count % 100 * percents[i] + 99) / 100;
        if (rank == count && percents[i] < 100)
            rank--;
        if (rank == 0)
            rank = 1;
        shares[i] = rank - placed;
        placed = rank;
    }
}

bool jlt_csv_row_add(const jlt_csv_row *row, jlt_cell *cell, jlt_histogram *scratch) {
    jlt_sample sample = {.self = row->self, .total = row->total, .partial = row->count == 0};
    if (sample.partial)
        return jlt_cell_add(cell, &sample);
    uint64_t shares[JLT_CSV_MARKS];
    share_out(row->count, shares);
    if (row->count <= MOST_SAMPLES) {
        for (int i = 0; i < JLT_CSV_MARKS; i++) {
            for (sample.duration = row->marks[i]; shares[i] > 0; shares[i]--) {
                if (!jlt_cell_add(cell, &sample))
                    return false;
                sample.self = sample.total = 0;
            }
        }
        return true;
    }
    scratch->size = 0;
    for (int i = 0; i < JLT_CSV_MARKS; i++)
        if (shares[i])
            jlt_histogram_add(scratch, jlt_bucket_of(row->marks[i]), shares[i]);
    return jlt_cell_add_row(cell, &(jlt_row){.count = row->count,
                                             .total_ns = row->total,
                                             .self_ns = row->self,
                                             .min_ns = row->marks[0],
                                             .max_ns = row->marks[JLT_CSV_MARKS - 1],
                                             .histogram = scratch});
}
