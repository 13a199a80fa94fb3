/* Inferred code to LLVM IR, through LLVM-C. */
#ifndef JLT_CODEGEN_EMIT_H
#define JLT_CODEGEN_EMIT_H

#include "codegen/code.h"

typedef struct jlt_emitted {
    LLVMModuleRef module; /* the caller owns it */
    const char *native;   /* the symbol that takes and returns unboxed values */
    const char *entry;    /* the symbol that is a jlt_entry */
} jlt_emitted;

/* Emits an inferred instance, and queues those of its callees that have yet to be compiled. */
jlt_emitted jlt_emit_module(jlt_compiler *c, jlt_instance *instance);

struct jlt_emitter;
struct jlt_operand;

/*
 * A call that becomes a few instructions. Some are the fast paths of builtins. The rest are what
 * the prelude builds on: they check nothing, and cannot be called at run time.
 */
typedef struct jlt_intrinsic {
    const char *name;
    jlt_result_rule *result; /* NULL if it is a builtin's */
    /* args[0] is the function. */
    struct jlt_operand (*emit)(struct jlt_emitter *e, const struct jlt_intrinsic *self,
                               const jlt_instr *call, const struct jlt_operand *args);
    int codes[3];     /* opcodes or predicates for signed, unsigned and float; or an offset */
    const char *llvm; /* the name of one of LLVM's intrinsics */
} jlt_intrinsic;

/* Each ends with a NULL name. */
extern const jlt_intrinsic jlt_number_intrinsics[], jlt_object_intrinsics[], jlt_array_intrinsics[];

#endif
