#include "jl_timing/fold.h"

#include "jl_timing/events.h"

#include <string.h>

JLT_INLINE struct jlt_fold_cached *cache_slot(jlt_fold *fold, jlt_subject subject, jlt_zone zone) {
    return &fold->cache[(zone + subject * 5) % JLT_FOLD_CACHE_SLOTS];
}

JLT_INLINE uint64_t key_of(jlt_subject subject, jlt_zone zone) {
    return (uint64_t)subject << 32 | zone;
}

__attribute__((noinline)) static bool add_sample(jlt_fold *fold, jlt_table *table,
                                                 jlt_subject subject, jlt_zone zone,
                                                 const jlt_sample *sample) {
    jlt_cell *cell = jlt_table_cell(table, subject, zone);
    if (!cell || !jlt_cell_add(cell, sample))
        return false;
    if (cell->form == JLT_CELL_SUMS)
        *cache_slot(fold, subject, zone) =
            (struct jlt_fold_cached){key_of(subject, zone), cell->heap.sums};
    return true;
}

JLT_INLINE bool add_span(jlt_fold *fold, jlt_table *table, jlt_subject subject, jlt_zone zone,
                         uint64_t duration, uint64_t self) {
    const struct jlt_fold_cached *cached = cache_slot(fold, subject, zone);
    if (JLT_LIKELY(cached->key == key_of(subject, zone) &&
                   jlt_sums_try_add(cached->sums, duration, self, duration)))
        return true;
    return add_sample(fold, table, subject, zone, &(jlt_sample){duration, self, duration, false});
}

/* Tells the nearest outer blocks of the same zone and cell how much of their time is this one's. */
static void report_recursion(jlt_fold *fold, const jlt_fold_frame *frame, uint64_t time) {
    bool zone_found = false;
    for (uint16_t depth = frame->shadowed; depth; depth = fold->frames[depth].shadowed) {
        jlt_fold_frame *outer = &fold->frames[depth];
        if (outer->zone != frame->zone)
            continue;
        if (!zone_found)
            outer->same_zone += time;
        zone_found = true;
        if (outer->subject == frame->subject) {
            outer->same_cell += time;
            return;
        }
    }
}

/*
 * A span that recurses, or whose task moves. Each piece of it adds its self and total time where
 * it ran, and only the last adds a sample.
 */
__attribute__((noinline)) static bool add_piece(jlt_fold *fold, jlt_table *table,
                                                const jlt_fold_frame *frame, uint64_t time,
                                                bool partial) {
    report_recursion(fold, frame, time);
    jlt_sample sample = {partial ? 0 : frame->carried + time, time - frame->children,
                         time - frame->same_cell, partial};
    return add_sample(fold, table, frame->subject, frame->zone, &sample) &&
           jlt_tally_add(&table->overlap, frame->zone, frame->same_zone - frame->same_cell);
}

JLT_INLINE jlt_fold_frame *push(jlt_fold *fold, jlt_fold_frame *top, jlt_fold_frame frame) {
    if (!frame.ghost) {
        uint16_t *innermost = &fold->innermost[frame.zone % JLT_FOLD_SLOTS];
        frame.shadowed = *innermost;
        *innermost = (uint16_t)(top + 1 - fold->frames);
    }
    top[1] = frame;
    return top + 1;
}

JLT_INLINE bool pop(jlt_fold *fold, jlt_table *table, jlt_fold_frame *top, uint64_t now,
                    bool partial) {
    if (JLT_UNLIKELY(top->ghost)) {
        top[-1].children += top->children;
        return true;
    }
    uint64_t time = now - top->start;
    top[-1].children += time;
    fold->innermost[top->zone % JLT_FOLD_SLOTS] = top->shadowed;
    if (JLT_UNLIKELY(partial || (top->shadowed | top->same_zone | top->carried)))
        return add_piece(fold, table, top, time, partial);
    return add_span(fold, table, top->subject, top->zone, time, time - top->children);
}

/* Two words at once. Profiles are little-endian, and so are the machines that write them. */
JLT_INLINE uint64_t pair_at(const uint32_t *words) {
    uint64_t pair;
    memcpy(&pair, words, sizeof pair);
    return pair;
}

typedef struct repeats {
    const uint32_t *end;
    uint64_t gaps, total;
} repeats;

/*
 * A hot key: the leaf of `words` words that ended just before `at` comes again and again. While its
 * time stays within one page of buckets, and between the least and the greatest so far, only the
 * bucket needs an update for each.
 */
