#include "jl_timing/cell.h"

#include <stdlib.h>
#include <string.h>

/* Sums with two pages take 1.5 KB, so a log is never the larger form. */
enum { LOG_LIMIT = 1024, ENTRY_MAX = 3 * JLT_VARINT_MAX, SHORT_BYTES = 3 };

_Static_assert(sizeof(jlt_cell) == 24, "the memory targets rest on this size");

/* A log entry is the varint (duration << 2 | shape), and then what the shape does not imply. */
enum { LEAF, WITH_SELF, WITH_SELF_AND_TOTAL, PARTIAL };

JLT_INLINE size_t write_entry(uint8_t *entry, const jlt_sample *sample) {
    unsigned shape = sample->partial                     ? PARTIAL
                     : sample->total != sample->duration ? WITH_SELF_AND_TOTAL
                     : sample->self != sample->duration  ? WITH_SELF
                                                         : LEAF;
    uint8_t *at = jlt_varint_write(entry, sample->duration << 2 | shape);
    if (shape >= WITH_SELF)
        at = jlt_varint_write(at, sample->self);
    if (shape >= WITH_SELF_AND_TOTAL)
        at = jlt_varint_write(at, sample->total);
    return (size_t)(at - entry);
}

JLT_INLINE jlt_sample read_entry(jlt_cursor *log) {
    uint64_t head = jlt_get_varint(log), shape = head & 3;
    jlt_sample sample = {.duration = head >> 2, .partial = shape == PARTIAL};
    sample.self = shape >= WITH_SELF ? jlt_get_varint(log) : sample.duration;
    sample.total = shape >= WITH_SELF_AND_TOTAL ? jlt_get_varint(log) : sample.duration;
    return sample;
}

static jlt_cursor log_of(const jlt_cell *cell) {
    if (cell->form == JLT_CELL_HEAP_LOG)
        return (jlt_cursor){cell->heap.log, cell->heap.log + cell->heap.used, false};
    return (jlt_cursor){cell->log, cell->log + cell->form, false};
}

static size_t log_size(const jlt_cell *cell) {
    return cell->form == JLT_CELL_HEAP_LOG ? cell->heap.used : cell->form;
}

static bool add_log(jlt_cell *cell, jlt_cursor *log) {
    while (log->at < log->end) {
        jlt_sample sample = read_entry(log);
        if (!jlt_cell_add(cell, &sample))
            return false;
    }
    return true;
}

static size_t log_capacity(size_t used) {
    return used <= 32 ? 32 : (size_t)2 << (63 - __builtin_clzll(used - 1));
}

static bool append_entries(jlt_cell *cell, size_t used, const uint8_t *entries, size_t size) {
    bool on_heap = cell->form == JLT_CELL_HEAP_LOG;
    if (used + size <= JLT_CELL_INLINE_BYTES) {
        memcpy(cell->log + used, entries, size);
        cell->form = (uint8_t)(used + size);
        return true;
    }
    if (!on_heap || used + size > log_capacity(used)) {
        uint8_t *log = realloc(on_heap ? cell->heap.log : NULL, log_capacity(used + size));
        if (!log)
            return false;
        if (!on_heap)
            memcpy(log, cell->log, used);
        cell->form = JLT_CELL_HEAP_LOG;
        cell->heap.log = log;
    }
    memcpy(cell->heap.log + used, entries, size);
    cell->heap.used = (uint16_t)(used + size);
    return true;
}

static uint64_t *counter_of(jlt_sums *sums, uint32_t bucket) {
    uint64_t **page = &sums->pages[bucket / JLT_PAGE_BUCKETS];
    if (!*page && !(*page = calloc(JLT_PAGE_BUCKETS, sizeof **page)))
        return NULL;
    return &(*page)[bucket % JLT_PAGE_BUCKETS];
}

static bool add_to_bucket(jlt_sums *sums, uint32_t bucket, uint64_t count) {
    uint64_t *counter = counter_of(sums, bucket);
    if (counter)
        *counter += count;
    return counter;
}

/* The first bucket from `bucket` on that is not empty, or JLT_BUCKETS. */
static uint32_t next_bucket(const jlt_sums *sums, uint32_t bucket, uint64_t *count) {
    for (; bucket < JLT_BUCKETS; bucket++) {
        const uint64_t *page = sums->pages[bucket / JLT_PAGE_BUCKETS];
        if (!page)
            bucket |= JLT_PAGE_BUCKETS - 1;
        else if ((*count = page[bucket % JLT_PAGE_BUCKETS]))
            break;
    }
    return bucket;
}

