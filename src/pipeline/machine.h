/* What the JIT and `jlt opt` both ask of LLVM. Messages are freed with free(). */
#ifndef JLT_PIPELINE_MACHINE_H
#define JLT_PIPELINE_MACHINE_H

#include "jl_timing/jl_timing.h"

#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>

/* Sets *error, without trailing newlines, and returns false. */
bool jlt_fail(char **error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Consumes `result`. If it is an error, sets *error to "WHAT: cause" and returns false. */
bool jlt_succeeded(LLVMErrorRef result, const char *what, char **error);

/* Returns false, with the verifier's complaints, for a module that is not valid. */
bool jlt_verify(LLVMModuleRef module, char **error);

/*
 * A machine for position-independent code at level 0 to 3, or NULL. The target must be
 * initialised. The caller disposes of it.
 */
LLVMTargetMachineRef jlt_machine_create(const char *triple, const char *cpu, const char *features,
                                        int level, char **error);

/* Gives `module` the machine's triple and data layout, where it has none. */
void jlt_machine_adopt(LLVMTargetMachineRef machine, LLVMModuleRef module);

/* "default<O`level`>", or NULL if there is no such level. */
const char *jlt_default_passes(int level);

#endif
