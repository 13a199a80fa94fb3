/*
 * Puts a trace's events in order, parents first, in bounded memory. A file lists children first,
 * and nothing is known of an event's place until its last ancestor has been read.
 */
#ifndef JLT_IMPORT_TRACE_SORT_H
#define JLT_IMPORT_TRACE_SORT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct jlt_trace_event {
    uint64_t start, end;   /* nanoseconds */
    uint32_t kind, detail; /* ids from trace_zones.h and trace_subjects.h */
    uint32_t serial;       /* set by the sorter */
    uint16_t thread;
    bool closing; /* set by the sorter: it has no length, and lies in an event that ends here */
} jlt_trace_event;

typedef struct jlt_event_sorter jlt_event_sorter;

/* NULL when out of memory. */
jlt_event_sorter *jlt_event_sorter_create(void);
void jlt_event_sorter_free(jlt_event_sorter *sorter);
void jlt_event_sorter_clear(jlt_event_sorter *sorter);

/* Returns 0 or an errno value. Events that outgrow the memory go to a scratch file. */
int jlt_event_sorter_add(jlt_event_sorter *sorter, const jlt_trace_event *event);

/* Visits the events by thread and start, until `visit` gives false. Returns 0 or an errno value. */
int jlt_event_sorter_each(jlt_event_sorter *sorter, bool (*visit)(const jlt_trace_event *, void *),
                          void *context);

#endif