#define EACH_BUCKET(sums, bucket, count)                                                           \
    for (uint32_t bucket = 0; ((bucket) = next_bucket(sums, bucket, &(count))) < JLT_BUCKETS;      \
         (bucket)++)

/* Gives the cell its last form. */
static jlt_sums *sums_of(jlt_cell *cell) {
    if (cell->form == JLT_CELL_SUMS)
        return cell->heap.sums;
    jlt_cell grown = {.zone = cell->zone, .form = JLT_CELL_SUMS};
    if (!(grown.heap.sums = calloc(1, sizeof(jlt_sums))))
        return NULL;
    grown.heap.sums->min = UINT64_MAX;
    jlt_cursor log = log_of(cell);
    if (!add_log(&grown, &log)) {
        jlt_cell_clear(&grown);
        return NULL;
    }
    jlt_cell_clear(cell);
    *cell = grown;
    return cell->heap.sums;
}

/* Adds all but the buckets. */
static jlt_sums *add_figures(jlt_cell *cell, const jlt_row *row) {
    jlt_sums *sums = sums_of(cell);
    if (!sums)
        return NULL;
    sums->count += row->count;
    sums->total += row->total_ns;
    sums->self += row->self_ns;
    if (row->count && row->min_ns < sums->min)
        sums->min = row->min_ns;
    if (row->count && row->max_ns > sums->max)
        sums->max = row->max_ns;
    return sums;
}

static void read_figures(const jlt_sums *sums, jlt_row *row) {
    row->count = sums->count;
    row->total_ns = sums->total;
    row->self_ns = sums->self;
    row->min_ns = sums->count ? sums->min : 0;
    row->max_ns = sums->max;
}

bool jlt_cell_add(jlt_cell *cell, const jlt_sample *sample) {
    /* The usual case in a compile: an entry of at most three short numbers surely fits inside. */
    uint64_t bits = sample->duration << 2 | sample->duration | sample->self | sample->total;
    if (cell->form <= JLT_CELL_INLINE_BYTES - 3 * SHORT_BYTES && bits >> 7 * SHORT_BYTES == 0) {
        cell->form += (uint8_t)write_entry(cell->log + cell->form, sample);
        return true;
    }
    if (cell->form == JLT_CELL_HEAP_LOG && sample->duration >> 62 == 0 &&
        cell->heap.used + (size_t)ENTRY_MAX <= log_capacity(cell->heap.used)) {
        cell->heap.used += (uint16_t)write_entry(cell->heap.log + cell->heap.used, sample);
        return true;
    }
    if (cell->form != JLT_CELL_SUMS) {
        uint8_t entry[ENTRY_MAX];
        size_t size = write_entry(entry, sample);
        size_t used = log_size(cell);
        if (used + size <= LOG_LIMIT && sample->duration >> 62 == 0)
            return append_entries(cell, used, entry, size);
    }
    if (sample->partial)
        return add_figures(cell, &(jlt_row){.total_ns = sample->total, .self_ns = sample->self});
    jlt_sums *sums = sums_of(cell);
    return sums && counter_of(sums, jlt_bucket_of(sample->duration)) &&
           jlt_sums_try_add(sums, sample->duration, sample->self, sample->total);
}

bool jlt_cell_add_row(jlt_cell *cell, const jlt_row *row) {
    jlt_sums *sums = add_figures(cell, row);
    for (size_t i = 0; sums && i < row->histogram->size; i++)
        if (!add_to_bucket(sums, row->histogram->entries[i].bucket,
                           row->histogram->entries[i].count))
            return false;
    return sums;
}

bool jlt_cell_merge(jlt_cell *into, const jlt_cell *from) {
    if (from->form != JLT_CELL_SUMS) {
        jlt_cursor log = log_of(from);
        if (into->form != JLT_CELL_SUMS && log_size(into) + log_size(from) <= LOG_LIMIT)
            return append_entries(into, log_size(into), log.at, log_size(from));
        return add_log(into, &log);
    }
    jlt_row row;
    read_figures(from->heap.sums, &row);
    jlt_sums *sums = add_figures(into, &row);
    if (!sums)
        return false;
    uint64_t count = 0;
    EACH_BUCKET(from->heap.sums, bucket, count) {
        if (!add_to_bucket(sums, bucket, count))
            return false;
    }
    return true;
}

