/* Saving the IR of instances whose name holds JL_TIMING_DUMP_MATCH, in JL_TIMING_DUMP_IR. */
#ifndef JLT_HOOKS_JULIA_IR_DUMP_H
#define JLT_HOOKS_JULIA_IR_DUMP_H

#include "passes/llvm_c.h"
#include <stdbool.h>

void dump_install(void);

/* Does nothing unless the module holds an instance that was asked for. */
void dump_module(LLVMModuleRef module, bool optimised);

#endif
