/* How values are held in IR, and the small pieces that the rest of the emitter is made of. */
#include "codegen/emit/emitter.h"

LLVMTypeRef jlt_emit_type(jlt_emitter *e, const jlt_type *type) {
    switch (type->layout) {
    case JLT_LAYOUT_BOXED:
        return e->boxed;
    case JLT_LAYOUT_EMPTY:
        return e->empty;
    case JLT_LAYOUT_BOOL:
        return e->i8;
    case JLT_LAYOUT_INTEGER:
        return e->i64;
    case JLT_LAYOUT_FLOAT:
        return e->f64;
    case JLT_LAYOUT_POINTER:
        return e->ptr;
    case JLT_LAYOUT_STRUCT:
        break;
    }
    JLT_LIST(LLVMTypeRef) fields = {0};
    for (size_t i = 0; i < type->family->field_count; i++)
        JLT_PUSH(e->rt, fields, jlt_emit_type(e, type->fields[i]));
    return LLVMStructTypeInContext(e->context, fields.items, (unsigned)fields.count, false);
}

LLVMValueRef jlt_emit_int(jlt_emitter *e, int64_t number) {
    return LLVMConstInt(e->i64, (uint64_t)number, true);
}

LLVMValueRef jlt_emit_address(jlt_emitter *e, const void *address) {
    return LLVMConstIntToPtr(jlt_emit_int(e, (intptr_t)address), e->ptr);
}

LLVMValueRef jlt_emit_offset(jlt_emitter *e, LLVMValueRef pointer, LLVMValueRef bytes) {
    return LLVMBuildInBoundsGEP2(e->builder, e->i8, pointer, &bytes, 1, "");
}

LLVMValueRef jlt_emit_unbox(jlt_emitter *e, LLVMValueRef bits, const jlt_type *type) {
    LLVMTypeRef held = jlt_emit_type(e, type);
    if (type->layout == JLT_LAYOUT_EMPTY)
        return LLVMConstNull(held);
    if (type->layout != JLT_LAYOUT_POINTER && type->layout != JLT_LAYOUT_STRUCT)
        return LLVMBuildTruncOrBitCast(e->builder, bits, held, "");
    LLVMValueRef pointer = LLVMBuildIntToPtr(e->builder, bits, e->ptr, "");
    return type->layout == JLT_LAYOUT_STRUCT ? LLVMBuildLoad2(e->builder, held, pointer, "")
                                             : pointer;
}

static LLVMValueRef to_bits(jlt_emitter *e, jlt_operand operand) {
    if (operand.type->layout == JLT_LAYOUT_EMPTY)
        return jlt_emit_int(e, 0);
    if (operand.type->layout == JLT_LAYOUT_POINTER)
        return LLVMBuildPtrToInt(e->builder, operand.value, e->i64, "");
    if (operand.type->layout != JLT_LAYOUT_STRUCT)
        return LLVMBuildZExtOrBitCast(e->builder, operand.value, e->i64, "");
    LLVMValueRef args[] = {jlt_emit_address(e, e->rt),
                           jlt_emit_int(e, (int64_t)operand.type->size)};
    LLVMValueRef copy =
        jlt_emit_call_address(e, jlt_emit_address(e, jlt_heap_alloc), e->ptr, args, 2);
    LLVMBuildStore(e->builder, operand.value, copy);
    return LLVMBuildPtrToInt(e->builder, copy, e->i64, "");
}

jlt_operand jlt_emit_constant(jlt_emitter *e, jlt_value value) {
    return (jlt_operand){value.type, jlt_emit_unbox(e, jlt_emit_int(e, value.bits), value.type)};
}

LLVMValueRef jlt_emit_as(jlt_emitter *e, jlt_operand operand, const jlt_type *to) {
    if (jlt_type_is_concrete(operand.type) == jlt_type_is_concrete(to))
        return operand.value;
    if (jlt_type_is_concrete(to))
        return jlt_emit_unbox(e, LLVMBuildExtractValue(e->builder, operand.value, 1, ""), to);
    LLVMValueRef tagged = LLVMBuildInsertValue(e->builder, LLVMGetPoison(e->boxed),
                                               jlt_emit_address(e, operand.type), 0, "");
    return LLVMBuildInsertValue(e->builder, tagged, to_bits(e, operand), 1, "");
}

