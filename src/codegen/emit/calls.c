/* Calls: direct where inference knows the target, split over small unions, or else dispatched. */
#include "codegen/emit/emitter.h"

static LLVMValueRef add_data(jlt_emitter *e, LLVMValueRef initial, const char *name) {
    LLVMValueRef data = LLVMAddGlobal(e->module, LLVMTypeOf(initial), name);
    LLVMSetInitializer(data, initial);
    LLVMSetLinkage(data, LLVMPrivateLinkage);
    return data;
}

/* Constants become data: as stores, a long vector literal would take LLVM minutes. */
static LLVMValueRef box_all(jlt_emitter *e, const jlt_operand *args, size_t count) {
    LLVMValueRef *boxed = jlt_heap_alloc(e->rt, count * sizeof(LLVMValueRef));
    bool all_constant = true;
    for (size_t i = 0; i < count; i++) {
        boxed[i] = jlt_emit_as(e, args[i], e->rt->types.any);
        all_constant &= LLVMIsConstant(boxed[i]) != 0;
    }
    if (all_constant)
        return add_data(e, LLVMConstArray2(e->boxed, boxed, count), "arguments");
    LLVMValueRef array = LLVMBuildAlloca(e->prologue, LLVMArrayType2(e->boxed, count), "");
    for (size_t i = 0; i < count; i++)
        LLVMBuildStore(
            e->builder, boxed[i],
            jlt_emit_offset(e, array, jlt_emit_int(e, (int64_t)(i * sizeof(jlt_value)))));
    return array;
}

/* Calls a builtin, or with NULL, whatever the arguments dispatch to at run time. */
static jlt_operand call_boxed(jlt_emitter *e, const jlt_builtin *builtin, const jlt_operand *args,
                              size_t count, const jlt_type *result) {
    const jlt_types *t = &e->rt->types;
    LLVMValueRef array = box_all(e, args, count);
    LLVMValueRef operands[4] = {jlt_emit_address(e, e->rt), array, jlt_emit_int(e, (int64_t)count)};
    if (!builtin) {
        LLVMValueRef site[JLT_SITE_TARGETS + 2] = {[JLT_SITE_TARGETS] =
                                                       jlt_emit_address(e, e->owner),
                                                   jlt_emit_address(e, e->owners_place)};
        _Static_assert(sizeof site == sizeof(jlt_call_site), "a pointer for each field");
        for (size_t i = 0; i < JLT_SITE_TARGETS; i++)
            site[i] = LLVMConstNull(e->ptr);
        operands[3] =
            add_data(e, LLVMConstArray2(e->ptr, site, sizeof site / sizeof *site), "site");
        e->may_recurse = true;
    }
    jlt_emit_place(e);
    LLVMValueRef code =
        jlt_emit_address(e, builtin ? (void *)builtin->entry : (void *)jlt_runtime_call);
    LLVMValueRef value = jlt_emit_call_address(e, code, e->boxed, operands, builtin ? 3 : 4);
    return result == t->bottom ? jlt_emit_unreachable(e) : (jlt_operand){t->any, value};
}

jlt_operand jlt_emit_builtin(jlt_emitter *e, const jlt_instr *call, const jlt_operand *args) {
    return call_boxed(e, jlt_builtin_of(e->c, args[0].type, call->args.count), args,
                      call->args.count, call->type);
}

LLVMValueRef jlt_emit_call_native(jlt_emitter *e, const jlt_instance *instance, LLVMValueRef code,
                                  const jlt_operand *args) {
    JLT_LIST(LLVMValueRef) passed = {0};
    for (size_t i = 0; i < instance->target.signature->count; i++)
        if (!jlt_type_is_empty(e->rt, args[i].type))
            JLT_PUSH(e->rt, passed, args[i].value);
    return jlt_emit_call_address(e, code, jlt_emit_type(e, instance->result), passed.items,
                                 passed.count);
}

