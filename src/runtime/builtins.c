#include "runtime/builtins.h"
#include "runtime/math.h"
#include "runtime/value.h"

#include <errno.h>
#include <string.h>

#define UNUSED __attribute__((unused))
#define BUILTIN(name)                                                                              \
    static jlt_value name(jlt_runtime *rt, const jlt_value *args, size_t count UNUSED)
#define RESULT(name)                                                                               \
    static const jlt_type *name(jlt_runtime *rt, const jlt_type *const *types UNUSED,              \
                                size_t count UNUSED)

RESULT(never) {
    return rt->types.bottom;
}
RESULT(gives_nothing) {
    return rt->types.nothing;
}
RESULT(gives_int) {
    return rt->types.int64;
}
RESULT(gives_float) {
    return rt->types.float64;
}
RESULT(gives_bool) {
    return rt->types.boolean;
}

/* The first argument is a type, and the result is of that type, or a vector of it. */
RESULT(gives_named) {
    const jlt_type *type = jlt_type_denoted(rt, types[1]);
    return type ? type : rt->types.any;
}

RESULT(gives_vector) {
    const jlt_type *element = jlt_type_denoted(rt, types[1]);
    return element ? jlt_type_apply1(rt, rt->types.vector, element) : rt->types.any;
}

/* ---- Output -------------------------------------------------------------------------------- */

BUILTIN(print) {
    for (size_t i = 1; i < count; i++)
        jlt_value_print(rt, args[i]);
    if (ferror(rt->out))
        jlt_runtime_raise(rt, NULL, "IOError: cannot write the output: %s", strerror(errno));
    return jlt_value_nothing(rt);
}

BUILTIN(println) {
    print(rt, args, count);
    (void)fputc('\n', rt->out);
    return jlt_value_nothing(rt);
}

/* ---- Vectors ------------------------------------------------------------------------------- */

static const jlt_type *promote_numbers(const jlt_types *t, const jlt_type *a, const jlt_type *b) {
    return a == t->float64 || b == t->boolean ? a : b;
}

/* The element type of a literal with elements of these concrete types; NULL if not supported. */
static const jlt_type *literal_element(jlt_runtime *rt, const jlt_type *const *types,
                                       size_t count) {
    const jlt_types *t = &rt->types;
    const jlt_type *element = NULL;
    bool has_nothing = false;
    size_t collections = 0;
    for (size_t i = 0; i < count; i++) {
        const jlt_type *next = types[i];
        if (next->layout == JLT_LAYOUT_EMPTY && next != t->nothing)
            return NULL;
        collections += next->count > 0;
        if (next == t->nothing)
            has_nothing = true;
        else if (!element || element == next)
            element = next;
        else if (jlt_type_is_sub(rt, element, t->number) && jlt_type_is_sub(rt, next, t->number))
            element = promote_numbers(t, element, next);
        else
            element = t->any;
    }
    if (!element)
        return has_nothing ? t->nothing : t->any;
    /* Julia converts collections of different types to a common one. */
    if (element == t->any && collections > 1 && (has_nothing || collections == count))
        return NULL;
    return has_nothing ? jlt_type_union(rt, element, t->nothing) : element;
}

RESULT(gives_literal) {
    for (size_t i = 1; i < count; i++)
        if (!jlt_type_is_concrete(types[i]))
            return rt->types.any;
    const jlt_type *element = literal_element(rt, types + 1, count - 1);
    return element ? jlt_type_apply1(rt, rt->types.vector, element) : rt->types.bottom;
}

static jlt_value collect(jlt_runtime *rt, const jlt_type *element, const jlt_value *items,
                         size_t count) {
    jlt_value vector = jlt_vector_create(rt, element, (int64_t)count);
    for (size_t i = 0; i < count; i++)
        jlt_vector_set(vector, (int64_t)i, jlt_value_convert(rt, element, items[i]));
    return vector;
}

/* [a, b] */
BUILTIN(literal) {
    JLT_LIST(const jlt_type *) types = {0};
    for (size_t i = 1; i < count; i++)
        JLT_PUSH(rt, types, args[i].type);
    const jlt_type *element = literal_element(rt, types.items, types.count);
    if (!element)
        jlt_runtime_refuse(rt, NULL, "a vector literal of types, functions or mixed collections");
    return collect(rt, element, args + 1, count - 1);
}

/* T[a, b] */
BUILTIN(typed_literal) {
    return collect(rt, args[1].type->params[0], args + 2, count - 2);
}
BUILTIN(new_vector) {
    return jlt_vector_create(rt, args[1].type->params[0], args[2].bits);
}

BUILTIN(grow) {
    jlt_vector_grow(rt, args[1]);
    return jlt_value_nothing(rt);
}

/* ---- Numbers and strings ------------------------------------------------------------------- */

BUILTIN(convert) {
    return jlt_value_convert(rt, args[1].type->params[0], args[2]);
}

BUILTIN(power) {
    double x = args[1].real;
    return jlt_value_float(rt, args[2].type == rt->types.float64
                                   ? jlt_math_pow(x, args[2].real)
                                   : jlt_math_pow_int(x, args[2].bits));
}

BUILTIN(string_length) {
    const jlt_string *string = args[1].pointer;
    int64_t length = 0;
    for (size_t i = 0; i < string->size; i++)
        length += (string->bytes[i] & 0xc0) != 0x80;
    return jlt_value_int(rt, length);
}

BUILTIN(string_compare) {
    const jlt_string *a = args[1].pointer, *b = args[2].pointer;
    int order = memcmp(a->bytes, b->bytes, a->size < b->size ? a->size : b->size);
    return jlt_value_int(rt, order ? order : (int64_t)a->size - (int64_t)b->size);
}

/* For two values of one type that is not a struct or a string. */
BUILTIN(same_bits) {
    return jlt_value_bool(rt, args[1].bits == args[2].bits);
}

/* ---- Errors -------------------------------------------------------------------------------- */

/* Raises the error whose text is the arguments: strings, numbers and types. */
BUILTIN(raise_error) {
    const char *message = "";
    for (size_t i = 1; i < count; i++) {
        char text[JLT_FLOAT_TEXT_SIZE];
        const char *part = text;
        if (args[i].type == rt->types.string)
            part = ((const jlt_string *)args[i].pointer)->bytes;
        else if (args[i].type == rt->types.float64)
            jlt_float_format(args[i].real, text);
        else if (args[i].type == rt->types.boolean)
            part = args[i].bits ? "true" : "false";
        else if (args[i].type == rt->types.int64)
            (void)snprintf(text, sizeof text, "%lld", (long long)args[i].bits);
        else
            part = args[i].type->params[0]->name;
        message = jlt_heap_format(rt, "%s%s", message, part);
    }
    jlt_runtime_raise(rt, NULL, "%s", message);
}

const jlt_builtin jlt_builtins[] = {
    {"print", print, gives_nothing},
    {"println", println, gives_nothing},
    {"__literal", literal, gives_literal},
    {"__typed_literal", typed_literal, gives_vector},
    {"__new_vector", new_vector, gives_vector},
    {"__grow", grow, gives_nothing},
    {"__convert", convert, gives_named},
    {"__power", power, gives_float},
    {"__string_length", string_length, gives_int},
    {"__string_compare", string_compare, gives_int},
    {"__same_bits", same_bits, gives_bool},
    {"__raise", raise_error, never},
    {0},
};
