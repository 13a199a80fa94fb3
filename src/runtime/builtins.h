/* Functions that are written in C, because they take any arguments or need the C library. */
#ifndef JLT_RUNTIME_BUILTINS_H
#define JLT_RUNTIME_BUILTINS_H

#include "runtime/value.h"

/* What inference knows of an argument. */
typedef struct jlt_known {
    const jlt_type *type;
    const jlt_value *constant; /* or NULL */
} jlt_known;

/* A type that holds every result for such arguments. args[0] is the function. */
typedef const jlt_type *jlt_result_rule(jlt_runtime *rt, const jlt_known *args, size_t count);

typedef struct jlt_builtin {
    const char *name; /* only the prelude sees names that start with __ */
    jlt_entry *entry;
    jlt_result_rule *result;
    bool is_pure; /* a call with constant arguments can be made at compile time */
    size_t arity; /* checked if it is not 0, for those that programs can name */
} jlt_builtin;

/* Each ends with a NULL name. */
extern const jlt_builtin jlt_object_builtins[], jlt_array_builtins[], jlt_text_builtins[];

#define JLT_BUILTIN(name)                                                                          \
    static jlt_value name(jlt_runtime *rt, const jlt_value *args __attribute__((unused)),          \
                          size_t count __attribute__((unused)))
#define JLT_RESULT(name)                                                                           \
    const jlt_type *name(jlt_runtime *rt __attribute__((unused)),                                  \
                         const jlt_known *args __attribute__((unused)),                            \
                         size_t count __attribute__((unused)))

/* The last two give the type of the first argument, and the type that it is. */
jlt_result_rule jlt_never_returns, jlt_gives_nothing, jlt_gives_bool, jlt_gives_int, jlt_gives_any,
    jlt_gives_first, jlt_gives_named;

/* The field that a name or a position from 1 selects in a concrete type, or -1. */
ptrdiff_t jlt_field_index(jlt_runtime *rt, const jlt_type *type, jlt_value selector);

/* Julia's promote_type for two built-in number types. */
const jlt_type *jlt_promote_numbers(const jlt_runtime *rt, const jlt_type *a, const jlt_type *b);

/* The address for a ccall, or NULL. Only the prelude sees the runtime's own functions. */
void *jlt_native_find(const char *name, const char *library, bool from_prelude);

/* Is it one of the functions of libjl_timing that programs may call? */
bool jlt_native_is_librarys(const char *name);

/* The bytes of a string that is passed as a Cstring. It must hold no NUL. */
const char *jlt_native_string(jlt_runtime *rt, const jlt_string *string);

#endif
