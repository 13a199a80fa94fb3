/* Structs, tuples and tests of types. Where too little is known, these call the builtin. */
#include "codegen/emit/emitter.h"

enum { MAX_SWITCHED_FIELDS = 32 };

/* ---- Making objects ------------------------------------------------------------------------ */

static LLVMValueRef field_address(jlt_emitter *e, jlt_operand object, size_t index) {
    size_t offset = jlt_type_shape(e->rt, object.type)->offsets.items[index];
    return jlt_emit_offset(e, object.value, jlt_emit_int(e, (int64_t)offset));
}

static LLVMValueRef in_field(jlt_emitter *e, LLVMValueRef access, const jlt_type *type,
                             size_t index) {
    return jlt_emit_in_region(e, access,
                              jlt_heap_format(e->rt, "field %zu of %zu", index, type->serial));
}

static void store_field(jlt_emitter *e, jlt_operand object, size_t index, jlt_operand value) {
    LLVMValueRef held =
        jlt_emit_as(e, value, jlt_type_shape(e->rt, object.type)->fields.items[index]);
    in_field(e, LLVMBuildStore(e->builder, held, field_address(e, object, index)), object.type,
             index);
}

static jlt_operand create(jlt_emitter *e, const jlt_type *type, const jlt_operand *fields,
                          size_t count) {
    const jlt_shape *shape = jlt_type_shape(e->rt, type);
    jlt_operand object = {type, LLVMConstNull(jlt_emit_type(e, type))};
    if (type->layout == JLT_LAYOUT_POINTER)
        object.value = jlt_emit_allocation(e, type, shape->size, shape->has_pointers);
    for (unsigned i = 0; shape->size && i < count; i++) {
        if (type->layout == JLT_LAYOUT_POINTER)
            store_field(e, object, i, fields[i]);
        else
            object.value = LLVMBuildInsertValue(
                e->builder, object.value, jlt_emit_as(e, fields[i], shape->fields.items[i]), i, "");
    }
    return object;
}

JLT_EMITTER(new_object) {
    return create(e, args[1].type->params[0], args + 2, call->args.count - 2);
}

/* A tuple or a closure. codes[0] is the position of the first field among the arguments. */
JLT_EMITTER(pack) {
    size_t first = (size_t)self->codes[0];
    return jlt_type_is_concrete(call->type)
               ? create(e, call->type, args + first, call->args.count - first)
               : jlt_emit_builtin(e, call, args);
}

/* ---- Fields -------------------------------------------------------------------------------- */

static jlt_operand load_field(jlt_emitter *e, jlt_operand object, size_t index) {
    jlt_operand field = {jlt_type_shape(e->rt, object.type)->fields.items[index], NULL};
    if (jlt_type_is_empty(e->rt, field.type))
        return jlt_emit_empty(e, field.type);
    if (object.type->layout == JLT_LAYOUT_STRUCT) {
        field.value = LLVMBuildExtractValue(e->builder, object.value, (unsigned)index, "");
        return field;
    }
    field.value = LLVMBuildLoad2(e->builder, jlt_emit_type(e, field.type),
                                 field_address(e, object, index), "");
    in_field(e, field.value, object.type, index);
    if (object.type->family->may_lack_fields)
        jlt_emit_check_set(e, field);
    return field;
}

/* The field of a value of `type` that the call's second argument is known to select, or -1. */
static ptrdiff_t selected(jlt_emitter *e, const jlt_instr *call, const jlt_type *type) {
    const jlt_instr *selector = call->args.items[2];
    return selector->op == JLT_OP_CONSTANT && jlt_type_is_concrete(type)
               ? jlt_field_index(e->rt, type, selector->value)
               : -1;
}

JLT_EMITTER(get_field) {
    const jlt_type *type = args[1].type;
    if (selected(e, call, type) >= 0)
        return load_field(e, args[1], (size_t)selected(e, call, type));
    bool by_position = call->args.items[2]->op != JLT_OP_CONSTANT && jlt_type_is_concrete(type) &&
                       type->count <= MAX_SWITCHED_FIELDS;
    if (!by_position && type->kind != JLT_TYPE_UNION)
        return jlt_emit_builtin(e, call, args);

    /* One case for each position of a tuple, or for each member of a union that has the field. */
    jlt_merge merge = jlt_merge_begin(e, call->type);
    for (size_t i = 0; i < type->count; i++) {
        const jlt_type *member = by_position ? type : type->params[i];
        ptrdiff_t index = by_position ? (ptrdiff_t)i : selected(e, call, member);
        if (index < 0)
            continue;
        LLVMBasicBlockRef other =
            jlt_emit_if(e, by_position ? LLVMBuildICmp(e->builder, LLVMIntEQ, args[2].value,
                                                       jlt_emit_int(e, index + 1), "")
                                       : jlt_emit_has_type(e, args[1], member));
        jlt_operand object = {member, jlt_emit_as(e, args[1], member)};
        jlt_merge_add(e, &merge, load_field(e, object, (size_t)index));
        LLVMPositionBuilderAtEnd(e->builder, other);
    }
    jlt_operand rest = jlt_emit_builtin(e, call, args);
    jlt_merge_add(e, &merge, by_position && rest.value ? jlt_emit_unreachable(e) : rest);
    return jlt_merge_end(e, &merge);
}

