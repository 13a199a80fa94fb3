#include "codegen/emit/emitter.h"

#define EMITTER(name)                                                                              \
    static LLVMValueRef name(jlt_emitter *e, const jlt_intrinsic *self __attribute__((unused)),    \
                             const jlt_operand *args, LLVMTypeRef result __attribute__((unused)))

/* ---- Numbers ------------------------------------------------------------------------------- */

EMITTER(binary) {
    return LLVMBuildBinOp(e->builder, (LLVMOpcode)self->code, args[0].value, args[1].value, "");
}

EMITTER(negate) {
    return LLVMBuildFNeg(e->builder, args[0].value, "");
}
EMITTER(cast) {
    return LLVMBuildCast(e->builder, (LLVMOpcode)self->code, args[0].value, result, "");
}

EMITTER(compare) {
    LLVMValueRef a = args[0].value, b = args[1].value;
    LLVMValueRef truth = LLVMTypeOf(a) == e->f64
                             ? LLVMBuildFCmp(e->builder, (LLVMRealPredicate)self->code, a, b, "")
                             : LLVMBuildICmp(e->builder, (LLVMIntPredicate)self->code, a, b, "");
    return LLVMBuildZExt(e->builder, truth, result, "");
}

/* `code` is the number of arguments. */
EMITTER(math) {
    LLVMValueRef values[] = {args[0].value, args[self->code - 1].value};
    unsigned id = LLVMLookupIntrinsicID(self->llvm, strlen(self->llvm));
    return jlt_emit_call_address(e, LLVMGetIntrinsicDeclaration(e->module, id, &result, 1), result,
                                 values, (size_t)self->code);
}

/* ---- Structs and vectors ------------------------------------------------------------------- */

EMITTER(new_struct) {
    const jlt_type *type = args[0].type->params[0];
    LLVMValueRef value = LLVMGetPoison(result);
    for (unsigned i = 0; i < type->family->field_count; i++)
        value = LLVMBuildInsertValue(e->builder, value,
                                     jlt_emit_as(e, args[i + 1], type->fields[i]), i, "");
    return value;
}

EMITTER(field) {
    return LLVMBuildExtractValue(e->builder, args[0].value, (unsigned)self->code, "");
}

/* Tells LLVM that accesses to different regions never overlap, so a loop need not reload a length.
 */
static LLVMValueRef in_region(jlt_emitter *e, LLVMValueRef access, const char *region) {
    LLVMMetadataRef zero = LLVMValueAsMetadata(jlt_emit_int(e, 0));
    LLVMMetadataRef root = LLVMMDStringInContext2(e->context, "julia", 5);
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(e->context, region, strlen(region)),
                               LLVMMDNodeInContext2(e->context, &root, 1), zero};
    parts[0] = parts[1] = LLVMMDNodeInContext2(e->context, parts, 3);
    LLVMValueRef tag = LLVMMetadataAsValue(e->context, LLVMMDNodeInContext2(e->context, parts, 3));
    LLVMSetMetadata(access, LLVMGetMDKindIDInContext(e->context, "tbaa", 4), tag);
    return access;
}

static LLVMValueRef header_address(jlt_emitter *e, jlt_operand vector, int offset) {
    return jlt_emit_offset(e, vector.value, jlt_emit_int(e, offset));
}

EMITTER(get_header) {
    return in_region(e,
                     LLVMBuildLoad2(e->builder, result, header_address(e, args[0], self->code), ""),
                     "vector header");
}

EMITTER(set_header) {
    in_region(e, LLVMBuildStore(e->builder, args[1].value, header_address(e, args[0], self->code)),
              "vector header");
    return LLVMConstNull(result);
}

/* The index starts at 0. */
static LLVMValueRef element_address(jlt_emitter *e, const jlt_operand *args) {
    LLVMValueRef data =
        get_header(e, &(jlt_intrinsic){.code = offsetof(jlt_vector, data)}, args, e->ptr);
    LLVMValueRef index = args[1].value;
    return LLVMBuildInBoundsGEP2(e->builder, jlt_emit_type(e, args[0].type->params[0]), data,
                                 &index, 1, "");
}

EMITTER(get_element) {
    return in_region(e, LLVMBuildLoad2(e->builder, result, element_address(e, args), ""),
                     args[0].type->name);
}

EMITTER(set_element) {
    LLVMValueRef value = jlt_emit_as(e, args[2], args[0].type->params[0]);
    in_region(e, LLVMBuildStore(e->builder, value, element_address(e, args)), args[0].type->name);
    return LLVMConstNull(result);
}

