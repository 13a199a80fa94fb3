/* The timeline of a build, for a terminal or a program. Other inputs print nothing. */
#ifndef JLT_TIMELINE_VIEW_H
#define JLT_TIMELINE_VIEW_H

#include "analysis/report/printer.h"
#include "analysis/report/timeline.h"

typedef enum jlt_build_table {
    JLT_BUILD_NONE,
    JLT_BUILD_STEPS,
    JLT_BUILD_PARALLELISM,
    JLT_BUILD_TABLES
} jlt_build_table;

/* The totals after `name`, the chart, the chain and the slowest steps. `top` may be 0. */
void jlt_timeline_print(const jlt_dataset *dataset, const char *name, size_t top,
                        jlt_printer *printer);

/* Only the note that rankings are bent, if they are. The other two print it themselves. */
void jlt_timeline_note_contention(const jlt_dataset *dataset, jlt_printer *printer);

/* False, having told printer->aside why, if the input has no build. */
bool jlt_timeline_print_table(const jlt_dataset *dataset, const char *name, jlt_build_table table,
                              size_t top, jlt_printer *printer);

#endif
