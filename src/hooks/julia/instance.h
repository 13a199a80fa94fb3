/* Julia's method instances as subjects. */
#ifndef JLT_HOOKS_JULIA_INSTANCE_H
#define JLT_HOOKS_JULIA_INSTANCE_H

#include "hooks/julia/objects.h"
#include "jl_timing/bytes.h"
#include "jl_timing/jl_timing.h"

/* The MethodInstance that a value is or belongs to, or NULL. Any Julia object may be passed. */
object instance_of(object value);

/* "Main.stencil!(Vector{Float64}, Val{24})" with its method's place. NULL gives no subject. */
jlt_subject instance_subject(object instance);

/* A Method's signature, in the same style. */
void instance_show_method(jlt_buffer *out, object method);

/*
 * The top-level statement that was lowered last. The file is NULL before the first. Julia's own
 * jl_lineno will not do: a macro's lines get into it.
 */
typedef struct julia_place {
    const char *file;
    int line;
} julia_place;
julia_place instance_toplevel_place(void);
bool instance_toplevel_is_macro_call(void);
void instance_set_toplevel(jlt_subject statement, bool is_macro_call);

#endif
