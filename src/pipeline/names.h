/* From a symbol to the names of a subject. Thread-safe. */
#ifndef JLT_PIPELINE_NAMES_H
#define JLT_PIPELINE_NAMES_H

#include <stdbool.h>

typedef struct jlt_names {
    char *instance; /* demangled, with any hash or clone suffix that tells it from others */
    char *method;   /* its family */
} jlt_names;

/*
 * Reads Itanium C++ and both of Rust's manglings. Any other symbol, and one too large to expand,
 * is its own instance. Returns false, with nothing to clear, when out of memory.
 */
bool jlt_names_init(jlt_names *names, const char *symbol);
void jlt_names_clear(jlt_names *names);

#endif
