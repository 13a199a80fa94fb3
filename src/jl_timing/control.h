/* Whether the process records, and where to. */
#ifndef JLT_CONTROL_H
#define JLT_CONTROL_H

#include "jl_timing/guest.h"
#include "jl_timing/jl_timing.h"

#include <stdatomic.h>

#ifdef JL_TIMING_DISABLE
#define JLT_COMPILED_IN false
#else
#define JLT_COMPILED_IN true
#endif

extern JLT_HIDDEN atomic_bool jlt_recording;

JLT_INLINE bool jlt_is_recording(void) {
    return atomic_load_explicit(&jlt_recording, memory_order_relaxed);
}

/* Sets jlt_hot.mode, after jlt_recording or the clock has changed. */
void jlt_control_update_mode(void);

/*
 * Called before a thread's first event. The profile is created here and not at load, so that a
 * forked child which only calls exec leaves no file.
 */
void jlt_control_thread_starts(void);

#endif
