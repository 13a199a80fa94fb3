#include "hooks/julia/stale_edges.h"

#include "hooks/julia/host.h"
#include "hooks/julia/instance.h"
#include "hooks/julia/subjects.h"

#include <errno.h>

static object (*matching_methods)(object signature, object table, int limit, int ambiguous,
                                  size_t world, size_t *min, size_t *max, int *has_ambiguity);
static const object *nothing;

typedef struct verdict {
    jlt_subject definition; /* none while the search is inside it, or if it found nothing */
} verdict;
static jlt_map verdicts; /* by code and its last world; under jlt_maps_lock */

bool stale_edges_open(void) {
    const elf_import imports[] = {{"jl_matching_methods", &matching_methods},
                                  {"jl_nothing", &nothing}};
    return !HOST_IMPORT(imports);
}

static object_list edges_of(object code) {
    return object_elements(object_get_named(code, "edges"));
}

static bool is_among(object method, object_list targets) {
    for (size_t i = 0; i < targets.count; i++) {
        object instance = instance_of(targets.items[i]);
        if ((instance ? object_get(instance, INSTANCE_DEF) : targets.items[i]) == method)
            return true;
    }
    return false;
}

/* Of the methods that answer a call and did not when the code was made, the oldest. */
static object newcomer(object code, object signature, object_list expected, size_t world) {
    size_t min = 0, max = SIZE_MAX;
    int has_ambiguity = 0;
    object_list matches = object_elements(
        matching_methods(signature, *nothing, -1, 0, world, &min, &max, &has_ambiguity));
    bool was_dropped = object_world(code, CODE_MAX_WORLD) == 0;
    object oldest = NULL;
    for (size_t i = 0; i < matches.count; i++) {
        object method = object_get_named(matches.items[i], "method");
        if (object_kind_of(method) != IS_METHOD || is_among(method, expected))
            continue;
        size_t since = object_world(method, METHOD_WORLD);
        if ((was_dropped || since == world) &&
            (!oldest || since < object_world(oldest, METHOD_WORLD)))
            oldest = method;
    }
    return oldest;
}

/*
 * An edge is a callee; a count, a signature and that many callees; a binding; a method; or, for
 * `invoke`, a signature and a callee.
 */
static object check_calls(object code, size_t world) {
    object_list edges = edges_of(code);
    object method = NULL;
    for (size_t i = 0; i < edges.count && !method; i++) {
        const object *edge = &edges.items[i];
        object instance = object_kind_of(*edge) == IS_OTHER ? NULL : instance_of(*edge);
        if (instance) {
            method =
                newcomer(code, object_get(instance, INSTANCE_TYPES), (object_list){edge, 1}, world);
        } else if (object_kind_of(*edge) == IS_INT64) {
            size_t count = (size_t)llabs(*(const int64_t *)*edge);
            if (count + 1 >= edges.count - i)
                break;
            method = newcomer(code, edge[1], (object_list){edge + 2, count}, world);
            i += count + 1;
        } else {
            i += !object_is_a(*edge, "Binding") && object_kind_of(*edge) != IS_METHOD;
        }
    }
    return method;
}

/* NULL when out of memory. Verdicts never move, but only the lock makes them safe to read. */
static verdict *look_up(object code, bool *is_new, jlt_subject *definition) {
    const uintptr_t key[] = {(uintptr_t)code, object_world(code, CODE_MAX_WORLD)};
    jlt_maps_lock();
    size_t known = jlt_map_count(&verdicts);
    verdict *found = jlt_map_at(&verdicts, key, sizeof key, sizeof *found);
    *is_new = jlt_map_count(&verdicts) > known;
    *definition = found ? found->definition : JLT_NO_SUBJECT;
    jlt_maps_unlock();
    return found;
}

typedef struct step {
    object code;
    verdict *verdict;
    size_t next_edge;
} step;

/* Returns the verdict that the code has already. If it is new, it goes on the path. */
static jlt_subject enter(jlt_buffer *path, object code) {
    bool is_new;
    jlt_subject definition;
    step next = {code, look_up(code, &is_new, &definition), 0};
    if (is_new)
        jlt_put_bytes(path, &next, sizeof next);
    return definition;
}

/* A callee that went in the same world shares its cause, and costs no look-up of methods. */
static jlt_subject advance(jlt_buffer *path, size_t world) {
    step *last = &JLT_ITEMS(*path, step)[JLT_ITEM_COUNT(*path, step) - 1];
    object_list edges = edges_of(last->code);
    while (last->next_edge < edges.count) {
        object callee = edges.items[last->next_edge++];
        if (object_kind_of(callee) == IS_CODE &&
            object_world(callee, CODE_MAX_WORLD) == object_world(last->code, CODE_MAX_WORLD))
            return enter(path, callee);
    }
    object method = check_calls(last->code, world);
    if (!method)
        path->size -= sizeof *last;
    return method ? subject_of_method(method) : JLT_NO_SUBJECT;
}

jlt_subject stale_edges_blame(object code, size_t world) {
    FRAMES_OWN_COST(causes);
    int saved_errno = errno;
    jlt_buffer path = {0};
    jlt_subject definition = enter(&path, code);
    while (!definition && path.size && !path.failed)
        definition = advance(&path, world);
    jlt_maps_lock();
    for (size_t i = 0; i < JLT_ITEM_COUNT(path, step); i++)
        JLT_ITEMS(path, step)[i].verdict->definition = definition;
    jlt_maps_unlock();
    free(path.data);
    errno = saved_errno;
    return definition;
}
