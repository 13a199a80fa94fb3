/* Tells gdb and the code log about an object that the JIT has linked. */
#ifndef JLT_PIPELINE_LOADED_CODE_H
#define JLT_PIPELINE_LOADED_CODE_H

#include "jl_timing/jl_timing.h"

#include <llvm-c/Core.h>

typedef struct jlt_loaded_code jlt_loaded_code;

/* Copies the ELF object, which the linker is about to consume. NULL when out of memory. */
jlt_loaded_code *jlt_loaded_code_create(LLVMMemoryBufferRef object, jlt_loaded_code *earlier);

/* The section that holds `symbol`, which now lies at `address`, becomes the subject's code. */
void jlt_loaded_code_announce(jlt_loaded_code *code, const char *symbol, const void *address,
                              jlt_subject subject);

/* Withdraws and frees it and all earlier ones. */
void jlt_loaded_code_free(jlt_loaded_code *code);

#endif
