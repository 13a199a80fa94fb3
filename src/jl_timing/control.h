/* Whether the process records, and where to. */
#ifndef JLT_CONTROL_H
#define JLT_CONTROL_H

#include "jl_timing/guest.h"
#include "jl_timing/jl_timing.h"

#ifdef JL_TIMING_DISABLE
#define JLT_COMPILED_IN false
#else
#define JLT_COMPILED_IN true
#endif

/* jlt_gate points here while recording, and otherwise at the probes' semaphores. */
extern JLT_HIDDEN const jlt_gate_word jlt_recording_gate[3];

JLT_INLINE bool jlt_is_recording(void) {
    return __atomic_load_n(&jlt_gate, __ATOMIC_RELAXED) == jlt_recording_gate;
}

/* Sets jlt_hot.obstacles, after the gate or the clock has changed. */
void jlt_control_update_obstacles(void);

/*
 * Called before a thread's first event. The profile is created here and not at load, so that a
 * forked child which only calls exec leaves no file.
 */
void jlt_control_thread_starts(void);

#endif
