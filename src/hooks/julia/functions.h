/*
 * Which instance each LLVM function was emitted for. Julia ends a function's name with a number
 * that is unique in the process, as in julia_f_123. The number outlasts the renaming, cloning and
 * serialising that a package image goes through, so it is the key.
 */
#ifndef JLT_HOOKS_JULIA_FUNCTIONS_H
#define JLT_HOOKS_JULIA_FUNCTIONS_H

#include "jl_timing/jl_timing.h"

#include "passes/llvm_c.h"

typedef struct function_facts {
    jlt_subject subject;
    jlt_subject invalidated_by;
    uint32_t size_before, size_after; /* written by the thread that has the function's module */
} function_facts;

/* Returns the name of a missing symbol, or NULL. The rest may be called only after that. */
const char *functions_open(void);

/* The first call for a function counts: later modules only declare it. */
void function_set(LLVMValueRef function, jlt_subject subject, jlt_subject invalidated_by);

/* NULL if it belongs to no instance. */
function_facts *function_get(LLVMValueRef function);

/* Is it an instance's own code, and neither a wrapper nor a copy for another CPU? */
bool function_is_main(LLVMValueRef function);

/* The functions that have bodies. NULL ends the list. */
LLVMValueRef function_first(LLVMModuleRef module);
LLVMValueRef function_next(LLVMValueRef function);

const char *function_name(LLVMValueRef function);
uint32_t function_size(LLVMValueRef function);

#endif
