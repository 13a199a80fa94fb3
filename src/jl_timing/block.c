/*
 * Beginning and ending blocks. The usual case is that of jl_timing_inline.h, which reads the cycle
 * counter and appends one event. Everything else takes the general path.
 */
#include "jl_timing/block.h"

#include "jl_timing/clock.h"
#include "jl_timing/code_log.h"
#include "jl_timing/control.h"
#include "jl_timing/probes.h"
#include "jl_timing/registry.h"
#include "jl_timing/thread.h"

#define READ_THE_CLOCK UINT64_MAX

static jlt_subject inherited_subject(void) {
    const jlt_fold *stack = jlt_thread_stack();
    return stack ? stack->frames[stack->depth].subject : JLT_NO_SUBJECT;
}

/* The clock is read last, so that the recorder's own work stays outside the block. */
__attribute__((noinline)) static jlt_block begin_general(jlt_zone zone, jlt_subject subject,
                                                         uint64_t time) {
    JLT_ENTER_OR_RETURN(0);
    unsigned flags = jlt_zone_flags(zone);
    if (!flags || !jlt_registry_has(JLT_SUBJECTS, subject)) {
        jlt_drop(zone ? JLT_LOSS_UNKNOWN_ID : JLT_LOSS_MEMORY, 1);
        return 0;
    }
    bool traced = jlt_tracer_attached(), recorded = jlt_is_recording() && flags & JLT_ZONE_ON;
    if (!recorded && !traced && !subject)
        return 0;
    if (jlt_thread_depth() >= JLT_MAX_DEPTH) {
        jlt_drop(JLT_LOSS_DEPTH, 1);
        return 0;
    }
    if (!jlt_thread_prepare())
        return 0;
    if (traced)
        jlt_probes_start(zone, subject ? subject : inherited_subject());
    uint32_t event[JLT_MAX_EVENT_WORDS] = {subject ? JLT_EVENT_BEGIN_ON : JLT_EVENT_BEGIN, zone,
                                           subject};
    if (!recorded)
        jlt_push_write(event, zone, subject, 0, true);
    jlt_thread_emit(time == READ_THE_CLOCK ? jlt_now() : time, event);
    return ++jlt_own_lane.depth;
}

bool jlt_is_timing(void) {
    return JLT_COMPILED_IN && (jlt_is_recording() || jlt_tracer_attached());
}

bool jlt_is_active(void) {
    return jlt_is_timing() || jlt_code_log_is_watched();
}

__attribute__((flatten)) jlt_block jlt_block_begin(jlt_zone zone, jlt_subject subject) {
    jlt_block block;
    if (JLT_LIKELY(jlt_hot_mode() == JLT_MODE_INLINE && zone < JLT_MAX_ZONES &&
                   jlt_lane_begin(&jlt_own_lane, zone, subject, &block)))
        return block;
    return jlt_is_timing() ? begin_general(zone, subject, READ_THE_CLOCK) : 0;
}

__attribute__((noinline)) static jlt_block begin_first(jlt_site *site, jlt_subject subject) {
    jlt_zone zone = jlt_zone_intern(site->subsystem, site->name);
    if (!zone)
        return 0;
    if (zone < JLT_MAX_ZONES)
        __atomic_store_n(&site->zone, zone, __ATOMIC_RELEASE);
    return begin_general(zone, subject, READ_THE_CLOCK);
}

jlt_block jlt_site_begin(jlt_site *site, jlt_subject subject) {
    jlt_zone zone = __atomic_load_n(&site->zone, __ATOMIC_ACQUIRE);
    if (JLT_LIKELY(zone))
        return jlt_block_begin(zone, subject);
    return jlt_is_timing() ? begin_first(site, subject) : 0;
}

jlt_block jlt_block_begin_named(const char *subsystem, const char *zone, jlt_subject subject) {
    return jlt_is_timing() ? begin_first(&(jlt_site){subsystem, zone, 0}, subject) : 0;
}

jlt_block jlt_block_begin_at(jlt_zone zone, jlt_subject subject, uint64_t time) {
    return jlt_is_timing() ? begin_general(zone, subject, time) : 0;
}

void jlt_blocks_end_to(uint32_t depth, uint64_t time) {
    for (; jlt_own_lane.depth > depth; jlt_own_lane.depth--) {
        if (jlt_own_lane.depth == jlt_own_lane.inherited) {
            jlt_own_lane.inherited--;
            jlt_here.inherited--;
            continue;
        }
        jlt_thread_prepare();
        const jlt_fold *stack = jlt_tracer_attached() ? jlt_thread_stack() : NULL;
        jlt_fold_frame frame = stack ? stack->frames[stack->depth] : (jlt_fold_frame){0};
        time = jlt_thread_emit(time, (const uint32_t[JLT_MAX_EVENT_WORDS]){JLT_EVENT_END});
        if (stack)
            jlt_probes_end(frame.zone, frame.subject, frame.carried + time - frame.start);
    }
}

/* Ends blocks until `keep` of the running task's are left. */
__attribute__((noinline)) static void end_general(uint32_t keep, uint64_t time) {
    if (keep >= jlt_own_lane.depth)
        return;
    JLT_ENTER_OR_RETURN();
    jlt_blocks_end_to(keep, time == READ_THE_CLOCK ? jlt_now() : time);
}

__attribute__((flatten)) void jlt_block_end(jlt_block block) {
    if (block && !jlt_lane_end(&jlt_own_lane, block))
        end_general(block - 1, READ_THE_CLOCK);
}

__attribute__((flatten)) jlt_block jlt_block_switch(jlt_block block, jlt_zone zone,
                                                    jlt_subject subject) {
    jlt_lane *lane = &jlt_own_lane;
    if (JLT_LIKELY(block && zone < JLT_MAX_ZONES && jlt_lane_can_end(lane, block) &&
                   jlt_hot_takes(zone, subject) &&
                   jlt_lane_append(lane, true, true, zone, subject, block)))
        return block;
    jlt_block_end(block);
    return jlt_block_begin(zone, subject);
}

void jlt_block_end_at(jlt_block block, uint64_t time) {
    end_general(block - 1, time); /* 0 wraps, and so keeps them all */
}

jlt_subject jlt_subject_current(void) {
    JLT_ENTER_OR_RETURN(JLT_NO_SUBJECT);
    return inherited_subject();
}

jlt_mark jlt_mark_get(void) {
    return jlt_own_lane.depth;
}

void jlt_unwind_to(jlt_mark mark) {
    jlt_thread_recover();
    end_general(mark, READ_THE_CLOCK);
}
