/* An instance's module: its function, copies of the callees to inline, and its boxed entry. */
#include "codegen/emit/emitter.h"

static void set_option(jlt_emitter *e, LLVMValueRef function, const char *key, const char *value) {
    LLVMAddAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(e->context, key, (unsigned)strlen(key), value,
                                                      (unsigned)strlen(value)));
}

static LLVMValueRef add_function(jlt_emitter *e, const char *name, LLVMTypeRef type) {
    LLVMValueRef function = LLVMAddFunction(e->module, name, type);
    jlt_emit_attribute(e, function, LLVMAttributeFunctionIndex, "nounwind", 0);
    /* Endless recursion must overflow the stack, as it does in Julia, and not become a loop. */
    set_option(e, function, "disable-tail-calls", "true");
    set_option(e, function, "frame-pointer", "all");
    return function;
}

static const char *symbol(jlt_emitter *e, const char *prefix, const jlt_instance *instance) {
    const char *name = instance->method->is_toplevel ? "toplevel" : instance->method->name;
    return jlt_heap_format(e->rt, "%s_%s_%zu", prefix, name, e->c->module_count);
}

/* With these, LLVM may load a field or an array's size before a loop that might never reach it. */
static void describe_parameters(jlt_emitter *e, const jlt_instance *instance) {
    const jlt_type *signature = instance->target.signature;
    int position = 0;
    for (size_t i = 0; i < signature->count; i++) {
        const jlt_type *type = signature->params[i];
        position += !jlt_type_is_empty(e->rt, type);
        if (type->layout != JLT_LAYOUT_POINTER)
            continue;
        size_t size = type->family == e->rt->types.array->family
                          ? sizeof(jlt_array)
                          : jlt_type_shape(e->rt, type)->size;
        jlt_emit_attribute(e, instance->copy, position, "align", sizeof(void *));
        if (size)
            jlt_emit_attribute(e, instance->copy, position, "dereferenceable", size);
    }
}

LLVMValueRef jlt_emit_copy(jlt_emitter *e, jlt_instance *instance) {
    if (instance->copy_module == e->c->module_count)
        return instance->copy;
    const jlt_type *signature = instance->target.signature;
    JLT_LIST(LLVMTypeRef) params = {0};
    for (size_t i = 0; i < signature->count; i++)
        if (!jlt_type_is_empty(e->rt, signature->params[i]))
            JLT_PUSH(e->rt, params, jlt_emit_type(e, signature->params[i]));
    LLVMTypeRef type = LLVMFunctionType(jlt_emit_type(e, instance->result), params.items,
                                        (unsigned)params.count, false);
    instance->copy =
        add_function(e, symbol(e, instance == e->root ? "julia" : "inlined", instance), type);
    instance->copy_module = e->c->module_count;
    describe_parameters(e, instance);
    jlt_emit_describe(e, instance->copy, jlt_instance_name(e->rt, instance),
                      &instance->method->place);
    if (instance != e->root)
        LLVMSetLinkage(instance->copy, LLVMInternalLinkage);
    jlt_emit_attribute(e, instance->copy, LLVMAttributeFunctionIndex,
                       instance == e->root ? "noinline" : "alwaysinline", 0);
    JLT_PUSH(e->rt, e->copies, instance);
    return instance->copy;
}

/* The first block is left open for allocas. end_function joins it to the second. */
static void begin_function(jlt_emitter *e, LLVMValueRef function) {
    e->function = function;
    e->place = NULL;
    LLVMPositionBuilderAtEnd(e->prologue, jlt_emit_block(e));
    LLVMPositionBuilderAtEnd(e->builder, jlt_emit_block(e));
}

static void check_stack(jlt_emitter *e, LLVMValueRef marker, const jlt_method *method) {
    LLVMValueRef limit = jlt_emit_address(e, (void *)e->rt->stack_limit);
    e->place = method->module == &e->c->base ? NULL : &method->place;
    jlt_emit_check(e, LLVMBuildICmp(e->builder, LLVMIntULT, marker, limit, ""),
                   jlt_runtime_overflow, e->rt, NULL);
}

static void end_function(jlt_emitter *e, LLVMValueRef function, const jlt_method *method,
                         bool guarded) {
    LLVMBasicBlockRef first = LLVMGetFirstBasicBlock(function);
    e->function = function;
    LLVMPositionBuilderAtEnd(e->builder, first);
    jlt_emit_line(e, &method->place);
    LLVMValueRef marker = LLVMBuildAlloca(e->builder, e->i8, "");
    /* A use of the frame keeps LLVM from putting off the prologue, which would hide the caller. */
    if (guarded)
        check_stack(e, marker, method);
    else if (function == e->root->copy)
        LLVMSetVolatile(LLVMBuildStore(e->builder, LLVMConstNull(e->i8), marker), true);
    LLVMBuildBr(e->builder, LLVMGetNextBasicBlock(first));
}

