/*
 * What the steps of reading a trace share:
 *
 *     trace_json.c   collects each event's fields from yajl
 *     trace_event.c  checks them, and interns the event's name and detail
 *     trace_sort.c   sorts the events, parents first
 *     trace_spans.c  nests them, and adds the spans to the input's table
 */
#ifndef JLT_IMPORT_TRACE_READER_H
#define JLT_IMPORT_TRACE_READER_H

#include "analysis/import/trace.h"
#include "analysis/import/trace_sort.h"
#include "analysis/import/trace_subjects.h"

/* The detail of an event that works on the whole module. */
#define JLT_WHOLE_MODULE UINT32_MAX

#define JLT_TEXT_IS(text, size, word)                                                              \
    ((size) == sizeof(word) - 1 && memcmp(text, word, sizeof(word) - 1) == 0)

struct jlt_trace_state {
    jlt_event_kinds kinds;
    jlt_details details;
    jlt_event_sorter *sorter;
    struct jlt_span_builder *spans;
    uint32_t serial; /* of the trace that is being read */
};

typedef struct jlt_trace_thread {
    uint64_t pid, tid;
} jlt_trace_thread;

/* An event as the JSON gives it. Times are in nanoseconds. */
typedef struct jlt_event_fields {
    jlt_trace_thread thread;
    uint64_t start, duration;
    const jlt_event_kind *kind; /* NULL if it has no name */
    char phase;
    bool has_start, has_duration;
    const char *detail;
    size_t detail_size;
} jlt_event_fields;

/* One trace. */
typedef struct jlt_trace_reader {
    jlt_input *input;
    jlt_trace_state *state;
    jlt_buffer threads;          /* jlt_trace_thread */
    uint16_t thread;             /* the index of the last event's */
    jlt_buffer begun;            /* jlt_trace_event: those whose end is an event of its own */
    bool is_clang;               /* it has an event that only clang writes */
    bool has_stages;             /* an event marks the back end or the passes before it */
    bool has_compile, has_wait;  /* see jlt_clang_event */
    jlt_trace_event last_module; /* its last OptModule event; all zero if there is none */
    const char *damage;          /* why jlt_trace_add_event refused an event */
} jlt_trace_reader;

/* These return false once they have failed the input. */
bool jlt_trace_parse(jlt_trace_reader *reader);
bool jlt_trace_add_spans(jlt_trace_reader *reader);
bool jlt_trace_cannot_sort(jlt_input *input, int error); /* an errno value from the sorter */

/* For a bad event it only sets `damage`, which the parser reports with the offset. */
bool jlt_trace_add_event(jlt_trace_reader *reader, const jlt_event_fields *fields);

void jlt_span_builder_free(struct jlt_span_builder *builder);

#endif
