#include "pipeline/schedule.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct schedule {
    struct schedule *next;
    size_t count;
    jlt_pass_key keys[]; /* and then as many zones */
} schedule;

/* Two threads may add the same list at once, which does no harm. */
static schedule *_Atomic schedules;

const jlt_zone *jlt_schedule_find(const jlt_pass_key *keys, size_t count) {
    for (const schedule *each = schedules; each; each = each->next)
        if (each->count == count && memcmp(each->keys, keys, count * sizeof *keys) == 0)
            return (const jlt_zone *)(each->keys + count);
    return NULL;
}

void jlt_schedule_add(const jlt_pass_key *keys, const jlt_zone *zones, size_t count) {
    schedule *fresh = malloc(sizeof *fresh + count * (sizeof *keys + sizeof *zones));
    if (!fresh)
        return;
    fresh->count = count;
    memcpy(fresh->keys, keys, count * sizeof *keys);
    memcpy(fresh->keys + count, zones, count * sizeof *zones);
    fresh->next = schedules;
    while (!atomic_compare_exchange_weak(&schedules, &fresh->next, fresh))
        ;
}
