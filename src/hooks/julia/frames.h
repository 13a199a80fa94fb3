/*
 * The stack of what Julia is doing on this thread, other than running the program. Each frame is an
 * open block. Julia does not always say when it leaves one, so frames are known by a key and ended
 * with any that were left above them.
 */
#ifndef JLT_HOOKS_JULIA_FRAMES_H
#define JLT_HOOKS_JULIA_FRAMES_H

#include "jl_timing/bytes.h"
#include "jl_timing/jl_timing.h"

#include <stdatomic.h>

typedef enum frame_kind {
    /* Julia's own compile total counts these. */
    FRAME_DISPATCH,       /* a call that found no code to run */
    FRAME_INFERENCE_ROOT, /* one call into inference */
    FRAME_INFERENCE,      /* one instance */
    FRAME_ENTRY,          /* LLVM's work for an entry point */
    FRAME_CODEGEN,
    FRAME_IMAGE_COLLECT, /* inference and emission for a package image */
    LAST_FRAME_OF_COMPILER = FRAME_IMAGE_COLLECT,

    FRAME_IMAGE_WRITE, /* LLVM's work on a package image */
    FRAME_IMAGE_SERIALISE,
    FRAME_REQUIRE,
    FRAME_IMAGE_LOAD,
    FRAME_VERIFY,
    FRAME_LOWERING,
    FRAME_CALLBACK, /* Julia calls the user's code: a macro, a generator or an __init__ */
    FRAME_COLLECTION,
    FRAME_OTHER,
} frame_kind;

/* A line in an instance, or in top-level code. The file is NULL if it is not known. */
typedef struct code_place {
    jlt_subject instance;
    int line;
    const char *file;
} code_place;

typedef struct frame {
    frame_kind kind;
    const void *key;
    const void *stack; /* an address in the C frame that contains this one, or NULL */
    jlt_subject subject;
    jlt_subject invalidated_by; /* the definition that makes this a recompile, if any */

    double weight;     /* FRAME_INFERENCE in a cycle: Julia's figure for it */
    size_t unverified; /* FRAME_VERIFY: how many pieces of code are still to come */
    struct {           /* FRAME_DISPATCH */
        jlt_subject callee;
        code_place caller, own_code;
        bool is_precompile;
    } call;

    /* These are set by frames_push. */
    jlt_zone zone;
    jlt_block block;
    uint64_t self_ns;
} frame;

/* Without the hooks on the collector, frames still work. */
void frames_install(bool with_collector);

/* Reports what is left of Julia's total. */
void frames_report_rest(void);

/* At exit: ends this thread's frames, and does that too. */
void frames_finish(void);

/*
 * Call this first in a hook that runs on a task's stack, passing an address in the hook's frame.
 * Julia throws StackOverflowError by jumping out of a signal handler, so this makes any overflow
 * happen now and not under one of our locks. It also ends frames that such an error has left.
 */
void frames_arrive(const void *stack);

/* Ends the frames that a jump to this address in the stack leaves. */
void frames_unwind(const void *stack);

/* Around a task switch: the task takes its frames along, and they count nothing meanwhile. */
jlt_buffer frames_suspend(void);
void frames_resume(jlt_buffer suspended);

/* The address of the list of its roots, which stands for the task. NULL if that is not known. */
void *frames_running_task(void);

/*
 * How many threads and switched-out tasks have frames, and what else needs the hooks on the paths
 * that a running program takes. Those do nothing while it is 0. It starts at 1, for start-up.
 */
extern __attribute__((visibility("hidden"))) atomic_int frames_users;

static inline bool frames_are_idle(void) {
    return !atomic_load_explicit(&frames_users, memory_order_relaxed);
}

/* Frames count from 1, and 0 is none. A pointer to one lasts until the next push. */
size_t frames_depth(void);
frame *frames_at(size_t depth);

/* The innermost frame, if it is of this kind. */
frame *frames_top(frame_kind kind);

/* The depth of the innermost frame of this kind, and with this key unless that is NULL. */
size_t frames_find(frame_kind kind, const void *key);

/* Is a frame open that Julia's own compile total counts? */
bool frames_in_compiler(void);

/* Is a span of COMPILE, recompile open? They never nest, so their totals add up. */
bool frames_in_recompile(void);

/* Begins that span, inside one on the definition. Ending the result ends both. */
jlt_block frames_begin_recompile(jlt_subject instance, jlt_subject definition, uint64_t time);

/*
 * Returns the new frame's depth, or 0 if there is no room, which the recorder counts. A recompile
 * gets its span here, which so takes in the callees that it pulls in.
 */
size_t frames_push(frame item, jlt_zone zone);

/* Ends the frame at `depth` and all above it. 0 is ignored. */
void frames_pop(size_t depth);

/*
 * Returns the time since this thread's last change of frame, and where it began. The caller
 * reports it in blocks of its own.
 */
uint64_t frames_take_interval(uint64_t *start);

/* For the rest of the scope, the time is our own cost. */
#define FRAMES_OWN_COST(zone) JL_TIMING_ON(OVERHEAD, zone, frames_own_subject)
extern jlt_subject frames_own_subject;

/* The zone of these two literals, looked up once. */
#define ZONE(subsystem, name)                                                                      \
    ({                                                                                             \
        static _Atomic jlt_zone zone_;                                                             \
        if (!zone_)                                                                                \
            zone_ = jlt_zone_intern(subsystem, name);                                              \
        (jlt_zone) zone_;                                                                          \
    })

#endif
