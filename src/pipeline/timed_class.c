#include "pipeline/timed_class.h"

#include "pipeline/segment.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { LIST_BITS = 9, LISTS = 1 << LIST_BITS };

/* By vtable. Two threads may add the same class at once, which does no harm. */
static jlt_timed_class *_Atomic classes[LISTS];

/* It reads past the vtable's end, into the constants after it but not out of their segment. */
__attribute__((no_sanitize("address", "thread"))) static bool copy_vtable(jlt_timed_class *timed) {
    jlt_segment segment = jlt_segment_of(timed->original);
    if (!segment.size)
        return false;
    const volatile jlt_method *from = timed->original;
    size_t left = (segment.start + segment.size - (uintptr_t)from) / sizeof *from;
    timed->header[0] = from[-2];
    timed->header[1] = from[-1];
    for (size_t i = 0; i < JLT_VTABLE_SLOTS && i < left; i++)
        timed->slots[i] = from[i];
    return true;
}

static jlt_timed_class *_Atomic *list_of(const jlt_method *vtable) {
    return &classes[(uintptr_t)vtable * 0x9e3779b97f4a7c15U >> (64 - LIST_BITS)];
}

bool jlt_timed_class_adopt(void *pass, const void *id, jlt_method timed_run) {
    const jlt_method *vtable = jlt_vtable_of(pass);
    const jlt_timed_class *timed = *list_of(vtable);
    while (timed && (timed->original != vtable || timed->id != id || timed->timed_run != timed_run))
        timed = timed->next;
    if (timed) {
        vtable = timed->slots;
        memcpy(pass, &vtable, sizeof vtable);
    }
    return timed;
}

void jlt_timed_class_add(void *pass, const void *id, jlt_method timed_run, jlt_zone zone,
                         size_t slot) {
    jlt_timed_class *timed = aligned_alloc(_Alignof(jlt_timed_class), sizeof *timed);
    if (!timed)
        return;
    const jlt_method *original = jlt_vtable_of(pass);
    *timed = (jlt_timed_class){.original = original,
                               .id = id,
                               .run = original[slot],
                               .timed_run = timed_run,
                               .zone = zone};
    if (!copy_vtable(timed)) {
        free(timed);
        return;
    }
    timed->slots[slot] = timed_run;
    timed->next = *list_of(original);
    while (!atomic_compare_exchange_weak(list_of(original), &timed->next, timed))
        ;
    jlt_timed_class_adopt(pass, id, timed_run);
}
