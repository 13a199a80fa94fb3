/* The LLVM module that this thread is optimising or turning into machine code. */
#ifndef JLT_HOOKS_JULIA_MODULE_H
#define JLT_HOOKS_JULIA_MODULE_H

#include "jl_timing/jl_timing.h"

#include <llvm-c/Types.h>

typedef enum module_stage { MODULE_NONE, MODULE_OPTIMISING, MODULE_EMITTING } module_stage;
module_stage module_stage_now(void);

/*
 * Call these around each pass that no other contains. The first pass opens the module: a call of
 * the pass manager would not do, since some builds of Julia inline it.
 */
void module_pass_begins(LLVMModuleRef module);
void module_pass_ends(void);

/* Does it hold several instances? Otherwise all passes inherit the one subject. */
bool module_is_shared(void);

/* The subject for a pass on this function. */
jlt_subject module_subject_of(LLVMValueRef function);

/*
 * In a shared module, an instance's COMPILE span surrounds its machine-code passes, the one stretch
 * of LLVM's work that is all its own. Returns 0 for any other function.
 */
jlt_block module_begin_compile(LLVMValueRef function);

/* Ends the blocks of a module that Julia optimised and then did not emit. */
void module_close(void);

/* Is the process writing a package image? Its threads have no other sign of that. */
void module_set_image(bool writing);

#endif
