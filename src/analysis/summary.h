#ifndef JLT_SUMMARY_H
#define JLT_SUMMARY_H

#include "jl_timing/jl_timing.h"

#include <stdio.h>

/* Self time by subsystem, instance, pass and instance x pass. Returns 0 or ENOMEM. */
int jlt_summary_print(const jlt_snapshot *snapshot, FILE *out);

#endif
