/* What the preloaded stub calls in the library of hooks. */
#ifndef JLT_HOOKS_ENTRY_POINTS_H
#define JLT_HOOKS_ENTRY_POINTS_H

#include <stdint.h>

/* `loaded_at` is when the process loaded the stub, on CLOCK_MONOTONIC. */
__attribute__((visibility("default"))) void jlt_julia_attach(uint64_t loaded_at);

typedef enum jlt_tool { JLT_TOOL_CLANG, JLT_TOOL_RUSTC, JLT_TOOL_LLD, JLT_TOOLS } jlt_tool;

/* Before the tool's main, with its arguments. */
__attribute__((visibility("default"))) void jlt_tool_attach(jlt_tool tool, int count,
                                                            char **arguments);

#endif
