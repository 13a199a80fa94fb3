/* The groups of hooks that are kept or left out as a whole. */
#ifndef JLT_HOOKS_JULIA_GROUPS_H
#define JLT_HOOKS_JULIA_GROUPS_H

#include "jl_timing/julia_groups.h"

typedef unsigned group_set;
#define GROUP(name) (1U << JLT_GROUP_##name)
#define ALL_GROUPS ((1U << JLT_GROUP_COUNT) - 1)

/* Those without which it cannot work. They all come before it. */
static inline group_set group_needs(jlt_group_id group) {
    static const group_set needs[JLT_GROUP_COUNT] = {
        [JLT_GROUP_PASSES] = GROUP(CODEGEN),
        [JLT_GROUP_INVALIDATION] = GROUP(CODEGEN) | GROUP(SOURCE) | GROUP(WAITING),
        [JLT_GROUP_IMAGES] = GROUP(CODEGEN),
    };
    return needs[group];
}

#endif
