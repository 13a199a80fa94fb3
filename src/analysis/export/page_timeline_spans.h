/*
 * The spans of a dataset, in bounded memory. Those shorter than a grain are merged with their
 * neighbours, and the grain grows until all fits. A span is as long as any inside it, so one that
 * is kept has all its ancestors. No merge crosses a gap as long as the grain.
 */
#ifndef JLT_PAGE_TIMELINE_SPANS_H
#define JLT_PAGE_TIMELINE_SPANS_H

#include "analysis/export/span_path.h"

enum { JLT_PAGE_TIMELINE_BARS = 120000 };

/* One span, or short spans that follow one another in one parent. */
typedef struct jlt_bar {
    uint64_t start, end;
    uint64_t merged;      /* how many spans it stands for, with those inside; 0 for a whole one */
    uint64_t work_ns;     /* of the outermost of them, without those that wait */
    uint32_t run, thread; /* the run is an index */
    uint32_t depth;       /* from 0 */
    jlt_zone zone;        /* these two mean nothing if it is merged */
    jlt_subject subject;
} jlt_bar;

typedef struct jlt_bars {
    jlt_buffer items; /* jlt_bar: by run, then thread, then end; children before their parent */
    uint64_t grain_ns;
    size_t limit; /* on the items, beside two for each thread */

    const jlt_dataset *dataset;
    void (*next)(const jlt_span *span, void *context);
    void *next_context;
    jlt_span_path path;
    uint32_t depths[JLT_MAX_DEPTH + 1]; /* by frame: the recorded blocks up to it */
} jlt_bars;

/*
 * Follows the spans of the files that the dataset gets from now on, and passes them on to whatever
 * followed them before. NULL when out of memory; a later lack sets `items.failed`.
 */
jlt_bars *jlt_bars_attach(jlt_dataset *dataset, size_t limit);
void jlt_bars_free(jlt_bars *bars);

#endif
