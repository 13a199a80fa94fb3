/*
 * The tail file: mapped pages that outlive the process, under a name that no user types. The
 * profile itself is never mapped, so whatever is done to it cannot raise SIGBUS in the host.
 *
 * The caller serialises all of these.
 */
#ifndef JLT_PROFILE_TAIL_H
#define JLT_PROFILE_TAIL_H

#include "jl_timing/profile_file.h"

/* Creates it beside the profile. Returns its status, which stays mapped, or NULL with errno set. */
jlt_tail_status *jlt_tail_create(const jlt_file *profile, uint64_t id);

/* Slots that are in use stay mapped until they are dropped. */
void jlt_tail_close(bool remove);

/* In a forked child, which has none of the slots. */
void jlt_tail_forget(void);

/* An unused slot for about 4^size kilobytes of zero words, or NULL with errno set. */
enum { JLT_SLOT_SIZES = 5 };
jlt_tail_slot *jlt_slot_take(unsigned size);

static inline uint32_t *jlt_slot_words(jlt_tail_slot *slot) {
    return (uint32_t *)(slot + 1);
}

/* From assigning to clearing, a reader takes the slot's words for the next ones of the thread. */
void jlt_slot_assign(jlt_tail_slot *slot, uint32_t thread, uint64_t position);
void jlt_slot_clear(jlt_tail_slot *slot);

/* Keeps a cleared slot for the next taker. */
void jlt_slot_give_back(jlt_tail_slot *slot, unsigned size);

/* Unmaps it, and leaves its words in the file. */
void jlt_slot_drop(jlt_tail_slot *slot);

#endif
