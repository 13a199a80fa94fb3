#ifndef JLT_SUMMARY_H
#define JLT_SUMMARY_H

#include "jl_timing/jl_timing.h"

#include <stdio.h>

/*
 * Self time by subsystem, method, instance, pass and instance x pass; then, for stock Julia, how
 * that compares with Julia's own total. Returns 0 or ENOMEM.
 */
int jlt_summary_print(const jlt_snapshot *snapshot, FILE *out);

/* The same, under a heading that says how many processes the figures are from. */
int jlt_summary_print_merged(const jlt_snapshot *snapshot, size_t processes, FILE *out);

/* The same from a roll-up of all subjects. */
struct jlt_rollup;
int jlt_summary_print_rollup(const struct jlt_rollup *rollup, size_t processes, FILE *out);

/* Only the comparison with Julia's own total, if there is one. */
void jlt_summary_print_accounts(const jlt_snapshot *snapshot, FILE *out);

/* Is there no row, or none but book-keeping such as [unattributed] and [jl_timing]? */
bool jlt_summary_is_empty(const jlt_snapshot *snapshot);

#endif
