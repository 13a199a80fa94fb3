/* The merging of short spans, on random trees, against the spans as they were recorded. */
#include "analysis/export/page_timeline_spans.h"
#include "export/fixture.h"

#include <pthread.h>

enum { THREADS = 3, SPANS_OF_EACH = 1500, MOST_DEPTH = 7 };

typedef struct tree {
    uint64_t random, now;
    uint32_t thread;
    size_t count;
    jlt_bar spans[THREADS * SPANS_OF_EACH]; /* in the order in which they began */
} tree;

static void pass_time(tree *t) {
    uint64_t ns = test_random(&t->random) % 4 ? test_random(&t->random) % 8 : 0;
    ns <<= test_random(&t->random) % 20;
    spend(ns);
    t->now += ns;
}

/* A block of the subsystem OFF is not recorded, so it is no level. */
static void grow(tree *t, uint32_t depth, uint32_t blocks) {
    uint64_t kind = test_random(&t->random) % 8;
    bool recorded = kind != 0, waits = kind == 1;
    pass_time(t);
    jlt_bar *span = recorded ? &t->spans[t->count++] : &(jlt_bar){0};
    *span = (jlt_bar){.start = t->now, .thread = t->thread, .depth = depth};
    jlt_block block = begin(!recorded ? "OFF" : waits ? "WAITING" : "A", "a", "f()");
    while (blocks < MOST_DEPTH && t->count % SPANS_OF_EACH && test_random(&t->random) % 5 < 3)
        grow(t, depth + recorded, blocks + 1);
    pass_time(t);
    spend(1);
    jlt_block_end(block);
    span->end = ++t->now;
    span->work_ns = waits ? 0 : span->end - span->start;
}

static void *grow_thread(void *context) {
    tree *t = context;
    t->now = FAKE_START;
    for (t->thread++; t->count < (size_t)t->thread * SPANS_OF_EACH;)
        grow(t, 0, 0);
    return NULL;
}

/* A merged bar starts and ends with a span, and hides no long span and no long gap. */
static void check_merged(const jlt_bar *bar, const jlt_bar *spans, uint64_t grain_ns) {
    uint64_t count = 0, work_ns = 0, reached = 0;
    for (const jlt_bar *span = spans; span < spans + SPANS_OF_EACH; span++) {
        if (span->depth < bar->depth || span->start < bar->start || span->end > bar->end)
            continue;
        count++;
        if (span->depth > bar->depth)
            continue;
        ck_assert_uint_lt(span->end - span->start, grain_ns);
        ck_assert(reached ? span->start - reached < grain_ns : span->start == bar->start);
        reached = span->end;
        work_ns += span->work_ns;
    }
    ck_assert_uint_eq(reached, bar->end);
    ck_assert_uint_eq(count, bar->merged);
    ck_assert_uint_eq(work_ns, bar->work_ns);
}

static void check_whole(const jlt_bar *bar, const jlt_bar *spans, uint64_t grain_ns) {
    size_t found = 0;
    for (const jlt_bar *span = spans; span < spans + SPANS_OF_EACH; span++)
        found += span->start == bar->start && span->end == bar->end && span->depth == bar->depth;
    ck_assert_uint_eq(found, 1);
    ck_assert_uint_ge(bar->end - bar->start, grain_ns);
}

static size_t count_ancestors(const jlt_bar *bar, const jlt_bar *end) {
    size_t count = 0;
    for (const jlt_bar *later = bar + 1; later < end && later->thread == bar->thread; later++)
        count += !later->merged && later->start <= bar->start && later->end >= bar->end;
    return count;
}

TIMING_LOOP_TEST(merging_keeps_long_spans_their_ancestors_and_the_gaps, 12) {
    static const size_t limits[] = {0, 40, 400, 2000, 4000, 5000};
    size_t limit = limits[_i % 6];
    static tree t;
    t.random = (uint64_t)_i + 1;
    start();
    jlt_subsystem_enable("OFF", false);
    for (int i = 0; i < THREADS; i++) {
        pthread_t thread;
        ck_assert_int_eq(pthread_create(&thread, NULL, grow_thread, &t), 0);
        pthread_join(thread, NULL);
    }
    finish();

    jlt_dataset *dataset = jlt_dataset_create();
    jlt_bars *bars = jlt_bars_attach(dataset, limit);
    ck_assert(jlt_dataset_add(dataset, "t.jlt"));
    size_t count = JLT_ITEM_COUNT(bars->items, jlt_bar), covered = 0;
    ck_assert_uint_le(count, limit + 2 * (size_t)THREADS);
    ck_assert_uint_ge(count, limit / 3);
    ck_assert_int_eq(bars->grain_ns == 0, limit >= t.count);
    const jlt_bar *all = JLT_ITEMS(bars->items, jlt_bar), *spans = t.spans;
    for (const jlt_bar *bar = all; bar < all + count; bar++) {
        spans += bar > all && bar->thread != bar[-1].thread ? SPANS_OF_EACH : 0;
        (bar->merged ? check_merged : check_whole)(bar, spans, bars->grain_ns);
        ck_assert_uint_eq(count_ancestors(bar, all + count), bar->depth);
        covered += bar->merged ? bar->merged : 1;
    }
    ck_assert_uint_eq(covered, t.count);
    jlt_bars_free(bars);
    jlt_dataset_free(dataset);
}