const jlt_intrinsic jlt_intrinsics[] = {
    {"__add", JLT_GIVES_FIRST, binary, LLVMAdd, NULL},
    {"__sub", JLT_GIVES_FIRST, binary, LLVMSub, NULL},
    {"__mul", JLT_GIVES_FIRST, binary, LLVMMul, NULL},
    {"__sdiv", JLT_GIVES_FIRST, binary, LLVMSDiv, NULL},
    {"__srem", JLT_GIVES_FIRST, binary, LLVMSRem, NULL},
    {"__and", JLT_GIVES_FIRST, binary, LLVMAnd, NULL},
    {"__or", JLT_GIVES_FIRST, binary, LLVMOr, NULL},
    {"__xor", JLT_GIVES_FIRST, binary, LLVMXor, NULL},
    {"__lshr", JLT_GIVES_FIRST, binary, LLVMLShr, NULL},
    {"__eq", JLT_GIVES_BOOL, compare, LLVMIntEQ, NULL},
    {"__slt", JLT_GIVES_BOOL, compare, LLVMIntSLT, NULL},
    {"__sle", JLT_GIVES_BOOL, compare, LLVMIntSLE, NULL},
    {"__ult", JLT_GIVES_BOOL, compare, LLVMIntULT, NULL},
    {"__fadd", JLT_GIVES_FIRST, binary, LLVMFAdd, NULL},
    {"__fsub", JLT_GIVES_FIRST, binary, LLVMFSub, NULL},
    {"__fmul", JLT_GIVES_FIRST, binary, LLVMFMul, NULL},
    {"__fdiv", JLT_GIVES_FIRST, binary, LLVMFDiv, NULL},
    {"__frem", JLT_GIVES_FIRST, binary, LLVMFRem, NULL},
    {"__fneg", JLT_GIVES_FIRST, negate, 0, NULL},
    {"__feq", JLT_GIVES_BOOL, compare, LLVMRealOEQ, NULL},
    {"__flt", JLT_GIVES_BOOL, compare, LLVMRealOLT, NULL},
    {"__fle", JLT_GIVES_BOOL, compare, LLVMRealOLE, NULL},
    {"__fabs", JLT_GIVES_FIRST, math, 1, "llvm.fabs"},
    {"__sqrt", JLT_GIVES_FIRST, math, 1, "llvm.sqrt"},
    {"__rint", JLT_GIVES_FIRST, math, 1, "llvm.rint"},
    {"__trunc", JLT_GIVES_FIRST, math, 1, "llvm.trunc"},
    {"__fmin", JLT_GIVES_FIRST, math, 2, "llvm.minimum"},
    {"__fmax", JLT_GIVES_FIRST, math, 2, "llvm.maximum"},
    {"__copysign", JLT_GIVES_FIRST, math, 2, "llvm.copysign"},
    {"__zext", JLT_GIVES_INT, cast, LLVMZExt, NULL},
    {"__fptosi", JLT_GIVES_INT, cast, LLVMFPToSI, NULL},
    {"__sitofp", JLT_GIVES_FLOAT, cast, LLVMSIToFP, NULL},
    {"__new", JLT_GIVES_PARAMETER, new_struct, 0, NULL},
    {"__start", JLT_GIVES_PARAMETER, field, 0, NULL},
    {"__stop", JLT_GIVES_PARAMETER, field, 1, NULL},
    {"__length", JLT_GIVES_INT, get_header, offsetof(jlt_vector, length), NULL},
    {"__capacity", JLT_GIVES_INT, get_header, offsetof(jlt_vector, capacity), NULL},
    {"__set_length", JLT_GIVES_NOTHING, set_header, offsetof(jlt_vector, length), NULL},
    {"__load", JLT_GIVES_PARAMETER, get_element, 0, NULL},
    {"__store", JLT_GIVES_NOTHING, set_element, 0, NULL},
    {0},
};

const jlt_type *jlt_intrinsic_result(jlt_runtime *rt, const jlt_intrinsic *intrinsic,
                                     const jlt_type *const *types) {
    switch (intrinsic->result) {
    case JLT_GIVES_NOTHING:
        return rt->types.nothing;
    case JLT_GIVES_BOOL:
        return rt->types.boolean;
    case JLT_GIVES_INT:
        return rt->types.int64;
    case JLT_GIVES_FLOAT:
        return rt->types.float64;
    case JLT_GIVES_FIRST:
        return types[1];
    case JLT_GIVES_PARAMETER:
        break;
    }
    return types[1]->params[0];
}
