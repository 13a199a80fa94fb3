#include "runtime/value.h"

#include <math.h>
#include <string.h>

/* Optimised code may keep only the address of element 0, one before the first, in a register. */
#define FRONT_PADDING 16

static char *allocate_elements(jlt_runtime *rt, const jlt_type *element, int64_t count) {
    int64_t size;
    if (count < 0 || __builtin_mul_overflow(count, (int64_t)element->size, &size))
        jlt_runtime_raise(rt, NULL,
                          "ArgumentError: invalid GenericMemory size: the number of "
                          "elements is either negative or too large for system address width");
    bool plain = jlt_type_is_sub(rt, element, rt->types.number) && jlt_type_is_concrete(element);
    char *memory =
        (plain ? jlt_heap_alloc_plain : jlt_heap_alloc)(rt, (size_t)size + FRONT_PADDING);
    return memory + FRONT_PADDING;
}

jlt_value jlt_vector_create(jlt_runtime *rt, const jlt_type *element, int64_t length) {
    if (jlt_type_is_sub(rt, element, rt->types.type) ||
        jlt_type_is_sub(rt, element, rt->types.function))
        jlt_runtime_refuse(rt, NULL, "a vector of types or functions");
    jlt_vector *vector =
        JLT_NEW(rt, jlt_vector, allocate_elements(rt, element, length), length, length);
    return (jlt_value){.type = jlt_type_apply1(rt, rt->types.vector, element), .pointer = vector};
}

void jlt_vector_grow(jlt_runtime *rt, jlt_value vector) {
    jlt_vector *v = vector.pointer;
    const jlt_type *element = vector.type->params[0];
    int64_t capacity = v->capacity < 4 ? 8 : 2 * v->capacity;
    v->data = memcpy(allocate_elements(rt, element, capacity), v->data,
                     (size_t)v->length * element->size);
    v->capacity = capacity;
}

static char *element_address(jlt_value vector, int64_t index) {
    return ((jlt_vector *)vector.pointer)->data + (size_t)index * vector.type->params[0]->size;
}

jlt_value jlt_vector_get(jlt_value vector, int64_t index) {
    jlt_value value = {.type = vector.type->params[0]};
    char *address = element_address(vector, index);
    if (value.type->layout == JLT_LAYOUT_BOXED)
        memcpy(&value, address, sizeof value);
    else if (value.type->layout == JLT_LAYOUT_STRUCT)
        value.pointer = address;
    else
        memcpy(&value.bits, address, value.type->size);
    return value;
}

void jlt_vector_set(jlt_value vector, int64_t index, jlt_value value) {
    const jlt_type *element = vector.type->params[0];
    const void *bytes = &value.bits;
    if (element->layout == JLT_LAYOUT_BOXED)
        bytes = &value;
    else if (element->layout == JLT_LAYOUT_STRUCT)
        bytes = value.pointer;
    memcpy(element_address(vector, index), bytes, element->size);
}

jlt_value jlt_value_from_bits(jlt_runtime *rt, const char *type, unsigned __int128 bits) {
    for (const jlt_type *const *each = rt->types.named; *each; each++)
        if (strcmp((*each)->name, type) == 0)
            return (jlt_value){.type = *each, .bits = (int64_t)bits};
    jlt_runtime_refuse(rt, NULL, "numbers of type %s", type);
}

static jlt_value convert_number(jlt_runtime *rt, const jlt_type *type, jlt_value value) {
    bool is_float = value.type == rt->types.float64;
    double real = is_float ? value.real : (double)value.bits;
    if (type == rt->types.float64)
        return jlt_value_float(rt, real);
    if (type == rt->types.boolean && (real == 0 || real == 1))
        return jlt_value_bool(rt, real == 1);
    if (type == rt->types.int64 && real == trunc(real) && real >= -0x1p63 && real < 0x1p63)
        return jlt_value_int(rt, (int64_t)real);
    char text[JLT_FLOAT_TEXT_SIZE];
    jlt_runtime_raise(rt, NULL, "InexactError: %s(%s)", type->name,
                      is_float ? jlt_float_format(real, text)
                               : jlt_heap_format(rt, "%lld", (long long)value.bits));
}

jlt_value jlt_value_convert(jlt_runtime *rt, const jlt_type *type, jlt_value value) {
    if (jlt_type_is_sub(rt, value.type, type))
        return value;
    if (type->kind == JLT_TYPE_UNION && type->count == 2 && type->params[0] == rt->types.nothing)
        type = type->params[1];
    bool to_number = jlt_type_is_sub(rt, type, rt->types.number);
    bool from_number = jlt_type_is_sub(rt, value.type, rt->types.number);
    if (to_number && from_number && jlt_type_is_concrete(type))
        return convert_number(rt, type, value);
    const char *from = jlt_type_of_values(rt, value.type)->name;
    if (to_number != from_number && type->kind != JLT_TYPE_UNION && type != rt->types.nothing)
        jlt_runtime_raise(
            rt, NULL, "MethodError: Cannot `convert` an object of type %s to an object of type %s",
            from, type->name);
    jlt_runtime_refuse(rt, NULL, "converting a %s to a %s", from, type->name);
}
