/* Which Julia this process is, so that a child can be the same and its result be remembered. */
#ifndef JLT_HOOKS_JULIA_SELF_TEST_IDENTITY_H
#define JLT_HOOKS_JULIA_SELF_TEST_IDENTITY_H

#include <limits.h>
#include <stdint.h>

/* A path that is not known is empty. */
typedef struct identity {
    uint64_t key; /* of Julia's runtime, code generator, LLVM and system image, and of the hooks */
    char program[PATH_MAX]; /* a `julia`, also where another program embeds it */
    char image[PATH_MAX];
    char stub[PATH_MAX];
} identity;

void identity_find(identity *self);

#endif