void jlt_cell_read(const jlt_cell *cell, jlt_row *row, jlt_histogram *histogram) {
    if (histogram)
        histogram->size = 0;
    row->histogram = histogram;
    if (cell->form == JLT_CELL_SUMS) {
        read_figures(cell->heap.sums, row);
        if (!histogram)
            return;
        uint64_t count = 0;
        EACH_BUCKET(cell->heap.sums, bucket, count) {
            jlt_histogram_add(histogram, bucket, count);
        }
        return;
    }
    uint64_t count = 0, total = 0, self = 0, min = UINT64_MAX, max = 0;
    for (jlt_cursor log = log_of(cell); log.at < log.end;) {
        jlt_sample sample = read_entry(&log);
        total += sample.total;
        self += sample.self;
        if (sample.partial)
            continue;
        count++;
        min = sample.duration < min ? sample.duration : min;
        max = sample.duration > max ? sample.duration : max;
        if (histogram)
            jlt_histogram_add(histogram, jlt_bucket_of(sample.duration), 1);
    }
    row->count = count;
    row->total_ns = total;
    row->self_ns = self;
    row->min_ns = count ? min : 0;
    row->max_ns = max;
}

uint64_t jlt_cell_count(const jlt_cell *cell) {
    if (cell->form == JLT_CELL_SUMS)
        return cell->heap.sums->count;
    uint64_t count = 0;
    for (jlt_cursor log = log_of(cell); log.at < log.end;)
        count += !read_entry(&log).partial;
    return count;
}

void jlt_cell_clear(jlt_cell *cell) {
    if (cell->form == JLT_CELL_HEAP_LOG)
        free(cell->heap.log);
    if (cell->form == JLT_CELL_SUMS) {
        for (int page = 0; page < JLT_PAGES; page++)
            free(cell->heap.sums->pages[page]);
        free(cell->heap.sums);
    }
    cell->form = 0;
}

/*
 * A log:  size + 1, the entries
 * Sums:   0, count, total, self, min, max, then (count, bucket) pairs up to a count of 0
 */
void jlt_cell_encode(const jlt_cell *cell, jlt_buffer *out) {
    if (cell->form != JLT_CELL_SUMS) {
        jlt_cursor log = log_of(cell);
        jlt_put_varint(out, (size_t)(log.end - log.at) + 1);
        jlt_put_bytes(out, log.at, (size_t)(log.end - log.at));
        return;
    }
    jlt_row row;
    read_figures(cell->heap.sums, &row);
    const uint64_t head[] = {0, row.count, row.total_ns, row.self_ns, row.min_ns, row.max_ns};
    for (size_t i = 0; i < sizeof head / sizeof *head; i++)
        jlt_put_varint(out, head[i]);
    uint64_t count = 0;
    EACH_BUCKET(cell->heap.sums, bucket, count) {
        jlt_put_varint(out, count);
        jlt_put_varint(out, bucket);
    }
    jlt_put_varint(out, 0);
}

bool jlt_cell_decode(jlt_cell *cell, jlt_cursor *in) {
    uint64_t form = jlt_get_varint(in);
    if (form) {
        if (form - 1 > (size_t)(in->end - in->at))
            return in->failed = true;
        jlt_cursor log = {in->at, in->at + (form - 1), false};
        bool added = add_log(cell, &log);
        in->at = log.end;
        in->failed |= log.failed;
        return added;
    }
    jlt_row row;
    row.count = jlt_get_varint(in);
    row.total_ns = jlt_get_varint(in);
    row.self_ns = jlt_get_varint(in);
    row.min_ns = jlt_get_varint(in);
    row.max_ns = jlt_get_varint(in);
    jlt_sums *sums = add_figures(cell, &row);
    for (uint64_t count; sums && (count = jlt_get_varint(in));) {
        uint64_t bucket = jlt_get_varint(in);
        if (bucket >= JLT_BUCKETS)
            return in->failed = true;
        if (!add_to_bucket(sums, (uint32_t)bucket, count))
            return false;
    }
    return sums;
}
