/* Ordered views and roll-ups of a table. */
#include "jl_timing/snapshot.h"

#include <stdlib.h>
#include <string.h>

struct jlt_selection {
    jlt_row row;
    jlt_histogram histogram;
};

typedef struct walk {
    const jlt_snapshot *snapshot;
    jlt_row_visitor *visit;
    void *context;
    jlt_histogram *histogram;
    uint32_t *ranks; /* by zone: its place in the order of names */
    bool stopped;
} walk;

/* Something to visit in the order of its name. */
typedef struct entry {
    const jlt_name *name;
    const void *item;
} entry;

static int by_name(const void *a, const void *b) {
    return jlt_name_compare(((const entry *)a)->name, ((const entry *)b)->name);
}

static int by_method(const void *a, const void *b) {
    return strcmp(((const entry *)a)->name->subject.method,
                  ((const entry *)b)->name->subject.method);
}

static int by_subsystem(const void *a, const void *b) {
    return strcmp(((const entry *)a)->name->zone.subsystem,
                  ((const entry *)b)->name->zone.subsystem);
}

static const jlt_name *subject_name(const jlt_snapshot *snapshot, jlt_subject subject) {
    return jlt_name_get(&snapshot->names->of[JLT_SUBJECTS], subject);
}

static const jlt_name *zone_name(const jlt_snapshot *snapshot, jlt_zone zone) {
    return jlt_name_get(&snapshot->names->of[JLT_ZONES], zone);
}

static jlt_row named_row(const jlt_name *subject, const jlt_name *zone) {
    return (jlt_row){.instance = subject->subject.instance,
                     .method = subject->subject.method,
                     .file = subject->subject.file,
                     .line = subject->line,
                     .subsystem = zone->zone.subsystem,
                     .zone = zone->zone.name};
}

static void offer(walk *w, const jlt_row *row) {
    if (!w->stopped && (row->count || row->total_ns))
        w->stopped = !w->visit(row, w->context);
}

static void offer_self_sum(walk *w, jlt_row row, const jlt_cell *cell) {
    jlt_cell_read(cell, &row, w->histogram);
    row.total_ns = row.self_ns;
    offer(w, &row);
}

/* The end of the run that compares equal to its first entry. */
static size_t run_end(const entry *entries, size_t first, size_t size,
                      int (*compare)(const void *, const void *)) {
    size_t end = first + 1;
    while (end < size && compare(&entries[first], &entries[end]) == 0)
        end++;
    return end;
}

/* Comparing the zones' names once spares every subject from doing so. */
static uint32_t *rank_zones(const jlt_snapshot *snapshot, uint32_t count) {
    uint32_t *ranks = calloc((size_t)count + 1, sizeof *ranks);
    entry *zones = ranks ? calloc((size_t)count + 1, sizeof *zones) : NULL;
    if (!zones) {
        free(ranks);
        return NULL;
    }
    for (jlt_zone zone = 1; zone <= count; zone++)
        zones[zone - 1] = (entry){zone_name(snapshot, zone), &ranks[zone]};
    qsort(zones, count, sizeof *zones, by_name);
    for (uint32_t rank = 0; rank < count; rank++)
        *(uint32_t *)zones[rank].item = rank;
    free(zones);
    return ranks;
}

