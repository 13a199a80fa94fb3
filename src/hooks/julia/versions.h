/* Everything that differs between the releases of Julia. */
#ifndef JLT_HOOKS_JULIA_VERSIONS_H
#define JLT_HOOKS_JULIA_VERSIONS_H

#include <stdbool.h>

/* Symbols of Julia's go without the i that libjulia-internal puts before them. NULL is none. */
typedef struct julia_version {
    int minor;    /* of Julia 1.x */
    bool was_run; /* by the project's tests. Any other gets a self-test first. */

    /* Calls from the runtime to the code generator. */
    const char *compile_instance; /* (MethodInstance, world): all phases for an entry point */
    const char *compile_code;     /* (CodeInstance): LLVM's work for an entry point */
    const char *emit_code;        /* (CodeInstance, source): one instance's IR */

    /* The code generator gets each instance's source by jl_uncompress_ir or jl_type_infer. */
    bool before_emit_gets_source;
    /*
     * Otherwise, for a package image: a ccall as each instance joins the queue, a call as the
     * emission of one starts, and the next call, which is given its argument types.
     */
    const char *image_queue, *image_emit_starts, *image_emit_types;

    /* The JIT runs LLVM's back end itself, as for an image, and not through a SimpleCompiler. */
    bool jit_runs_back_end;

    /* How the code generator waits for the threads that write a package image. */
    const char *join_thread;

    /* Inference calls jl_engine_reserve as an instance starts, and jl_engine_fulfill at its end. */
    bool has_engine;
    /* Otherwise: its cache look-up, and the field that is set while it infers an instance. */
    const char *cache_lookup, *inferring_field;
    bool lookup_takes_owner; /* before the instance */

    /* (expression, module, file, line, ...): for top-level code, for a statement, for Meta.lower */
    const char *lower, *lower_statement, *lower_on_request;

    /* The builtin behind Base.invoke_in_world, through which Julia parses and loads packages. */
    const char *invoke_in_world;
    /*
     * Code keeps its edges to its callees, and Julia code verifies those of a package image.
     * Otherwise the runtime does, and only its log tells what invalidated what.
     */
    bool has_forward_edges;

    int interpreter_words; /* in the state of an interpreted frame, with the frame's address */

    const char *limits; /* a note for the summary, after "Julia 1.x" */
} julia_version;

typedef struct julia_release {
    int major, minor;
    const char *text;
    const julia_version *hooks;
} julia_release;

#define VERSIONS_STANDING                                                                          \
    "Julia 1.10 and 1.12 were run; for 1.11 and 1.13 only the source was read."

/* For a version that is not in the table, the nearest that is. */
const julia_version *version_of_julia(int major, int minor);

#endif
