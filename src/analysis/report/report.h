/* The three views for a reader: jlt report, jlt hist and jlt why. */
#ifndef JLT_REPORT_H
#define JLT_REPORT_H

#include "analysis/calls/tables.h"
#include "analysis/report/timeline_view.h"
#include "analysis/report/view.h"

/* Tables that only a profile of stock Julia has. */
typedef enum jlt_julia_table {
    JLT_JULIA_NONE,
    JLT_JULIA_PACKAGES,
    JLT_JULIA_INVALIDATIONS,
    JLT_JULIA_CALL_SITES,
    JLT_JULIA_STATEMENTS,
    JLT_JULIA_WORKERS,
    JLT_JULIA_TABLES
} jlt_julia_table;

/* Tables that only a C++ or Rust build has. */
typedef enum jlt_build_table {
    JLT_BUILD_NO_TABLE,
    JLT_BUILD_FILES,
    JLT_BUILD_HEADERS,
    JLT_BUILD_TEMPLATES,
    JLT_BUILD_TABLES
} jlt_build_table;

typedef struct jlt_report_options {
    bool one_table; /* that of `by`, in place of all sections */
    jlt_group by;
    jlt_calls_table calls;       /* if set, the one table is the run-time profiler's */
    jlt_julia_table julia;       /* or this one */
    jlt_build_table build;       /* or this one */
    jlt_timeline_table timeline; /* or this one */
    jlt_order order;
    bool order_is_given; /* or else a build's table has its own */
    size_t top;          /* 0 for the usual number */
    bool input_is_gone;  /* so no other command can look at it */
} jlt_report_options;

/*
 * Each returns false, having told printer->aside why, if the input has no answer. The report also
 * tells it what the inputs lack; for the others, that is up to the caller.
 */
bool jlt_report_print(const jlt_view *view, const jlt_report_options *options,
                      jlt_printer *printer);

/*
 * What `jlt record` opens with for Julia: the wall time, the findings, and the tables of what is no
 * instance. It prints nothing for other inputs.
 */
void jlt_report_print_opening(const jlt_view *view, jlt_printer *printer);

/* The same for a build: the findings, and short tables of its files, headers and templates. */
void jlt_report_print_build(const jlt_view *view, jlt_printer *printer);

/* The runs of a pass, the instances of a method, or with both names the pass on that method. */
bool jlt_hist_print(const jlt_view *view, const char *pass, const char *method, size_t top,
                    jlt_printer *printer);

bool jlt_why_print(const jlt_view *view, const char *instance, size_t top, jlt_printer *printer);

#endif
