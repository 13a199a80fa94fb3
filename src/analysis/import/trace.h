/* What the two steps of reading a trace share: trace.c parses its events, and nest.c folds them. */
#ifndef JLT_IMPORT_TRACE_H
#define JLT_IMPORT_TRACE_H

#include "analysis/import/input.h"
#include "analysis/import/timeline.h"
#include "analysis/import/vocabulary.h"

/* The detail of an event that works on the whole module. */
#define JLT_WHOLE_MODULE UINT32_MAX

/* A dataset keeps this from one trace to the next. */
typedef struct jlt_trace_state {
    jlt_vocabulary vocabulary;
    jlt_timeline *timeline;
    struct jlt_nest *nest;

    /* The trace in hand: */
    uint32_t serial;
    bool has_stages;             /* an event marks the back end or the passes before it */
    jlt_trace_event last_module; /* its last OptModule event; all zero if there is none */
} jlt_trace_state;

void jlt_trace_state_free(jlt_trace_state *state);

/* Makes spans of the timeline's events, and adds them to the input's table. */
bool jlt_nest_events(jlt_trace_state *state, jlt_input *input);
void jlt_nest_free(struct jlt_nest *nest);

/* Reports an errno value from the timeline, and returns false. */
bool jlt_trace_cannot_sort(jlt_input *input, int error);

#endif
