/* The Julia code on this task's stack, compiled, inlined or interpreted. */
#ifndef JLT_HOOKS_JULIA_CALLERS_H
#define JLT_HOOKS_JULIA_CALLERS_H

#include "hooks/julia/frames.h"
#include "hooks/julia/versions.h"

void callers_install(const julia_version *version);

/* Equal files are equal pointers, which last as long as the process. */
typedef struct callers {
    code_place nearest;
    code_place own_code; /* the nearest that is neither Julia's nor an installed package's */
} callers;

/* The nearest has to lie below `limit` in the stack, unless that is NULL. */
callers callers_find(const void *limit);

#endif
