/* Blocks, calls, checks and merges. */
#include "codegen/emit/emitter.h"

LLVMBasicBlockRef jlt_emit_block(jlt_emitter *e) {
    return LLVMAppendBasicBlockInContext(e->context, e->function, "");
}

LLVMBasicBlockRef jlt_emit_if(jlt_emitter *e, LLVMValueRef condition) {
    LLVMBasicBlockRef yes = jlt_emit_block(e), no = jlt_emit_block(e);
    LLVMBuildCondBr(e->builder, condition, yes, no);
    LLVMPositionBuilderAtEnd(e->builder, yes);
    return no;
}

void jlt_emit_attribute(jlt_emitter *e, LLVMValueRef function_or_call, int index, const char *name,
                        uint64_t value) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    (LLVMIsAFunction(function_or_call) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(
        function_or_call, (LLVMAttributeIndex)index,
        LLVMCreateEnumAttribute(e->context, kind, value));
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
    LLVMBasicBlockRef pass = jlt_emit_if(e, failed);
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
