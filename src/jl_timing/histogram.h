/*
 * Log-linear buckets: 64 to each power of two. A bucket's midpoint is within 1/128 (0.78%) of
 * any value in it, and values below 128 are exact. Merging adds counts, so it keeps the bound.
 */
#ifndef JLT_HISTOGRAM_H
#define JLT_HISTOGRAM_H

#include <stddef.h>
#include <stdint.h>

enum {
    JLT_PAGE_BUCKETS = 64,
    JLT_PAGES = 59,
    JLT_BUCKETS = JLT_PAGES * JLT_PAGE_BUCKETS,
};

static inline uint32_t jlt_bucket_of(uint64_t value) {
    unsigned shift = 57 - (unsigned)__builtin_clzll(value | JLT_PAGE_BUCKETS);
    return shift * JLT_PAGE_BUCKETS + (uint32_t)(value >> shift);
}

uint64_t jlt_bucket_midpoint(uint32_t bucket);

/* The buckets that are not empty, in ascending order. */
typedef struct jlt_histogram {
    size_t size;
    struct jlt_bucket_count {
        uint32_t bucket;
        uint64_t count;
    } entries[JLT_BUCKETS];
} jlt_histogram;

void jlt_histogram_add(jlt_histogram *histogram, uint32_t bucket, uint64_t count);

#endif
