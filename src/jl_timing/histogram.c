#include "jl_timing/histogram.h"

#include "jl_timing/jl_timing.h"

#include <string.h>

uint64_t jlt_bucket_midpoint(uint32_t bucket) {
    if (bucket < 2 * JLT_PAGE_BUCKETS)
        return bucket;
    unsigned shift = bucket / JLT_PAGE_BUCKETS - 1;
    uint64_t low = (uint64_t)(JLT_PAGE_BUCKETS + bucket % JLT_PAGE_BUCKETS) << shift;
    return low + ((uint64_t)1 << (shift - 1));
}

void jlt_histogram_add(jlt_histogram *histogram, uint32_t bucket, uint64_t count) {
    struct jlt_bucket_count *entries = histogram->entries;
    size_t at = histogram->size;
    while (at > 0 && entries[at - 1].bucket >= bucket)
        at--;
    if (at < histogram->size && entries[at].bucket == bucket) {
        entries[at].count += count;
        return;
    }
    if (at < histogram->size)
        memmove(entries + at + 1, entries + at, (histogram->size - at) * sizeof *entries);
    entries[at] = (struct jlt_bucket_count){bucket, count};
    histogram->size++;
}

uint64_t jlt_row_quantile(const jlt_row *row, double q) {
    /* The product can land a rounding error above a whole rank: 0.07 * 100 does. */
    double rank = q * (double)row->count * (1 - 0x1p-50);
    if (!(rank > 1))
        return row->min_ns;
    if (rank > (double)(row->count - 1))
        return row->max_ns;
    uint64_t seen = 0;
    for (size_t i = 0; i < row->histogram->size; i++) {
        seen += row->histogram->entries[i].count;
        if ((double)seen >= rank) {
            uint64_t value = jlt_bucket_midpoint(row->histogram->entries[i].bucket);
            return value < row->min_ns ? row->min_ns : value > row->max_ns ? row->max_ns : value;
        }
    }
    return row->max_ns;
}