static jlt_operand call_instance(jlt_emitter *e, jlt_instance *chosen, const jlt_operand *given) {
    jlt_instance *target = chosen->body;
    const jlt_type *signature = target->target.signature;
    if (!target->method) /* dispatch raises the error, unless it is a builtin */
        return call_boxed(e, NULL, given, signature->count,
                          target->target.entry ? e->rt->types.any : e->rt->types.bottom);
    jlt_operand *args = jlt_heap_alloc(e->rt, signature->count * sizeof *args);
    for (size_t i = 0; i < signature->count; i++)
        args[i] =
            (jlt_operand){signature->params[i], jlt_emit_as(e, given[i], signature->params[i])};
    if (target->linkage == JLT_CALL_EXPAND)
        return jlt_emit_body(e, target, args);

    jlt_instance_enqueue(e->c, target,
                         (jlt_cause){JLT_REASON_FIRST_CALL, e->owner, e->owners_place});
    if (target->method->module == &e->c->base)
        jlt_emit_place(e);
    e->may_recurse |= target->linkage == JLT_CALL_SLOT;
    LLVMValueRef code =
        target == e->root || target->linkage == JLT_CALL_COPY
            ? jlt_emit_copy(e, target)
            : LLVMBuildLoad2(e->builder, e->ptr, jlt_emit_address(e, &target->native), "");
    LLVMValueRef value = jlt_emit_call_native(e, target, code, args);
    jlt_emit_note_call(e, value, jlt_instance_subject(e->c, target),
                       target->linkage == JLT_CALL_COPY ? JLT_ENTERED_INLINE
                                                        : JLT_ENTERED_DIRECTLY);
    return target->result == e->rt->types.bottom ? jlt_emit_unreachable(e)
                                                 : (jlt_operand){target->result, value};
}

/* The targets cover every case, so the last needs no test. */
static jlt_operand call_split(jlt_emitter *e, const jlt_instr *call, const jlt_operand *args) {
    jlt_merge merge = jlt_merge_begin(e, call->type);
    size_t last = call->targets.count - 1;
    for (size_t each = 0; each < last; each++) {
        jlt_instance *target = call->targets.items[each];
        LLVMBasicBlockRef other = jlt_emit_block(e);
        for (size_t i = 0; i < call->args.count; i++) {
            if (jlt_type_is_concrete(args[i].type))
                continue;
            LLVMBasicBlockRef same = jlt_emit_block(e);
            LLVMBuildCondBr(e->builder,
                            jlt_emit_has_type(e, args[i], target->target.signature->params[i]),
                            same, other);
            LLVMPositionBuilderAtEnd(e->builder, same);
        }
        jlt_merge_add(e, &merge, call_instance(e, target, args));
        LLVMPositionBuilderAtEnd(e->builder, other);
    }
    jlt_merge_add(e, &merge, call_instance(e, call->targets.items[last], args));
    return jlt_merge_end(e, &merge);
}

static jlt_operand skip_call(jlt_emitter *e, const jlt_instr *call) {
    if (call->type != e->rt->types.bottom)
        return (jlt_operand){call->type, LLVMGetPoison(jlt_emit_type(e, call->type))};
    jlt_emit_check(e, LLVMConstAllOnes(LLVMInt1TypeInContext(e->context)), jlt_runtime_untyped,
                   e->rt, NULL);
    return jlt_emit_unreachable(e);
}

jlt_operand jlt_emit_call(jlt_emitter *e, const jlt_instr *call, const jlt_operand *args) {
    if (call->unexecuted)
        return skip_call(e, call);
    if (call->targets.count == 1)
        return call_instance(e, call->targets.items[0], args);
    if (call->targets.count)
        return call_split(e, call, args);
    if (jlt_code_converts_nothing(e->c, call))
        return args[2];
    jlt_value folded = jlt_code_fold(e->c, call);
    if (folded.type)
        return jlt_emit_constant(e, folded);
    const jlt_function *function = jlt_function_of(e->c, args[0].type);
    const jlt_intrinsic *intrinsic = function ? function->intrinsic : NULL;
    if (intrinsic && (intrinsic->result || jlt_builtin_of(e->c, args[0].type, call->args.count)))
        return intrinsic->emit(e, intrinsic, call, args);
    return jlt_emit_builtin(e, call, args);
}
