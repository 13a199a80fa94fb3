/* What a host reports beside its blocks: counters, and the facts of a compile. */
#include "jl_timing/control.h"
#include "jl_timing/registry.h"
#include "jl_timing/thread.h"
#include "jl_timing/window.h"

void jlt_counter_add(jlt_counter counter, int64_t amount) {
    if (!jlt_is_recording())
        return;
    JLT_ENTER_OR_RETURN();
    if (!counter || !jlt_registry_has(JLT_COUNTERS, counter)) {
        jlt_drop(JLT_LOSS_UNKNOWN_ID, 1);
    } else if (jlt_thread_prepare()) {
        uint32_t event[JLT_MAX_EVENT_WORDS] = {JLT_EVENT_COUNT, counter};
        jlt_wide_write(event + 2, (uint64_t)amount);
        jlt_thread_emit(jlt_own_lane.time, event);
    }
}

/* A compile is known by its subject, its thread and its start. Outside any, the start is now. */
static bool begin_note(jlt_buffer *record, jlt_record_type type, jlt_subject subject) {
    if (!jlt_is_recording() || !jlt_thread_prepare() ||
        !(jlt_profile_is_open() || jlt_window_is_open()))
        return false;
    const jlt_fold *stack = jlt_thread_stack();
    uint32_t depth = stack ? stack->depth : 0;
    if (!subject && stack)
        subject = stack->frames[depth].subject;
    while (depth && !(jlt_zone_flags(stack->frames[depth].zone) & JLT_ZONE_COMPILE))
        depth--;
    *record = jlt_record_begin(type);
    jlt_put_varint(record, subject);
    jlt_put_varint(record, jlt_thread_id());
    jlt_put_varint(record, depth ? stack->frames[depth].start : jlt_now());
    return true;
}

static void end_note(jlt_buffer *record) {
    jlt_window_copy_note(record);
    jlt_record_append(record);
}

static bool is_subject(jlt_subject subject) {
    bool known = jlt_registry_has(JLT_SUBJECTS, subject);
    jlt_drop(JLT_LOSS_UNKNOWN_ID, !known);
    return known;
}

void jlt_compile_set_cause(jlt_subject subject, jlt_reason reason, const char *detail,
                           jlt_subject trigger, const char *file, int line) {
    JLT_ENTER_OR_RETURN();
    jlt_buffer record;
    if (!is_subject(subject) || !is_subject(trigger) ||
        !begin_note(&record, JLT_RECORD_CAUSE, subject))
        return;
    jlt_put_varint(&record, reason);
    jlt_put_varint(&record, trigger);
    jlt_put_varint(&record, line < 0 ? 0 : (uint64_t)line);
    jlt_put_string(&record, file);
    jlt_put_string(&record, detail);
    end_note(&record);
}

void jlt_compile_set_ir_size(jlt_subject subject, uint64_t before, uint64_t after) {
    JLT_ENTER_OR_RETURN();
    jlt_buffer record;
    if (!is_subject(subject) || !begin_note(&record, JLT_RECORD_IR_SIZE, subject))
        return;
    jlt_put_varint(&record, before);
    jlt_put_varint(&record, after);
    end_note(&record);
}
