/* Private copies of the vtables of LLVM's back-end passes, in the Itanium C++ ABI. Thread-safe. */
#ifndef JLT_PIPELINE_TIMED_CLASS_H
#define JLT_PIPELINE_TIMED_CLASS_H

#include "jl_timing/jl_timing.h"

#include <stddef.h>
#include <string.h>

typedef void (*jlt_method)(void);

/* A vtable does not say how long it is. The longest, an assembly printer's, has about 100 slots. */
enum { JLT_VTABLE_SLOTS = 248 };

/* It is never freed, so a pass may keep it until its destructor has run. */
typedef struct __attribute__((aligned(64))) jlt_timed_class {
    struct jlt_timed_class *next;
    const jlt_method *original;
    jlt_method run, timed_run;
    const struct jlt_timed_class *follower; /* what came next in its first schedule, or NULL */
    jlt_zone zone;
    uint32_t slot;
    jlt_method header[2]; /* the offset to the whole object, and its type_info */
    jlt_method slots[JLT_VTABLE_SLOTS];
} jlt_timed_class;

/*
 * Makes `pass` call `timed_run` in place of the method in `slot`. Without a zone or without memory
 * the pass stays as it is, and its time goes to the block before it, and the result is NULL.
 */
const jlt_timed_class *jlt_timed_class_adopt(void *pass, jlt_zone zone, uint32_t slot,
                                             jlt_method timed_run, const jlt_timed_class *follower);

/* Loads the classes into the cache together, which costs far less than one miss for each pass. */
void jlt_timed_classes_warm_up(void);

/* For `timed_run`. */
static inline const jlt_timed_class *jlt_timed_class_of(const void *pass) {
    const char *slots;
    memcpy(&slots, pass, sizeof slots);
    return (const jlt_timed_class *)(slots - offsetof(jlt_timed_class, slots));
}

/* Has the class of the next pass in the cache by the time this one is done. */
static inline void jlt_timed_class_prefetch_follower(const jlt_timed_class *timed) {
    if (timed->follower) {
        __builtin_prefetch(timed->follower);
        __builtin_prefetch(&timed->follower->slots[timed->slot]);
    }
}

#endif
