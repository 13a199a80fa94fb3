#include "analysis/calls/tables.h"

#include "analysis/text_table.h"

#include <inttypes.h>
#include <string.h>

enum { SECTION_ROWS = 8, COLLECTION_ROWS = 3, TABLE_ROWS = 20 };

typedef struct report {
    jlt_calls calls;
    const jlt_calls_options *options;
} report;

/* A row's place in its table: by `first`, then by `second`, the largest on top. */
typedef struct rank {
    uint64_t first, second;
    size_t index;
} rank;

static bool matches(const report *r, const char *name) {
    return !r->options->match || strstr(name, r->options->match);
}

static bool routine_matches(const report *r, size_t routine) {
    return matches(r, jlt_calls_routine_name(&r->calls, routine));
}

static void put_bytes(jlt_grid *grid, uint64_t bytes) {
    char exact[24];
    snprintf(exact, sizeof exact, "%" PRIu64, bytes);
    jlt_grid_number(grid, jlt_figure_bytes(bytes).text, exact);
}

static void put_entries(jlt_grid *grid, const jlt_entry_counts *entries) {
    jlt_grid_count(grid, entries->all);
    for (int how = 0; how <= JLT_ENTERED_INLINE; how++)
        jlt_grid_count(grid, entries->by[how]);
}

static const jlt_column routine_columns[] = {{"exclusive_ns", "exclusive"},
                                             {"share", "share"},
                                             {"gc_ns", "collecting"},
                                             {"inclusive_ns", "inclusive"},
                                             {"entries", "entries"},
                                             {"direct", NULL},
                                             {"dispatched", "dispatched"},
                                             {"inlined", "inlined"},
                                             {"allocations", NULL},
                                             {"bytes", NULL},
                                             {"invalidations", NULL},
                                             {"overhead_ns", NULL},
                                             {NULL, "profiler"},
                                             {"kind", NULL},
                                             {"instance", NULL},
                                             {"file", NULL},
                                             {"line", NULL},
                                             {NULL, "Routines"},
                                             {0}};

static bool rank_routine(const report *r, rank *row) {
    const jlt_calls_figures *figures = &r->calls.routines[row->index].figures;
    row->first = r->options->order == JLT_ORDER_TOTAL   ? figures->inclusive
                 : r->options->order == JLT_ORDER_COUNT ? figures->entries.all
                                                        : figures->exclusive;
    row->second = figures->inclusive;
    return routine_matches(r, row->index);
}

static void put_routine(const report *r, size_t index, jlt_grid *grid) {
    const jlt_calls_routine *routine = &r->calls.routines[index];
    const jlt_name *subject = jlt_calls_routine_subject(&r->calls, index);
    const char *name = jlt_calls_routine_name(&r->calls, index);
    jlt_grid_time(grid, routine->figures.exclusive);
    jlt_grid_share(grid, routine->figures.exclusive, r->calls.total);
    jlt_grid_time(grid, routine->figures.collecting);
    jlt_grid_time(grid, routine->figures.inclusive);
    put_entries(grid, &routine->figures.entries);
    jlt_grid_count(grid, routine->figures.allocations);
    jlt_grid_count(grid, routine->figures.bytes);
    jlt_grid_count(grid, routine->invalidations);
    if (r->calls.call_cost) {
        jlt_grid_time(grid, routine->overhead);
        jlt_grid_share(grid, routine->overhead, routine->figures.exclusive);
    } else {
        jlt_grid_null(grid);
        jlt_grid_null(grid);
    }
    jlt_grid_text(grid, jlt_routine_kind_name(routine->kind));
    jlt_grid_text(grid, name);
    jlt_grid_text(grid, subject->subject.file);
    jlt_grid_count(grid, (uint64_t)subject->line);
    if (routine->invalidations)
        jlt_grid_textf(grid, "%s (%s)", name,
                       jlt_phrase_count(routine->invalidations, "invalidation").text);
    else
        jlt_grid_textf(grid, "%s%s", name, routine->kind == JLT_ROUTINE_NATIVE ? " (native)" : "");
}

static const jlt_column edge_columns[] = {{"inclusive_ns", "inclusive"},
                                          {"entries", "entries"},
                                          {"direct", NULL},
                                          {"dispatched", "dispatched"},
                                          {"inlined", "inlined"},
                                          {"caller", "Callers"},
                                          {"callee", "Callees"},
                                          {0}};

static bool rank_edge(const report *r, rank *row) {
    const jlt_calls_edge *edge = &r->calls.edges[row->index];
    row->first = r->options->order == JLT_ORDER_COUNT ? edge->entries.all : edge->inclusive;
    row->second = edge->entries.all;
    return routine_matches(r, edge->caller) || routine_matches(r, edge->callee);
}

