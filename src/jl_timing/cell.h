/*
 * The figures of one (subject, zone).
 *
 * A compile visits most of its keys a few times and a few keys very often, so a cell has three
 * forms: a log of exact samples inside the cell, the same log on the heap, and, once the log would
 * outgrow them, sums and pages of buckets. Every form reports the same figures.
 */
#ifndef JLT_CELL_H
#define JLT_CELL_H

#include "jl_timing/bytes.h"
#include "jl_timing/guest.h"
#include "jl_timing/histogram.h"
#include "jl_timing/jl_timing.h"

typedef struct jlt_sample {
    uint64_t duration, self, total;
    bool partial; /* time of a span that has not ended: it adds to self and total only */
} jlt_sample;

typedef struct jlt_sums {
    uint64_t count, total, self, min, max;
    uint64_t *pages[JLT_PAGES];
} jlt_sums;

enum { JLT_CELL_INLINE_BYTES = 19, JLT_CELL_HEAP_LOG, JLT_CELL_SUMS };

/* All zero is an empty cell. It may be moved by assignment. */
typedef union jlt_cell {
    struct {
        jlt_zone zone;
        uint8_t form; /* one of the above, or how many bytes of `log` are used */
        uint8_t log[JLT_CELL_INLINE_BYTES];
    };
    struct {
        uint8_t zone_and_form[6];
        uint16_t used;
        union {
            uint8_t *log;
            jlt_sums *sums;
        };
    } heap;
} jlt_cell;

/* Those that return bool give false when out of memory. */
bool jlt_cell_add(jlt_cell *cell, const jlt_sample *sample);
bool jlt_cell_merge(jlt_cell *into, const jlt_cell *from);

/* Adds figures that are already summed up. It ignores the row's names. */
bool jlt_cell_add_row(jlt_cell *cell, const jlt_row *row);

/* Sets the figures of `row`, and points it at `histogram`, which only quantiles need. */
void jlt_cell_read(const jlt_cell *cell, jlt_row *row, jlt_histogram *histogram);

uint64_t jlt_cell_count(const jlt_cell *cell);

/* Empties the cell and keeps its zone. */
void jlt_cell_clear(jlt_cell *cell);

/* The form in profiles. Decoding adds to the cell; bad input fails the cursor. */
void jlt_cell_encode(const jlt_cell *cell, jlt_buffer *out);
bool jlt_cell_decode(jlt_cell *cell, jlt_cursor *in);

/* The hot case of jlt_cell_add. It does nothing, and says so, if the bucket has no page yet. */
JLT_INLINE bool jlt_sums_try_add(jlt_sums *sums, uint64_t duration, uint64_t self, uint64_t total) {
    uint32_t bucket = jlt_bucket_of(duration);
    uint64_t *page = sums->pages[bucket / JLT_PAGE_BUCKETS];
    if (JLT_UNLIKELY(!page))
        return false;
    page[bucket % JLT_PAGE_BUCKETS]++;
    sums->count++;
    sums->total += total;
    sums->self += self;
    if (JLT_UNLIKELY(duration < sums->min))
        sums->min = duration;
    if (JLT_UNLIKELY(duration > sums->max))
        sums->max = duration;
    return true;
}

#endif
