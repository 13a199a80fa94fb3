/* Where a process was when it was killed, or where a live one is: the first thing to say of it. */
#ifndef JLT_STUCK_H
#define JLT_STUCK_H

#include "analysis/dataset.h"
#include "analysis/report/printer.h"

uint64_t jlt_open_block_age(const jlt_profile *profile, const jlt_open_block *block);

/* The sentences for the thread that had waited longest. False if every process ran to its end. */
bool jlt_stuck_describe(const jlt_names *names, const jlt_run *runs, size_t count, char *text,
                        size_t room);
enum { JLT_STUCK_BYTES = 3584 };

/* How long that thread had waited, or 0. */
uint64_t jlt_stuck_ns(const jlt_names *names, const jlt_run *runs, size_t count);

/* The sentences as a paragraph of text. */
bool jlt_stuck_say(const jlt_names *names, const jlt_run *runs, size_t count, jlt_printer *printer);

enum { JLT_OPEN_BLOCK_ROWS = 8 };

/* Of each thread, the outermost block and the innermost, up to `top` in all. */
jlt_grid *jlt_open_blocks_grid(const jlt_names *names, const jlt_run *runs, size_t count,
                               size_t top);

#endif
