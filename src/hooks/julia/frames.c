#include "hooks/julia/frames.h"

#include "hooks/julia/compile_total.h"
#include "hooks/julia/host.h"

#include <errno.h>

jlt_subject frames_own_subject;
atomic_int frames_users = 1;
static jlt_subject collections;
static uint64_t (*time_in_collections)(void);
static void *(*running_task)(void);

static _Thread_local struct {
    jlt_buffer frames; /* all that were ever needed, of which `depth` are open */
    size_t depth;
    void *task;
    uint64_t last; /* of the last change */
    uint64_t collections_seen;
    size_t compiling, recompiling; /* the depth of the outermost frame that does, or 0 */
    uint64_t compiling_since;
} here;

void *frames_running_task(void) {
    return running_task ? running_task() : NULL;
}

size_t frames_depth(void) {
    return here.depth;
}

frame *frames_at(size_t depth) {
    return depth ? &JLT_ITEMS(here.frames, frame)[depth - 1] : NULL;
}

frame *frames_top(frame_kind kind) {
    frame *top = frames_at(here.depth);
    return top && top->kind == kind ? top : NULL;
}

size_t frames_find(frame_kind kind, const void *key) {
    size_t depth = here.depth;
    while (depth && (frames_at(depth)->kind != kind || (key && frames_at(depth)->key != key)))
        depth--;
    return depth;
}

/* Inference and emission stand still while another thread collects. LLVM's passes go on. */
static uint64_t report_wait(uint64_t now) {
    uint64_t total = time_in_collections ? time_in_collections() : 0;
    uint64_t wait = total - here.collections_seen;
    here.collections_seen = total;
    if (!wait || !(frames_top(FRAME_INFERENCE) || frames_top(FRAME_INFERENCE_ROOT) ||
                   frames_top(FRAME_CODEGEN)))
        return 0;
    wait = wait < now - here.last ? wait : now - here.last;
    jlt_block_end_at(
        jlt_block_begin_at(ZONE(JLT_SUBSYSTEM_WAITING, "collection"), collections, now - wait),
        now);
    return wait;
}

static uint64_t tick(void) {
    uint64_t now = jlt_now();
    now = now > here.last ? now : here.last;
    uint64_t wait = report_wait(now);
    if (here.depth)
        frames_at(here.depth)->self_ns += now - here.last - wait;
    return here.last = now;
}

uint64_t frames_take_interval(uint64_t *start) {
    uint64_t now = jlt_now();
    bool waited = now > here.last && report_wait(now);
    *start = here.last;
    here.last = now > here.last ? now : here.last;
    return waited ? 0 : here.last - *start;
}

static bool make_room(void) {
    int saved_errno = errno;
    here.frames.failed = false;
    if (here.depth == JLT_ITEM_COUNT(here.frames, frame))
        jlt_put_bytes(&here.frames, &(frame){0}, sizeof(frame));
    errno = saved_errno;
    return !here.frames.failed;
}

bool frames_in_compiler(void) {
    return here.compiling != 0;
}

bool frames_in_recompile(void) {
    return here.recompiling != 0;
}

jlt_block frames_begin_recompile(jlt_subject instance, jlt_subject definition, uint64_t time) {
    jlt_block outer = jlt_block_begin_at(ZONE("COMPILE", "invalidation"), definition, time);
    jlt_block_begin_at(ZONE("COMPILE", JLT_ZONE_RECOMPILE), instance, time);
    return outer;
}

/* Returns the outermost. A call site lies around the recompile that it caused. */
static jlt_block begin_blocks(const frame *item, uint64_t now) {
    bool is_call = item->kind == FRAME_DISPATCH;
    jlt_block first = is_call ? jlt_block_begin_at(item->zone, item->subject, now) : 0;
    if (item->invalidated_by && !here.recompiling) {
        here.recompiling = here.depth + 1;
        jlt_block recompile = frames_begin_recompile(is_call ? item->call.callee : item->subject,
                                                     item->invalidated_by, now);
        first = first ? first : recompile;
    }
    jlt_block own = is_call ? 0 : jlt_block_begin_at(item->zone, item->subject, now);
    return first ? first : own;
}

