/* From a symbol to the names of a subject. Thread-safe. */
#ifndef JLT_SYMBOLS_SYMBOL_H
#define JLT_SYMBOLS_SYMBOL_H

#include <stdbool.h>

typedef struct jlt_symbol {
    char *instance; /* demangled, with any hash or clone suffix that tells it from others */
    char *method;   /* its family */
} jlt_symbol;

/*
 * Each returns NULL for a symbol it cannot read; the caller frees all strings. *name is the
 * qualified name without return type and parameters, or NULL for a thunk or the like.
 */
typedef struct jlt_demanglers {
    char *(*cxx)(const char *symbol, char **name);
    char *(*rust)(const char *symbol);      /* the v0 mangling */
    char *(*microsoft)(const char *symbol); /* may be NULL */
} jlt_demanglers;

/* For programs without LLVM. They read no Microsoft symbols, and lack the newest of C++. */
extern const jlt_demanglers jlt_libiberty_demanglers;

/*
 * Reads Itanium and Microsoft C++ and both of Rust's manglings. Any other symbol, and one too large
 * to expand, is its own instance. Returns false, with nothing to clear, when out of memory.
 */
bool jlt_symbol_init(jlt_symbol *names, const jlt_demanglers *with, const char *symbol);
void jlt_symbol_clear(jlt_symbol *names);

#endif