/* __settable_type has been called, so the object is mutable and the value fits. */
JLT_EMITTER(set_field) {
    ptrdiff_t index = selected(e, call, args[1].type);
    if (index < 0 || args[1].type->layout != JLT_LAYOUT_POINTER)
        return jlt_emit_builtin(e, call, args);
    store_field(e, args[1], (size_t)index, args[3]);
    return jlt_emit_empty(e, e->rt->types.nothing);
}

/* ---- Types and identity -------------------------------------------------------------------- */

static LLVMValueRef truth(jlt_emitter *e, bool holds) {
    return LLVMConstInt(LLVMInt1TypeInContext(e->context), holds, false);
}

JLT_EMITTER(type_of) {
    return jlt_type_is_concrete(call->type) ? jlt_emit_empty(e, call->type)
                                            : jlt_emit_builtin(e, call, args);
}

JLT_EMITTER(isa) {
    const jlt_type *test =
        jlt_type_is_concrete(args[2].type) ? jlt_type_denoted(e->rt, args[2].type) : NULL;
    if (!test || test == e->rt->types.ntuple)
        return jlt_emit_builtin(e, call, args);
    if (jlt_type_is_sub(e->rt, args[1].type, test))
        return jlt_emit_bool(e, truth(e, true));
    const jlt_type *passing = jlt_type_narrow(e->rt, args[1].type, test, true);
    bool is_union = passing->kind == JLT_TYPE_UNION;
    LLVMValueRef any = truth(e, false);
    for (size_t i = 0; i < (is_union ? passing->count : 1); i++) {
        const jlt_type *member = is_union ? passing->params[i] : passing;
        if (!jlt_type_is_concrete(member) || member->family == e->rt->types.tuple->family)
            return jlt_emit_builtin(e, call, args);
        any = LLVMBuildOr(e->builder, any, jlt_emit_has_type(e, args[1], member), "");
    }
    return jlt_emit_bool(e, any);
}

/* NULL if it takes the builtin. */
static LLVMValueRef compare_identity(jlt_emitter *e, jlt_operand a, jlt_operand b) {
    if (!jlt_type_is_concrete(a.type))
        return jlt_type_is_concrete(b.type) ? compare_identity(e, b, a) : NULL;
    if (jlt_type_is_concrete(b.type) && a.type != b.type)
        return truth(e, false);
    LLVMValueRef same = jlt_emit_has_type(e, b, a.type);
    if (jlt_type_is_empty(e->rt, a.type))
        return same;
    if (a.type == b.type && a.type->layout == JLT_LAYOUT_STRUCT) {
        for (size_t i = 0; same && i < jlt_type_shape(e->rt, a.type)->fields.count; i++) {
            LLVMValueRef field = compare_identity(e, load_field(e, a, i), load_field(e, b, i));
            same = field ? LLVMBuildAnd(e->builder, same, field, "") : NULL;
        }
        return same;
    }
    if (a.type == e->rt->types.string || jlt_type_is_copied(e->rt, a.type))
        return NULL;
    LLVMValueRef x = LLVMBuildExtractValue(e->builder, jlt_emit_as(e, a, e->rt->types.any), 1, "");
    LLVMValueRef y = LLVMBuildExtractValue(e->builder, jlt_emit_as(e, b, e->rt->types.any), 1, "");
    return LLVMBuildAnd(e->builder, same, LLVMBuildICmp(e->builder, LLVMIntEQ, x, y, ""), "");
}

JLT_EMITTER(is_identical) {
    LLVMValueRef same = compare_identity(e, args[1], args[2]);
    return same ? jlt_emit_bool(e, same) : jlt_emit_builtin(e, call, args);
}

/* __static_type(code) is the concrete type that the code would give, or else nothing. */
static JLT_RESULT(gives_static_type) {
    return jlt_type_is_concrete(args[1].type)
               ? jlt_type_singleton(rt, jlt_type_of_values(rt, args[1].type))
               : rt->types.nothing;
}

JLT_EMITTER(static_type) {
    jlt_known known[] = {{args[0].type, NULL}, {args[1].type, NULL}};
    return jlt_emit_empty(e, gives_static_type(e->rt, known, 2));
}

const jlt_intrinsic jlt_object_intrinsics[] = {
    {"__new", jlt_gives_named, new_object, {0}, NULL},
    {"__static_type", gives_static_type, static_type, {0}, NULL},
    {"tuple", NULL, pack, {1}, NULL},
    {"__closure", NULL, pack, {2}, NULL},
    {"__get_field", NULL, get_field, {0}, NULL},
    {"__set_field", NULL, set_field, {0}, NULL},
    {"typeof", NULL, type_of, {0}, NULL},
    {"isa", NULL, isa, {0}, NULL},
    {"===", NULL, is_identical, {0}, NULL},
    {0},
};
