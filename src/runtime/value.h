/* The objects of a program, and how Julia converts and prints them. */
#ifndef JLT_RUNTIME_VALUE_H
#define JLT_RUNTIME_VALUE_H

#include "runtime/runtime.h"

typedef struct jlt_string {
    size_t size;
    const char *bytes; /* valid UTF-8, with a NUL after it */
} jlt_string;

/* Elements are stored as their type's layout says. */
typedef struct jlt_vector {
    char *data;
    int64_t length, capacity;
} jlt_vector;

typedef struct jlt_range {
    int64_t start, stop;
} jlt_range;

static inline jlt_value jlt_value_nothing(const jlt_runtime *rt) {
    return (jlt_value){.type = rt->types.nothing};
}

static inline jlt_value jlt_value_int(const jlt_runtime *rt, int64_t number) {
    return (jlt_value){.type = rt->types.int64, .bits = number};
}

static inline jlt_value jlt_value_float(const jlt_runtime *rt, double number) {
    return (jlt_value){.type = rt->types.float64, .real = number};
}

static inline jlt_value jlt_value_bool(const jlt_runtime *rt, bool truth) {
    return (jlt_value){.type = rt->types.boolean, .bits = truth};
}

static inline jlt_value jlt_value_type(jlt_runtime *rt, const jlt_type *type) {
    return (jlt_value){.type = jlt_type_apply1(rt, rt->types.type, type)};
}

/* A number of the built-in type with this name, such as "UInt8", from its low bits. */
jlt_value jlt_value_from_bits(jlt_runtime *rt, const char *type, unsigned __int128 bits);

/* Julia's convert(type, value). */
jlt_value jlt_value_convert(jlt_runtime *rt, const jlt_type *type, jlt_value value);

/* Julia's print(value), to rt->out. */
void jlt_value_print(jlt_runtime *rt, jlt_value value);

/* The shortest text that reads back as `number`, in Julia's notation. Returns `text`. */
#define JLT_FLOAT_TEXT_SIZE 48
const char *jlt_float_format(double number, char text[JLT_FLOAT_TEXT_SIZE]);

/* A vector whose elements are yet to be set. */
jlt_value jlt_vector_create(jlt_runtime *rt, const jlt_type *element, int64_t length);

/* Makes room for at least one more element. */
void jlt_vector_grow(jlt_runtime *rt, jlt_value vector);

/* Indexes start at 0 and are not checked. The value must be of the element type. */
jlt_value jlt_vector_get(jlt_value vector, int64_t index);
void jlt_vector_set(jlt_value vector, int64_t index, jlt_value value);

#endif
