/* Private copies of the vtables of LLVM's back-end passes, in the Itanium C++ ABI. Thread-safe. */
#ifndef JLT_PIPELINE_TIMED_CLASS_H
#define JLT_PIPELINE_TIMED_CLASS_H

#include "jl_timing/jl_timing.h"

#include <stddef.h>
#include <string.h>

typedef void (*jlt_method)(void);

/* A vtable does not say how long it is. The longest, an assembly printer's, has about 100 slots. */
enum { JLT_VTABLE_SLOTS = 247 };

/* It is never freed, so a pass may keep it until its destructor has run. */
typedef struct __attribute__((aligned(64))) jlt_timed_class {
    const jlt_method *original;
    const void *id; /* LLVM's, which with the class decides the pass's name */
    jlt_method run, timed_run;
    jlt_zone zone;
    jlt_method header[2]; /* the offset to the whole object, and its type_info */
    jlt_method slots[JLT_VTABLE_SLOTS];
    struct jlt_timed_class *next;
} jlt_timed_class;

static inline const jlt_method *jlt_vtable_of(const void *pass) {
    const jlt_method *vtable;
    memcpy(&vtable, pass, sizeof vtable);
    return vtable;
}

/* Makes `pass` call `timed_run`, if a class for that has been added. */
bool jlt_timed_class_adopt(void *pass, const void *id, jlt_method timed_run);

/*
 * The same after adding a class, in which `timed_run` takes the place of the method in `slot`.
 * Without memory the pass stays as it is, and its time goes to the block before.
 */
void jlt_timed_class_add(void *pass, const void *id, jlt_method timed_run, jlt_zone zone,
                         size_t slot);

/* For `timed_run`. */
static inline const jlt_timed_class *jlt_timed_class_of(const void *pass) {
    const char *slots = (const char *)jlt_vtable_of(pass);
    return (const jlt_timed_class *)(slots - offsetof(jlt_timed_class, slots));
}

#endif
