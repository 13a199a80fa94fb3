/*
 * An ORC JIT for the host CPU whose passes, emission and linking are timed.
 *
 * A JIT belongs to one thread at a time. A call that fails returns NULL or false and sets *error
 * to a message, which the caller frees with free().
 */
#ifndef JLT_PIPELINE_JIT_H
#define JLT_PIPELINE_JIT_H

#include "jl_timing/jl_timing.h"

#include <llvm-c/Core.h>

typedef struct jlt_jit jlt_jit;

typedef struct jlt_jit_options {
    int level;          /* 0 to 3, for the back end and the default pipeline */
    const char *passes; /* as for `opt -passes`; NULL for default<O`level`> */
    bool no_timing;     /* install no hook, even while something records or traces */
} jlt_jit_options;

/*
 * Fails on a pipeline that does not parse. LLVM's one-off set-up is paid here, in the zone
 * (LLVM_INIT, warm_up), so that the first compile is not blamed for it.
 */
jlt_jit *jlt_jit_create(const jlt_jit_options *options, char **error);

/* Frees the context and all compiled code. */
void jlt_jit_free(jlt_jit *jit);

/* The context of every module. It belongs to the JIT. */
LLVMContextRef jlt_jit_context(const jlt_jit *jit);

/* An empty module with the host's triple and data layout. The caller owns it. */
LLVMModuleRef jlt_jit_module_create(jlt_jit *jit, const char *name);

/*
 * Makes a function or variable of the host known to compiled code. The process's exported
 * symbols, such as memcpy and sin, are known already.
 */
bool jlt_jit_define(jlt_jit *jit, const char *symbol, const void *address, char **error);

/*
 * Verifies, optimises, emits and links `module`, and returns the address of `symbol` in it. The
 * module is consumed even on failure. Its external definitions stay visible to later modules, and
 * whatever it refers to must be defined by now.
 *
 * A module holds one instance, so all work on it is charged to `subject`, including work on
 * wrappers and on internal or available_externally copies of callees. The caller opens the
 * COMPILE span. gdb and the code log are told of the code, with its DWARF 4 line table.
 *
 * Call the code from a function marked no_sanitize("function"): clang's check reads the bytes
 * before the callee, which may not be mapped.
 */
void *jlt_jit_compile(jlt_jit *jit, LLVMModuleRef module, const char *symbol, jlt_subject subject,
                      char **error);

/* The address of another external definition of a module that was compiled. */
void *jlt_jit_lookup(jlt_jit *jit, const char *symbol, char **error);

#endif
