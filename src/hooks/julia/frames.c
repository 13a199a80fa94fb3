#include "hooks/julia/frames.h"

#include "hooks/julia/compile_total.h"
#include "hooks/julia/host.h"
#include "jl_timing/bytes.h"

#include <errno.h>

jlt_subject frames_own_subject;
static jlt_subject collections;
static uint64_t (*time_in_collections)(void);
static void *(*running_task)(void);

static _Thread_local struct {
    jlt_buffer frames; /* all that were ever needed, of which `depth` are open */
    size_t depth;
    void *task;
    uint64_t start, last; /* of the outermost frame; of the last change */
    uint64_t collections_seen;
    struct {
        jlt_block block;
        size_t depth;   /* of the frame that it ends with, or 0 */
        bool is_inside; /* of that frame, and not around it */
        jlt_subject just_inferred;
    } recompile;
} here;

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
    jlt_block_end_at(jlt_block_begin_at(ZONE(JLT_SUBSYSTEM_GC, "waiting"), collections, now - wait),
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

bool frames_in_recompile(void) {
    return here.recompile.depth != 0;
}

/* The span of a call into inference lasts to its end, and again for the emission that follows. */
static void begin_recompile(const frame *item, uint64_t now) {
    jlt_subject subject = item->recompile ? item->subject : JLT_NO_SUBJECT;
    if (item->kind == FRAME_CODEGEN && here.recompile.just_inferred)
        subject = here.recompile.just_inferred;
    else if (item->kind != FRAME_COLLECTION)
        here.recompile.just_inferred = JLT_NO_SUBJECT;
    if (!subject || frames_find(FRAME_IMAGE_COLLECT, NULL))
        return;
    here.recompile.is_inside = item->kind == FRAME_INFERENCE && frames_top(FRAME_INFERENCE_ROOT);
    if (here.recompile.is_inside)
        here.recompile.just_inferred = subject;
    here.recompile.depth = here.depth + !here.recompile.is_inside;
    here.recompile.block = jlt_block_begin_at(ZONE("COMPILE", JLT_ZONE_RECOMPILE), subject, now);
}

size_t frames_push(frame item, jlt_zone zone) {
    if (!make_room())
        return jlt_block_begin(0, JLT_NO_SUBJECT); /* dropped, and counted */
    uint64_t idle_since = here.last, now = tick();
    if (here.depth == 0) {
        compile_total_report_rest(idle_since, now);
        here.start = now;
        here.task = running_task ? running_task() : NULL;
    }
    if (!frames_in_recompile())
        begin_recompile(&item, now);
    item.block = jlt_block_begin_at(zone, item.subject, now);
    *frames_at(++here.depth) = item;
    return here.depth;
}

static void end_top(uint64_t time) {
    bool ends_recompile = here.recompile.depth == here.depth;
    if (ends_recompile && here.recompile.is_inside)
        jlt_block_end_at(here.recompile.block, time);
    jlt_block_end_at(frames_at(here.depth--)->block, time);
    if (ends_recompile && !here.recompile.is_inside)
        jlt_block_end_at(here.recompile.block, time);
    if (ends_recompile)
        here.recompile.depth = 0;
}

static void end_at(size_t depth, uint64_t time) {
    frame_kind outermost = frames_at(1)->kind;
    while (here.depth >= depth)
        end_top(time);
    if (here.depth == 0 && outermost != FRAME_COLLECTION && outermost != FRAME_IMAGE_WRITE)
        compile_total_add_timed(time - here.start);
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

/* What was left is ended when it was last seen, so that it is not charged for the run time. */
void frames_arrive(const void *stack) {
    touch_stack();
    if (here.depth && running_task && running_task() != here.task)
        end_at(1, here.last);
    for (size_t depth = here.depth; depth; depth--) {
        const void *owner = frames_at(depth)->stack;
        if (owner && (uintptr_t)owner > (uintptr_t)stack)
            break;
        if (owner)
            end_at(depth, here.last);
    }
}

static void collection_starts(int full) {
    (void)full;
    jlt_zone zone = here.depth ? ZONE(JLT_SUBSYSTEM_GC, JLT_ZONE_GC_IN_COMPILE)
                               : ZONE(JLT_SUBSYSTEM_GC, "at run time");
    frames_push((frame){.kind = FRAME_COLLECTION, .subject = collections}, zone);
}

static void collection_ends(int full) {
    (void)full;
    frames_pop(frames_find(FRAME_COLLECTION, NULL));
}

void frames_install(void) {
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
    before(collection_starts, true);
    after(collection_ends, true);
}

void frames_finish(void) {
    frames_pop(1);
    compile_total_report_rest(here.last, jlt_now());
}
