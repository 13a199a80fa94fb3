/* Functions that are written in C, because they take any arguments or need the C library. */
#ifndef JLT_RUNTIME_BUILTINS_H
#define JLT_RUNTIME_BUILTINS_H

#include "runtime/runtime.h"

typedef struct jlt_builtin {
    const char *name; /* only the prelude sees names that start with __ */
    jlt_entry *entry;
    /* A type that holds every result for arguments of these types. types[0] is the function's. */
    const jlt_type *(*result)(jlt_runtime *rt, const jlt_type *const *types, size_t count);
} jlt_builtin;

/* Ends with a NULL name. */
extern const jlt_builtin jlt_builtins[];

#endif
