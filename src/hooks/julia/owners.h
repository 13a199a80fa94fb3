/* Whose code a file holds, which decides the line that stands for several inlined ones. */
#ifndef JLT_HOOKS_JULIA_OWNERS_H
#define JLT_HOOKS_JULIA_OWNERS_H

#include "hooks/julia/frames.h"

typedef enum code_owner {
    OWNER_JULIA,   /* Base and the standard library */
    OWNER_PACKAGE, /* one that Pkg has installed */
    OWNER_USER,    /* any other, packages under development included */
} code_owner;

void owners_install(void);
code_owner owners_of_file(const char *path);

typedef struct owned_place {
    code_place place;
    code_owner owner;
    bool is_inlined; /* into another line, or by a macro */
} owned_place;

/*
 * Call it for each of the lines that were inlined into one another, outermost first. It keeps the
 * innermost of those nearest to the user, or the outermost if all are Julia's.
 */
void owners_consider(owned_place *best, const char *file, int line);

#endif
