/* The objects of a program, and how Julia compares and prints them. */
#ifndef JLT_RUNTIME_VALUE_H
#define JLT_RUNTIME_VALUE_H

#include "runtime/runtime.h"

#include <stdlib.h>
#include <string.h>

typedef struct jlt_string {
    size_t size;
    const char *bytes; /* valid UTF-8, with a NUL after it */
} jlt_string;

/* A vector or a matrix. Elements are stored as their type's layout says, column by column. */
typedef struct jlt_array {
    char *data;
    int64_t length, capacity;
    int64_t rows, columns; /* of a matrix */
} jlt_array;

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
    return (jlt_value){.type = jlt_type_singleton(rt, type)};
}

/* The bytes are not copied. */
jlt_value jlt_value_string(jlt_runtime *rt, const char *bytes, size_t size);

/* A number of the built-in type with this name, such as "UInt8", from its low bits. */
jlt_value jlt_value_from_bits(jlt_runtime *rt, const char *type, unsigned __int128 bits);

/* Between a value and a field or element of the type `as`. Loading an unset one raises. */
jlt_value jlt_value_load(jlt_runtime *rt, const jlt_type *as, const void *address);
void jlt_value_store(jlt_runtime *rt, const jlt_type *as, void *address, jlt_value value);

/*
 * What a field or element of this type holds before it is set. As in Julia, a union of plain bits
 * starts as a zero of its first member. For any other type, the result has no type.
 */
jlt_value jlt_value_initial(jlt_runtime *rt, const jlt_type *as);

/* A struct, a mutable struct, a tuple or a closure. The values must be of the fields' types. */
jlt_value jlt_value_create(jlt_runtime *rt, const jlt_type *type, const jlt_value *fields);

/* Indexes start at 0 and are not checked. */
jlt_value jlt_value_field(jlt_runtime *rt, jlt_value value, size_t index);
bool jlt_value_has_field(jlt_runtime *rt, jlt_value value, size_t index);

/* Julia's === */
bool jlt_value_is_identical(jlt_runtime *rt, jlt_value a, jlt_value b);

/* An array whose elements are yet to be set. A vector has one column. */
jlt_value jlt_array_create(jlt_runtime *rt, const jlt_type *type, int64_t rows, int64_t columns);
char *jlt_array_element(jlt_runtime *rt, jlt_value array, int64_t index);

/* Makes room for at least one more element. */
void jlt_array_grow(jlt_runtime *rt, jlt_value vector);

/* ---- show.c -------------------------------------------------------------------------------- */

/* The `io` of a program's own `show`. */
typedef struct jlt_output {
    jlt_text text;
    jlt_value subject; /* loses its type if the call reaches Base's method */
} jlt_output;

/* Julia's print(value), and show(value), which is how it appears inside another. */
void jlt_value_print(jlt_runtime *rt, jlt_text *out, jlt_value value);
void jlt_value_show(jlt_runtime *rt, jlt_text *out, jlt_value value);

/* ---- show_number.c ------------------------------------------------------------------------- */

typedef enum jlt_number_style {
    JLT_NUMBER_PRINTED,
    JLT_NUMBER_SHOWN,     /* so that it reads back with its type: 0x01, 1.0f0 */
    JLT_NUMBER_ANNOUNCED, /* shown where the reader has been told the type */
} jlt_number_style;
void jlt_number_write(jlt_runtime *rt, jlt_text *out, jlt_value number, jlt_number_style style);

#endif
