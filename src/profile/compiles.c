/* Parts are sorted in batches, each stored as varints. A visit merges the batches. */
#include "profile/compiles.h"

enum { BATCH_PARTS = 1 << 15 };
enum { DURATION, CAUSE, IR_SIZE, PART_KINDS };

static int compare_keys(const jlt_profile_compile *x, const jlt_profile_compile *y) {
    return JLT_ORDER(x->start, y->start) ?: JLT_ORDER(x->thread, y->thread) ?: JLT_ORDER(x->subject, y->subject);
}

/* The order of the pointers keeps the parts of one compile as they were added. */
static int compare_parts(const void *a, const void *b) {
    const jlt_profile_compile *x = *(void *const *)a, *y = *(void *const *)b;
    return compare_keys(x, y) ?: JLT_ORDER(x, y);
}

static void encode(jlt_buffer *batch, const jlt_profile_compile *part, uint64_t previous_start) {
    uint8_t bytes[8 * JLT_VARINT_MAX], *at = bytes;
    unsigned kind = part->timed ? DURATION : part->has_cause ? CAUSE : IR_SIZE;
    at = jlt_varint_write(at, part->start - previous_start);
    at = jlt_varint_write(at, (uint64_t)part->thread * PART_KINDS + kind);
    at = jlt_varint_write(at, part->subject);
    if (kind == DURATION) {
        at = jlt_varint_write(at, part->duration);
    } else if (kind == CAUSE) {
        at = jlt_varint_write(at, part->reason);
        at = jlt_varint_write(at, part->trigger);
        at = jlt_varint_write(at, (uint64_t)part->line);
        at = jlt_varint_write(at, part->texts);
    } else {
        at = jlt_varint_write(at, part->ir_before);
        at = jlt_varint_write(at, part->ir_after);
    }
    jlt_put_bytes(batch, bytes, (size_t)(at - bytes));
}

static void end_batch(jlt_compiles *compiles) {
    size_t count = compiles->pending.size / sizeof(jlt_profile_compile);
    const void **order = calloc(count + 1, sizeof *order);
    jlt_buffer batch = {.failed = !order};
    for (size_t i = 0; order && i < count; i++)
        order[i] = (jlt_profile_compile *)compiles->pending.data + i;
    if (order)
        qsort((void *)order, count, sizeof *order, compare_parts);
    for (uint64_t i = 0, start = 0; order && i < count; i++) {
        encode(&batch, order[i], start);
        start = ((const jlt_profile_compile *)order[i])->start;
    }
    free((void *)order);
    compiles->pending.size = 0;
    uint8_t *fitted = batch.failed ? NULL : realloc(batch.data, batch.size + 1);
    if (fitted) {
        batch.data = fitted;
        jlt_put_bytes(&compiles->batches, &batch, sizeof batch);
    }
    if (!fitted || compiles->batches.failed) {
        compiles->failed = true;
        free(batch.data);
    }
}

void jlt_compiles_add(jlt_compiles *compiles, const jlt_profile_compile *part) {
    jlt_put_bytes(&compiles->pending, part, sizeof *part);
    if (compiles->pending.size == BATCH_PARTS * sizeof *part)
        end_batch(compiles);
}

bool jlt_compiles_seal(jlt_compiles *compiles, const jlt_name_set *texts) {
    if (compiles->pending.size)
        end_batch(compiles);
    compiles->failed |= compiles->pending.failed;
    compiles->texts = texts;
    free(compiles->pending.data);
    compiles->pending = (jlt_buffer){0};
    return !compiles->failed;
}

void jlt_compiles_clear(jlt_compiles *compiles) {
    const jlt_buffer *batches = (const jlt_buffer *)compiles->batches.data;
    for (size_t i = 0; i < compiles->batches.size / sizeof *batches; i++)
        free(batches[i].data);
    free(compiles->batches.data);
    free(compiles->pending.data);
    *compiles = (jlt_compiles){0};
}

/* The next part of one batch. */
typedef struct front {
    jlt_profile_compile part;
    jlt_cursor rest;
    size_t batch;
} front;

static void decode(front *f) {
    jlt_profile_compile part = {.start = f->part.start + jlt_get_varint(&f->rest)};
    uint64_t mixed = jlt_get_varint(&f->rest);
    part.thread = (uint32_t)(mixed / PART_KINDS);
    part.subject = (jlt_subject)jlt_get_varint(&f->rest);
    if ((part.timed = mixed % PART_KINDS == DURATION)) {
        part.duration = jlt_get_varint(&f->rest);
    } else if ((part.has_cause = mixed % PART_KINDS == CAUSE)) {
        part.reason = (jlt_reason)jlt_get_varint(&f->rest);
        part.trigger = (jlt_subject)jlt_get_varint(&f->rest);
        part.line = (int)jlt_get_varint(&f->rest);
        part.texts = (uint32_t)jlt_get_varint(&f->rest);
    } else {
        part.has_ir_size = true;
        part.ir_before = jlt_get_varint(&f->rest);
        part.ir_after = jlt_get_varint(&f->rest);
    }
    f->part = part;
}

static bool comes_before(const front *a, const front *b) {
    return (compare_keys(&a->part, &b->part) ?: JLT_ORDER(a->batch, b->batch)) < 0;
}

static void sift_down(front *heap, size_t count, size_t at) {
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_before(&heap[child + 1], &heap[child]);
        if (comes_before(&heap[at], &heap[child]))
            return;
        front parent = heap[at];
        heap[at] = heap[child];
        heap[child] = parent;
    }
}

static bool join(jlt_profile_compile *known, const jlt_profile_compile *more) {
    if (compare_keys(known, more) != 0 || (known->timed && more->timed))
        return false;
    if (more->timed) {
        known->timed = true;
        known->duration = more->duration;
    } else if (more->has_ir_size) {
        known->ir_before = known->has_ir_size ? known->ir_before : more->ir_before;
        known->ir_after = more->ir_after;
        known->has_ir_size = true;
    } else {
        known->has_cause = true;
        known->reason = more->reason;
        known->trigger = more->trigger;
        known->line = more->line;
        known->texts = more->texts;
    }
    return true;
}

static void offer(const jlt_compiles *compiles, jlt_profile_compile *compile,
                  jlt_compile_visitor *visit, void *context) {
    const jlt_name *texts = jlt_name_get(compiles->texts, compile->texts);
    compile->file = texts->parts[1];
    compile->detail = texts->parts[2];
    visit(compile, context);
}

bool jlt_compiles_each(const jlt_compiles *compiles, jlt_compile_visitor *visit, void *context) {
    const jlt_buffer *batches = (const jlt_buffer *)compiles->batches.data;
    size_t count = compiles->batches.size / sizeof *batches;
    front *heap = count ? calloc(count, sizeof *heap) : NULL;
    if (!heap)
        return count == 0;
    for (size_t i = count; i--;) {
        heap[i] = (front){.rest = {batches[i].data, batches[i].data + batches[i].size, false},
                          .batch = i};
        decode(&heap[i]);
        sift_down(heap, count, i);
    }
    jlt_profile_compile known = heap->part;
    for (bool first = true; count; first = false) {
        if (!first && !join(&known, &heap->part)) {
            offer(compiles, &known, visit, context);
            known = heap->part;
        }
        if (heap->rest.at < heap->rest.end)
            decode(heap);
        else
            *heap = heap[--count];
        sift_down(heap, count, 0);
    }
    offer(compiles, &known, visit, context);
    free(heap);
    return true;
}
