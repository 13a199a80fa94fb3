/* Fields lie as a C compiler or LLVM would put them. */
#include "runtime/runtime.h"

#define MAX_VALUE_BYTES 65536

static size_t alignment_of(jlt_runtime *rt, const jlt_type *type) {
    if (type->layout == JLT_LAYOUT_STRUCT)
        return jlt_type_shape(rt, type)->alignment;
    return type->layout == JLT_LAYOUT_BOXED ? sizeof(void *) : jlt_type_size(rt, type);
}

const jlt_shape *jlt_type_shape(jlt_runtime *rt, const jlt_type *type) {
    static const jlt_shape unfinished;
    if (type->shape == &unfinished)
        jlt_runtime_refuse(rt, NULL, "an immutable struct that contains itself: %s",
                           type->family->name);
    if (type->shape)
        return type->shape;
    ((jlt_type *)type)->shape = &unfinished;
    const jlt_family *family = type->family;
    bool holds_params = family == rt->types.tuple->family || family->is_closure;
    jlt_shape *shape = JLT_NEW(rt, jlt_shape, .alignment = 1);
    for (size_t i = 0; i < (holds_params ? type->count : family->fields.count); i++) {
        const jlt_type *field = holds_params ? type->params[i]
                                             : jlt_type_substitute(rt, family->fields.items[i],
                                                                   family->vars, type->params);
        size_t alignment = alignment_of(rt, field);
        JLT_PUSH(rt, shape->fields, field);
        JLT_PUSH(rt, shape->offsets, (shape->size + alignment - 1) & -alignment);
        shape->size = shape->offsets.items[i] + jlt_type_size(rt, field);
        shape->alignment = alignment > shape->alignment ? alignment : shape->alignment;
        shape->has_pointers |= jlt_type_has_pointers(rt, field);
    }
    shape->size = (shape->size + shape->alignment - 1) & -shape->alignment;
    if (shape->size > MAX_VALUE_BYTES)
        jlt_runtime_refuse(rt, NULL, "a struct or tuple of more than %d bytes", MAX_VALUE_BYTES);
    return ((jlt_type *)type)->shape = shape;
}

size_t jlt_type_size(jlt_runtime *rt, const jlt_type *type) {
    switch (type->layout) {
    case JLT_LAYOUT_BOXED:
        return sizeof(jlt_value);
    case JLT_LAYOUT_POINTER:
        return sizeof(void *);
    case JLT_LAYOUT_STRUCT:
        return jlt_type_shape(rt, type)->size;
    default:
        return type->family->bytes;
    }
}

bool jlt_type_has_pointers(jlt_runtime *rt, const jlt_type *type) {
    if (type->layout == JLT_LAYOUT_STRUCT)
        return jlt_type_shape(rt, type)->has_pointers;
    return type->layout == JLT_LAYOUT_BOXED || type->layout == JLT_LAYOUT_POINTER;
}

bool jlt_type_is_copied(jlt_runtime *rt, const jlt_type *type) {
    return jlt_type_size(rt, type) > (type->layout == JLT_LAYOUT_STRUCT ? 0 : sizeof(int64_t));
}

ptrdiff_t jlt_type_unset_mark(jlt_runtime *rt, const jlt_type *type) {
    if (type->layout != JLT_LAYOUT_STRUCT)
        return jlt_type_has_pointers(rt, type) ? 0 : -1;
    const jlt_shape *shape = jlt_type_shape(rt, type);
    for (size_t i = 0; shape->has_pointers && i < shape->fields.count; i++) {
        ptrdiff_t inner = jlt_type_unset_mark(rt, shape->fields.items[i]);
        if (inner >= 0)
            return (ptrdiff_t)shape->offsets.items[i] + inner;
    }
    return -1;
}
