/* Reading the JSON of `clang -ftime-trace`. input.h declares jlt_import_trace. */
#ifndef JLT_IMPORT_TRACE_H
#define JLT_IMPORT_TRACE_H

#include "analysis/import/input.h"

/* What a dataset keeps from one trace to the next. */
typedef struct jlt_trace_state jlt_trace_state;

void jlt_trace_state_free(jlt_trace_state *state);

#endif