static void emit_function(jlt_emitter *e, jlt_instance *instance) {
    const jlt_type *signature = instance->target.signature;
    begin_function(e, instance->copy);
    e->owner = instance;
    jlt_emit_line(e, &instance->method->place);
    jlt_operand *args = jlt_heap_alloc(e->rt, signature->count * sizeof *args);
    for (unsigned i = 0, param = 0; i < signature->count; i++) {
        args[i].type = signature->params[i];
        args[i].value = jlt_type_is_empty(e->rt, args[i].type) ? LLVMConstNull(e->empty)
                                                               : LLVMGetParam(e->function, param++);
    }
    jlt_operand result = jlt_emit_body(e, instance, args);
    if (result.value)
        LLVMBuildRet(e->builder, jlt_emit_as(e, result, instance->result));
}

static void emit_entry(jlt_emitter *e, const char *name) {
    const jlt_type *signature = e->root->target.signature, *any = e->rt->types.any;
    LLVMTypeRef params[] = {e->ptr, e->ptr, e->i64};
    begin_function(e, add_function(e, name, LLVMFunctionType(e->boxed, params, 3, false)));
    jlt_emit_describe(e, e->function, "[entry]", &e->root->method->place);
    jlt_emit_line(e, &e->root->method->place);
    /* It only moves values about, so it is not worth the optimiser's time. */
    jlt_emit_attribute(e, e->function, LLVMAttributeFunctionIndex, "noinline", 0);
    jlt_emit_attribute(e, e->function, LLVMAttributeFunctionIndex, "optnone", 0);
    jlt_operand *args = jlt_heap_alloc(e->rt, signature->count * sizeof *args);
    for (size_t i = 0; i < signature->count; i++) {
        LLVMValueRef at = jlt_emit_offset(e, LLVMGetParam(e->function, 1),
                                          jlt_emit_int(e, (int64_t)(i * sizeof(jlt_value))));
        args[i].type = signature->params[i];
        if (!jlt_type_is_concrete(args[i].type)) {
            args[i].value = LLVMBuildLoad2(e->builder, e->boxed, at, "");
        } else if (!jlt_type_is_empty(e->rt, args[i].type)) {
            at = jlt_emit_offset(e, at, jlt_emit_int(e, offsetof(jlt_value, bits)));
            args[i].value =
                jlt_emit_unbox(e, LLVMBuildLoad2(e->builder, e->i64, at, ""), args[i].type);
        }
    }
    jlt_operand result = {e->root->result, jlt_emit_call_native(e, e->root, e->root->copy, args)};
    /* Boxing the result is the caller's need, so that allocation is the caller's. */
    jlt_emit_note_call(e, result.value, jlt_instance_subject(e->c, e->root),
                       e->root->method->is_toplevel ? JLT_ENTERED_DIRECTLY
                                                    : JLT_ENTERED_BY_DISPATCH);
    LLVMBuildRet(e->builder, jlt_emit_as(e, result, any));
    end_function(e, e->function, e->root->method, false);
}

jlt_emitted jlt_emit_module(jlt_compiler *c, jlt_instance *instance) {
    JL_TIMING(CODEGEN, emit);
    LLVMContextRef context = jlt_jit_context(c->jit);
    jlt_emitter e = {.c = c,
                     .rt = c->rt,
                     .context = context,
                     .root = instance,
                     .builder = LLVMCreateBuilderInContext(context),
                     .prologue = LLVMCreateBuilderInContext(context),
                     .i8 = LLVMInt8TypeInContext(context),
                     .i64 = LLVMInt64TypeInContext(context),
                     .ptr = LLVMPointerTypeInContext(context, 0),
                     .empty = LLVMStructTypeInContext(context, NULL, 0, false)};
    e.boxed = LLVMStructTypeInContext(context, (LLVMTypeRef[]){e.ptr, e.i64}, 2, false);
    c->module_count++;
    jlt_emitted emitted = {.native = symbol(&e, "julia", instance),
                           .entry = symbol(&e, "entry", instance)};
    emitted.module = e.module = jlt_jit_module_create(c->jit, emitted.native);

    jlt_emit_lines_begin(&e);
    jlt_emit_copy(&e, instance);
    for (size_t i = 0; i < e.copies.count; i++)
        emit_function(&e, e.copies.items[i]);
    for (size_t i = 0; i < e.copies.count; i++)
        end_function(&e, e.copies.items[i]->copy, e.copies.items[i]->method,
                     i == 0 && e.may_recurse);
    emit_entry(&e, emitted.entry);
    jlt_emit_lines_end(&e);
    if (c->rt->is_instrumented)
        jlt_emit_instrument(&e);
    LLVMDisposeBuilder(e.builder);
    LLVMDisposeBuilder(e.prologue);
    return emitted;
}
