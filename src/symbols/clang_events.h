/*
 * What the time-trace events of clang, lld and rustc mean, one event at a time, so that trace files
 * and live hooks give the same zones and subjects. Thread-safe.
 */
#ifndef JLT_SYMBOLS_CLANG_EVENTS_H
#define JLT_SYMBOLS_CLANG_EVENTS_H

#include "symbols/symbol.h"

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

typedef struct jlt_clang_event {
    jlt_role role;
    jlt_stage stage;
    const char *subsystem, *zone; /* NULL: that of the stage, and the event's own name */
    bool yields;                  /* it may end inside a header that began inside it */
    bool on_module;               /* whatever its detail says */
    bool on_variable;             /* its entity may be local to a function */
    bool proves_clang;
    bool compiles;     /* it is the whole of a run of clang: lld and rustc have no such event */
    bool links;        /* among passes, it is a step of link-time optimisation and no pass */
    bool waits;        /* for the threads of ThinLTO */
    bool may_wait;     /* it does if there are other threads, and no event says that it waits */
    bool marks_passes; /* it says whether the passes inside optimise or emit */
} jlt_clang_event;

jlt_clang_event jlt_clang_event_classify(const char *name);

/* The same for an event of JLT_ROLE_PASS, by its detail, which is the name of the pass. */
jlt_clang_event jlt_clang_pass_classify(const char *name);

/* The subsystem of its zone. `stage` is its own, or else that of the event around it. */
const char *jlt_clang_event_subsystem(const jlt_clang_event *event, jlt_stage stage);

/* Does the event stay with the subject around it, although its detail names an entity? */
bool jlt_clang_detail_is_ignored(const jlt_clang_event *event, const char *detail);

/*
 * The names of the subject that a detail stands for: a header, an entity, a symbol or a module.
 * *file is NULL if the detail names none. The caller clears `names` and frees *file. Returns false,
 * with nothing to free, when out of memory.
 */
bool jlt_clang_detail_names(jlt_role role, const char *detail, const jlt_demanglers *with,
                            jlt_symbol *names, char **file);

#endif
