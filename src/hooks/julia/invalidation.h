/* Which definition invalidated an instance's code. */
#ifndef JLT_HOOKS_JULIA_INVALIDATION_H
#define JLT_HOOKS_JULIA_INVALIDATION_H

#include "hooks/julia/objects.h"
#include "hooks/julia/versions.h"
#include "jl_timing/jl_timing.h"

/* Those that say so may allocate on Julia's heap, so call them only where Julia is about to. */

void invalidation_install(const julia_version *known);

/*
 * The subject of the definition, or JLT_NO_SUBJECT if the instance has lost no code. `current` is
 * its new code, or NULL. It allocates.
 */
jlt_subject invalidation_cause(object instance, object current);

/* Julia starts on this statement or package, which gets the blame where no method is found. */
void invalidation_note_work(jlt_subject subject);

/*
 * Around a call that loads an image, or defines the one method that it returns. The first allocates
 * for an image. After an error, call the last one once the frames that it left have ended.
 */
void invalidation_begin_change(bool is_image);
void invalidation_end_change(object method);
void invalidation_after_error(void);

/* Julia has verified this code of a package image, and may have dropped it. */
void invalidation_note_verified(object code);

#endif
