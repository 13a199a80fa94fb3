#include "analysis/sql/call_tables.h"

#define SUBJECT "instance TEXT, method TEXT, file TEXT, line INTEGER"
#define ENTRIES "entries INTEGER, direct INTEGER, dispatched INTEGER, inlined INTEGER"
#define FIGURES                                                                                    \
    ENTRIES ",\n  inclusive_ns INTEGER, exclusive_ns INTEGER, first_entry_ns INTEGER,\n"           \
            "  gc_ns INTEGER, allocations INTEGER, bytes INTEGER"

const char jlt_sql_calls_schema[] =
    "CREATE TABLE routines (" SUBJECT ", kind TEXT,\n  " FIGURES ",\n"
    "  invalidations INTEGER, overhead_ns INTEGER);\n"
    "CREATE TABLE calls (" SUBJECT ", kind TEXT,\n  " FIGURES ",\n"
    "  id INTEGER PRIMARY KEY, parent INTEGER, depth INTEGER, run INTEGER, thread INTEGER,\n"
    "  caller TEXT, compiled TEXT);\n"
    "CREATE TABLE callers (caller TEXT, callee TEXT,\n  " ENTRIES ", inclusive_ns INTEGER);\n"
    "CREATE TABLE allocations (" SUBJECT ",\n  type TEXT, count INTEGER, bytes INTEGER);\n"
    "CREATE TABLE call_allocations (call INTEGER, type TEXT, count INTEGER, bytes INTEGER);\n"
    "CREATE TABLE gcs (" SUBJECT ",\n"
    "  run INTEGER, thread INTEGER, sequence INTEGER, start_ns INTEGER, duration_ns INTEGER,\n"
    "  retained_bytes INTEGER, freed_bytes INTEGER);\n"
    "CREATE TABLE threads (run INTEGER, thread INTEGER, parent INTEGER, name TEXT,\n"
    "  os_id INTEGER, start_ns INTEGER, total_ns INTEGER, compile_ns INTEGER, gc_ns INTEGER);\n";

static void put_routine(inserter *to, size_t routine) {
    const jlt_name *name = jlt_calls_routine_subject(to->calls, routine);
    const char *label = jlt_calls_routine_name(to->calls, routine);
    put_text(to, label);
    put_text(to, *name->subject.method ? name->subject.method : label);
    put_text(to, name->subject.file);
    put_integer(to, name->line);
}

static void put_entries(inserter *to, const jlt_entry_counts *entries) {
    put_figure(to, entries->all);
    for (int how = 0; how <= JLT_ENTERED_INLINE; how++)
        put_figure(to, entries->by[how]);
}

static void put_figures(inserter *to, size_t routine, const jlt_calls_figures *figures) {
    put_routine(to, routine);
    put_text(to, jlt_routine_kind_name(to->calls->routines[routine].kind));
    put_entries(to, &figures->entries);
    put_figure(to, figures->inclusive);
    put_figure(to, figures->exclusive);
    put_figure_if(to, figures->first_entry != UINT64_MAX, figures->first_entry);
    put_figure(to, figures->collecting);
    put_figure(to, figures->allocations);
    put_figure(to, figures->bytes);
}

void jlt_sql_fill_routines(inserter *to, const jlt_dataset *dataset) {
    (void)dataset;
    for (size_t i = 0; i < to->calls->routine_count; i++) {
        const jlt_calls_routine *routine = &to->calls->routines[i];
        put_figures(to, i, &routine->figures);
        put_figure(to, routine->invalidations);
        put_figure_if(to, to->calls->call_cost, routine->overhead);
        end_row(to);
    }
}

void jlt_sql_fill_calls(inserter *to, const jlt_dataset *dataset) {
    const jlt_calls *calls = to->calls;
    const jlt_name_set *subjects = &dataset->names.of[JLT_SUBJECTS];
    for (size_t i = 0; i < calls->node_count; i++) {
        const jlt_calls_node *node = &calls->nodes[i];
        put_figures(to, node->routine, &node->figures);
        put_figure(to, i + 1);
        put_figure_if(to, node->depth, node->parent + 1);
        put_figure(to, node->depth);
        put_figure(to, node->run + 1);
        put_figure(to, node->thread);
        put_text(to, node->depth ? jlt_calls_routine_name(calls, calls->nodes[node->parent].routine)
                                 : NULL);
        put_text(to,
                 node->compiled ? jlt_name_get(subjects, node->compiled)->subject.instance : NULL);
        end_row(to);
    }
}

void jlt_sql_fill_callers(inserter *to, const jlt_dataset *dataset) {
    (void)dataset;
    for (size_t i = 0; i < to->calls->edge_count; i++) {
        const jlt_calls_edge *edge = &to->calls->edges[i];
        put_text(to, jlt_calls_routine_name(to->calls, edge->caller));
        put_text(to, jlt_calls_routine_name(to->calls, edge->callee));
        put_entries(to, &edge->entries);
        put_figure(to, edge->inclusive);
        end_row(to);
    }
}

static void end_allocation(inserter *to, const jlt_calls_allocation *allocation) {
    put_text(to, jlt_calls_type_name(to->calls, allocation->type));
    put_figure(to, allocation->count);
    put_figure(to, allocation->bytes);
    end_row(to);
}

void jlt_sql_fill_allocations(inserter *to, const jlt_dataset *dataset) {
    (void)dataset;
    for (size_t i = 0; i < to->calls->allocation_count; i++) {
        put_routine(to, to->calls->allocations[i].owner);
        end_allocation(to, &to->calls->allocations[i]);
    }
}

void jlt_sql_fill_call_allocations(inserter *to, const jlt_dataset *dataset) {
    (void)dataset;
    for (size_t i = 0; i < to->calls->node_allocation_count; i++) {
        put_figure(to, to->calls->node_allocations[i].owner + 1);
        end_allocation(to, &to->calls->node_allocations[i]);
    }
}

void jlt_sql_fill_gcs(inserter *to, const jlt_dataset *dataset) {
    (void)dataset;
    for (size_t i = 0; i < to->calls->collection_count; i++) {
        const jlt_calls_collection *gc = &to->calls->collections[i];
        put_routine(to, gc->cause);
        const uint64_t figures[] = {gc->run + 1,      gc->is->thread,   gc->is->sequence, gc->start,
                                    gc->is->duration, gc->is->retained, gc->is->freed};
        for (size_t at = 0; at < sizeof figures / sizeof *figures; at++)
            put_figure(to, figures[at]);
        end_row(to);
    }
}

void jlt_sql_fill_threads(inserter *to, const jlt_dataset *dataset) {
    (void)dataset;
    for (size_t i = 0; i < to->calls->thread_count; i++) {
        const jlt_calls_thread *thread = &to->calls->threads[i];
        put_figure(to, thread->run + 1);
        put_figure(to, thread->is->id);
        put_figure_if(to, thread->is->parent, thread->is->parent);
        put_text(to, thread->is->name);
        put_figure(to, thread->is->os_id);
        put_figure(to, thread->start);
        put_figure_if(to, thread->profiled, thread->total);
        put_figure_if(to, thread->profiled, thread->compiling);
        put_figure_if(to, thread->profiled, thread->collecting);
        end_row(to);
    }
}