LLVMValueRef jlt_emit_has_type(jlt_emitter *e, jlt_operand operand, const jlt_type *type) {
    LLVMValueRef tag = jlt_type_is_concrete(operand.type)
                           ? jlt_emit_address(e, operand.type)
                           : LLVMBuildExtractValue(e->builder, operand.value, 0, "");
    return LLVMBuildICmp(e->builder, LLVMIntEQ, tag, jlt_emit_address(e, type), "");
}

LLVMBasicBlockRef jlt_emit_block(jlt_emitter *e) {
    return LLVMAppendBasicBlockInContext(e->context, e->function, "");
}

void jlt_emit_attribute(jlt_emitter *e, LLVMValueRef function_or_call, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    (LLVMIsAFunction(function_or_call) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(
        function_or_call, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
        LLVMCreateEnumAttribute(e->context, kind, 0));
}

void jlt_emit_place(jlt_emitter *e) {
    if (e->place)
        LLVMBuildStore(e->builder, jlt_emit_address(e, e->place),
                       jlt_emit_address(e, &e->rt->place));
}

LLVMValueRef jlt_emit_call_address(jlt_emitter *e, LLVMValueRef address, LLVMTypeRef result,
                                   LLVMValueRef *args, size_t count) {
    JLT_LIST(LLVMTypeRef) types = {0};
    for (size_t i = 0; i < count; i++)
        JLT_PUSH(e->rt, types, LLVMTypeOf(args[i]));
    LLVMTypeRef type = LLVMFunctionType(result, types.items, (unsigned)count, false);
    return LLVMBuildCall2(e->builder, type, address, args, (unsigned)count, "");
}

void jlt_emit_check(jlt_emitter *e, LLVMValueRef failed, const void *raise, const void *context,
                    LLVMValueRef detail) {
    LLVMBasicBlockRef fail = jlt_emit_block(e), pass = jlt_emit_block(e);
    LLVMBuildCondBr(e->builder, failed, fail, pass);
    LLVMPositionBuilderAtEnd(e->builder, fail);
    jlt_emit_place(e);
    LLVMValueRef args[] = {jlt_emit_address(e, context), detail};
    jlt_emit_call_address(e, jlt_emit_address(e, raise), LLVMVoidTypeInContext(e->context), args,
                          detail ? 2 : 1);
    LLVMBuildUnreachable(e->builder);
    LLVMPositionBuilderAtEnd(e->builder, pass);
}

jlt_operand jlt_emit_unreachable(jlt_emitter *e) {
    LLVMBuildUnreachable(e->builder);
    return (jlt_operand){e->rt->types.bottom, NULL};
}

jlt_merge jlt_merge_begin(jlt_emitter *e, const jlt_type *type) {
    jlt_merge merge = {.result.type = type};
    if (type == e->rt->types.bottom)
        return merge;
    LLVMBasicBlockRef current = LLVMGetInsertBlock(e->builder);
    merge.block = jlt_emit_block(e);
    LLVMPositionBuilderAtEnd(e->builder, merge.block);
    merge.result.value = LLVMBuildPhi(e->builder, jlt_emit_type(e, type), "");
    LLVMPositionBuilderAtEnd(e->builder, current);
    return merge;
}

void jlt_merge_add(jlt_emitter *e, const jlt_merge *merge, jlt_operand operand) {
    if (operand.type == e->rt->types.bottom)
        return;
    LLVMValueRef value = jlt_emit_as(e, operand, merge->result.type);
    LLVMBasicBlockRef from = LLVMGetInsertBlock(e->builder);
    LLVMAddIncoming(merge->result.value, &value, &from, 1);
    LLVMBuildBr(e->builder, merge->block);
}

jlt_operand jlt_merge_end(jlt_emitter *e, const jlt_merge *merge) {
    if (merge->block)
        LLVMPositionBuilderAtEnd(e->builder, merge->block);
    return merge->result;
}
