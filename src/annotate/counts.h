/* A hash table from a 64-bit key to a count. */
#ifndef JLT_COUNTS_H
#define JLT_COUNTS_H

#include <stddef.h>
#include <stdint.h>

typedef struct jlt_count {
    uint64_t key, count;
    uint64_t stamp; /* the owner's, to count something once however often it meets it */
} jlt_count;

/* All zero is an empty table. */
typedef struct jlt_counts {
    struct jlt_counts_entry *head;
} jlt_counts;

static inline uint64_t jlt_key_of(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* NULL if the key is not there. */
jlt_count *jlt_counts_find(const jlt_counts *counts, uint64_t key);

/* Adds the key, with zeros, if it is not there. NULL when out of memory. */
jlt_count *jlt_counts_at(jlt_counts *counts, uint64_t key);

/* Copies the entries, in the order of their keys, into an array that the caller frees; or NULL. */
jlt_count *jlt_counts_sorted(const jlt_counts *counts, size_t *count);

void jlt_counts_clear(jlt_counts *counts);

/* For comparison functions. */
#define JLT_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
