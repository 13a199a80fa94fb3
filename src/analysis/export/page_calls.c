#include "analysis/export/page_calls.h"

#include "analysis/calls/calls.h"
#include "analysis/export/json_out.h"

/* Writes the numbers as the end of a row. */
#define END_ROW(json, ...)                                                                         \
    end_row(json, (const uint64_t[]){__VA_ARGS__},                                                 \
            sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static void end_row(yajl_gen json, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        jlt_json_out_number(json, numbers[i]);
    yajl_gen_array_close(json);
}

static void put_routine(const jlt_calls *calls, size_t index, yajl_gen json) {
    const jlt_calls_routine *routine = &calls->routines[index];
    const jlt_calls_figures *sum = &routine->figures;
    const jlt_name *subject = jlt_calls_routine_subject(calls, index);
    jlt_json_out_text(json, jlt_calls_routine_name(calls, index));
    jlt_json_out_text(json, subject->subject.file);
    END_ROW(json, (uint64_t)subject->line, routine->kind, sum->exclusive, sum->inclusive,
            sum->entries.all, sum->entries.by[JLT_ENTERED_BY_DISPATCH],
            sum->entries.by[JLT_ENTERED_INLINE], sum->bytes, routine->invalidations,
            routine->overhead, sum->collecting);
}

static void put_edge(const jlt_calls *calls, size_t index, yajl_gen json) {
    const jlt_calls_edge *edge = &calls->edges[index];
    END_ROW(json, edge->caller, edge->callee, edge->inclusive, edge->entries.all);
}

static void put_type(const jlt_calls *calls, size_t index, yajl_gen json) {
    const jlt_calls_type *sum = &calls->types[index];
    jlt_json_out_text(json, jlt_calls_type_name(calls, sum->type));
    END_ROW(json, sum->bytes, sum->count, sum->routines);
}

static void put_allocation(const jlt_calls *calls, size_t index, yajl_gen json) {
    const jlt_calls_allocation *allocation = &calls->allocations[index];
    jlt_json_out_text(json, jlt_calls_type_name(calls, allocation->type));
    END_ROW(json, allocation->owner, allocation->bytes, allocation->count);
}

static void put_collection(const jlt_calls *calls, size_t index, yajl_gen json) {
    const jlt_calls_collection *gc = &calls->collections[index];
    END_ROW(json, gc->cause, gc->is->duration, gc->is->sequence, gc->start, gc->is->retained,
            gc->is->freed, gc->is->thread);
}

static void put_thread(const jlt_calls *calls, size_t index, yajl_gen json) {
    const jlt_calls_thread *thread = &calls->threads[index];
    jlt_json_out_text(json, thread->is->name);
    END_ROW(json, thread->total, thread->compiling, thread->collecting, thread->start,
            thread->is->id, thread->is->parent);
}

static void put_rows(const jlt_calls *calls, const char *key, size_t count,
                     void (*put)(const jlt_calls *calls, size_t index, yajl_gen json),
                     yajl_gen json) {
    jlt_json_out_open_list(json, key);
    for (size_t i = 0; i < count; i++) {
        if (put == put_thread && !calls->threads[i].profiled)
            continue;
        yajl_gen_array_open(json);
        put(calls, i, json);
    }
    yajl_gen_array_close(json);
}

bool jlt_page_calls_write(const jlt_dataset *dataset, yajl_gen json) {
    if (!jlt_calls_exist(dataset))
        return true;
    jlt_calls calls;
    bool whole = jlt_calls_sum(&calls, dataset);
    if (whole) {
        jlt_json_out_text(json, "calls");
        yajl_gen_map_open(json);
        jlt_json_out_number_field(json, "total", calls.total);
        jlt_json_out_number_field(json, "compiling", calls.compiling);
        jlt_json_out_number_field(json, "collecting", calls.collecting);
        jlt_json_out_number_field(json, "overhead", calls.overhead);
        jlt_json_out_number_field(json, "callCost", calls.call_cost);
        put_rows(&calls, "routines", calls.routine_count, put_routine, json);
        put_rows(&calls, "edges", calls.edge_count, put_edge, json);
        put_rows(&calls, "types", calls.type_count, put_type, json);
        put_rows(&calls, "allocations", calls.allocation_count, put_allocation, json);
        put_rows(&calls, "collections", calls.collection_count, put_collection, json);
        put_rows(&calls, "threads", calls.thread_count, put_thread, json);
        yajl_gen_map_close(json);
    }
    jlt_calls_clear(&calls);
    return whole;
}
