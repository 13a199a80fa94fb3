/* How values are held in IR. */
#include "codegen/emit/emitter.h"

LLVMTypeRef jlt_emit_type(jlt_emitter *e, const jlt_type *type) {
    switch (type->layout) {
    case JLT_LAYOUT_BOXED:
        return e->boxed;
    case JLT_LAYOUT_INTEGER:
        return LLVMIntTypeInContext(e->context, 8 * (unsigned)type->family->bytes);
    case JLT_LAYOUT_FLOAT:
        return type == e->rt->types.float64 ? LLVMDoubleTypeInContext(e->context)
                                            : LLVMFloatTypeInContext(e->context);
    case JLT_LAYOUT_POINTER:
        return e->ptr;
    case JLT_LAYOUT_STRUCT:
        break;
    }
    const jlt_shape *shape = jlt_type_shape(e->rt, type);
    JLT_LIST(LLVMTypeRef) fields = {0};
    for (size_t i = 0; shape->size && i < shape->fields.count; i++)
        JLT_PUSH(e->rt, fields, jlt_emit_type(e, shape->fields.items[i]));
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

LLVMValueRef jlt_emit_allocation(jlt_emitter *e, const jlt_type *type, size_t size,
                                 bool has_pointers) {
    LLVMValueRef args[] = {jlt_emit_address(e, e->rt), jlt_emit_address(e, type),
                           jlt_emit_int(e, (int64_t)size), jlt_emit_int(e, has_pointers)};
    LLVMValueRef memory =
        jlt_emit_call_address(e, jlt_emit_address(e, jlt_heap_new), e->ptr, args, 4);
    jlt_emit_attribute(e, memory, LLVMAttributeReturnIndex, "noalias", 0);
    return memory;
}

static LLVMTypeRef integer_as_wide(jlt_emitter *e, const jlt_type *number) {
    return LLVMIntTypeInContext(e->context, 8 * (unsigned)number->family->bytes);
}

LLVMValueRef jlt_emit_unbox(jlt_emitter *e, LLVMValueRef bits, const jlt_type *type) {
    LLVMTypeRef held = jlt_emit_type(e, type);
    if (held == e->empty)
        return LLVMConstNull(held);
    if (jlt_type_is_copied(e->rt, type))
        return LLVMBuildLoad2(e->builder, held, LLVMBuildIntToPtr(e->builder, bits, e->ptr, ""),
                              "");
    if (held == e->ptr)
        return LLVMBuildIntToPtr(e->builder, bits, e->ptr, "");
    bits = LLVMBuildTruncOrBitCast(e->builder, bits, integer_as_wide(e, type), "");
    return LLVMBuildBitCast(e->builder, bits, held, "");
}

static LLVMValueRef to_bits(jlt_emitter *e, jlt_operand operand) {
    const jlt_type *type = operand.type;
    LLVMValueRef value = operand.value;
    if (jlt_type_is_empty(e->rt, type))
        return jlt_emit_int(e, 0);
    if (jlt_type_is_copied(e->rt, type)) {
        value = jlt_emit_allocation(e, type, jlt_type_size(e->rt, type),
                                    jlt_type_has_pointers(e->rt, type));
        LLVMBuildStore(e->builder, operand.value, value);
    }
    if (LLVMTypeOf(value) == e->ptr)
        return LLVMBuildPtrToInt(e->builder, value, e->i64, "");
    value = LLVMBuildBitCast(e->builder, value, integer_as_wide(e, type), "");
    return LLVMBuildZExtOrBitCast(e->builder, value, e->i64, "");
}

/* The constant for what is stored at `address` as the type `as`. */
static LLVMValueRef stored_constant(jlt_emitter *e, const jlt_type *as, const char *address) {
    uint64_t words[2] = {0};
    size_t size = jlt_type_size(e->rt, as);
    JLT_LIST(LLVMValueRef) fields = {0};
    if (as->layout == JLT_LAYOUT_STRUCT) {
        const jlt_shape *shape = jlt_type_shape(e->rt, as);
        for (size_t i = 0; size && i < shape->fields.count; i++)
            JLT_PUSH(e->rt, fields,
                     stored_constant(e, shape->fields.items[i], address + shape->offsets.items[i]));
        return LLVMConstStructInContext(e->context, fields.items, (unsigned)fields.count, false);
    }
    memcpy(words, address, size);
    if (size <= sizeof *words)
        return jlt_emit_unbox(e, jlt_emit_int(e, (int64_t)words[0]), as);
    if (jlt_type_is_concrete(as))
        return LLVMConstIntOfArbitraryPrecision(jlt_emit_type(e, as), 2, words);
    LLVMValueRef box[] = {jlt_emit_address(e, (void *)words[0]),
                          jlt_emit_int(e, (int64_t)words[1])};
    return LLVMConstStructInContext(e->context, box, 2, false);
}

jlt_operand jlt_emit_constant(jlt_emitter *e, jlt_value value) {
    const void *bytes = !jlt_type_is_concrete(value.type)       ? (void *)&value
                        : jlt_type_is_copied(e->rt, value.type) ? value.pointer
                                                                : &value.bits;
    return (jlt_operand){value.type, stored_constant(e, value.type, bytes)};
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

jlt_operand jlt_emit_bool(jlt_emitter *e, LLVMValueRef truth) {
    return (jlt_operand){e->rt->types.boolean, LLVMBuildZExt(e->builder, truth, e->i8, "")};
}

jlt_operand jlt_emit_empty(jlt_emitter *e, const jlt_type *type) {
    return (jlt_operand){type, LLVMConstNull(e->empty)};
}

LLVMValueRef jlt_emit_in_region(jlt_emitter *e, LLVMValueRef access, const char *region) {
    LLVMMetadataRef zero = LLVMValueAsMetadata(jlt_emit_int(e, 0));
    LLVMMetadataRef root = LLVMMDStringInContext2(e->context, "julia", 5);
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(e->context, region, strlen(region)),
                               LLVMMDNodeInContext2(e->context, &root, 1), zero};
    parts[0] = parts[1] = LLVMMDNodeInContext2(e->context, parts, 3);
    LLVMValueRef tag = LLVMMetadataAsValue(e->context, LLVMMDNodeInContext2(e->context, parts, 3));
    LLVMSetMetadata(access, LLVMGetMDKindIDInContext(e->context, "tbaa", 4), tag);
    return access;
}

void jlt_emit_check_set(jlt_emitter *e, jlt_operand loaded) {
    if (!jlt_type_has_pointers(e->rt, loaded.type))
        return;
    while (loaded.type->layout == JLT_LAYOUT_STRUCT) {
        const jlt_type **fields = jlt_type_shape(e->rt, loaded.type)->fields.items;
        unsigned i = 0;
        while (!jlt_type_has_pointers(e->rt, fields[i]))
            i++;
        loaded = (jlt_operand){fields[i], LLVMBuildExtractValue(e->builder, loaded.value, i, "")};
    }
    jlt_emit_check(e,
                   jlt_type_is_concrete(loaded.type) ? LLVMBuildIsNull(e->builder, loaded.value, "")
                                                     : jlt_emit_has_type(e, loaded, NULL),
                   jlt_runtime_unset, e->rt, NULL);
}
