/* Compares what we timed with Julia's own compile total, the one that @time reports. */
#ifndef JLT_HOOKS_JULIA_COMPILE_TOTAL_H
#define JLT_HOOKS_JULIA_COMPILE_TOTAL_H

#include <stdint.h>

void compile_total_install(void);

/* After a time without recording: what Julia has counted so far belongs in no row. */
void compile_total_start_anew(void);

/* Julia's figure as last seen. */
uint64_t compile_total_ns(void);

/*
 * Around a stretch that we time and Julia's total counts. The first also reports the rest, unless
 * another thread is compiling: Julia may have counted a part of that already.
 */
void compile_total_begin(uint64_t idle_since, uint64_t now);
void compile_total_end(uint64_t ns);

/*
 * This thread began or ended no block from `since` until `now`. What Julia has counted and no block
 * has covered lies in such gaps, and is reported as an unattributed span at the end of this one.
 */
void compile_total_report_rest(uint64_t since, uint64_t now);

#endif
