/* Who is charged for work on each function of one module. */
#ifndef JLT_PIPELINE_SUBJECTS_H
#define JLT_PIPELINE_SUBJECTS_H

#include "jl_timing/jl_timing.h"

#include <llvm-c/Types.h>

typedef struct jlt_subjects {
    jlt_subject module;               /* charged for work on the whole module */
    bool fixed;                       /* and for all other work too */
    struct jlt_named_function *table; /* 2^bits slots */
    size_t used;
    unsigned bits;
} jlt_subjects;

/* With a `subject`, everything is charged to it. Otherwise functions go by their own names. */
void jlt_subjects_init(jlt_subjects *subjects, LLVMModuleRef module, jlt_subject subject);
void jlt_subjects_clear(jlt_subjects *subjects);

/* The module is charged for NULL, for a declaration, and when memory runs out. */
jlt_subject jlt_subjects_find(jlt_subjects *subjects, LLVMValueRef function);

/* "[module NAME]" */
jlt_subject jlt_subject_of_module(const char *name, size_t length);

#endif
