/* The run-time profiler's tables. Each function fills the one of its name. */
#ifndef JLT_SQL_CALL_TABLES_H
#define JLT_SQL_CALL_TABLES_H

#include "analysis/sql/inserter.h"

typedef void jlt_sql_filler(inserter *to, const jlt_dataset *dataset);

extern const char jlt_sql_calls_schema[];

jlt_sql_filler jlt_sql_fill_routines, jlt_sql_fill_calls, jlt_sql_fill_callers,
    jlt_sql_fill_allocations, jlt_sql_fill_call_allocations, jlt_sql_fill_gcs, jlt_sql_fill_threads;

#endif
