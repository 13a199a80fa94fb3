/* Running the perf command. */
#ifndef JLT_PERF_TOOL_H
#define JLT_PERF_TOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct jlt_perf_tool {
    pid_t pid;
    int messages;     /* a file that holds its stderr */
    char error[1024]; /* one line: the cause, and the fix where it is known */
} jlt_perf_tool;

/*
 * Starts perf with these words after its name, and with `in` and `out` as its first two streams.
 * It has a process group of its own, out of reach of Ctrl-C, and dies with the caller.
 */
bool jlt_perf_tool_start(jlt_perf_tool *tool, const char *const *words, int in, int out);

/* Sends the signal, unless it is 0, and waits. True if perf succeeded, or ended by that signal. */
bool jlt_perf_tool_finish(jlt_perf_tool *tool, int signal);

/* Reads kernel.perf_event_paranoid. At 2 only root samples the kernel, and above that, anything. */
bool jlt_perf_paranoia(long *level);

#endif