JLT_INLINE repeats fold_repeats_of(jlt_sums *sums, const uint32_t *at, const uint32_t *end,
                                   ptrdiff_t words) {
    const uint64_t head_mask = (uint64_t)UINT32_MAX << 32 | JLT_TAG_MASK;
    const uint64_t tail_mask = (uint64_t)JLT_TAG_MASK << 32 | UINT32_MAX;
    const uint64_t head = pair_at(at - words), tail = pair_at(at - 2);
    uint32_t page = jlt_bucket_of(at[-1] >> JLT_TAG_BITS) / JLT_PAGE_BUCKETS;
    uint32_t shift = page ? page - 1 : 0;
    uint64_t low = page ? (uint64_t)JLT_PAGE_BUCKETS << shift : 0;
    uint64_t high = low + ((uint64_t)JLT_PAGE_BUCKETS << shift) - 1;
    low = low < sums->min ? sums->min : low;
    high = high > sums->max ? sums->max : high;
    uint64_t *buckets = sums->pages[page], gaps = 0, total = 0;
    const uint32_t *first = at;
    for (end -= words; at <= end; at += words) {
        uint64_t ending = pair_at(at + words - 2), time = ending >> (32 + JLT_TAG_BITS);
        if (JLT_UNLIKELY((pair_at(at) ^ head) & head_mask) ||
            JLT_UNLIKELY((ending ^ tail) & tail_mask) || JLT_UNLIKELY(time - low > high - low))
            break;
        buckets[(time >> shift) % JLT_PAGE_BUCKETS]++;
        gaps += *at >> JLT_TAG_BITS;
        total += time;
    }
    sums->count += (uint32_t)(at - first) / (uint32_t)words;
    sums->total += total;
    sums->self += total;
    return (repeats){at, gaps, total};
}

__attribute__((noinline)) static repeats fold_repeats(jlt_sums *sums, const uint32_t *at,
                                                      const uint32_t *end, uint32_t tag) {
    return tag == JLT_EVENT_BEGIN ? fold_repeats_of(sums, at, end, 3)
                                  : fold_repeats_of(sums, at, end, 4);
}

uint64_t jlt_fold_events(jlt_fold *fold, jlt_table *table, const uint32_t *events,
                         const uint32_t *end) {
    uint64_t now = fold->time, lost = 0;
    jlt_fold_frame *top = &fold->frames[fold->depth];
    for (const uint32_t *at = events; at < end;) {
        uint32_t tag = *at & JLT_TAG_MASK;
        now += *at >> JLT_TAG_BITS;
        if (JLT_LIKELY(tag == JLT_EVENT_BEGIN || tag == JLT_EVENT_BEGIN_ON)) {
            jlt_zone zone = at[1];
            jlt_subject subject = tag == JLT_EVENT_BEGIN ? top->subject : at[2];
            at += tag == JLT_EVENT_BEGIN ? 2 : 3;
            /* Most spans are leaves, and a leaf needs no frame. */
            if (at < end && (*at & JLT_TAG_MASK) == JLT_EVENT_END &&
                !fold->innermost[zone % JLT_FOLD_SLOTS]) {
                uint64_t time = *at++ >> JLT_TAG_BITS;
                now += time;
                top->children += time;
                const struct jlt_fold_cached *cached = cache_slot(fold, subject, zone);
                if (cached->key != key_of(subject, zone) ||
                    !jlt_sums_try_add(cached->sums, time, time, time)) {
                    lost += !add_sample(fold, table, subject, zone,
                                        &(jlt_sample){time, time, time, false});
                } else if (end - at > 2 && at[1] == zone) {
                    repeats more = fold_repeats(cached->sums, at, end, tag);
                    at = more.end;
                    now += more.gaps + more.total;
                    top->children += more.total;
                }
            } else {
                top = push(fold, top,
                           (jlt_fold_frame){.zone = zone, .subject = subject, .start = now});
            }
            continue;
        }
        if (tag == JLT_EVENT_END || tag == JLT_EVENT_SUSPEND) {
            lost += !pop(fold, table, top--, now, tag == JLT_EVENT_SUSPEND);
            at++;
            continue;
        }
        if (tag == JLT_EVENT_TIME) {
            now = jlt_wide_read(at + 1);
        } else if (tag == JLT_EVENT_COUNT) {
            lost += !jlt_tally_add(&table->counters, at[1], jlt_wide_read(at + 2));
        } else {
            uint64_t state = jlt_wide_read(at + 3);
            top = push(fold, top,
                       (jlt_fold_frame){.zone = at[1],
                                        .subject = at[2] > 1 ? at[2] - 1 : top->subject,
                                        .start = now,
                                        .carried = state >> 1,
                                        .ghost = state & 1});
        }
        at += jlt_event_words(tag);
    }
    fold->time = now;
    fold->depth = (uint32_t)(top - fold->frames);
    return lost;
}

void jlt_fold_forget_table(jlt_fold *fold) {
    memset(fold->cache, 0, sizeof fold->cache);
}
