/*
 * The instrumenting pass. It runs on a finished module before LLVM inlines anything, and puts the
 * profiler's calls around each call, so that an inlined routine is still counted.
 */
#include "codegen/emit/emitter.h"

void jlt_emit_note_call(jlt_emitter *e, LLVMValueRef call, jlt_subject routine, jlt_entered how) {
    if (e->rt->is_instrumented)
        JLT_PUSH(e->rt, e->calls, {call, routine, how});
}

void jlt_emit_instrument(jlt_emitter *e) {
    JL_TIMING(CODEGEN, instrument);
    LLVMTypeRef i32 = LLVMInt32TypeInContext(e->context);
    for (size_t i = 0; i < e->calls.count; i++) {
        const jlt_noted_call *noted = &e->calls.items[i];
        LLVMValueRef args[] = {LLVMConstInt(i32, noted->routine, false),
                               LLVMConstInt(i32, noted->how, false)};
        LLVMPositionBuilderBefore(e->builder, noted->call);
        LLVMValueRef frame =
            jlt_emit_call_address(e, jlt_emit_address(e, jlt_routine_enter), i32, args, 2);
        LLVMPositionBuilderBefore(e->builder, LLVMGetNextInstruction(noted->call));
        jlt_emit_call_address(e, jlt_emit_address(e, jlt_routine_exit),
                              LLVMVoidTypeInContext(e->context), &frame, 1);
    }
}