static void put_edge(const report *r, size_t index, jlt_grid *grid) {
    const jlt_calls_edge *edge = &r->calls.edges[index];
    jlt_grid_time(grid, edge->inclusive);
    put_entries(grid, &edge->entries);
    jlt_grid_text(grid, jlt_calls_routine_name(&r->calls, edge->caller));
    jlt_grid_text(grid, jlt_calls_routine_name(&r->calls, edge->callee));
}

static const jlt_column type_columns[] = {{"bytes", "bytes"},
                                          {"count", "count"},
                                          {"routines", "routines"},
                                          {"type", "Allocated types"},
                                          {0}};

static bool rank_type(const report *r, rank *row) {
    const jlt_calls_type *sum = &r->calls.types[row->index];
    row->first = r->options->order == JLT_ORDER_COUNT ? sum->count : sum->bytes;
    return matches(r, jlt_calls_type_name(&r->calls, sum->type));
}

static void put_type(const report *r, size_t index, jlt_grid *grid) {
    const jlt_calls_type *sum = &r->calls.types[index];
    put_bytes(grid, sum->bytes);
    jlt_grid_count(grid, sum->count);
    jlt_grid_count(grid, sum->routines);
    jlt_grid_text(grid, jlt_calls_type_name(&r->calls, sum->type));
}

static const jlt_column allocation_columns[] = {
    {"bytes", "bytes"}, {"count", "count"}, {"type", "Allocations"}, {"instance", "in"}, {0}};

static bool rank_allocation(const report *r, rank *row) {
    const jlt_calls_allocation *each = &r->calls.allocations[row->index];
    row->first = r->options->order == JLT_ORDER_COUNT ? each->count : each->bytes;
    return routine_matches(r, each->owner) ||
           matches(r, jlt_calls_type_name(&r->calls, each->type));
}

static void put_allocation(const report *r, size_t index, jlt_grid *grid) {
    const jlt_calls_allocation *each = &r->calls.allocations[index];
    put_bytes(grid, each->bytes);
    jlt_grid_count(grid, each->count);
    jlt_grid_text(grid, jlt_calls_type_name(&r->calls, each->type));
    jlt_grid_text(grid, jlt_calls_routine_name(&r->calls, each->owner));
}

static const jlt_column collection_columns[] = {{"duration_ns", "duration"},
                                                {"start_ns", "start"},
                                                {"sequence", "number"},
                                                {"retained_bytes", "retained"},
                                                {"freed_bytes", "freed"},
                                                {"run", NULL},
                                                {"thread", "thread"},
                                                {"instance", "Longest collections, caused by"},
                                                {0}};

static bool rank_collection(const report *r, rank *row) {
    row->first = r->calls.collections[row->index].is->duration;
    return routine_matches(r, r->calls.collections[row->index].cause);
}

static void put_collection(const report *r, size_t index, jlt_grid *grid) {
    const jlt_calls_collection *gc = &r->calls.collections[index];
    jlt_grid_time(grid, gc->is->duration);
    jlt_grid_time(grid, gc->start);
    jlt_grid_count(grid, gc->is->sequence);
    put_bytes(grid, gc->is->retained);
    put_bytes(grid, gc->is->freed);
    jlt_grid_count(grid, gc->run + 1);
    jlt_grid_count(grid, gc->is->thread);
    jlt_grid_text(grid, jlt_calls_routine_name(&r->calls, gc->cause));
}

static const jlt_column thread_columns[] = {{"total_ns", "total"},
                                            {"compile_ns", "compiling"},
                                            {"gc_ns", "collecting"},
                                            {"start_ns", "start"},
                                            {"run", NULL},
                                            {"thread", "thread"},
                                            {"parent", "parent"},
                                            {"name", "Threads"},
                                            {0}};

static bool rank_thread(const report *r, rank *row) {
    row->first = r->calls.threads[row->index].total;
    return r->calls.threads[row->index].profiled;
}

static void put_thread(const report *r, size_t index, jlt_grid *grid) {
    const jlt_calls_thread *thread = &r->calls.threads[index];
    jlt_grid_time(grid, thread->total);
    jlt_grid_time(grid, thread->compiling);
    jlt_grid_time(grid, thread->collecting);
    jlt_grid_time(grid, thread->start);
    jlt_grid_count(grid, thread->run + 1);
    jlt_grid_count(grid, thread->is->id);
    if (thread->is->parent)
        jlt_grid_count(grid, thread->is->parent);
    else
        jlt_grid_null(grid);
    jlt_grid_text(grid, thread->is->name);
}

typedef struct table {
    const char *key;
    const jlt_column *columns; /* up to an empty one */
    size_t count, usual_rows;
    bool (*rank)(const report *r, rank *row); /* false leaves the row out */
    void (*put)(const report *r, size_t index, jlt_grid *grid);
} table;

static int compare_ranks(const void *a, const void *b) {
    const rank *x = a, *y = b;
    if (x->first != y->first)
        return x->first > y->first ? -1 : 1;
    if (x->second != y->second)
        return x->second > y->second ? -1 : 1;
    return (x->index > y->index) - (x->index < y->index);
}

