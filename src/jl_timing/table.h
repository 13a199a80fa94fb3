/* The aggregate: a cell for each (subject, zone), and the counters. It is not thread-safe. */
#ifndef JLT_TABLE_H
#define JLT_TABLE_H

#include "jl_timing/pool.h"

/*
 * Both levels are open-addressed, with 2^bits slots. A compile stays with one subject for hundreds
 * of spans, so keeping a subject's cells together keeps them in the cache.
 */
typedef struct jlt_subject_cells {
    jlt_subject subject;
    uint32_t used : 26, bits : 6;
    jlt_cell *cells; /* NULL in a free slot; a free cell has zone 0 */
} jlt_subject_cells;

/* A sum for each id. They wrap, so they serve for signed amounts too. */
typedef struct jlt_tally {
    uint64_t *sums;
    size_t size;
} jlt_tally;

/* All zero is an empty table. It may be moved by assignment. */
typedef struct jlt_table {
    jlt_subject_cells *subjects;
    uint32_t used, bits;
    jlt_subject last_in_pipeline; /* a guide to how many cells the next will need */
    jlt_pool pool;
    jlt_tally counters;
    /* By zone: what the totals of its cells count twice, where one subject nests in another. */
    jlt_tally overlap;
} jlt_table;

#define JLT_EACH_SUBJECT(table, each)                                                              \
    for (jlt_subject_cells * (each) = (table)->subjects;                                           \
         (each) && (each) < (table)->subjects + ((size_t)1 << (table)->bits); (each)++)            \
        if ((each)->cells)

#define JLT_EACH_CELL(of, each)                                                                    \
    for (jlt_cell * (each) = (of)->cells; (each) < (of)->cells + ((size_t)1 << (of)->bits);        \
         (each)++)                                                                                 \
        if ((each)->zone)

/* Finds or adds a cell, which stays where it is until the next call. NULL when out of memory. */
jlt_cell *jlt_table_cell(jlt_table *table, jlt_subject subject, jlt_zone zone);

/* These return false when out of memory, having done all that they could. */
bool jlt_table_merge(jlt_table *into, const jlt_table *from);
bool jlt_table_absorb(jlt_table *into, jlt_table *from); /* empties `from`, reusing its memory */
bool jlt_tally_add(jlt_tally *tally, uint32_t id, uint64_t amount);

uint64_t jlt_tally_get(const jlt_tally *tally, uint32_t id);
void jlt_table_clear(jlt_table *table);

JLT_INLINE uint32_t jlt_table_home(uint32_t id, uint32_t bits) {
    return id * 0x9e3779b1U >> (32 - bits);
}

/* The slot that holds the key, or the free one where it belongs. */
JLT_INLINE jlt_subject_cells *jlt_table_subject_slot(const jlt_table *table, jlt_subject subject) {
    uint32_t i = jlt_table_home(subject, table->bits);
    while (table->subjects[i].subject != subject && table->subjects[i].cells)
        i = (i + 1) & ((1U << table->bits) - 1);
    return &table->subjects[i];
}

JLT_INLINE jlt_cell *jlt_table_cell_slot(const jlt_subject_cells *of, jlt_zone zone) {
    uint32_t i = jlt_table_home(zone, of->bits);
    while (of->cells[i].zone != zone && of->cells[i].zone)
        i = (i + 1) & ((1U << of->bits) - 1);
    return &of->cells[i];
}

#endif
