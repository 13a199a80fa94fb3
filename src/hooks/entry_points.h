/* What the preloaded stub and JLTiming.jl call in the library of hooks. */
#ifndef JLT_HOOKS_ENTRY_POINTS_H
#define JLT_HOOKS_ENTRY_POINTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `loaded_at` is when the process loaded the stub, on CLOCK_MONOTONIC, or 0 if it did not. */
__attribute__((visibility("default"))) void jlt_julia_attach(uint64_t loaded_at);

/*
 * The same from a task of a running Julia, whose system image is at the path `image`. It takes one
 * collection. Calls must not overlap. Returns 0, also if the hooks are attached already; EAGAIN if
 * the collector is switched off; or ENOTSUP.
 */
__attribute__((visibility("default"))) int jlt_julia_attach_late(const char *image,
                                                                 bool is_main_task);

/* After a compile in a window: each group of hooks that is still silent counts as not covered. */
__attribute__((visibility("default"))) void jlt_julia_check_hooks(void);

/* As jlt_window_open. Closing gives a profile that the caller frees, or NULL if memory ran out. */
__attribute__((visibility("default"))) int jlt_julia_window_open(void);
__attribute__((visibility("default"))) void *jlt_julia_window_close(size_t *size);

typedef enum jlt_tool { JLT_TOOL_CLANG, JLT_TOOL_RUSTC, JLT_TOOL_LLD, JLT_TOOLS } jlt_tool;

/* Before the tool's main, with its arguments. */
__attribute__((visibility("default"))) void jlt_tool_attach(jlt_tool tool, int count,
                                                            char **arguments);

#endif