static jlt_grid *create_grid(const jlt_column *columns) {
    size_t count = 0;
    while (columns[count].key || columns[count].heading)
        count++;
    jlt_grid *grid = jlt_grid_create(columns, count);
    for (size_t i = 0; i < count; i++)
        if (columns[i].key &&
            (strcmp(columns[i].key, "gc_ns") == 0 || strcmp(columns[i].key, "dispatched") == 0 ||
             strcmp(columns[i].key, "inlined") == 0))
            jlt_grid_spare(grid, i);
    return grid;
}

static void print_table(const report *r, const table *t, jlt_printer *printer) {
    bool text = printer->format == JLT_FORMAT_TEXT, alone = r->options->only;
    size_t usual = !alone ? t->usual_rows : text ? TABLE_ROWS : SIZE_MAX;
    size_t top = r->options->top ? r->options->top : usual, count = 0;
    const size_t candidates = t->count;
    rank *rows = calloc(candidates + 1, sizeof *rows);
    if (!rows) {
        printer->failed = true;
        return;
    }
    for (size_t i = 0; i < candidates; i++) {
        rank row = {.index = i};
        if (t->rank(r, &row))
            rows[count++] = row;
    }
    qsort(rows, count, sizeof *rows, compare_ranks);
    jlt_grid *grid = create_grid(t->columns);
    for (size_t i = 0; i < count && i < top; i++)
        t->put(r, rows[i].index, grid);
    free(rows);
    jlt_printer_table(printer, alone ? NULL : t->key, grid);
    if (count > top)
        jlt_printer_say(printer, "  ", "and %s more", jlt_figure_count(count - top).text);
}

static void print_totals(const jlt_calls *calls, jlt_printer *printer) {
    uint64_t entries = 0, allocations = 0, bytes = 0;
    for (size_t i = 0; i < calls->routine_count; i++) {
        const jlt_calls_routine *routine = &calls->routines[i];
        if (routine->kind == JLT_ROUTINE_PROGRAM || routine->kind == JLT_ROUTINE_NATIVE)
            entries += routine->figures.entries.all;
        allocations += routine->figures.allocations;
        bytes += routine->figures.bytes;
    }
    jlt_printer_say(printer, "",
                    "Run time: %s of thread time, of which %s compiling and %s in %s. %s; "
                    "%s of %s.",
                    jlt_figure_time(calls->total).text, jlt_figure_time(calls->compiling).text,
                    jlt_figure_time(calls->collecting).text,
                    jlt_phrase_count(calls->collection_count, "collection").text,
                    jlt_phrase_count(entries, "call").text,
                    jlt_phrase_count(allocations, "allocation").text, jlt_figure_bytes(bytes).text);
    if (calls->call_cost)
        jlt_printer_say(
            printer, "",
            "The profiler's own cost is %.1f ns per call, and less where a routine calls "
            "itself: about %s in all (%s). The times "
            "include it; 'profiler' is its share of a routine's exclusive time.",
            (double)calls->call_cost / 1000, jlt_figure_time(calls->overhead).text,
            jlt_figure_share(calls->overhead, calls->total).text);
}

void jlt_calls_print(const jlt_dataset *dataset, const jlt_calls_options *options,
                     jlt_printer *printer) {
    if (!jlt_calls_exist(dataset))
        return;
    report r = {.options = options};
    if (jlt_calls_sum(&r.calls, dataset)) {
        const table tables[JLT_CALLS_TABLES] = {
            [JLT_CALLS_ROUTINES] = {"routines", routine_columns, r.calls.routine_count,
                                    SECTION_ROWS, rank_routine, put_routine},
            [JLT_CALLS_CALLERS] = {"callers", edge_columns, r.calls.edge_count, SECTION_ROWS,
                                   rank_edge, put_edge},
            [JLT_CALLS_TYPES] = {"types", type_columns, r.calls.type_count, SECTION_ROWS, rank_type,
                                 put_type},
            [JLT_CALLS_ALLOCATIONS] = {"allocations", allocation_columns, r.calls.allocation_count,
                                       SECTION_ROWS, rank_allocation, put_allocation},
            [JLT_CALLS_COLLECTIONS] = {"collections", collection_columns, r.calls.collection_count,
                                       COLLECTION_ROWS, rank_collection, put_collection},
            [JLT_CALLS_THREADS] = {"threads", thread_columns, r.calls.thread_count, SECTION_ROWS,
                                   rank_thread, put_thread}};
        if (!options->only)
            jlt_printer_gap(printer);
        print_totals(&r.calls, printer);
        bool one_thread = printer->format == JLT_FORMAT_TEXT && r.calls.thread_count < 2;
        for (unsigned each = JLT_CALLS_ROUTINES; each < JLT_CALLS_TABLES; each++)
            if (options->only ? each == options->only : each != JLT_CALLS_THREADS || !one_thread)
                print_table(&r, &tables[each], printer);
    } else {
        printer->failed = true;
    }
    jlt_calls_clear(&r.calls);
}