/* A radix sort by the upper halves. It returns whichever of the two arrays holds the result. */
static const uint64_t *sort_keys(uint64_t *keys, uint64_t *spare, size_t size) {
    enum { DIGIT_BITS = 5, DIGITS = 1 << DIGIT_BITS };
    uint64_t used_bits = 0;
    for (size_t i = 0; i < size; i++)
        used_bits |= keys[i];
    for (unsigned shift = 32; shift < 64 && used_bits >> shift; shift += DIGIT_BITS) {
        size_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < size; i++)
            starts[(keys[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < size; i++)
            spare[starts[(keys[i] >> shift) % DIGITS]++] = keys[i];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

static bool visit_cells(walk *w, const entry *subject) {
    const jlt_subject_cells *of = subject->item;
    uint64_t *keys = calloc(of->used + 1U, 2 * sizeof *keys);
    if (!keys)
        return false;
    /* A free slot's key is overwritten by the next. A test would be mispredicted half the time. */
    size_t size = 0;
    for (size_t slot = 0; slot < (size_t)1 << of->bits; slot++) {
        keys[size] = (uint64_t)w->ranks[of->cells[slot].zone] << 32 | slot;
        size += of->cells[slot].zone != 0;
    }
    const uint64_t *sorted = sort_keys(keys, keys + size, size);
    jlt_row row = named_row(subject->name, zone_name(w->snapshot, 0));
    for (size_t i = 0; i < size; i++) {
        const jlt_cell *cell = &of->cells[(uint32_t)sorted[i]];
        const jlt_name *zone = zone_name(w->snapshot, cell->zone);
        row.subsystem = zone->zone.subsystem;
        row.zone = zone->zone.name;
        jlt_cell_read(cell, &row, w->histogram);
        offer(w, &row);
    }
    free(keys);
    return true;
}

/* A method keeps its file and line where all its instances agree on them. */
static bool visit_subject_sum(walk *w, const entry *subjects, size_t size, jlt_group by) {
    jlt_row row = named_row(subjects->name, zone_name(w->snapshot, 0));
    if (by == JLT_BY_METHOD)
        row.instance = "";
    jlt_cell sum = {0};
    bool whole = true;
    for (const entry *each = subjects; each < subjects + size; each++) {
        if (each->name->line != row.line || strcmp(each->name->subject.file, row.file) != 0) {
            row.file = "";
            row.line = 0;
        }
        const jlt_subject_cells *of = each->item;
        JLT_EACH_CELL(of, cell) {
            whole &= jlt_cell_merge(&sum, cell);
        }
    }
    if (whole)
        offer_self_sum(w, row, &sum);
    jlt_cell_clear(&sum);
    return whole;
}

static bool walk_subjects(walk *w, jlt_group by) {
    const jlt_table *table = &w->snapshot->table;
    entry *subjects = calloc((size_t)table->used + 1, sizeof *subjects);
    if (!subjects)
        return false;
    size_t size = 0;
    JLT_EACH_SUBJECT(table, each) {
        subjects[size++] = (entry){subject_name(w->snapshot, each->subject), each};
    }
    int (*compare)(const void *, const void *) = by == JLT_BY_METHOD ? by_method : by_name;
    qsort(subjects, size, sizeof *subjects, compare);
    bool whole = true;
    for (size_t first = 0, end; first < size && whole && !w->stopped; first = end) {
        end = run_end(subjects, first, size, compare);
        whole = by == JLT_BY_CELL ? visit_cells(w, &subjects[first])
                                  : visit_subject_sum(w, &subjects[first], end - first, by);
    }
    free(subjects);
    return whole;
}

static void visit_pass(walk *w, const entry *zone) {
    const jlt_cell *sum = zone->item;
    jlt_row row = named_row(subject_name(w->snapshot, 0), zone->name);
    jlt_cell_read(sum, &row, w->histogram);
    row.total_ns -= jlt_tally_get(&w->snapshot->table.overlap, sum->zone);
    offer(w, &row);
}

static bool visit_subsystem(walk *w, const entry *zones, size_t size) {
    jlt_row row = named_row(subject_name(w->snapshot, 0), zones->name);
    row.zone = "";
    jlt_cell sum = {0};
    bool whole = true;
    for (size_t i = 0; i < size; i++)
        whole &= jlt_cell_merge(&sum, zones[i].item);
    if (whole)
        offer_self_sum(w, row, &sum);
    jlt_cell_clear(&sum);
    return whole;
}

static bool walk_zones(walk *w, jlt_group by) {
    size_t size = jlt_name_count(&w->snapshot->names->of[JLT_ZONES]);
    jlt_cell *sums = calloc(size + 1, sizeof *sums);
    entry *zones = calloc(size + 1, sizeof *zones);
    if (!sums || !zones) {
        free(sums);
        free(zones);
        return false;
    }
    for (jlt_zone zone = 1; zone <= size; zone++) {
        sums[zone].zone = zone;
        zones[zone - 1] = (entry){zone_name(w->snapshot, zone), &sums[zone]};
    }
    qsort(zones, size, sizeof *zones, by_name);
    bool whole = true;
    JLT_EACH_SUBJECT(&w->snapshot->table, each) {
        JLT_EACH_CELL(each, cell) {
            whole &= jlt_cell_merge(&sums[cell->zone], cell);
        }
    }
    for (size_t first = 0, end; first < size && whole; first = end) {
        end = run_end(zones, first, size, by == JLT_BY_PASS ? by_name : by_subsystem);
        if (by == JLT_BY_PASS)
            visit_pass(w, &zones[first]);
        else
            whole = visit_subsystem(w, &zones[first], end - first);
    }
    for (size_t zone = 1; zone <= size; zone++)
        jlt_cell_clear(&sums[zone]);
    free(sums);
    free(zones);
    return whole;
}

/* The visitor is the host's code and may open blocks, so this is no visit to the recorder. */
int jlt_snapshot_each(const jlt_snapshot *snapshot, jlt_group by, jlt_row_visitor *visit,
                      void *context) {
    int saved_errno = errno;
    walk w = {snapshot, visit, context, .histogram = malloc(sizeof(jlt_histogram))};
    if (by == JLT_BY_CELL)
        w.ranks = rank_zones(snapshot, jlt_name_count(&snapshot->names->of[JLT_ZONES]));
    bool zones = by == JLT_BY_PASS || by == JLT_BY_SUBSYSTEM;
    bool whole = w.histogram && (w.ranks || by != JLT_BY_CELL) &&
                 (zones ? walk_zones(&w, by) : walk_subjects(&w, by));
    free(w.histogram);
    free(w.ranks);
    errno = saved_errno;
    return whole ? 0 : ENOMEM;
}

static bool matches(const char *wanted, const char *name) {
    return !wanted || strcmp(wanted, name) == 0;
}

/* Empties each name of `row` that `other` does not share. */
static void keep_shared_names(jlt_row *row, const jlt_row *other) {
    const char **names[] = {&row->instance, &row->method, &row->file, &row->subsystem, &row->zone};
    const char *others[] = {other->instance, other->method, other->file, other->subsystem,
                            other->zone};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (*names[i] != others[i] && strcmp(*names[i], others[i]) != 0)
            *names[i] = "";
    if (row->line != other->line)
        row->line = 0;
}

const jlt_row *jlt_snapshot_select(jlt_snapshot *snapshot, const char *subject,
                                   const char *subsystem, const char *zone) {
    JLT_ENTER();
    if (!snapshot->selection && !(snapshot->selection = malloc(sizeof *snapshot->selection)))
        return NULL;
    jlt_row *row = &snapshot->selection->row;
    *row = named_row(subject_name(snapshot, 0), zone_name(snapshot, 0));
    jlt_cell sum = {0};
    size_t cells = 0;
    bool whole = true, one_zone = true;
    JLT_EACH_SUBJECT(&snapshot->table, each) {
        const jlt_name *on = subject_name(snapshot, each->subject);
        if (!matches(subject, on->subject.instance) && !matches(subject, on->subject.method))
            continue;
        JLT_EACH_CELL(each, cell) {
            jlt_row names = named_row(on, zone_name(snapshot, cell->zone));
            if (!matches(subsystem, names.subsystem) || !matches(zone, names.zone))
                continue;
            if (cells++ == 0) {
                *row = names;
                sum.zone = cell->zone;
            }
            keep_shared_names(row, &names);
            one_zone &= cell->zone == sum.zone;
            whole &= jlt_cell_merge(&sum, cell);
        }
    }
    jlt_cell_read(&sum, row, &snapshot->selection->histogram);
    if (!subject && one_zone)
        row->total_ns -= jlt_tally_get(&snapshot->table.overlap, sum.zone);
    else if (cells > 1)
        row->total_ns = row->self_ns;
    jlt_cell_clear(&sum);
    return whole ? row : NULL;
}

int64_t jlt_snapshot_counter(const jlt_snapshot *snapshot, const char *name) {
    const jlt_name_set *counters = &snapshot->names->of[JLT_COUNTERS];
    for (jlt_counter id = 1; id <= jlt_name_count(counters); id++)
        if (matches(name, jlt_name_get(counters, id)->counter))
            return (int64_t)jlt_tally_get(&snapshot->table.counters, id);
    return 0;
}

void jlt_snapshot_clear(jlt_snapshot *snapshot) {
    jlt_table_clear(&snapshot->table);
    free(snapshot->missing.data);
    snapshot->missing = (jlt_buffer){0};
    free(snapshot->selection);
    snapshot->selection = NULL;
}

void jlt_snapshot_free(jlt_snapshot *snapshot) {
    JLT_ENTER();
    if (snapshot)
        jlt_snapshot_clear(snapshot);
    free(snapshot);
}
