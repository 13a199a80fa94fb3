/*
 * A profile learns of trees of calls, and of spans past the timeline's limit, only when they are
 * written out. A thread that hangs writes none, so a helper thread does. It is the recorder's only
 * thread, and exists only while a thread needs it, so that it never keeps a process alive.
 */
#ifndef JLT_FLUSHER_H
#define JLT_FLUSHER_H

void jlt_flusher_retain(void);
void jlt_flusher_release(void);

/* Waits for the helper to end. */
void jlt_flusher_stop(void);

/* In a forked child. */
void jlt_flusher_forget(void);

#endif
