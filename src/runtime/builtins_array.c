/* Making arrays. Literals are built here because they may have thousands of elements. */
#include "runtime/builtins.h"

#include <inttypes.h>

static jlt_value call2(jlt_runtime *rt, jlt_value function, jlt_value a, jlt_value b) {
    jlt_runtime_check_stack(rt);
    return jlt_runtime_call(rt, (jlt_value[]){function, a, b}, 3,
                            &(jlt_call_site){.place = rt->place});
}

/* ---- Literals ------------------------------------------------------------------------------ */

/* NULL where it takes the program's own promotion rules to tell. */
static const jlt_type *promote_simply(jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    if (!a || a == b)
        return b;
    if (a == rt->types.any)
        return a;
    return a->family && a->family->bytes && b->family->bytes ? jlt_promote_numbers(rt, a, b) : NULL;
}

/* `given` is the type before the brackets, or nothing. */
static const jlt_type *element_type(jlt_runtime *rt, jlt_value given, const jlt_value *items,
                                    size_t count) {
    const jlt_type *element = jlt_type_denoted(rt, given.type);
    if (element)
        return element;
    if (given.type != rt->types.nothing)
        jlt_runtime_refuse(rt, NULL, "this kind of index");
    for (size_t i = 0; i < count; i++) {
        const jlt_type *next = jlt_type_of_values(rt, items[i].type);
        const jlt_type *both = promote_simply(rt, element, next);
        element =
            both ? both
                 : jlt_type_from_value(rt, call2(rt, rt->promote_type, jlt_value_type(rt, element),
                                                 jlt_value_type(rt, next)));
    }
    return element ? element : rt->types.any;
}

static const jlt_type *literal_type(jlt_runtime *rt, const jlt_type *given, const jlt_known *items,
                                    size_t count, int rank) {
    if (given != rt->types.nothing) {
        const jlt_type *element = jlt_type_is_concrete(given) ? jlt_type_denoted(rt, given) : NULL;
        return jlt_type_array(rt, element ? element : rt->types.wildcard, rank);
    }
    const jlt_type *element = count ? NULL : rt->types.any;
    for (size_t i = 0; i < count; i++)
        if (!jlt_type_is_concrete(items[i].type) ||
            !(element = promote_simply(rt, element, jlt_type_of_values(rt, items[i].type))))
            return jlt_type_array(rt, rt->types.wildcard, rank);
    return jlt_type_array(rt, element, rank);
}

/* The items come row by row. With 0 columns it is a vector. */
static jlt_value literal(jlt_runtime *rt, jlt_value given, const jlt_value *items, size_t count,
                         int64_t columns) {
    const jlt_type *element = element_type(rt, given, items, count);
    const jlt_type *type = jlt_type_array(rt, element, columns ? 2 : 1);
    columns += !columns;
    int64_t rows = (int64_t)count / columns;
    jlt_value array = jlt_array_create(rt, type, rows, columns);
    for (int64_t i = 0; i < (int64_t)count; i++) {
        jlt_value item = items[i];
        if (!jlt_type_is_sub(rt, item.type, element))
            item = call2(rt, rt->convert, jlt_value_type(rt, element), item);
        jlt_value_store(rt, element, jlt_array_element(rt, array, i % columns * rows + i / columns),
                        item);
    }
    return array;
}

static bool may_be_array(jlt_runtime *rt, const jlt_type *type) {
    const jlt_type *any_array = jlt_type_super(rt, jlt_type_super(rt, rt->types.array));
    return jlt_type_narrow(rt, type, any_array, true) != rt->types.bottom;
}

/* The same, but the prelude takes over if an item is an array, and puts its elements in. */
static jlt_value blocks(jlt_runtime *rt, jlt_value given, const jlt_value *items, size_t count,
                        int64_t columns) {
    size_t i = 0;
    while (i < count && !may_be_array(rt, items[i].type))
        i++;
    if (i == count)
        return literal(rt, given, items, count, columns);
    (void)element_type(rt, given, items, 0);
    jlt_value args[] = {rt->concatenate, given, jlt_value_int(rt, columns + !columns),
                        literal(rt, jlt_value_type(rt, rt->types.any), items, count, 0)};
    return jlt_runtime_call(rt, args, 4, &(jlt_call_site){.place = rt->place});
}

