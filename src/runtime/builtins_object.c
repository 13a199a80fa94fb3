/* Types, tuples, closures and fields. */
#include "runtime/builtins.h"

#include <inttypes.h>

JLT_RESULT(jlt_gives_nothing) {
    return rt->types.nothing;
}
JLT_RESULT(jlt_gives_bool) {
    return rt->types.boolean;
}
JLT_RESULT(jlt_gives_int) {
    return rt->types.int64;
}
JLT_RESULT(jlt_gives_any) {
    return rt->types.any;
}
JLT_RESULT(jlt_gives_first) {
    return args[1].type;
}
JLT_RESULT(jlt_gives_named) {
    return jlt_type_is_concrete(args[1].type) ? args[1].type->params[0] : rt->types.any;
}

/* ---- Types --------------------------------------------------------------------------------- */

static const jlt_type *need_type(jlt_runtime *rt, jlt_value value, const char *in) {
    const jlt_type *type = jlt_type_denoted(rt, value.type);
    if (!type)
        jlt_runtime_raise(rt, NULL, "TypeError: in %s, expected Type, got a value of type %s", in,
                          jlt_type_name(rt, value.type));
    if (type == rt->types.ntuple && strcmp(in, "Type{...} expression") != 0)
        jlt_runtime_refuse(rt, NULL, "NTuple without its parameters");
    return type;
}

JLT_BUILTIN(type_of) {
    if (jlt_type_denoted(rt, args[1].type) == rt->types.bottom)
        jlt_runtime_refuse(rt, NULL, "the type of Union{}");
    return jlt_value_type(rt, jlt_type_of_values(rt, args[1].type));
}

static JLT_RESULT(gives_type_of) {
    return jlt_type_is_concrete(args[1].type)
               ? jlt_type_singleton(rt, jlt_type_of_values(rt, args[1].type))
               : rt->types.type;
}

JLT_BUILTIN(isa) {
    return jlt_value_bool(rt, jlt_type_is_sub(rt, args[1].type, need_type(rt, args[2], "isa")));
}

JLT_BUILTIN(is_subtype) {
    const jlt_type *a = need_type(rt, args[1], "<:");
    return jlt_value_bool(rt, jlt_type_is_sub(rt, a, need_type(rt, args[2], "<:")));
}

static jlt_value fits_alias(jlt_runtime *rt, const jlt_type *type, jlt_value alias) {
    const jlt_family *family = jlt_type_denoted(rt, alias.type)->family;
    return jlt_value_bool(rt, jlt_type_fits(rt, type, family->alias, family->vars));
}

/* `isa` and `<:` for an alias that wildcards cannot express. */
JLT_BUILTIN(is_among) {
    return fits_alias(rt, args[1].type, args[2]);
}

JLT_BUILTIN(is_within) {
    return fits_alias(rt, need_type(rt, args[1], "<:"), args[2]);
}

JLT_BUILTIN(is_identical) {
    return jlt_value_bool(rt, jlt_value_is_identical(rt, args[1], args[2]));
}

JLT_BUILTIN(apply_type) {
    const jlt_type *head = need_type(rt, args[1], "Type{...} expression");
    jlt_type_vector params = {0};
    for (size_t i = 2; i < count; i++)
        JLT_PUSH(rt, params, jlt_type_from_value(rt, args[i]));
    return jlt_value_type(rt, jlt_type_instantiate(rt, head, params.items, params.count));
}

JLT_BUILTIN(type_join) {
    return jlt_value_type(rt, jlt_type_join(rt, args[1].type->params[0], args[2].type->params[0]));
}

JLT_BUILTIN(without_nothing) {
    return jlt_value_type(rt,
                          jlt_type_narrow(rt, args[1].type->params[0], rt->types.nothing, false));
}

JLT_BUILTIN(is_union) {
    return jlt_value_bool(rt, args[1].type->params[0]->kind == JLT_TYPE_UNION);
}

/* The bytes of a value of the type, or INT64_MAX unless it is plain bits. */
JLT_BUILTIN(plain_size) {
    const jlt_type *type = args[1].type->params[0];
    return jlt_value_int(rt, jlt_type_has_pointers(rt, type) ? INT64_MAX
                                                             : (int64_t)jlt_type_size(rt, type));
}

