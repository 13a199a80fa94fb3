#include "hooks/julia/invalidation.h"

#include "hooks/julia/host.h"
#include "hooks/julia/instance.h"
#include "hooks/julia/invalidation_log.h"
#include "hooks/julia/stale_edges.h"
#include "hooks/julia/subjects.h"

#include <errno.h>

typedef struct work {
    size_t world; /* in which it began */
    jlt_subject subject;
} work;

/* A package image is never unloaded, so its code can be kept. */
typedef struct dropped_code {
    object code;
    size_t world;
} dropped_code;

static const julia_version *version;
static size_t (*world_now)(void);
/* These are under jlt_maps_lock. */
static jlt_buffer history; /* work, by world */
static jlt_map dropped_by_instance, methods_by_world;

void invalidation_install(const julia_version *known) {
    world_now = host_symbol("jl_get_world_counter");
    if (world_now && (known->has_forward_edges ? stale_edges_open() : invalidation_log_open()))
        version = known;
    else
        host_note(
            "Not covered: which method invalidated code. This build of Julia lacks the means.");
}

void invalidation_note_work(jlt_subject subject) {
    if (!version)
        return;
    int saved_errno = errno;
    jlt_maps_lock();
    work next = {world_now(), subject};
    size_t count = JLT_ITEM_COUNT(history, work);
    if (count && JLT_ITEMS(history, work)[count - 1].world == next.world)
        history.size -= sizeof next;
    jlt_put_bytes(&history, &next, sizeof next);
    jlt_maps_unlock();
    errno = saved_errno;
}

static jlt_subject work_that_ended(size_t world) {
    jlt_maps_lock();
    const work *items = JLT_ITEMS(history, work);
    size_t low = 0, high = JLT_ITEM_COUNT(history, work);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (items[middle].world <= world)
            low = middle + 1;
        else
            high = middle;
    }
    jlt_subject subject = low ? items[low - 1].subject : JLT_NO_SUBJECT;
    jlt_maps_unlock();
    return subject;
}

static bool uses_log(void) {
    return version && !version->has_forward_edges;
}

void invalidation_begin_change(bool is_image) {
    if (uses_log() && objects_ready())
        invalidation_log_begin(is_image);
}

/* A single method has a world of its own, so it needs no log. */
void invalidation_end_change(object method) {
    if (!uses_log() || !objects_ready())
        return;
    invalidation_log_end(world_now());
    if (object_kind_of(method) != IS_METHOD)
        return;
    int saved_errno = errno;
    size_t world = object_world(method, METHOD_WORLD);
    jlt_subject subject = subject_of_method(method);
    jlt_maps_lock();
    jlt_subject *entry = jlt_map_at(&methods_by_world, &world, sizeof world, sizeof *entry);
    if (entry)
        *entry = subject;
    jlt_maps_unlock();
    errno = saved_errno;
}

void invalidation_after_error(void) {
    if (uses_log())
        invalidation_log_abandon(frames_depth());
}

static jlt_subject method_of_world(size_t world) {
    jlt_maps_lock();
    const jlt_subject *entry = jlt_map_find(&methods_by_world, &world, sizeof world);
    jlt_subject subject = entry ? *entry : JLT_NO_SUBJECT;
    jlt_maps_unlock();
    return subject;
}

void invalidation_note_verified(object code) {
    if (!version || object_kind_of(code) != IS_CODE || object_world(code, CODE_MAX_WORLD) != 0)
        return;
    int saved_errno = errno;
    object instance = instance_of(code);
    jlt_maps_lock();
    dropped_code *entry =
        jlt_map_at(&dropped_by_instance, (const void *)&instance, sizeof(object), sizeof *entry);
    if (entry)
        *entry = (dropped_code){code, world_now()};
    jlt_maps_unlock();
    errno = saved_errno;
}

static dropped_code find_dropped(object instance) {
    jlt_maps_lock();
    const dropped_code *entry =
        jlt_map_find(&dropped_by_instance, (const void *)&instance, sizeof(object));
    dropped_code found = entry ? *entry : (dropped_code){0};
    jlt_maps_unlock();
    return found;
}

/* Of the code that has stopped being valid, that which did so last. */
static object last_stale_code(object instance, object current) {
    object last = NULL;
    for (object code = object_get(instance, INSTANCE_CACHE); object_kind_of(code) == IS_CODE;
         code = object_get(code, CODE_NEXT)) {
        size_t end = object_world(code, CODE_MAX_WORLD);
        if (code != current && end != SIZE_MAX &&
            (!last || end > object_world(last, CODE_MAX_WORLD)))
            last = code;
    }
    return last;
}

jlt_subject invalidation_cause(object instance, object current) {
    if (!instance || !jlt_is_timing() || frames_find(FRAME_IMAGE_COLLECT, NULL))
        return JLT_NO_SUBJECT;
    object stale = last_stale_code(instance, current);
    size_t last_world = stale ? object_world(stale, CODE_MAX_WORLD) : 0;
    jlt_subject definition = JLT_NO_SUBJECT;
    if (version && version->has_forward_edges) {
        dropped_code dropped = last_world ? (dropped_code){0} : find_dropped(instance);
        stale = dropped.code ? dropped.code : stale;
        size_t world = last_world ? last_world + 1 : dropped.code ? dropped.world : world_now();
        definition = stale ? stale_edges_blame(stale, world) : JLT_NO_SUBJECT;
    } else if (version) {
        definition = last_world ? method_of_world(last_world + 1) : JLT_NO_SUBJECT;
        definition = definition ? definition : invalidation_log_find(instance, last_world);
    }
    if (definition || !stale)
        return definition;
    jlt_subject at_work = work_that_ended(last_world);
    return at_work ? subject_of_change(at_work) : subject_of_unseen_change(version && last_world);
}
