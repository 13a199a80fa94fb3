/* A count for each 64-bit key. */
#ifndef JLT_COUNTS_H
#define JLT_COUNTS_H

#include "jl_timing/bytes.h"
#include "map/map.h"

#include <stdint.h>

typedef struct jlt_count {
    uint64_t key, count;
    uint64_t stamp; /* the owner's, to count something once however often it meets it */
} jlt_count;

static inline uint64_t jlt_key_of(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* NULL if the key is not there. */
static inline jlt_count *jlt_counts_find(const jlt_map *counts, uint64_t key) {
    return jlt_map_find(counts, &key, sizeof key);
}

/* Adds the key, with zeros, if it is not there. NULL when out of memory. */
static inline jlt_count *jlt_counts_at(jlt_map *counts, uint64_t key) {
    jlt_count *count = jlt_map_at(counts, &key, sizeof key, sizeof *count);
    if (count)
        count->key = key;
    return count;
}

#endif
