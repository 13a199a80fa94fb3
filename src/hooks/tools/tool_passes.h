/* LLVM's passes in a stock tool, on any of its threads, by the symbols of their functions. */
#ifndef JLT_HOOKS_TOOLS_TOOL_PASSES_H
#define JLT_HOOKS_TOOLS_TOOL_PASSES_H

#include "hooks/entry_points.h"
#include "hooks/llvm/host_llvm.h"

/* The LLVM is open, known and complete, and lasts as long as the process. */
void tool_passes_install(jlt_tool which, host_llvm *opened);

#endif
