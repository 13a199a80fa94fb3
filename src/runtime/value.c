#include "runtime/value.h"

jlt_value jlt_value_string(jlt_runtime *rt, const char *bytes, size_t size) {
    jlt_string *string = jlt_heap_new(rt, rt->types.string, sizeof *string, true);
    *string = (jlt_string){size, bytes};
    return (jlt_value){.type = rt->types.string, .pointer = string};
}

jlt_value jlt_value_from_bits(jlt_runtime *rt, const char *type, unsigned __int128 bits) {
    const jlt_type *const *named = rt->types.named.items;
    while (strcmp((*named)->family->name, type) != 0)
        named++;
    return jlt_value_load(rt, *named, &bits);
}

/* ---- Fields -------------------------------------------------------------------------------- */

static bool is_set(jlt_runtime *rt, const jlt_type *as, const void *address) {
    ptrdiff_t mark = jlt_type_unset_mark(rt, as);
    return mark < 0 || *(void *const *)((const char *)address + mark);
}

jlt_value jlt_value_load(jlt_runtime *rt, const jlt_type *as, const void *address) {
    if (!is_set(rt, as, address))
        jlt_runtime_unset(rt);
    if (!jlt_type_is_concrete(as))
        return *(const jlt_value *)address;
    jlt_value value = {.type = as};
    size_t size = jlt_type_size(rt, as);
    if (jlt_type_is_copied(rt, as))
        value.pointer =
            memcpy(jlt_heap_new(rt, as, size, jlt_type_has_pointers(rt, as)), address, size);
    else if (size)
        memcpy(&value.bits, address, size);
    return value;
}

void jlt_value_store(jlt_runtime *rt, const jlt_type *as, void *address, jlt_value value) {
    const void *bytes = !jlt_type_is_concrete(as)    ? (void *)&value
                        : jlt_type_is_copied(rt, as) ? value.pointer
                                                     : &value.bits;
    if (jlt_type_size(rt, as))
        memcpy(address, bytes, jlt_type_size(rt, as));
}

jlt_value jlt_value_initial(jlt_runtime *rt, const jlt_type *as) {
    bool is_plain = as->kind == JLT_TYPE_UNION && as->count;
    for (size_t i = 0; is_plain && i < as->count; i++)
        is_plain =
            !jlt_type_has_pointers(rt, as->params[i]) && !jlt_type_denoted(rt, as->params[i]);
    if (!is_plain)
        return (jlt_value){0};
    const jlt_type *first = jlt_type_members_in_order(rt, as)[0];
    return jlt_value_load(rt, first, jlt_heap_alloc(rt, jlt_type_size(rt, first)));
}

jlt_value jlt_value_create(jlt_runtime *rt, const jlt_type *type, const jlt_value *fields) {
    const jlt_shape *shape = jlt_type_shape(rt, type);
    if (jlt_type_is_empty(rt, type))
        return (jlt_value){.type = type};
    char *object = jlt_heap_new(rt, type, shape->size, shape->has_pointers);
    for (size_t i = 0; i < shape->fields.count; i++)
        jlt_value_store(rt, shape->fields.items[i], object + shape->offsets.items[i], fields[i]);
    return (jlt_value){.type = type, .pointer = object};
}

static const void *field_address(jlt_runtime *rt, jlt_value value, size_t index) {
    return (void *)((uintptr_t)value.pointer +
                    jlt_type_shape(rt, value.type)->offsets.items[index]);
}

bool jlt_value_has_field(jlt_runtime *rt, jlt_value value, size_t index) {
    return is_set(rt, jlt_type_shape(rt, value.type)->fields.items[index],
                  field_address(rt, value, index));
}

jlt_value jlt_value_field(jlt_runtime *rt, jlt_value value, size_t index) {
    return jlt_value_load(rt, jlt_type_shape(rt, value.type)->fields.items[index],
                          field_address(rt, value, index));
}

bool jlt_value_is_identical(jlt_runtime *rt, jlt_value a, jlt_value b) {
    if (a.type != b.type || a.bits == b.bits)
        return a.type == b.type;
    if (a.type == rt->types.string) {
        const jlt_string *x = a.pointer, *y = b.pointer;
        return x->size == y->size && memcmp(x->bytes, y->bytes, x->size) == 0;
    }
    if (a.type->layout != JLT_LAYOUT_STRUCT)
        return jlt_type_is_copied(rt, a.type) &&
               memcmp(a.pointer, b.pointer, jlt_type_size(rt, a.type)) == 0;
    jlt_runtime_check_stack(rt);
    for (size_t i = 0; i < jlt_type_shape(rt, a.type)->fields.count; i++) {
        bool has = jlt_value_has_field(rt, a, i);
        if (has != jlt_value_has_field(rt, b, i) ||
            (has &&
             !jlt_value_is_identical(rt, jlt_value_field(rt, a, i), jlt_value_field(rt, b, i))))
            return false;
    }
    return true;
}

/* ---- Arrays -------------------------------------------------------------------------------- */

static _Noreturn void bad_size(jlt_runtime *rt) {
    jlt_runtime_raise(rt, NULL, "ArgumentError: the array's size is negative or too large");
}

static char *allocate_elements(jlt_runtime *rt, const jlt_type *type, int64_t count) {
    /* Optimised code may keep only the address of element 0, one before the first. */
    size_t element = jlt_type_size(rt, type->params[0]), padding = (element + 15) & ~(size_t)15;
    int64_t size;
    if (__builtin_mul_overflow(count, (int64_t)element, &size))
        bad_size(rt);
    char *memory =
        jlt_heap_new(rt, type, (size_t)size + padding, jlt_type_has_pointers(rt, type->params[0]));
    return memory + padding;
}

jlt_value jlt_array_create(jlt_runtime *rt, const jlt_type *type, int64_t rows, int64_t columns) {
    int64_t length;
    if (rows < 0 || columns < 0 || __builtin_mul_overflow(rows, columns, &length))
        bad_size(rt);
    jlt_array *array = jlt_heap_new(rt, type, sizeof *array, true);
    *array = (jlt_array){allocate_elements(rt, type, length), length, length, rows, columns};
    return (jlt_value){.type = type, .pointer = array};
}

char *jlt_array_element(jlt_runtime *rt, jlt_value array, int64_t index) {
    return ((jlt_array *)array.pointer)->data +
           (size_t)index * jlt_type_size(rt, array.type->params[0]);
}

void jlt_array_grow(jlt_runtime *rt, jlt_value vector) {
    jlt_array *v = vector.pointer;
    int64_t capacity = v->capacity < 4 ? 8 : 2 * v->capacity;
    v->data = memcpy(allocate_elements(rt, vector.type, capacity), v->data,
                     (size_t)v->length * jlt_type_size(rt, vector.type->params[0]));
    v->capacity = capacity;
}
