/* The jitdump and the perf map. Calls must not overlap: the code log holds its lock around them. */
#ifndef JLT_PERF_FILES_H
#define JLT_PERF_FILES_H

#include "jl_timing/jl_timing.h"
#include "jl_timing/names.h"

/* Applies the values of JL_TIMING_PERF and JITDUMPDIR. The files are made at the first load. */
void jlt_perf_configure(const char *formats, const char *folder);

/* What the files need, as for jlt_code_wanted. This alone needs no lock. */
unsigned jlt_perf_wanted(void);

typedef struct jlt_perf_code {
    uint64_t index; /* no two loads in one process have the same */
    const jlt_name *subject;
    uintptr_t address;
    size_t size;
} jlt_perf_code;

void jlt_perf_load(const jlt_perf_code *code, const void *bytes, const jlt_code_line *lines,
                   size_t line_count);
void jlt_perf_move(const jlt_perf_code *code, uintptr_t from);

/* Completes the files. Nothing is written afterwards. */
void jlt_perf_finish(void);

/* In a forked child: lets go of the parent's files. */
void jlt_perf_forget(void);

#endif
