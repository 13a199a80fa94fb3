/* Julia's types. They are interned and immutable, so equal types are equal pointers. */
#ifndef JLT_RUNTIME_TYPE_H
#define JLT_RUNTIME_TYPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define JLT_MAX_TYPE_DEPTH 100
#define JLT_MAX_TYPE_VARS 8

typedef struct jlt_runtime jlt_runtime;
typedef struct jlt_type jlt_type;

/* How a value of a type is stored. */
typedef enum jlt_layout {
    JLT_LAYOUT_BOXED,   /* the type is not concrete: a jlt_value */
    JLT_LAYOUT_EMPTY,   /* the type has one value */
    JLT_LAYOUT_BOOL,    /* one byte */
    JLT_LAYOUT_INTEGER, /* int64_t */
    JLT_LAYOUT_FLOAT,   /* double */
    JLT_LAYOUT_POINTER, /* an object on the heap */
    JLT_LAYOUT_STRUCT,  /* its fields, in place */
} jlt_layout;

/* A type before its parameters are given: what Vector{Int64} and Vector{Bool} share. */
typedef struct jlt_family {
    const char *name;
    jlt_layout layout;
    size_t var_count, field_count;
    /* These two may mention the family's variables. */
    const jlt_type *const *fields;
    const jlt_type *super;
    const char *function_name;     /* of the type of a function */
    struct jlt_function *function; /* what runs when such a function, or the type, is called */
} jlt_family;

typedef enum jlt_type_kind { JLT_TYPE_DATA, JLT_TYPE_UNION, JLT_TYPE_VAR } jlt_type_kind;

struct jlt_type {
    jlt_type_kind kind;
    const char *name;
    jlt_family *family;
    /* Parameters, or a union's members. With none, `Vector` stands for every Vector{T}. */
    const jlt_type *const *params;
    size_t count;
    const jlt_type *super; /* a variable's upper bound; NULL for Any and for unions */
    const jlt_type *const *fields;
    size_t index;   /* of a variable, among those of its method or family */
    bool has_vars;  /* it is, or mentions, a variable */
    unsigned depth; /* how deeply its parameters nest */
    jlt_layout layout;
    size_t size;
};

/* The built-in types. Those with parameters are given bare. */
typedef struct jlt_types {
    const jlt_type *any, *bottom, *tuple, *type, *data_type, *function, *number;
    const jlt_type *nothing, *boolean, *int64, *float64, *string, *vector, *range;
    const jlt_type *named[32]; /* those that a program can name; ends with NULL */
    struct jlt_interned_type *interned;
} jlt_types;

/* What each variable of a signature stands for. All zeroes is nothing bound yet. */
typedef struct jlt_type_env {
    const jlt_type *types[JLT_MAX_TYPE_VARS];
    bool exact[JLT_MAX_TYPE_VARS]; /* it was bound by a parameter, as in Vector{T} */
} jlt_type_env;

void jlt_types_init(jlt_runtime *rt);

/* The type of a new function: it has one value. */
const jlt_type *jlt_type_of_function(jlt_runtime *rt, const char *name);
const jlt_type *jlt_type_var(jlt_runtime *rt, const char *name, size_t index,
                             const jlt_type *bound);
const jlt_type *jlt_type_apply(jlt_runtime *rt, jlt_family *family, const jlt_type *const *params,
                               size_t count);
const jlt_type *jlt_type_apply1(jlt_runtime *rt, const jlt_type *bare, const jlt_type *param);
const jlt_type *jlt_type_union(jlt_runtime *rt, const jlt_type *a, const jlt_type *b);

/* A type as a value has the type Type{T}, for dispatch. This gives T, or NULL for other types. */
const jlt_type *jlt_type_denoted(const jlt_runtime *rt, const jlt_type *type);

/* What Julia's typeof gives for values of `type`: DataType in place of Type{T}. */
const jlt_type *jlt_type_of_values(const jlt_runtime *rt, const jlt_type *type);

/* The names of `types`, each after `prefix`, with commas between. */
const char *jlt_type_list(jlt_runtime *rt, const jlt_type *const *types, size_t count,
                          const char *prefix);

/* Is a <: b? Variables in `a` stand for any type within their bounds; those in `b` are bound. */
bool jlt_type_match(const jlt_runtime *rt, const jlt_type *a, const jlt_type *b, jlt_type_env *env);
bool jlt_type_is_sub(const jlt_runtime *rt, const jlt_type *a, const jlt_type *b);

static inline bool jlt_type_is_concrete(const jlt_type *type) {
    return type->layout != JLT_LAYOUT_BOXED;
}

#endif