size_t frames_push(frame item, jlt_zone zone) {
    if (!make_room())
        return jlt_block_begin(0, JLT_NO_SUBJECT); /* dropped, and counted */
    uint64_t idle_since = here.last, now = tick();
    if (here.depth == 0) {
        here.task = frames_running_task();
        frames_users++;
    }
    if (!here.compiling && item.kind <= LAST_FRAME_OF_COMPILER) {
        compile_total_begin(idle_since, now);
        here.compiling = here.depth + 1;
        here.compiling_since = now;
    }
    item.zone = zone;
    item.block = begin_blocks(&item, now);
    *frames_at(++here.depth) = item;
    return here.depth;
}

static void end_at(size_t depth, uint64_t time) {
    if (depth == 1 && here.depth)
        frames_users--;
    while (here.depth >= depth)
        jlt_block_end_at(frames_at(here.depth--)->block, time);
    if (here.recompiling >= depth)
        here.recompiling = 0;
    if (here.compiling >= depth) {
        here.compiling = 0;
        compile_total_end(time - here.compiling_since);
    }
}

void frames_pop(size_t depth) {
    if (depth && depth <= here.depth)
        end_at(depth, tick());
}

__attribute__((noinline)) static void touch_stack(void) {
    enum { PAGE = 4096, NEEDED = 8 * PAGE };
    volatile char room[NEEDED];
    for (int at = NEEDED - 1; at > 0; at -= PAGE)
        room[at] = 0;
    (void)room;
}

/* The depth of the outermost frame whose C frame is not above this address, or 0. */
static size_t first_left(const void *stack) {
    size_t first = 0;
    for (size_t depth = here.depth; depth; depth--) {
        const void *owner = frames_at(depth)->stack;
        if (owner && (uintptr_t)owner > (uintptr_t)stack)
            break;
        first = owner ? depth : first;
    }
    return first;
}

/* What was left is ended when it was last seen, so that it is not charged for the run time. */
void frames_arrive(const void *stack) {
    touch_stack();
    bool other_task = here.depth && running_task && running_task() != here.task;
    size_t left = other_task ? 1 : first_left(stack);
    if (left)
        end_at(left, here.last);
}

void frames_unwind(const void *stack) {
    frames_pop(first_left(stack));
}

jlt_buffer frames_suspend(void) {
    int saved_errno = errno;
    jlt_buffer suspended = {0};
    jlt_put_bytes(&suspended, here.frames.data, here.depth * sizeof(frame));
    frames_pop(1);
    errno = saved_errno;
    return suspended;
}

void frames_resume(jlt_buffer suspended) {
    const frame *items = JLT_ITEMS(suspended, frame);
    for (size_t i = 0; i < JLT_ITEM_COUNT(suspended, frame); i++)
        frames_push(items[i], items[i].zone);
    free(suspended.data);
}

static void collection_starts(int full) {
    (void)full;
    jlt_zone zone = here.compiling ? ZONE(JLT_SUBSYSTEM_GC, JLT_ZONE_GC_IN_COMPILE)
                                   : ZONE(JLT_SUBSYSTEM_GC, "at run time");
    frames_push((frame){.kind = FRAME_COLLECTION, .subject = collections}, zone);
}

static void collection_ends(int full) {
    (void)full;
    frames_pop(frames_find(FRAME_COLLECTION, NULL));
}

void frames_install(bool with_collector) {
    frames_own_subject = jlt_subject_intern("[jl_timing]", NULL, NULL, 0);
    collections = jlt_subject_intern("[collections]", NULL, NULL, 0);
    void (*before)(void (*)(int), int), (*after)(void (*)(int), int);
    const elf_import imports[] = {{"jl_gc_set_cb_pre_gc", &before},
                                  {"jl_gc_set_cb_post_gc", &after},
                                  {"jl_gc_total_hrtime", &time_in_collections},
                                  {"jl_get_pgcstack", &running_task}};
    const char *missing = HOST_IMPORT(imports);
    if (missing) {
        host_note("Not covered: collections. This build of Julia lacks %s.", missing);
        return;
    }
    if (!with_collector) {
        time_in_collections = NULL;
        return;
    }
    before(collection_starts, true);
    after(collection_ends, true);
}

void frames_report_rest(void) {
    compile_total_report_rest(here.last, jlt_now());
}

void frames_finish(void) {
    frames_pop(1);
    frames_report_rest();
}
