/* The timeline of a build, for a terminal or a program. Other inputs print nothing. */
#ifndef JLT_TIMELINE_VIEW_H
#define JLT_TIMELINE_VIEW_H

#include "analysis/report/printer.h"
#include "analysis/report/timeline.h"

typedef enum jlt_timeline_table {
    JLT_TIMELINE_NONE,
    JLT_TIMELINE_STEPS,
    JLT_TIMELINE_PARALLELISM,
    JLT_TIMELINE_TABLES
} jlt_timeline_table;

/* Each is NULL when out of memory. The chain leaves out links shorter than `least_ns`. */
jlt_grid *jlt_timeline_steps_grid(const jlt_timeline *t, size_t top);
jlt_grid *jlt_timeline_chain_grid(const jlt_timeline *t, size_t top, uint64_t least_ns);
jlt_grid *jlt_timeline_parallelism_grid(const jlt_timeline *t);

jlt_phrase jlt_timeline_totals(const jlt_timeline *t);
jlt_phrase jlt_timeline_contention(const jlt_timeline *t); /* "" unless rankings are bent */

/* The totals after `name`, the chart, the chain and the slowest steps. `top` may be 0. */
void jlt_timeline_print(const jlt_dataset *dataset, const char *name, size_t top,
                        jlt_printer *printer);

/* Only the note that rankings are bent, if they are. The other two print it themselves. */
void jlt_timeline_note_contention(const jlt_dataset *dataset, jlt_printer *printer);

/* False, having told printer->aside why, if the input has no build. */
bool jlt_timeline_print_table(const jlt_dataset *dataset, const char *name,
                              jlt_timeline_table table, size_t top, jlt_printer *printer);

#endif
