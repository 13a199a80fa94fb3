/*
 * What the name of one of clang's events means: its zone, and what its detail names. Each distinct
 * name is classified once for all the traces of a dataset.
 */
#ifndef JLT_IMPORT_TRACE_ZONES_H
#define JLT_IMPORT_TRACE_ZONES_H

#include "jl_timing/bytes.h"
#include "jl_timing/jl_timing.h"
#include "jl_timing/names.h"
#include "map/map.h"

/* The part of the compiler that an event lies in. */
typedef enum jlt_stage {
    JLT_STAGE_OF_PARENT,
    JLT_STAGE_FRONT,
    JLT_STAGE_OPT,
    JLT_STAGE_LOOPS, /* where a detail names a loop */
    JLT_STAGE_EMIT,
    JLT_STAGE_LINK,
    JLT_STAGES
} jlt_stage;

/* What an event's detail names. */
typedef enum jlt_role {
    JLT_ROLE_NONE,
    JLT_ROLE_HEADER,
    JLT_ROLE_ENTITY, /* a template's instance or a function, as the source spells it */
    JLT_ROLE_SYMBOL,
    JLT_ROLE_MODULE,
    JLT_ROLE_PASS,
    JLT_ROLE_UNIT,     /* what a pass ran on: "[module]", "symbol", "(symbol, ...)" or a loop */
    JLT_ROLE_ANALYSED, /* the same for an analysis, which may also run on a declaration */
    JLT_ROLE_SUMMARY,  /* nothing: the event repeats the time of others */
    JLT_ROLES
} jlt_role;

typedef struct jlt_event_kind {
    uint32_t id;
    jlt_role role;
    jlt_stage stage;
    const char *subsystem, *zone; /* NULL: that of the stage, and the event's own name */
    bool yields;                  /* it may end inside a header that began inside it */
    bool on_module;               /* whatever its detail says */
    bool proves_clang;
    bool marks_passes;          /* it says whether the passes inside optimise or emit */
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