static const jlt_type *blocks_type(jlt_runtime *rt, const jlt_type *given, const jlt_known *items,
                                   size_t count, int rank) {
    jlt_known *elements = jlt_heap_copy(rt, items, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        const jlt_type *type = items[i].type;
        if (!may_be_array(rt, type))
            continue;
        if (!jlt_type_is_concrete(type))
            return rt->types.any;
        elements[i].type = type->params[0];
        rank =
            type->family == rt->types.array->family && type->params[1]->value.bits == 2 ? 2 : rank;
    }
    return literal_type(rt, given, elements, count, rank);
}

/* [a, b] and T[a, b] */
JLT_BUILTIN(vector) {
    return literal(rt, args[1], args + 2, count - 2, 0);
}
static JLT_RESULT(gives_vector) {
    return literal_type(rt, args[1].type, args + 2, count - 2, 1);
}

/* [a; b] */
JLT_BUILTIN(column) {
    return blocks(rt, args[1], args + 2, count - 2, 0);
}
static JLT_RESULT(gives_column) {
    return blocks_type(rt, args[1].type, args + 2, count - 2, 1);
}

/* [a b; c d] */
JLT_BUILTIN(matrix) {
    return blocks(rt, args[1], args + 3, count - 3, args[2].bits);
}
static JLT_RESULT(gives_matrix) {
    return blocks_type(rt, args[1].type, args + 3, count - 3, 2);
}

/* ---- The rest ------------------------------------------------------------------------------ */

JLT_BUILTIN(new_array) {
    const jlt_type *type = args[1].type->params[0];
    jlt_value array = jlt_array_create(rt, type, args[2].bits, args[3].bits);
    jlt_value initial = jlt_value_initial(rt, type->params[0]);
    for (int64_t i = 0; initial.type && i < ((jlt_array *)array.pointer)->length; i++)
        jlt_value_store(rt, type->params[0], jlt_array_element(rt, array, i), initial);
    return array;
}

/* (to, offset, from, offset, count), for arrays of one element type. What is unset stays so. */
JLT_BUILTIN(copy_elements) {
    if (args[5].bits)
        memcpy(jlt_array_element(rt, args[1], args[2].bits),
               jlt_array_element(rt, args[3], args[4].bits),
               (size_t)args[5].bits * jlt_type_size(rt, args[1].type->params[0]));
    return args[1];
}

JLT_BUILTIN(grow) {
    jlt_array_grow(rt, args[1]);
    return jlt_value_nothing(rt);
}

/* An array, and the indexes that it lacks. */
JLT_BUILTIN(out_of_bounds) {
    const jlt_array *array = args[1].pointer;
    jlt_text indexes = {0};
    for (size_t i = 2; i < count; i++) {
        jlt_text_format(rt, &indexes, "%s", i > 2 ? ", " : "");
        jlt_value_print(rt, &indexes, args[i]);
    }
    jlt_runtime_raise(
        rt, NULL, "BoundsError: attempt to access %s %s at index [%s]",
        args[1].type->params[1]->value.bits == 1
            ? jlt_heap_format(rt, "%" PRId64 "-element", array->length)
            : jlt_heap_format(rt, "%" PRId64 "×%" PRId64, array->rows, array->columns),
        jlt_type_name(rt, args[1].type), jlt_text_end(&indexes));
}

/* A call whose arguments come in tuples and arrays. */
JLT_BUILTIN(apply) {
    jlt_runtime_check_stack(rt);
    JLT_LIST(jlt_value) all = {0};
    JLT_PUSH(rt, all, args[1]);
    for (const jlt_value *group = args + 2; group < args + count; group++) {
        bool is_tuple = group->type->family != rt->types.array->family;
        for (size_t i = 0; is_tuple && i < group->type->count; i++)
            JLT_PUSH(rt, all, jlt_value_field(rt, *group, i));
        for (int64_t i = 0; !is_tuple && i < ((jlt_array *)group->pointer)->length; i++)
            JLT_PUSH(rt, all,
                     jlt_value_load(rt, group->type->params[0], jlt_array_element(rt, *group, i)));
    }
    return jlt_runtime_call(rt, all.items, all.count, &(jlt_call_site){.place = rt->place});
}

const jlt_builtin jlt_array_builtins[] = {
    {"__vector", vector, gives_vector, false, 0},
    {"__column", column, gives_column, false, 0},
    {"__matrix", matrix, gives_matrix, false, 0},
    {"__new_array", new_array, jlt_gives_named, false, 0},
    {"__copy_elements", copy_elements, jlt_gives_first, false, 0},
    {"__grow", grow, jlt_gives_nothing, false, 0},
    {"__out_of_bounds", out_of_bounds, jlt_never_returns, false, 0},
    {"__apply_any", apply, jlt_gives_any, false, 0},
    {0},
};