const jlt_type *jlt_promote_numbers(const jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    if (a->layout != b->layout)
        return a->layout == JLT_LAYOUT_FLOAT ? a : b;
    if (a == rt->types.boolean || b == rt->types.boolean)
        return a == rt->types.boolean ? b : a;
    if (a->family->bytes != b->family->bytes)
        return a->family->bytes > b->family->bytes ? a : b;
    return a->family->is_signed ? b : a;
}

JLT_BUILTIN(promote_numbers) {
    return jlt_value_type(
        rt, jlt_promote_numbers(rt, args[1].type->params[0], args[2].type->params[0]));
}

/* The integer type as wide as the first argument, and signed if the second is true. */
JLT_BUILTIN(with_sign) {
    const jlt_type *const *each = rt->types.named.items;
    while ((*each)->layout != JLT_LAYOUT_INTEGER || *each == rt->types.boolean ||
           (*each)->family->bytes != args[1].type->params[0]->family->bytes ||
           (*each)->family->is_signed != args[2].bits)
        each++;
    return jlt_value_type(rt, *each);
}

JLT_BUILTIN(width) {
    return jlt_value_int(rt, 8 * (int64_t)args[1].type->params[0]->family->bytes);
}

/* ---- Tuples and closures ------------------------------------------------------------------- */

/* Unlike a tuple, a closure keeps which type a captured type is. */
static const jlt_type *packed_type(jlt_runtime *rt, jlt_family *family, const jlt_known *items,
                                   size_t count) {
    jlt_type_vector params = {0};
    for (size_t i = 0; i < count; i++) {
        const jlt_type *type = items[i].type;
        if (!jlt_type_is_concrete(type))
            return family->is_closure ? rt->types.any : rt->types.tuple;
        JLT_PUSH(rt, params, family->is_closure ? type : jlt_type_of_values(rt, type));
    }
    return jlt_type_apply(rt, family, params.items, params.count);
}

static jlt_value pack(jlt_runtime *rt, jlt_family *family, const jlt_value *items, size_t count) {
    jlt_known *known = jlt_heap_alloc(rt, count * sizeof *known);
    for (size_t i = 0; i < count; i++)
        known[i].type = items[i].type;
    return jlt_value_create(rt, packed_type(rt, family, known, count), items);
}

JLT_BUILTIN(tuple) {
    return pack(rt, rt->types.tuple->family, args + 1, count - 1);
}
static JLT_RESULT(gives_tuple) {
    return packed_type(rt, rt->types.tuple->family, args + 1, count - 1);
}

JLT_BUILTIN(closure) {
    return pack(rt, args[1].type->params[0]->family, args + 2, count - 2);
}
static JLT_RESULT(gives_closure) {
    return packed_type(rt, args[1].type->params[0]->family, args + 2, count - 2);
}

JLT_BUILTIN(tuple_length) {
    return jlt_value_int(rt, (int64_t)args[1].type->params[0]->count);
}

/* The type of the element at a position from 1, or Any if the tuple type has none. */
JLT_BUILTIN(tuple_parameter) {
    const jlt_type *tuple = args[1].type->params[0];
    size_t count_of_params = tuple->family ? tuple->count : 0, position = (size_t)args[2].bits;
    const jlt_type *last = count_of_params ? tuple->params[count_of_params - 1] : rt->types.any;
    if (position >= count_of_params && last->kind == JLT_TYPE_VARARG)
        return jlt_value_type(rt, last->params[0]);
    return jlt_value_type(rt, position <= count_of_params ? tuple->params[position - 1]
                                                          : rt->types.any);
}

JLT_BUILTIN(tuple_element_type) {
    const jlt_type *tuple = args[1].type->params[0], *all = rt->types.bottom;
    for (size_t i = 0; i < tuple->count; i++)
        all = jlt_type_join(rt, all,
                            tuple->params[i]->kind == JLT_TYPE_VARARG ? tuple->params[i]->params[0]
                                                                      : tuple->params[i]);
    return jlt_value_type(rt, all);
}

/* ---- Fields -------------------------------------------------------------------------------- */

ptrdiff_t jlt_field_index(jlt_runtime *rt, const jlt_type *type, jlt_value selector) {
    if (selector.type == rt->types.int64) {
        size_t count = jlt_type_shape(rt, type)->fields.count;
        return selector.bits >= 1 && (size_t)selector.bits <= count ? selector.bits - 1 : -1;
    }
    const char *name = ((const jlt_string *)selector.pointer)->bytes;
    for (size_t i = 0; i < type->family->field_names.count; i++)
        if (strcmp(type->family->field_names.items[i], name) == 0)
            return (ptrdiff_t)i;
    return -1;
}

