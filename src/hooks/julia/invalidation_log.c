/*
 * The log is a flat vector. These are the entries that count, with C for an invalidated instance:
 *
 *     C, depth ... method, "jl_method_table_insert"     a method was added
 *     call, "insert_backedges_callee", N, new methods   an image's call N has other targets now
 *     C, "verify_methods", N or another such C          and its callers are dropped
 */
#include "hooks/julia/invalidation_log.h"

#include "hooks/julia/host.h"
#include "hooks/julia/subjects.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

typedef struct blame {
    jlt_subject definition;
    size_t world; /* in which it was logged */
    bool was_dropped;
} blame;

static object (*switch_log)(int on);
static const object *julia_log;

static jlt_map blames; /* by instance; under jlt_maps_lock */

/*
 * Julia would crash if two threads wrote to the log at once. So an image gets the log only if no
 * other thread is adding methods, and one that starts to meanwhile waits for that image.
 */
enum { LOGGING = -1 };
static atomic_int changers; /* how many threads are adding methods, or LOGGING */
static object our_log;
static size_t first_unread;
static void (*safepoint)(void);
static _Thread_local struct {
    size_t depth; /* of the frame that makes this thread a changer, or 0 */
    bool has_log;
} here;

bool invalidation_log_open(void) {
    switch_log = host_runtime_function("jl_debug_method_invalidation");
    safepoint = host_symbol("jl_gc_safepoint");
    julia_log = switch_log ? (const object *)elf_first_variable(switch_log) : NULL;
    return julia_log && safepoint;
}

static void set_blame(object instance, blame value) {
    jlt_maps_lock();
    blame *entry = jlt_map_at(&blames, (const void *)&instance, sizeof(object), sizeof *entry);
    if (entry)
        *entry = value;
    jlt_maps_unlock();
}

jlt_subject invalidation_log_find(object instance, size_t last_world) {
    jlt_maps_lock();
    const blame *entry = jlt_map_find(&blames, (const void *)&instance, sizeof(object));
    bool fits = entry && (last_world ? entry->world > last_world : entry->was_dropped);
    jlt_subject definition = fits ? entry->definition : JLT_NO_SUBJECT;
    jlt_maps_unlock();
    return definition;
}

static bool has_tag(object_list log, size_t at, const char *tag, size_t items_after) {
    return at + 1 + items_after < log.count && object_kind_of(log.items[at + 1]) == IS_STRING &&
           strcmp(object_name(log.items[at + 1]), tag) == 0;
}

static void read_insertion(object_list log, size_t first, size_t method, size_t world) {
    blame value = {subject_of_method(log.items[method]), world, false};
    for (size_t i = first; i < method; i++)
        if (object_kind_of(log.items[i]) == IS_INSTANCE && object_is_a(log.items[i + 1], "Int32"))
            set_blame(log.items[i], value);
}

static void read_changed_call(jlt_map *calls, object number, object targets) {
    object_list methods = object_elements(targets);
    object method = methods.count ? methods.items[0] : targets;
    jlt_subject *definition = object_is_a(number, "Int32")
                                  ? jlt_map_at(calls, number, sizeof(int32_t), sizeof *definition)
                                  : NULL;
    if (definition)
        *definition =
            object_kind_of(method) == IS_METHOD ? subject_of_method(method) : JLT_NO_SUBJECT;
}

static void read_dropped(const jlt_map *calls, object instance, object cause, size_t world) {
    const jlt_subject *of_call =
        object_is_a(cause, "Int32") ? jlt_map_find(calls, cause, sizeof(int32_t)) : NULL;
    jlt_subject definition = of_call ? *of_call : invalidation_log_find(cause, 0);
    set_blame(instance,
              (blame){definition ? definition : subject_of_unseen_change(false), world, true});
}

static void read_log(object_list log, size_t first, size_t world) {
    jlt_map calls = {0};
    for (size_t at = first; at < log.count; at++) {
        const object *item = &log.items[at];
        if (object_kind_of(*item) == IS_METHOD && has_tag(log, at, "jl_method_table_insert", 0)) {
            read_insertion(log, first, at, world);
            first = at;
        } else if (has_tag(log, at, "insert_backedges_callee", 2)) {
            read_changed_call(&calls, item[2], item[3]);
        } else if (has_tag(log, at, "verify_methods", 1)) {
            read_dropped(&calls, *item, item[2], world);
        }
    }
    jlt_map_clear(&calls);
}

/* False after some seconds, so that an image whose end we missed cannot hang the host. */
static bool join_changers(void) {
    enum { NAP_US = 500, MOST_NAPS = 20000 };
    int saved_errno = errno, naps = 0;
    for (int seen = changers; naps < MOST_NAPS; seen = changers) {
        if (seen != LOGGING && atomic_compare_exchange_weak(&changers, &seen, seen + 1))
            break;
        if (seen == LOGGING) {
            safepoint();
            usleep(NAP_US);
            naps++;
        }
    }
    errno = saved_errno;
    return naps < MOST_NAPS;
}

void invalidation_log_begin(bool is_image) {
    int none = 0;
    if (here.depth || !frames_depth())
        return;
    here.has_log = is_image && atomic_compare_exchange_strong(&changers, &none, LOGGING);
    if (!here.has_log && !join_changers())
        return;
    here.depth = frames_depth();
    if (!here.has_log)
        return;
    first_unread = object_elements(*julia_log).count;
    our_log = *julia_log ? NULL : switch_log(true);
}

static void leave(void) {
    if (here.has_log && our_log && *julia_log == our_log)
        switch_log(false);
    if (here.has_log)
        changers = 0;
    else
        changers--;
    here.depth = 0;
}

void invalidation_log_end(size_t world) {
    if (!here.depth || frames_depth() > here.depth)
        return;
    int saved_errno = errno;
    if (here.has_log)
        read_log(object_elements(*julia_log), first_unread, world);
    leave();
    errno = saved_errno;
}

void invalidation_log_abandon(size_t depth) {
    if (depth < here.depth)
        leave();
}
