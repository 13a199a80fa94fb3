/*
 * Spans arrive as they end, each with its parents. A copy of that stack tells when a subject is
 * entered and left, and a running sum of self times tells what was spent in between. So a span
 * costs the same at any depth, and what ended inside a block that is still open counts.
 */
#include "analysis/report/nesting.h"

#include <string.h>

typedef struct meter {
    uint64_t ns;
    uint32_t depth;
} meter;

typedef struct subject_state {
    meter own;
    uint64_t recompile_waited_ns;
    uint32_t method; /* 0 until it is first entered */
    jlt_subject parent;
    uint32_t files;
    size_t last_file;
    bool bookkeeping, is_code;
} subject_state;

typedef struct level {
    uint64_t start;
    jlt_zone zone;
    jlt_subject subject, instance; /* the latter is the nearest that is code */
} level;

struct jlt_nesting {
    const jlt_dataset *dataset;
    jlt_name_set method_names;
    jlt_buffer subjects, methods; /* a subject_state and a meter for each id */
    bool failed;
    uint64_t spent;
    size_t file;
    uint32_t thread, depth;
    level levels[JLT_MAX_DEPTH + 1];
};

static subject_state *state_of(const jlt_nesting *nesting, jlt_subject subject) {
    return (subject_state *)nesting->subjects.data + subject;
}

static meter *method_of(const jlt_nesting *nesting, const subject_state *state) {
    return (meter *)nesting->methods.data + state->method;
}

static bool grow_to_hold(jlt_buffer *items, uint32_t id, size_t item_size) {
    static const subject_state zeros;
    while (!items->failed && items->size <= id * item_size)
        jlt_put_bytes(items, &zeros, item_size);
    return !items->failed;
}

static bool meet(jlt_nesting *nesting, jlt_subject subject) {
    if (!grow_to_hold(&nesting->subjects, subject, sizeof(subject_state)))
        return false;
    subject_state *state = state_of(nesting, subject);
    if (state->method)
        return true;
    const jlt_name *name = jlt_name_get(&nesting->dataset->names.of[JLT_SUBJECTS], subject);
    state->method =
        jlt_name_intern(&nesting->method_names, (jlt_name){.parts = {name->subject.method}});
    state->bookkeeping = !subject || name->kind == JLT_SUBJECT_OTHER;
    state->is_code = jlt_subject_is_code(name->kind);
    state->parent = nesting->levels[nesting->depth].instance;
    return state->method && grow_to_hold(&nesting->methods, state->method, sizeof(meter));
}

static void start_meter(meter *m, uint64_t spent) {
    m->ns -= m->depth++ == 0 ? spent : 0;
}

static void stop_meter(meter *m, uint64_t spent) {
    m->ns += --m->depth == 0 ? spent : 0;
}

static bool enter(jlt_nesting *nesting, const jlt_fold_frame *frame) {
    if (!meet(nesting, frame->subject))
        return false;
    subject_state *state = state_of(nesting, frame->subject);
    state->files += state->last_file != nesting->file;
    state->last_file = nesting->file;
    start_meter(&state->own, nesting->spent);
    start_meter(method_of(nesting, state), nesting->spent);
    jlt_subject outer = nesting->levels[nesting->depth].instance;
    nesting->levels[++nesting->depth] =
        (level){frame->start, frame->zone, frame->subject, state->is_code ? frame->subject : outer};
    return true;
}

static void leave(jlt_nesting *nesting) {
    subject_state *state = state_of(nesting, nesting->levels[nesting->depth--].subject);
    stop_meter(&state->own, nesting->spent);
    stop_meter(method_of(nesting, state), nesting->spent);
}

static bool top_is_in(const jlt_nesting *nesting, const jlt_span *span) {
    if (nesting->file != nesting->dataset->run_count || nesting->thread != span->thread ||
        nesting->depth > span->stack->depth)
        return false;
    const level *top = &nesting->levels[nesting->depth];
    const jlt_fold_frame *frame = &span->stack->frames[nesting->depth];
    return top->start == frame->start && top->zone == frame->zone && top->subject == frame->subject;
}

static const jlt_name *zone_name(const jlt_nesting *nesting, jlt_zone zone) {
    return jlt_name_get(&nesting->dataset->names.of[JLT_ZONES], zone);
}

static void add_wait(jlt_nesting *nesting, uint64_t ns) {
    for (const level *outer = nesting->levels + nesting->depth; outer > nesting->levels; outer--)
        if (strcmp(zone_name(nesting, outer->zone)->zone.name, JLT_ZONE_RECOMPILE) == 0)
            state_of(nesting, outer->subject)->recompile_waited_ns += ns;
}

static void follow(const jlt_span *span, void *context) {
    jlt_nesting *nesting = context;
    while (nesting->depth && !top_is_in(nesting, span))
        leave(nesting);
    nesting->file = nesting->dataset->run_count;
    nesting->thread = span->thread;
    while (!nesting->failed && nesting->depth < span->stack->depth)
        nesting->failed = !enter(nesting, &span->stack->frames[nesting->depth + 1]);
    if (nesting->failed)
        return;
    const jlt_fold_frame *frame = &span->stack->frames[span->stack->depth];
    uint64_t self_ns = span->end - frame->start - frame->children;
    if (jlt_zone_is_waiting(zone_name(nesting, frame->zone)))
        add_wait(nesting, self_ns);
    else if (!frame->subject || !state_of(nesting, frame->subject)->bookkeeping)
        nesting->spent += self_ns;
    leave(nesting);
}

jlt_nesting *jlt_nesting_attach(jlt_dataset *dataset) {
    jlt_nesting *nesting = calloc(1, sizeof *nesting);
    if (nesting) {
        nesting->dataset = dataset;
        dataset->span = follow;
        dataset->span_context = nesting;
    }
    return nesting;
}

bool jlt_nesting_finish(jlt_nesting *nesting) {
    while (nesting->depth)
        leave(nesting);
    return !nesting->failed;
}

jlt_nest jlt_nesting_get(const jlt_nesting *nesting, jlt_subject subject) {
    if (subject >= nesting->subjects.size / sizeof(subject_state) ||
        !state_of(nesting, subject)->method)
        return (jlt_nest){0};
    const subject_state *state = state_of(nesting, subject);
    return (jlt_nest){state->own.ns, method_of(nesting, state)->ns, state->recompile_waited_ns,
                      state->parent, state->files};
}

void jlt_nesting_free(jlt_nesting *nesting) {
    if (!nesting)
        return;
    jlt_names_free(&(jlt_names){.of = {nesting->method_names}});
    free(nesting->subjects.data);
    free(nesting->methods.data);
    free(nesting);
}
