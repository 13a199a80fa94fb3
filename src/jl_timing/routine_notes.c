/* What a runtime reports beside its calls: types, collections and invalidations. */
#include "jl_timing/probes.h"
#include "jl_timing/profile_write.h"
#include "jl_timing/registry.h"
#include "jl_timing/routine.h"

static _Atomic uint64_t collections;

static JLT_THREAD_LOCAL struct {
    uint64_t sequence; /* 0 outside a collection */
    uint64_t start;
    jlt_frame frame;
    jlt_subject cause;
    jlt_routine_kind cause_kind;
} running;

jlt_heap_type jlt_heap_type_intern(const char *name) {
    JLT_ENTER_OR_RETURN(0);
    return jlt_registry_intern(JLT_HEAP_TYPES, (jlt_name){.parts = {name}});
}

void jlt_routine_invalidated(jlt_subject routine) {
    if (!jlt_profiler_is_on())
        return;
    JLT_ENTER_OR_RETURN();
    if (!jlt_registry_has(JLT_SUBJECTS, routine)) {
        jlt_drop(JLT_LOSS_UNKNOWN_ID, 1);
    } else if (jlt_routines_prepare()) {
        jlt_buffer record = jlt_record_begin(JLT_RECORD_INVALIDATION);
        jlt_put_varint(&record, routine);
        jlt_put_varint(&record, jlt_now());
        jlt_record_append(&record);
    }
}

void jlt_gc_begin(void) {
    JLT_ENTER_OR_RETURN();
    jlt_routines_pop(running.frame); /* a collector may give up, and begin again */
    running.frame = 0;
    running.sequence = ++collections;
    jlt_probes_gc_begin(running.sequence);
    const jlt_live_tree *tree = jlt_profiler_is_on() ? jlt_routines_prepare() : NULL;
    if (tree) {
        running.cause = tree->current->subject;
        running.cause_kind = tree->current->kind;
        running.frame = jlt_routines_push(JLT_LINK_COLLECTION, JLT_NO_SUBJECT);
    }
    running.start = jlt_now();
}

void jlt_gc_end(uint64_t retained_bytes, uint64_t freed_bytes) {
    JLT_ENTER_OR_RETURN();
    if (!running.sequence)
        return;
    uint64_t now = jlt_now(), duration = now > running.start ? now - running.start : 0;
    jlt_routines_pop(running.frame);
    if (running.frame) {
        jlt_buffer record = jlt_record_begin(JLT_RECORD_COLLECTION);
        const uint64_t fields[] = {running.sequence,   jlt_thread_id(), running.start,
                                   duration,           retained_bytes,  freed_bytes,
                                   running.cause_kind, running.cause};
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
            jlt_put_varint(&record, fields[i]);
        jlt_record_append(&record);
    }
    jlt_probes_gc_end(running.sequence, duration, retained_bytes, freed_bytes);
    running.sequence = running.frame = 0;
}
