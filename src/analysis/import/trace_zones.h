/*
 * The names of a trace's events, and their zones. Each distinct name is classified once for all the
 * traces of a dataset.
 */
#ifndef JLT_IMPORT_TRACE_ZONES_H
#define JLT_IMPORT_TRACE_ZONES_H

#include "jl_timing/bytes.h"
#include "jl_timing/jl_timing.h"
#include "jl_timing/names.h"
#include "map/map.h"
#include "symbols/clang_events.h"

typedef struct jlt_event_kind {
    uint32_t id;
    jlt_clang_event meaning;
    jlt_zone zones[JLT_STAGES]; /* 0 until a span needs it */
} jlt_event_kind;

/* All zero is empty. Ids count from 1, and a kind never moves. */
typedef struct jlt_event_kinds {
    jlt_map events, passes; /* name -> jlt_event_kind */
    jlt_buffer by_id;       /* jlt_event_kind * */
} jlt_event_kinds;

void jlt_event_kinds_clear(jlt_event_kinds *kinds);

/* The kind of an event with this name. NULL when out of memory. */
jlt_event_kind *jlt_event_kind_intern(jlt_event_kinds *kinds, const char *name, size_t size);

/* The same for a RunPass event, whose detail is the name of the pass. */
jlt_event_kind *jlt_event_kind_intern_pass(jlt_event_kinds *kinds, const char *name, size_t size);

static inline jlt_event_kind *jlt_event_kind_get(const jlt_event_kinds *kinds, uint32_t id) {
    return JLT_ITEMS(kinds->by_id, jlt_event_kind *)[id - 1];
}

/* The zone of such an event in this stage. 0 when out of memory. */
jlt_zone jlt_event_kind_zone(jlt_event_kind *kind, jlt_stage stage, jlt_names *names);

#endif
