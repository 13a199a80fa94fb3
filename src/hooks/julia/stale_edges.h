/*
 * Where code keeps the edges to its callees: following them from code that is no longer valid, down
 * to the call that a new method now answers.
 */
#ifndef JLT_HOOKS_JULIA_STALE_EDGES_H
#define JLT_HOOKS_JULIA_STALE_EDGES_H

#include "hooks/julia/objects.h"
#include "jl_timing/jl_timing.h"

bool stale_edges_open(void);

/*
 * The subject of that method, or JLT_NO_SUBJECT. `world` is the first in which the code was not
 * valid, or that in which its image was verified. It allocates on Julia's heap.
 */
jlt_subject stale_edges_blame(object code, size_t world);

#endif
