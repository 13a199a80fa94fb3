/* The source line of a statement that Julia's interpreter is running. */
#ifndef JLT_HOOKS_JULIA_INTERPRETED_H
#define JLT_HOOKS_JULIA_INTERPRETED_H

#include "hooks/julia/objects.h"
#include "hooks/julia/owners.h"
#include "hooks/julia/versions.h"

/* A link in a task's list of the collector's roots, innermost first. */
typedef struct gc_frame {
    size_t count_and_flags;
    const struct gc_frame *outer;
} gc_frame;

typedef struct interpreted_frame {
    object instance; /* NULL for top-level code */
    owned_place line;
} interpreted_frame;

void interpreted_install(const julia_version *known);

/* False unless these are the roots of a frame of the interpreter. */
bool interpreted_read(const gc_frame *roots, interpreted_frame *running);

#endif
