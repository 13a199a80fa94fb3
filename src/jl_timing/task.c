/* Carrying open blocks from one thread to another. */
#include "jl_timing/block.h"
#include "jl_timing/thread.h"

#include <stdlib.h>

typedef struct lifted_block {
    jlt_zone zone;
    jlt_subject subject;
    uint64_t carried;
    bool ghost;
} lifted_block;

struct jlt_task {
    bool running;
    /* While it runs: what it interrupted. */
    jlt_task *outer;
    uint32_t outer_base;
    /* While it does not: its blocks, outermost first. */
    lifted_block *blocks;
    uint32_t count, capacity;
};

jlt_task *jlt_task_create(void) {
    JLT_ENTER_OR_RETURN(NULL);
    jlt_task *task = calloc(1, sizeof *task);
    if (!task)
        jlt_drop(JLT_LOSS_MEMORY, 1);
    return task;
}

void jlt_task_enter(jlt_task *task) {
    JLT_ENTER_OR_RETURN();
    if (!task || task->running)
        return;
    task->running = true;
    task->outer = jlt_here.task;
    task->outer_base = jlt_here.base;
    jlt_here.task = task;
    jlt_thread_set_base(jlt_thread_depth());
    uint64_t now = task->count && jlt_thread_prepare() ? jlt_now() : 0;
    for (const lifted_block *each = task->blocks; task->count; each++, task->count--) {
        if (jlt_thread_depth() >= JLT_MAX_DEPTH) {
            jlt_drop(JLT_LOSS_DEPTH, 1);
        } else if (jlt_thread_prepare()) {
            uint32_t event[JLT_MAX_EVENT_WORDS];
            jlt_push_write(event, each->zone, each->subject, each->carried, each->ghost);
            jlt_thread_emit(now, event);
            jlt_own_lane.depth++;
        }
    }
}

static bool reserve(jlt_task *task, uint32_t count) {
    if (count <= task->capacity)
        return true;
    lifted_block *blocks = realloc(task->blocks, count * sizeof *blocks);
    if (!blocks) {
        jlt_drop(JLT_LOSS_MEMORY, count);
        return false;
    }
    task->blocks = blocks;
    task->capacity = count;
    return true;
}

static void lift_blocks(jlt_task *task) {
    uint64_t now = jlt_now();
    /* Blocks that the parent process began are not this one's to carry. */
    const jlt_fold *stack = jlt_own_lane.inherited ? NULL : jlt_thread_stack();
    uint32_t count = jlt_own_lane.depth;
    if (!stack || !reserve(task, count)) {
        jlt_blocks_end_to(0, now);
        return;
    }
    if (now < jlt_own_lane.time)
        now = jlt_own_lane.time;
    const jlt_fold_frame *frame = &stack->frames[stack->depth + 1 - count];
    for (task->count = 0; task->count < count; frame++)
        task->blocks[task->count++] = (lifted_block){
            frame->zone, frame->subject, frame->carried + now - frame->start, frame->ghost};
    for (; jlt_own_lane.depth; jlt_own_lane.depth--) {
        jlt_thread_prepare();
        jlt_thread_emit(now, (const uint32_t[JLT_MAX_EVENT_WORDS]){JLT_EVENT_SUSPEND});
    }
}

void jlt_task_leave(jlt_task *task) {
    JLT_ENTER_OR_RETURN();
    jlt_task *found = jlt_here.task;
    while (found && found != task)
        found = found->outer;
    /* Tasks that were entered inside this one are left with it. */
    while (found && found->running) {
        jlt_task *inner = jlt_here.task;
        if (jlt_own_lane.depth)
            lift_blocks(inner);
        inner->running = false;
        jlt_here.task = inner->outer;
        jlt_thread_set_base(inner->outer_base);
    }
}

void jlt_task_free(jlt_task *task) {
    if (!task)
        return;
    jlt_task_leave(task);
    jlt_task_enter(task);
    if (jlt_here.task == task)
        jlt_unwind_to(0);
    jlt_task_leave(task);
    JLT_ENTER();
    free(task->blocks);
    free(task);
}

void jlt_blocks_end_all(void) {
    for (; jlt_here.task; jlt_here.task = jlt_here.task->outer)
        jlt_here.task->running = false;
    jlt_thread_set_base(0);
    if (jlt_own_lane.depth)
        jlt_blocks_end_to(0, jlt_now());
}
