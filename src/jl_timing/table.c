#include "jl_timing/table.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BITS = 3, PIPELINE_BITS = 6, LAST_PIPELINE_BITS = 9, LAST_BITS = 26 };

/* Ids are dense and the hash spreads them evenly, which allows a load of 15/16. */
static bool is_full(uint32_t used, uint32_t bits) {
    return ((size_t)used + 1) * 16 > (size_t)15 << bits;
}

static bool grow_subjects(jlt_table *table) {
    jlt_table grown = *table;
    grown.bits = table->subjects ? table->bits + 1 : FIRST_BITS;
    grown.subjects =
        grown.bits < 32 ? calloc((size_t)1 << grown.bits, sizeof *grown.subjects) : NULL;
    if (!grown.subjects)
        return false;
    JLT_EACH_SUBJECT(table, each) {
        *jlt_table_subject_slot(&grown, each->subject) = *each;
    }
    free(table->subjects);
    *table = grown;
    return true;
}

/*
 * A subject that outgrows a few phases is going through LLVM, and will see about as many passes as
 * the last that did. Going by what that one uses, not by its size, wastes at most as much again.
 */
static unsigned pipeline_bits(jlt_table *table, jlt_subject subject) {
    uint32_t used = jlt_table_subject_slot(table, table->last_in_pipeline)->used;
    table->last_in_pipeline = subject;
    unsigned bits = PIPELINE_BITS;
    while (bits < LAST_PIPELINE_BITS && used && is_full(used - 1, bits))
        bits++;
    return bits;
}

static bool grow_cells(jlt_table *table, jlt_subject_cells *of) {
    jlt_subject_cells grown = *of;
    grown.bits = (!of->cells                 ? FIRST_BITS
                  : of->bits < PIPELINE_BITS ? pipeline_bits(table, of->subject)
                                             : of->bits + 1U) &
                 63;
    if (grown.bits > LAST_BITS || !(grown.cells = jlt_pool_take(&table->pool, grown.bits)))
        return false;
    if (of->cells) {
        JLT_EACH_CELL(of, cell) {
            *jlt_table_cell_slot(&grown, cell->zone) = *cell;
        }
    }
    jlt_pool_give_back(&table->pool, of->cells, of->bits);
    *of = grown;
    return true;
}

/* The subject's slot, which the caller may fill if it is free. */
JLT_INLINE jlt_subject_cells *subject_slot(jlt_table *table, jlt_subject subject) {
    if (is_full(table->used, table->bits) && !grow_subjects(table))
        return NULL;
    return jlt_table_subject_slot(table, subject);
}

jlt_cell *jlt_table_cell(jlt_table *table, jlt_subject subject, jlt_zone zone) {
    jlt_subject_cells *of = subject_slot(table, subject);
    if (!of)
        return NULL;
    if (!of->cells) {
        if (!grow_cells(table, of))
            return NULL;
        of->subject = subject;
        table->used++;
    }
    jlt_cell *cell = jlt_table_cell_slot(of, zone);
    if (cell->zone)
        return cell;
    if (is_full(of->used, of->bits)) {
        if (!grow_cells(table, of))
            return NULL;
        cell = jlt_table_cell_slot(of, zone);
    }
    cell->zone = zone;
    of->used++;
    return cell;
}

bool jlt_tally_add(jlt_tally *tally, uint32_t id, uint64_t amount) {
    if (amount == 0)
        return true;
    if (id >= tally->size) {
        size_t size = 2 * (size_t)id + 1;
        uint64_t *sums = realloc(tally->sums, size * sizeof *sums);
        if (!sums)
            return false;
        memset(sums + tally->size, 0, (size - tally->size) * sizeof *sums);
        *tally = (jlt_tally){sums, size};
    }
    tally->sums[id] += amount;
    return true;
}

uint64_t jlt_tally_get(const jlt_tally *tally, uint32_t id) {
    return id < tally->size ? tally->sums[id] : 0;
}

static bool merge_tallies(jlt_table *into, const jlt_table *from) {
    bool whole = true;
    for (uint32_t id = 0; id < from->counters.size; id++)
        whole &= jlt_tally_add(&into->counters, id, from->counters.sums[id]);
    for (uint32_t id = 0; id < from->overlap.size; id++)
        whole &= jlt_tally_add(&into->overlap, id, from->overlap.sums[id]);
    return whole;
}

/*
 * Keys arrive in hash order. Fed into a smaller table they would pile up in one run, and the merge
 * would take quadratic time, so the table grows first.
 */
static void reserve_subjects(jlt_table *into, const jlt_table *from) {
    while (from->used && is_full(into->used + from->used, into->bits) && grow_subjects(into))
        ;
}

/* A new subject starts at its final size, which is what a snapshot needs for every one. */
static void reserve_cells(jlt_table *into, const jlt_subject_cells *from) {
    jlt_subject_cells *of = subject_slot(into, from->subject);
    if (!of || of->cells || !(of->cells = jlt_pool_take(&into->pool, from->bits)))
        return;
    of->subject = from->subject;
    of->bits = from->bits;
    into->used++;
}

static bool merge_cells(jlt_table *into, const jlt_subject_cells *from) {
    bool whole = true;
    reserve_cells(into, from);
    JLT_EACH_CELL(from, cell) {
        jlt_cell *target = jlt_table_cell(into, from->subject, cell->zone);
        whole &= target && jlt_cell_merge(target, cell);
    }
    return whole;
}

bool jlt_table_merge(jlt_table *into, const jlt_table *from) {
    bool whole = merge_tallies(into, from);
    reserve_subjects(into, from);
    JLT_EACH_SUBJECT(from, each) {
        whole &= merge_cells(into, each);
    }
    return whole;
}

static void free_cells(jlt_table *table, jlt_subject_cells *of) {
    JLT_EACH_CELL(of, cell) {
        jlt_cell_clear(cell);
    }
    jlt_pool_give_back(&table->pool, of->cells, of->bits);
}

static uint32_t count_new_subjects(const jlt_table *into, const jlt_table *from) {
    uint32_t count = 0;
    JLT_EACH_SUBJECT(from, each) {
        count += !into->subjects || !jlt_table_subject_slot(into, each->subject)->cells;
    }
    return count;
}

bool jlt_table_absorb(jlt_table *into, jlt_table *from) {
    if (into->used < from->used) {
        jlt_table larger = *from;
        *from = *into;
        *into = larger;
    }
    bool whole = merge_tallies(into, from);
    reserve_subjects(into, from);
    /* A few arrays are copied, since each that moves keeps a whole slab. */
    bool move = count_new_subjects(into, from) > from->used / 2;
    JLT_EACH_SUBJECT(from, each) {
        jlt_subject_cells *slot = subject_slot(into, each->subject);
        if (move && slot && !slot->cells) {
            *slot = *each;
            into->used++;
        } else {
            whole &= merge_cells(into, each);
            free_cells(from, each);
        }
        each->cells = NULL;
    }
    jlt_table_clear(from);
    return whole;
}

void jlt_table_clear(jlt_table *table) {
    JLT_EACH_SUBJECT(table, each) {
        free_cells(table, each);
    }
    jlt_pool_clear(&table->pool);
    free(table->subjects);
    free(table->counters.sums);
    free(table->overlap.sums);
    *table = (jlt_table){0};
}
