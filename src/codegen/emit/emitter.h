/* What the files of the emitter share. Generated code holds the host's addresses as constants. */
#ifndef JLT_CODEGEN_EMITTER_H
#define JLT_CODEGEN_EMITTER_H

#include "codegen/emit/emit.h"

/* A value in the layout of its type. If the type is Union{}, the block has ended. */
typedef struct jlt_operand {
    const jlt_type *type;
    LLVMValueRef value;
} jlt_operand;

/* A call for the instrumenting pass to count. */
typedef struct jlt_noted_call {
    LLVMValueRef call;
    jlt_subject routine;
    jlt_entered how;
} jlt_noted_call;

typedef struct jlt_emitter {
    jlt_compiler *c;
    jlt_runtime *rt;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMBuilderRef prologue; /* in the function's first block, which holds the allocas */
    LLVMDIBuilderRef lines;
    LLVMTypeRef i8, i64, ptr, empty, boxed;

    jlt_instance *root;       /* the instance that the module is for */
    jlt_instance_list copies; /* the root, then the callees that LLVM is to inline */
    LLVMValueRef function;
    jlt_instance *owner;           /* of the function */
    const jlt_place *owners_place; /* its own code that is being emitted, or expanded */
    const jlt_place *place; /* the user's code that is being emitted; NULL in the prelude's own */
    bool may_recurse;       /* the module calls other generated code, or itself */
    size_t struct_stores;   /* into arrays, so far */
    JLT_LIST(jlt_noted_call) calls;
} jlt_emitter;

/* Where several paths, each with a value, come together. */
typedef struct jlt_merge {
    LLVMBasicBlockRef block;
    jlt_operand result;
} jlt_merge;

#define JLT_EMITTER(name)                                                                          \
    static jlt_operand name(jlt_emitter *e, const jlt_intrinsic *self __attribute__((unused)),     \
                            const jlt_instr *call __attribute__((unused)),                         \
                            const jlt_operand *args __attribute__((unused)))

/* ---- values.c ------------------------------------------------------------------------------ */

LLVMTypeRef jlt_emit_type(jlt_emitter *e, const jlt_type *type);
LLVMValueRef jlt_emit_int(jlt_emitter *e, int64_t number);
LLVMValueRef jlt_emit_address(jlt_emitter *e, const void *address);
LLVMValueRef jlt_emit_offset(jlt_emitter *e, LLVMValueRef pointer, LLVMValueRef bytes);
jlt_operand jlt_emit_constant(jlt_emitter *e, jlt_value value);

/* The value of a concrete type that the `bits` of a jlt_value stand for. */
LLVMValueRef jlt_emit_unbox(jlt_emitter *e, LLVMValueRef bits, const jlt_type *type);

/* Boxes or unboxes. The value must be of the type `to`. */
LLVMValueRef jlt_emit_as(jlt_emitter *e, jlt_operand operand, const jlt_type *to);

/* Whether the value's type is the concrete `type`, or with NULL, whether it has none. */
LLVMValueRef jlt_emit_has_type(jlt_emitter *e, jlt_operand operand, const jlt_type *type);

/* A Bool from an i1, and the value of a type that has only one. */
jlt_operand jlt_emit_bool(jlt_emitter *e, LLVMValueRef truth);
jlt_operand jlt_emit_empty(jlt_emitter *e, const jlt_type *type);

/* Memory for a value of the type, from the program's heap. */
LLVMValueRef jlt_emit_allocation(jlt_emitter *e, const jlt_type *type, size_t size,
                                 bool has_pointers);

/*
 * Tells LLVM that the load or store never overlaps one of another region, so that a loop which
 * stores elements need not load a length again. Returns `access`.
 */
LLVMValueRef jlt_emit_in_region(jlt_emitter *e, LLVMValueRef access, const char *region);

/* Raises UndefRefError if the value, just loaded, was never set. */
void jlt_emit_check_set(jlt_emitter *e, jlt_operand loaded);

/* ---- flow.c -------------------------------------------------------------------------------- */

LLVMBasicBlockRef jlt_emit_block(jlt_emitter *e);

/* Goes on in a new block if `condition` holds. Returns the block for when it does not. */
LLVMBasicBlockRef jlt_emit_if(jlt_emitter *e, LLVMValueRef condition);

/* `index` is LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex, or a parameter's from 1. */
void jlt_emit_attribute(jlt_emitter *e, LLVMValueRef function_or_call, int index, const char *name,
                        uint64_t value);

/* Tells the runtime which of the user's code an error would belong to. */
void jlt_emit_place(jlt_emitter *e);

/* Calls the code at `address`, which takes the types of `args`. */
LLVMValueRef jlt_emit_call_address(jlt_emitter *e, LLVMValueRef address, LLVMTypeRef result,
                                   LLVMValueRef *args, size_t count);

/* If `failed`, calls raise(context, detail), which does not return. */
void jlt_emit_check(jlt_emitter *e, LLVMValueRef failed, const void *raise, const void *context,
                    LLVMValueRef detail);

/* Ends the block, and gives the operand that says so. */
jlt_operand jlt_emit_unreachable(jlt_emitter *e);

jlt_merge jlt_merge_begin(jlt_emitter *e, const jlt_type *type);
void jlt_merge_add(jlt_emitter *e, const jlt_merge *merge, jlt_operand operand);
jlt_operand jlt_merge_end(jlt_emitter *e, const jlt_merge *merge);

/* ---- lines.c ------------------------------------------------------------------------------- */

void jlt_emit_lines_begin(jlt_emitter *e);
void jlt_emit_lines_end(jlt_emitter *e);

/* Gives the function the name and the place that a debugger shows. */
void jlt_emit_describe(jlt_emitter *e, LLVMValueRef function, const char *name,
                       const jlt_place *place);

/* What is emitted next belongs to this line of the current function. */
void jlt_emit_line(jlt_emitter *e, const jlt_place *place);

/* ---- instrument.c -------------------------------------------------------------------------- */

void jlt_emit_note_call(jlt_emitter *e, LLVMValueRef call, jlt_subject routine, jlt_entered how);
void jlt_emit_instrument(jlt_emitter *e);

/* ---- body.c, calls.c and module.c ---------------------------------------------------------- */

/* Emits the instance's code at the builder, and gives its result. */
jlt_operand jlt_emit_body(jlt_emitter *e, const jlt_instance *instance, const jlt_operand *args);

jlt_operand jlt_emit_call(jlt_emitter *e, const jlt_instr *call, const jlt_operand *args);

/* Calls the builtin that args[0] is, with boxed arguments. */
jlt_operand jlt_emit_builtin(jlt_emitter *e, const jlt_instr *call, const jlt_operand *args);

/* Calls `code` as the instance's native entry: values of a type with one value are left out. */
LLVMValueRef jlt_emit_call_native(jlt_emitter *e, const jlt_instance *instance, LLVMValueRef code,
                                  const jlt_operand *args);

/* The instance's function in this module. Its body is emitted later. */
LLVMValueRef jlt_emit_copy(jlt_emitter *e, jlt_instance *instance);

#endif
