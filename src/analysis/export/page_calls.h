#ifndef JLT_EXPORT_PAGE_CALLS_H
#define JLT_EXPORT_PAGE_CALLS_H

#include "analysis/dataset.h"

#include <yajl/yajl_gen.h>

/* Adds the member that page/calls.js describes, if the profiler ran. False when out of memory. */
bool jlt_page_calls_write(const jlt_dataset *dataset, yajl_gen json);

#endif
