/* Sampling a command with perf. */
#ifndef JLT_LAUNCH_PERF_RECORD_H
#define JLT_LAUNCH_PERF_RECORD_H

#include "launch/errors.h"
#include "launch/perf_tool.h"

#include <limits.h>

/* All zero at first. */
typedef struct jlt_perf_record {
    char path[PATH_MAX + 16];
    jlt_perf_tool tool;
    int line; /* perf's commands and answers */
    bool running;
} jlt_perf_record;

/* Asks the command's hosts for jitdumps, in the folder where the recording will be. */
int jlt_perf_record_prepare(jlt_perf_record *perf, const char *folder);

/* A jlt_command_preparer, whose context is the record_perf. */
int jlt_perf_record_attach(pid_t pid, void *context);

/* Does nothing unless perf is running. */
int jlt_perf_record_stop(jlt_perf_record *perf);

#endif
