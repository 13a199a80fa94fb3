/* Turns the events that the preloaded stub logged into one step for each process. */
#ifndef JLT_LAUNCH_STEP_LOG_H
#define JLT_LAUNCH_STEP_LOG_H

#include "launch/scratch_folder.h"
#include "launch/trace_files.h"

/* Processes log nothing until the file exists. */
void jlt_step_log_create(const jlt_scratch_folder *folder);

/* Adds the steps and their trace files to the recording, and removes the log. */
void jlt_step_log_collect(const jlt_scratch_folder *folder, jlt_writer *recording);

/*
 * Appends the steps of a log to `records`, which fails when out of memory, and finds their traces.
 * `log` is aligned to 8
 * bytes. False if some of it was damaged and left out.
 */
bool jlt_step_log_pack(const void *log, size_t size, jlt_buffer *records, jlt_trace_files *traces);

#endif
