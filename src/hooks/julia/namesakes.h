/* Tells apart the instances of this process whose names read the same. */
#ifndef JLT_HOOKS_JULIA_NAMESAKES_H
#define JLT_HOOKS_JULIA_NAMESAKES_H

#include "jl_timing/bytes.h"

typedef struct namesake {
    uint32_t number;    /* 1 for the first signature that had the name, and so on */
    bool other_modules; /* than the first's were left out, so that writing them would help */
} namesake;

/*
 * `signature` is Julia's hash of the argument types, and `left_out` one of the modules that `name`
 * goes without. The same arguments always give the same answer. The number is 0 if memory ran out.
 */
namesake namesake_find(const jlt_buffer *name, uint32_t signature, uint64_t left_out);

#endif