static size_t need_field(jlt_runtime *rt, const jlt_type *type, jlt_value selector) {
    ptrdiff_t index = jlt_field_index(rt, type, selector);
    if (index >= 0)
        return (size_t)index;
    if (selector.type == rt->types.int64)
        jlt_runtime_raise(rt, NULL, "BoundsError: attempt to access %s at index [%" PRId64 "]",
                          jlt_type_name(rt, type), selector.bits);
    const char *name = ((const jlt_string *)selector.pointer)->bytes;
    if (jlt_type_denoted(rt, type) || type->is_hidden || type->family == rt->types.array->family)
        jlt_runtime_refuse(rt, NULL, "the field `%s` of a %s", name, jlt_type_name(rt, type));
    jlt_runtime_raise(rt, NULL, "FieldError: type %s has no field `%s`", type->family->name, name);
}

JLT_BUILTIN(get_field) {
    return jlt_value_field(rt, args[1], need_field(rt, args[1].type, args[2]));
}

static JLT_RESULT(gives_field) {
    const jlt_type *type = args[1].type, *all = rt->types.bottom;
    for (size_t i = 0; type->kind == JLT_TYPE_UNION && i < type->count; i++)
        all = jlt_type_union(
            rt, all, gives_field(rt, (jlt_known[]){args[0], {type->params[i], NULL}, args[2]}, 3));
    if (!jlt_type_is_concrete(type))
        return type->kind == JLT_TYPE_UNION ? all : rt->types.any;
    jlt_type_vector fields = jlt_type_shape(rt, type)->fields;
    if (args[2].constant) {
        ptrdiff_t index = jlt_field_index(rt, type, *args[2].constant);
        return index < 0 ? all : fields.items[index];
    }
    for (size_t i = 0; i < fields.count; i++)
        all = jlt_type_union(rt, all, fields.items[i]);
    return all;
}

/* The type that a value must have to be stored in the field. It fails if none can be. */
JLT_BUILTIN(settable_type) {
    const jlt_type *type = args[1].type->params[0];
    size_t index = need_field(rt, type, args[2]);
    if (type->layout != JLT_LAYOUT_POINTER)
        jlt_runtime_raise(rt, NULL, "setfield!: immutable struct of type %s cannot be changed",
                          type->family->name);
    return jlt_value_type(rt, jlt_type_shape(rt, type)->fields.items[index]);
}

JLT_BUILTIN(set_field) {
    const jlt_shape *shape = jlt_type_shape(rt, args[1].type);
    size_t index = need_field(rt, args[1].type, args[2]);
    jlt_value_store(rt, shape->fields.items[index],
                    (char *)args[1].pointer + shape->offsets.items[index], args[3]);
    return jlt_value_nothing(rt);
}

const jlt_builtin jlt_object_builtins[] = {
    {"typeof", type_of, gives_type_of, true, 1},
    {"isa", isa, jlt_gives_bool, true, 2},
    {"<:", is_subtype, jlt_gives_bool, true, 2},
    {"===", is_identical, jlt_gives_bool, true, 2},
    {"tuple", tuple, gives_tuple, false, 0},
    {"__is_among", is_among, jlt_gives_bool, true, 0},
    {"__is_within", is_within, jlt_gives_bool, true, 0},
    {"__apply_type", apply_type, jlt_gives_any, true, 0},
    {"__type_join", type_join, jlt_gives_any, true, 0},
    {"__without_nothing", without_nothing, jlt_gives_any, true, 0},
    {"__is_union", is_union, jlt_gives_bool, true, 0},
    {"__promote_numbers", promote_numbers, jlt_gives_any, true, 0},
    {"__with_sign", with_sign, jlt_gives_any, true, 0},
    {"__plain_size", plain_size, jlt_gives_int, true, 0},
    {"__width", width, jlt_gives_int, true, 0},
    {"__closure", closure, gives_closure, false, 0},
    {"__tuple_length", tuple_length, jlt_gives_int, true, 0},
    {"__tuple_parameter", tuple_parameter, jlt_gives_any, true, 0},
    {"__tuple_element_type", tuple_element_type, jlt_gives_any, true, 0},
    {"__get_field", get_field, gives_field, false, 0},
    {"__settable_type", settable_type, jlt_gives_any, true, 0},
    {"__set_field", set_field, jlt_gives_nothing, false, 0},
    {0},
};
