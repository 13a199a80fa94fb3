#include "analysis/import/trace_zones.h"

static jlt_event_kind *intern(jlt_event_kinds *kinds, jlt_map *map, const char *name, size_t size,
                              jlt_clang_event (*classify)(const char *name)) {
    jlt_event_kind *kind = jlt_map_at(map, name, size, sizeof *kind);
    if (!kind || kind->id)
        return kind;
    jlt_put_bytes(&kinds->by_id, &kind, sizeof(jlt_event_kind *));
    if (kinds->by_id.failed)
        return NULL;
    kind->meaning = classify(jlt_map_key(kind));
    kind->id = (uint32_t)JLT_ITEM_COUNT(kinds->by_id, jlt_event_kind *);
    return kind;
}

jlt_event_kind *jlt_event_kind_intern(jlt_event_kinds *kinds, const char *name, size_t size) {
    return intern(kinds, &kinds->events, name, size, jlt_clang_event_classify);
}

jlt_event_kind *jlt_event_kind_intern_pass(jlt_event_kinds *kinds, const char *name, size_t size) {
    return intern(kinds, &kinds->passes, name, size, jlt_clang_pass_classify);
}

void jlt_event_kinds_clear(jlt_event_kinds *kinds) {
    jlt_map_clear(&kinds->events);
    jlt_map_clear(&kinds->passes);
    free(kinds->by_id.data);
}

jlt_zone jlt_event_kind_zone(jlt_event_kind *kind, jlt_stage stage, jlt_names *names) {
    if (kind->zones[stage])
        return kind->zones[stage];
    const jlt_clang_event *event = &kind->meaning;
    jlt_name name = {.zone = {jlt_clang_event_subsystem(event, stage),
                              event->zone ? event->zone : jlt_map_key(kind)}};
    return kind->zones[stage] = jlt_name_intern(&names->of[JLT_ZONES], name);
}
