/* The run-time profiler's part of jlt report. */
#ifndef JLT_CALLS_TABLES_H
#define JLT_CALLS_TABLES_H

#include "analysis/calls/calls.h"
#include "analysis/report/printer.h"
#include "analysis/report/rollup.h"

typedef enum jlt_calls_table {
    JLT_CALLS_NO_TABLE,
    JLT_CALLS_ROUTINES,
    JLT_CALLS_CALLERS,
    JLT_CALLS_TYPES,
    JLT_CALLS_ALLOCATIONS,
    JLT_CALLS_COLLECTIONS,
    JLT_CALLS_THREADS,
    JLT_CALLS_TABLES
} jlt_calls_table;

typedef struct jlt_calls_options {
    jlt_calls_table only; /* that one in place of all */
    jlt_order order;
    size_t top;        /* 0 for the usual number */
    const char *match; /* of a routine or a type; may be NULL */
} jlt_calls_options;

/* Prints nothing unless the profiler ran in one of the files. */
void jlt_calls_print(const jlt_dataset *dataset, const jlt_calls_options *options,
                     jlt_printer *printer);

#endif
