/*
 * A recorded thread.
 *
 * The owner appends events with no lock and publishes how far it got. Whoever holds the thread's
 * lock may fold them: the owner when its batch is full, or a collector at any time. The collector
 * only folds one batch and takes the tables away, so the owner never waits long.
 *
 * Locks are taken in this order: collector, thread, registry, profile file, window.
 */
#ifndef JLT_THREAD_H
#define JLT_THREAD_H

#include "jl_timing/events.h"
#include "jl_timing/fold.h"
#include "jl_timing/profile_write.h"

#include <pthread.h>

/*
 * Folding starts with cold caches, so a longer batch costs less per span, but puts a longer pause
 * into the block around it. A batch may run past its limit by a time event and the longest other.
 */
enum { JLT_BATCH_WORDS = 8192, JLT_SLACK_WORDS = 1 + JLT_WIDE_WORDS + JLT_MAX_EVENT_WORDS };

typedef struct jlt_thread {
    uint32_t *published; /* read and written atomically */
    uint32_t id;
    pid_t os_id;
    char name[17];           /* the kernel's, at its first event */
    struct jlt_thread *next; /* the collector's */
    uint64_t collected;      /* the collector's: `position` when it last came by */

    pthread_mutex_t lock; /* guards all below */
    jlt_fold *fold;       /* NULL once the thread has ended */
    const uint32_t *folded;
    uint64_t position; /* words folded so far */
    /* Events go to `chunk` and are folded into `logged`; without one, to `batch` and `unlogged`. */
    jlt_chunk chunk;
    jlt_table logged, unlogged;
    bool past_limit; /* its profile depends on checkpoints */
    uint32_t batch[JLT_BATCH_WORDS + JLT_SLACK_WORDS];
} jlt_thread;

/* What only the owner touches, beside its lane. All zero is a thread that has recorded nothing. */
typedef struct jlt_local {
    jlt_thread *thread;
    uint32_t id;
    unsigned clock_generation;
    jlt_task *task;
    uint32_t base;      /* how many open blocks lie outside the running task */
    uint32_t inherited; /* how many of all the open blocks the parent process began */
} jlt_local;
extern JLT_HIDDEN JLT_THREAD_LOCAL jlt_local jlt_here;

/* How many blocks are open, in all tasks. */
JLT_INLINE uint32_t jlt_thread_depth(void) {
    return jlt_here.base + jlt_own_lane.depth;
}

/* The lane counts from the base, so these change together. */
JLT_INLINE void jlt_thread_set_depths(uint32_t depth, uint32_t base, uint32_t inherited) {
    jlt_here.base = base;
    jlt_here.inherited = inherited;
    jlt_own_lane.depth = depth - base;
    jlt_own_lane.inherited = inherited > base ? inherited - base : 0;
}

JLT_INLINE void jlt_thread_set_base(uint32_t base) {
    jlt_thread_set_depths(jlt_thread_depth(), base, jlt_here.inherited);
}

/* The functions below are for the owner, inside the recorder. */

/* Makes room for one event. Only a thread's first call can fail, which is counted as a drop. */
bool jlt_thread_prepare(void);

/* Appends an event whose first word holds only its tag. Returns the time that it was given. */
uint64_t jlt_thread_emit(uint64_t time, const uint32_t *event);

/* The open blocks, up to date, or NULL if there are none. They stay so until the next event. */
const jlt_fold *jlt_thread_stack(void);

/* Mends the state after a signal handler jumped, or is exiting, out of the hot path. */
void jlt_thread_recover(void);

/* Folds what is published. Any thread may call it, with the lock held. */
void jlt_thread_fold(jlt_thread *thread);

/* The record that introduces a thread in a profile. */
jlt_buffer jlt_thread_record(const jlt_thread *thread, uint32_t parent, uint64_t time,
                             const char *name);

/* Around the life of the library, and in a forked child. */
void jlt_threads_load(void);
void jlt_threads_unload(void);
void jlt_threads_forget(void);

#endif
