/*
 * A window is a stretch of a process's life, on all its threads, as a profile of its own in memory.
 * It gets a copy of what is recorded meanwhile, so the process's own profile, if any, stays whole.
 * Blocks that began before it are left out, and those that outlast it end with it.
 */
#ifndef JLT_WINDOW_H
#define JLT_WINDOW_H

#include "jl_timing/bytes.h"
#include "jl_timing/names.h"
#include "jl_timing/profile_format.h"

/* Records from here on, also if the process did not. EBUSY if a window is open already. */
int jlt_window_open(void);

/* Gives the profile, whose data the caller frees. It has `failed` if there is none. */
jlt_buffer jlt_window_close(void);

bool jlt_window_is_open(void);

/* ---- For the recorder itself. These are thread-safe, and do nothing without a window ------- */

struct jlt_thread;

/* With the thread's lock held, before these events are folded. */
void jlt_window_copy_events(const struct jlt_thread *thread, const uint32_t *events,
                            const uint32_t *end);

/* A record of a compile's cause or IR size that is not yet sealed. */
void jlt_window_copy_note(const jlt_buffer *record);

void jlt_window_copy_attribute(uint32_t id);

/* In a forked child. */
void jlt_window_forget(void);

#endif
