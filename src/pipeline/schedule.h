/* The zones of a list of back-end passes. A compiler uses the same few lists. Thread-safe. */
#ifndef JLT_PIPELINE_SCHEDULE_H
#define JLT_PIPELINE_SCHEDULE_H

#include "jl_timing/jl_timing.h"

#include <stddef.h>

/* Together these decide a pass's name, which is slow to ask for. */
typedef struct jlt_pass_key {
    const void *vtable, *id;
} jlt_pass_key;

/* The zones that were added for these passes, or NULL. They are never freed. */
const jlt_zone *jlt_schedule_find(const jlt_pass_key *keys, size_t count);

/* Keeps a copy of both lists, if there is memory for it. */
void jlt_schedule_add(const jlt_pass_key *keys, const jlt_zone *zones, size_t count);

#endif
