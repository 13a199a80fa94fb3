/* The files that a build's compilers wrote because the user gave them -ftime-trace. */
#ifndef JLT_LAUNCH_TRACE_FILES_H
#define JLT_LAUNCH_TRACE_FILES_H

#include "launch/writer.h"
#include "profile/profile.h"

/* A command's words, each ended by a zero byte, and where it ran. */
typedef struct jlt_invocation {
    const char *folder, *words;
    size_t size;
} jlt_invocation;

/* All zero is empty. */
typedef struct jlt_trace_files {
    jlt_map found; /* jlt_stored_trace, by path */
} jlt_trace_files;

/* Adds the trace that the step asked for, if it was written in its time and no other has it. */
void jlt_trace_files_find(jlt_trace_files *files, const jlt_profile_process *step,
                          jlt_invocation command);

/* Copies them, since the next build writes over them. */
void jlt_trace_files_store(const jlt_trace_files *files, jlt_writer *recording);
void jlt_trace_files_clear(jlt_trace_files *files);

#endif
