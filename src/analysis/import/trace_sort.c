/* An external merge sort: batches are sorted in memory, and merged from a file if several. */
#include "analysis/import/trace_sort.h"

#include "analysis/import/input.h"

#include <string.h>
#include <unistd.h>

enum { INDEX_BITS = 16, BATCH = 1 << INDEX_BITS, WINDOW = 128 };
enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, UNDER_A_MICROSECOND_BITS = 9 };

struct jlt_event_sorter {
    size_t size;      /* of the batch in memory */
    uint64_t spilled; /* events in the file: whole batches, and at last a part of one */
    FILE *file;       /* kept from trace to trace: writing over pages is cheaper than adding them */
    jlt_trace_event events[BATCH];
    uint64_t keys[2][BATCH]; /* thread and start, coarsely, above an index into `events` */
};

jlt_event_sorter *jlt_event_sorter_create(void) {
    return calloc(1, sizeof(jlt_event_sorter));
}

void jlt_event_sorter_clear(jlt_event_sorter *sorter) {
    sorter->size = sorter->spilled = 0;
}

void jlt_event_sorter_free(jlt_event_sorter *sorter) {
    if (sorter && sorter->file)
        fclose(sorter->file);
    free(sorter);
}

/* Of two events with the same start and end, the later in the file is the parent. */
static inline bool precedes(const jlt_trace_event *a, const jlt_trace_event *b) {
    return a->thread != b->thread     ? a->thread < b->thread
           : a->start != b->start     ? a->start < b->start
           : a->closing != b->closing ? a->closing
           : a->end != b->end         ? a->end > b->end
           : a->start == a->end       ? a->serial < b->serial
                                      : a->serial > b->serial;
}

static int compare_keys(const void *a, const void *b, void *events) {
    const jlt_trace_event *x = (jlt_trace_event *)events + *(const uint64_t *)a % BATCH;
    const jlt_trace_event *y = (jlt_trace_event *)events + *(const uint64_t *)b % BATCH;
    return precedes(y, x) - precedes(x, y);
}

