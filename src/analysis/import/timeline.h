/*
 * Puts a trace's events in order, parents first, in bounded memory. A file lists children first,
 * and nothing is known of an event's place until its last ancestor has been read.
 */
#ifndef JLT_IMPORT_TIMELINE_H
#define JLT_IMPORT_TIMELINE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct jlt_trace_event {
    uint64_t start, end;   /* nanoseconds */
    uint32_t kind, detail; /* ids of the vocabulary */
    uint32_t serial;       /* set by the timeline */
    uint16_t thread;
    bool closing; /* set by the timeline: it has no length, and lies in an event that ends here */
} jlt_trace_event;

typedef struct jlt_timeline jlt_timeline;

/* NULL when out of memory. */
jlt_timeline *jlt_timeline_create(void);
void jlt_timeline_free(jlt_timeline *timeline);
void jlt_timeline_clear(jlt_timeline *timeline);

/* Returns 0 or an errno value. Events that outgrow the memory go to a scratch file. */
int jlt_timeline_add(jlt_timeline *timeline, const jlt_trace_event *event);

/* Visits the events by thread and start, until `visit` gives false. Returns 0 or an errno value. */
int jlt_timeline_each(jlt_timeline *timeline, bool (*visit)(const jlt_trace_event *, void *),
                      void *context);

#endif
