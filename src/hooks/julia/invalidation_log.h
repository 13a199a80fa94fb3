/*
 * Where code keeps no edges to its callees: Julia's own log of invalidations, which is switched on
 * while an image loads. A log that the program has switched on is only read.
 */
#ifndef JLT_HOOKS_JULIA_INVALIDATION_LOG_H
#define JLT_HOOKS_JULIA_INVALIDATION_LOG_H

#include "hooks/julia/objects.h"
#include "jl_timing/jl_timing.h"

bool invalidation_log_open(void);

/*
 * Around any call that adds methods, inside its frame. The first allocates on Julia's heap.
 * `world` is the newest.
 */
void invalidation_log_begin(bool is_image);
void invalidation_log_end(size_t world);

/* After an error, which has left `depth` frames open. */
void invalidation_log_abandon(size_t depth);

/*
 * The subject of the method that ended the instance's code after `last_world`, or JLT_NO_SUBJECT.
 * With world 0 it finds only code that was dropped as its image loaded.
 */
jlt_subject invalidation_log_find(object instance, size_t last_world);

#endif