static unsigned bits_of(uint64_t value) {
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* Returns how many bits the keys use. */
static unsigned make_keys(jlt_event_sorter *sorter) {
    uint64_t first = UINT64_MAX, last = 0, threads = 0;
    for (const jlt_trace_event *e = sorter->events; e < sorter->events + sorter->size; e++) {
        first = e->start < first ? e->start : first;
        last = e->start > last ? e->start : last;
        threads |= e->thread;
    }
    unsigned shift = UNDER_A_MICROSECOND_BITS;
    while (bits_of((last - first) >> shift) + bits_of(threads) + INDEX_BITS > 64)
        shift++;
    unsigned time_bits = bits_of((last - first) >> shift);
    for (size_t i = 0; i < sorter->size; i++) {
        const jlt_trace_event *e = &sorter->events[i];
        uint64_t key = (uint64_t)e->thread << time_bits | (e->start - first) >> shift;
        sorter->keys[0][i] = key << INDEX_BITS | i;
    }
    return time_bits + bits_of(threads) + INDEX_BITS;
}

static void sort_ties(jlt_event_sorter *sorter, uint64_t *keys, size_t size) {
    enum { FEW = 16 };
    if (size > FEW) {
        qsort_r(keys, size, sizeof *keys, compare_keys, sorter->events);
        return;
    }
    for (size_t i = 1; i < size; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 &&
               precedes(&sorter->events[key % BATCH], &sorter->events[keys[at - 1] % BATCH]);
             at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

/* A radix sort, since qsort alone would cost a third of what parsing the JSON does. */
static const uint64_t *sort_batch(jlt_event_sorter *sorter) {
    uint64_t *keys = sorter->keys[0], *spare = sorter->keys[1];
    size_t size = sorter->size;
    for (unsigned shift = INDEX_BITS, bits = make_keys(sorter); shift < bits; shift += DIGIT_BITS) {
        uint32_t places[DIGITS + 1] = {0};
        for (size_t i = 0; i < size; i++)
            places[(keys[i] >> shift) % DIGITS + 1]++;
        for (size_t digit = 0; digit < DIGITS; digit++)
            places[digit + 1] += places[digit];
        for (size_t i = 0; i < size; i++)
            spare[places[(keys[i] >> shift) % DIGITS]++] = keys[i];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    for (size_t first = 0, end; first < size; first = end) {
        for (end = first + 1; end < size && keys[end] / BATCH == keys[first] / BATCH;)
            end++;
        sort_ties(sorter, keys + first, end - first);
    }
    return keys;
}

static int spill(jlt_event_sorter *sorter) {
    if (!sorter->file && !(sorter->file = jlt_scratch_file()))
        return errno;
    if (fseeko(sorter->file, (off_t)(sorter->spilled * sizeof(jlt_trace_event)), SEEK_SET))
        return errno;
    const uint64_t *keys = sort_batch(sorter);
    jlt_trace_event block[8 * WINDOW];
    for (size_t i = 0; i < sorter->size;) {
        size_t size = 0;
        while (size < sizeof block / sizeof *block && i < sorter->size)
            block[size++] = sorter->events[keys[i++] % BATCH];
        if (fwrite(block, sizeof *block, size, sorter->file) != size)
            return errno;
    }
    sorter->spilled += sorter->size;
    sorter->size = 0;
    return fflush(sorter->file) == 0 ? 0 : errno;
}

int jlt_event_sorter_add(jlt_event_sorter *sorter, const jlt_trace_event *event) {
    /* Times cannot tell whether an empty event ends one span or starts the next. The order can. */
    for (size_t i = sorter->size; i > 0 && event->start < event->end; i--) {
        jlt_trace_event *before = &sorter->events[i - 1];
        if (before->start != event->end || before->end != event->end ||
            before->thread != event->thread)
            break;
        before->closing = true;
    }
    int error = sorter->size == BATCH ? spill(sorter) : 0;
    if (error)
        return error;
    jlt_trace_event *added = &sorter->events[sorter->size];
    *added = *event;
    added->serial = (uint32_t)(sorter->spilled + sorter->size++);
    added->closing = false;
    return 0;
}

/* A window on one batch of the file. Positions count events. */
typedef struct batch_cursor {
    uint64_t at, end;
    jlt_trace_event window[WINDOW];
} batch_cursor;

static const jlt_trace_event *head(const batch_cursor *cursor) {
    return &cursor->window[cursor->at % WINDOW];
}

static int fill(const jlt_event_sorter *sorter, batch_cursor *cursor) {
    uint64_t left = cursor->end - cursor->at;
    size_t bytes = (left < WINDOW ? left : WINDOW) * sizeof *cursor->window;
    ssize_t got = pread(fileno(sorter->file), cursor->window, bytes,
                        (off_t)(cursor->at * sizeof *cursor->window));
    return got < 0 ? errno : (size_t)got < bytes ? EIO : 0;
}

static void sift_down(batch_cursor **heap, size_t size, size_t at) {
    for (size_t child; (child = 2 * at + 1) < size; at = child) {
        child += child + 1 < size && precedes(head(heap[child + 1]), head(heap[child]));
        if (!precedes(head(heap[child]), head(heap[at])))
            return;
        batch_cursor *parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

static int merge(const jlt_event_sorter *sorter, bool (*visit)(const jlt_trace_event *, void *),
                 void *context) {
    size_t size = (sorter->spilled + BATCH - 1) / BATCH;
    batch_cursor *cursors = calloc(size, sizeof *cursors);
    batch_cursor **heap = calloc(size, sizeof(batch_cursor *));
    int error = cursors && heap ? 0 : ENOMEM;
    for (size_t i = size; !error && i-- > 0;) {
        heap[i] = &cursors[i];
        heap[i]->at = i * BATCH;
        heap[i]->end = i + 1 < size ? (i + 1) * BATCH : sorter->spilled;
        error = fill(sorter, heap[i]);
        sift_down(heap, size, i);
    }
    while (!error && size > 0 && visit(head(heap[0]), context)) {
        if (++heap[0]->at == heap[0]->end)
            heap[0] = heap[--size];
        else if (heap[0]->at % WINDOW == 0)
            error = fill(sorter, heap[0]);
        sift_down(heap, size, 0);
    }
    free(cursors);
    free(heap);
    return error;
}

int jlt_event_sorter_each(jlt_event_sorter *sorter, bool (*visit)(const jlt_trace_event *, void *),
                          void *context) {
    if (sorter->spilled) {
        int error = spill(sorter);
        return error ? error : merge(sorter, visit, context);
    }
    const uint64_t *keys = sort_batch(sorter);
    for (size_t i = 0; i < sorter->size && visit(&sorter->events[keys[i] % BATCH], context);)
        i++;
    return 0;
}
