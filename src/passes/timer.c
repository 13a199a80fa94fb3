/* The stack of running passes. */
#include "passes/timer.h"

#include "jl_timing/subject_kind.h"
#include "passes/zones.h"

#include <errno.h>

typedef struct jlt_pass_frame frame;

_Thread_local jlt_pass_timer *jlt_current_pass_timer;

jlt_subject jlt_subject_of_module(const char *name, size_t length) {
    int saved_errno = errno;
    char *instance = jlt_subject_spell(JLT_SUBJECT_MODULE, name, length);
    jlt_subject subject = instance ? jlt_subject_intern(instance, NULL, NULL, 0) : JLT_NO_SUBJECT;
    free(instance);
    errno = saved_errno;
    return subject;
}

void jlt_pass_timer_begin(jlt_pass_timer *timer, jlt_pass_kind kind, jlt_pass_subjects subjects,
                          uint64_t start) {
    jlt_zone pipeline = jlt_zone_of_pipeline(kind);
    timer->subjects = subjects;
    timer->outer = jlt_current_pass_timer;
    timer->machine_code_manager = NULL;
    timer->depth = 0;
    timer->frames[0] = (frame){.subject = subjects.module,
                               .zone = pipeline,
                               .block = jlt_block_begin_at(pipeline, subjects.module, start)};
    jlt_current_pass_timer = timer;
}

void jlt_pass_timer_end(jlt_pass_timer *timer) {
    jlt_block_end(timer->frames[0].block);
    jlt_current_pass_timer = timer->outer;
}

static jlt_subject subject_of(const jlt_pass_subjects *subjects, LLVMValueRef function) {
    jlt_subject subject = function && subjects->of_function
                              ? subjects->of_function(subjects->context, function)
                              : JLT_NO_SUBJECT;
    return subject ? subject : subjects->module;
}

void jlt_pass_enter_zone(jlt_pass_timer *timer, jlt_zone zone, LLVMValueRef function) {
    size_t depth = timer->depth++;
    if (depth >= JLT_MAX_PASS_DEPTH - 1)
        return;
    const frame *parent = &timer->frames[depth];
    frame *next = &timer->frames[depth + 1];
    /* While work on a function goes on, its address cannot pass to another. */
    jlt_subject subject =
        function == parent->function ? parent->subject : subject_of(&timer->subjects, function);
    /* A manager directly inside another adds nothing, unless the subject changes. */
    bool adds_nothing =
        zone == timer->frames[0].zone && zone == parent->zone && subject == parent->subject;
    *next = (frame){.function = function, .subject = subject, .zone = zone};
    if (!adds_nothing)
        next->block = jlt_block_begin(zone, subject);
}

void jlt_pass_enter(jlt_pass_timer *timer, jlt_pass_kind kind, const char *name, size_t length,
                    LLVMValueRef function) {
    jlt_pass_enter_zone(timer, jlt_zone_of_pass(kind, name, length), function);
}

static const frame *innermost(const jlt_pass_timer *timer) {
    return &timer
                ->frames[timer->depth < JLT_MAX_PASS_DEPTH ? timer->depth : JLT_MAX_PASS_DEPTH - 1];
}

static void pop(jlt_pass_timer *timer) {
    if (timer->depth < JLT_MAX_PASS_DEPTH && timer->frames[timer->depth].block)
        jlt_block_end(timer->frames[timer->depth].block);
    timer->depth--;
}

void jlt_pass_leave(jlt_pass_timer *timer) {
    if (innermost(timer)->is_function_group)
        pop(timer);
    if (timer->depth)
        pop(timer);
}

LLVMValueRef jlt_pass_function(const jlt_pass_timer *timer) {
    return innermost(timer)->function;
}

void jlt_pass_join_group(jlt_pass_timer *timer, LLVMValueRef function, const void *manager) {
    if (innermost(timer)->is_function_group) {
        if (innermost(timer)->function == function)
            return;
        pop(timer);
    }
    /* A group is never the last frame, which stands in for all that are deeper. */
    if (!function || timer->depth >= JLT_MAX_PASS_DEPTH - 2)
        return;
    jlt_block around = manager == timer->machine_code_manager && timer->subjects.begin_machine_code
                           ? timer->subjects.begin_machine_code(timer->subjects.context, function)
                           : 0;
    jlt_pass_enter_zone(timer, timer->frames[0].zone, function);
    frame *group = &timer->frames[timer->depth];
    group->is_function_group = true;
    if (around)
        group->block = around;
}
