#include "analysis/export/page_timeline_spans.h"

static bool share_thread(const jlt_bar *a, const jlt_bar *b) {
    return a->run == b->run && a->thread == b->thread;
}

static bool can_merge(const jlt_bar *first, const jlt_bar *next, uint64_t grain_ns) {
    return first->merged && next->merged && share_thread(first, next) &&
           first->depth == next->depth && next->start - first->end < grain_ns;
}

/*
 * Puts the bar after the first `count`, and returns the new count. The deeper bars just before it
 * are its descendants, and one of its own depth is its sibling.
 */
static size_t place(jlt_bar *all, size_t count, jlt_bar bar, uint64_t grain_ns) {
    if (!bar.merged && bar.end - bar.start < grain_ns) {
        bar.merged = 1;
        for (; count && share_thread(&all[count - 1], &bar) && all[count - 1].depth > bar.depth;
             count--)
            bar.merged += all[count - 1].merged ? all[count - 1].merged : 1;
    }
    if (!count || !can_merge(&all[count - 1], &bar, grain_ns)) {
        all[count] = bar;
        return count + 1;
    }
    jlt_bar *last = &all[count - 1];
    last->end = bar.end;
    last->merged += bar.merged;
    last->work_ns += bar.work_ns;
    return count;
}

/* It frees a quarter of the room, so the work for each span stays constant. */
static void coarsen(jlt_bars *bars) {
    jlt_bar *all = JLT_ITEMS(bars->items, jlt_bar);
    size_t count = JLT_ITEM_COUNT(bars->items, jlt_bar);
    while (count > bars->limit - bars->limit / 4 && bars->grain_ns < UINT64_MAX / 2) {
        bars->grain_ns += bars->grain_ns / 4 + 1;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            kept = place(all, kept, all[i], bars->grain_ns);
        count = kept;
    }
    bars->items.size = count * sizeof *all;
}

static void follow(const jlt_span *span, void *context) {
    jlt_bars *bars = context;
    if (bars->next)
        bars->next(span, bars->next_context);
    const jlt_dataset *dataset = bars->dataset;
    if (bars->path.run != dataset->run_count || bars->path.thread != span->thread)
        bars->limit += 2;
    const jlt_fold_frame *frames = span->stack->frames;
    uint32_t top = span->stack->depth;
    for (uint32_t at = jlt_span_path_advance(&bars->path, dataset, span); at <= top; at++)
        bars->depths[at] = bars->depths[at - 1] + !frames[at].ghost;
    bool waits = jlt_zone_is_waiting(jlt_name_get(&dataset->names.of[JLT_ZONES], frames[top].zone));
    jlt_bar bar = {.start = frames[top].start,
                   .end = span->end,
                   .work_ns = waits ? 0 : span->end - frames[top].start,
                   .run = (uint32_t)dataset->run_count - 1,
                   .thread = span->thread,
                   .depth = bars->depths[top] - 1,
                   .zone = frames[top].zone,
                   .subject = frames[top].subject};
    size_t count = JLT_ITEM_COUNT(bars->items, jlt_bar);
    jlt_put_bytes(&bars->items, &bar, sizeof bar);
    if (bars->items.failed)
        return;
    count = place(JLT_ITEMS(bars->items, jlt_bar), count, bar, bars->grain_ns);
    bars->items.size = count * sizeof bar;
    if (count > bars->limit)
        coarsen(bars);
}

jlt_bars *jlt_bars_attach(jlt_dataset *dataset, size_t limit) {
    jlt_bars *bars = calloc(1, sizeof *bars);
    if (!bars)
        return NULL;
    bars->limit = limit;
    bars->dataset = dataset;
    bars->next = dataset->span;
    bars->next_context = dataset->span_context;
    dataset->span = follow;
    dataset->span_context = bars;
    return bars;
}

void jlt_bars_free(jlt_bars *bars) {
    if (bars)
        free(bars->items.data);
    free(bars);
}
