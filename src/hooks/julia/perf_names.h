/* Julia's own jitdump has only symbols, such as julia_f_12. This writes their instances beside it.
 */
#ifndef JLT_HOOKS_JULIA_PERF_NAMES_H
#define JLT_HOOKS_JULIA_PERF_NAMES_H

#include "passes/llvm_c.h"

/* For a module that the JIT is about to emit. Does nothing unless Julia is writing a jitdump. */
void perf_names_add(LLVMModuleRef module);

#endif
