/* Keeping a page within what a browser can hold. */
#ifndef JLT_EXPORT_PAGE_QUOTA_H
#define JLT_EXPORT_PAGE_QUOTA_H

#include "jl_timing/snapshot.h"

/* Picks the heaviest items in two passes over them, with no sorting. */
typedef struct jlt_quota {
    size_t counts[JLT_BUCKETS];
    uint32_t lightest; /* the bucket that is taken only in part */
    size_t left;
} jlt_quota;

static inline void jlt_quota_set(jlt_quota *q, size_t limit) {
    q->left = limit;
    for (q->lightest = JLT_BUCKETS - 1; q->lightest && q->counts[q->lightest] <= q->left;)
        q->left -= q->counts[q->lightest--];
}

static inline bool jlt_quota_take(jlt_quota *q, uint64_t weight) {
    uint32_t bucket = jlt_bucket_of(weight);
    if (bucket != q->lightest || !q->left)
        return bucket > q->lightest;
    q->left--;
    return true;
}

#endif
