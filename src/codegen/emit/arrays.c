/* The header and the elements of an array. Positions start at 0 and are not checked. */
#include "codegen/emit/emitter.h"

static const char header[] = "array header";

static LLVMValueRef load_header(jlt_emitter *e, jlt_operand array, int offset, LLVMTypeRef type) {
    LLVMValueRef at = jlt_emit_offset(e, array.value, jlt_emit_int(e, offset));
    LLVMValueRef load = jlt_emit_in_region(e, LLVMBuildLoad2(e->builder, type, at, ""), header);
    if (type == e->i64) {
        /* No size is negative, so LLVM can compare a position with it as either kind. */
        LLVMMetadataRef range[] = {LLVMValueAsMetadata(jlt_emit_int(e, 0)),
                                   LLVMValueAsMetadata(jlt_emit_int(e, INT64_MAX))};
        LLVMSetMetadata(
            load, LLVMGetMDKindIDInContext(e->context, "range", 5),
            LLVMMetadataAsValue(e->context, LLVMMDNodeInContext2(e->context, range, 2)));
    }
    return load;
}

JLT_EMITTER(get_header) {
    return (jlt_operand){e->rt->types.int64, load_header(e, args[1], self->codes[0], e->i64)};
}

JLT_EMITTER(set_header) {
    LLVMValueRef at = jlt_emit_offset(e, args[1].value, jlt_emit_int(e, self->codes[0]));
    jlt_emit_in_region(e, LLVMBuildStore(e->builder, args[2].value, at), header);
    return jlt_emit_empty(e, e->rt->types.nothing);
}

static LLVMValueRef element_address(jlt_emitter *e, const jlt_operand *args) {
    LLVMValueRef data = load_header(e, args[1], offsetof(jlt_array, data), e->ptr);
    LLVMValueRef index = args[2].value;
    return LLVMBuildInBoundsGEP2(e->builder, jlt_emit_type(e, args[1].type->params[0]), data,
                                 &index, 1, "");
}

/* Arrays of different types never share their elements. */
static LLVMValueRef in_elements(jlt_emitter *e, LLVMValueRef access, const jlt_type *array) {
    return jlt_emit_in_region(e, access, jlt_heap_format(e->rt, "elements %zu", array->serial));
}

static JLT_RESULT(gives_element) {
    return args[1].type->params[0];
}

JLT_EMITTER(get_element) {
    const jlt_type *type = args[1].type->params[0];
    if (type == e->rt->types.bottom)
        return jlt_emit_unreachable(e);
    LLVMValueRef load =
        LLVMBuildLoad2(e->builder, jlt_emit_type(e, type), element_address(e, args), "");
    jlt_operand element = {type, in_elements(e, load, args[1].type)};
    jlt_emit_check_set(e, element);
    return element;
}

JLT_EMITTER(set_element) {
    LLVMValueRef value = jlt_emit_as(e, args[3], args[1].type->params[0]);
    e->struct_stores += args[1].type->params[0]->layout == JLT_LAYOUT_STRUCT;
    in_elements(e, LLVMBuildStore(e->builder, value, element_address(e, args)), args[1].type);
    return jlt_emit_empty(e, e->rt->types.nothing);
}

const jlt_intrinsic jlt_array_intrinsics[] = {
    {"__length", jlt_gives_int, get_header, {offsetof(jlt_array, length)}, NULL},
    {"__capacity", jlt_gives_int, get_header, {offsetof(jlt_array, capacity)}, NULL},
    {"__rows", jlt_gives_int, get_header, {offsetof(jlt_array, rows)}, NULL},
    {"__columns", jlt_gives_int, get_header, {offsetof(jlt_array, columns)}, NULL},
    {"__set_length", jlt_gives_nothing, set_header, {offsetof(jlt_array, length)}, NULL},
    {"__load", gives_element, get_element, {0}, NULL},
    {"__store", jlt_gives_nothing, set_element, {0}, NULL},
    {0},
};
