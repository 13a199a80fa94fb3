/*
 * A thread's events: what the hot path writes, the folder reads and a profile stores.
 *
 * An event is a run of 32-bit words. No word is ever 0, so a reader that finds one has reached
 * the end of what was written, even in the middle of an event.
 *
 *      31                                        3 2   0
 *     +-------------------------------------------+-----+
 *     | nanoseconds since the previous event      | tag |   then the tag's own words
 *     +-------------------------------------------+-----+
 */
#ifndef JLT_EVENTS_H
#define JLT_EVENTS_H

#include "jl_timing/jl_timing.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum jlt_event_tag {
    JLT_EVENT_END = JLT_HOT_END,
    JLT_EVENT_BEGIN = JLT_HOT_BEGIN,       /* zone */
    JLT_EVENT_BEGIN_ON = JLT_HOT_BEGIN_ON, /* zone, subject */
    JLT_EVENT_TIME,                        /* wide time; for gaps that the first word cannot hold */
    JLT_EVENT_PUSH,    /* zone, subject + 1, wide (time already spent << 1 | ghost) */
    JLT_EVENT_SUSPEND, /* lifts the innermost block off this thread, unfinished */
    JLT_EVENT_COUNT,   /* counter, wide amount */
} jlt_event_tag;

enum {
    JLT_TAG_BITS = JLT_HOT_TAG_BITS,
    JLT_TAG_MASK = 7,
    JLT_MAX_GAP = (1 << 29) - 1,
    JLT_WIDE_WORDS = 3,
    JLT_MAX_EVENT_WORDS = 3 + JLT_WIDE_WORDS,
};

/* 0 for tag 0. */
static inline unsigned jlt_event_words(uint32_t first) {
    static const uint8_t words[] = {0, 1, 2, 3, 4, 6, 1, 5};
    return words[first & JLT_TAG_MASK];
}

/* 64 bits as three words of 22, lowest first, each plus 1. */
static inline void jlt_wide_write(uint32_t *words, uint64_t value) {
    for (int i = 0; i < JLT_WIDE_WORDS; i++, value >>= 22)
        words[i] = (uint32_t)(value & 0x3fffff) + 1;
}

static inline uint64_t jlt_wide_read(const uint32_t *words) {
    return (words[0] - 1) | (uint64_t)(words[1] - 1) << 22 | (uint64_t)(words[2] - 1) << 44;
}

/* Writes an event whose first word holds only its tag, after one at `before`. Returns its end. */
static inline uint32_t *jlt_event_write(uint32_t *cursor, uint64_t before, uint64_t time,
                                        const uint32_t *event) {
    uint64_t gap = time - before;
    if (gap > JLT_MAX_GAP) {
        *cursor = JLT_EVENT_TIME;
        jlt_wide_write(cursor + 1, time);
        cursor += 1 + JLT_WIDE_WORDS;
        gap = 0;
    }
    *cursor++ = (uint32_t)gap << JLT_TAG_BITS | event[0];
    for (unsigned i = 1; i < jlt_event_words(event[0]); i++)
        *cursor++ = event[i];
    return cursor;
}

/* A ghost block, or one that goes on after its task was suspended. */
static inline void jlt_push_write(uint32_t *event, uint32_t zone, uint32_t subject,
                                  uint64_t carried, bool ghost) {
    event[0] = JLT_EVENT_PUSH;
    event[1] = zone;
    event[2] = subject + 1;
    jlt_wide_write(event + 3, carried << 1 | ghost);
}

#endif
