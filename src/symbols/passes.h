/* What the name of an LLVM pass says about it. */
#ifndef JLT_SYMBOLS_PASSES_H
#define JLT_SYMBOLS_PASSES_H

#include <stdbool.h>

/* Is this a manager or an adaptor? It is the rule by which `opt -debug-pass-manager` hides one. */
bool jlt_pass_only_runs_passes(const char *name);

#endif
