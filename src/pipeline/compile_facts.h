/* What a profile holds about LLVM beside the spans. Without a profile, these calls do nothing. */
#ifndef JLT_PIPELINE_COMPILE_FACTS_H
#define JLT_PIPELINE_COMPILE_FACTS_H

#include "passes/passes.h"

/* Adds the facts `llvm` and, unless `passes` is NULL, `pipeline`. Repeats are kept once. */
void jlt_note_llvm(const char *passes);

/* Numbers of IR instructions, before [0] and after [1] a pipeline. */
typedef struct jlt_ir_size {
    jlt_subject subject;
    uint64_t instructions[2];
} jlt_ir_size;

typedef struct jlt_ir_sizes {
    jlt_ir_size module;
    jlt_map functions;                 /* jlt_ir_size, by subject */
    const jlt_pass_subjects *subjects; /* NULL if the functions are not listed */
} jlt_ir_sizes;

/*
 * Counts the module for `owner`, and with `subjects`, each function for its own subject. Ending
 * counts again and reports both figures. A function that is gone, or new, has 0 on that side.
 */
void jlt_ir_sizes_begin(jlt_ir_sizes *sizes, LLVMModuleRef module, jlt_subject owner,
                        const jlt_pass_subjects *subjects);
void jlt_ir_sizes_end(jlt_ir_sizes *sizes, LLVMModuleRef module);

#endif
