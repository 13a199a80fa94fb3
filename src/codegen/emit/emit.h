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

/* An operation that the prelude builds on. It checks nothing, and cannot be called at run time. */
typedef struct jlt_intrinsic {
    const char *name;
    enum jlt_intrinsic_result {
        JLT_GIVES_NOTHING,
        JLT_GIVES_BOOL,
        JLT_GIVES_INT,
        JLT_GIVES_FLOAT,
        JLT_GIVES_FIRST,     /* the type of the first argument */
        JLT_GIVES_PARAMETER, /* T, if the first argument is a Vector{T}, a Type{T} and so on */
    } result;
    /* `args` leaves the function out. */
    LLVMValueRef (*emit)(struct jlt_emitter *e, const struct jlt_intrinsic *self,
                         const struct jlt_operand *args, LLVMTypeRef result);
    int code;         /* an opcode, a predicate or an offset */
    const char *llvm; /* the name of one of LLVM's intrinsics */
} jlt_intrinsic;

/* Ends with a NULL name. */
extern const jlt_intrinsic jlt_intrinsics[];

/* types[0] is the function's. */
const jlt_type *jlt_intrinsic_result(jlt_runtime *rt, const jlt_intrinsic *intrinsic,
                                     const jlt_type *const *types);

#endif
