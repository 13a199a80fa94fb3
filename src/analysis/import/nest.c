/* Nests a trace's events, gives them zones and subjects, and feeds them to the recorder's fold. */
#include "analysis/import/trace.h"

#include "jl_timing/events.h"

#include <inttypes.h>
#include <string.h>

enum { BUFFER_WORDS = 192, FUNCTIONS_AHEAD = 48 };

typedef struct open_event {
    uint64_t end;
    jlt_subject subject;
    jlt_stage stage;
    bool yields;
} open_event;

typedef struct jlt_nest {
    jlt_trace_state *state;
    jlt_input *input;
    jlt_subject module;
    uint16_t thread;
    uint64_t time;        /* of the last begin or end */
    open_event *top;      /* in `stack`, whose first entry stands for the trace itself */
    jlt_tally own_time;   /* by subject: 1 plus its self time in this trace; 0 if not listed */
    jlt_buffer functions; /* jlt_subject: those that are */
    size_t used;
    uint32_t words[BUFFER_WORDS];
    size_t new_count;
    struct cell_key {
        jlt_subject subject;
        jlt_zone zone;
        uint32_t bucket;
    } new_keys[BUFFER_WORDS]; /* of the spans that begin in `words` */
    open_event stack[JLT_MAX_DEPTH + 1];
    jlt_fold fold;
} jlt_nest;

void jlt_nest_free(jlt_nest *nest) {
    if (!nest)
        return;
    free(nest->own_time.sums);
    free(nest->functions.data);
    free(nest);
}

/* True loads, since a processor may drop prefetches that come in a burst. */
static inline void load_all(const void *const *places, size_t count) {
    for (size_t i = 0; i < count; i++)
        (void)*(const volatile char *)places[i];
}

/*
 * A trace visits its keys in no order, so nearly each span would wait for several misses of the
 * cache in turn. Asking for a whole buffer's at once, level by level, lets them overlap.
 */
static void prefetch_cells(jlt_nest *n) {
    const jlt_table *table = n->input->table;
    const jlt_subject_cells *subjects[BUFFER_WORDS];
    const void *places[3 * BUFFER_WORDS];
    struct {
        uint64_t *const *page;
        uint32_t offset;
    } buckets[BUFFER_WORDS];
    size_t count = table->subjects ? n->new_count : 0, used = 0, summed = 0;
    for (size_t i = 0; i < count; i++) {
        subjects[i] = jlt_table_subject_slot(table, n->new_keys[i].subject);
        if (subjects[i]->cells)
            places[used++] =
                &subjects[i]->cells[jlt_table_home(n->new_keys[i].zone, subjects[i]->bits)];
    }
    load_all(places, used);

    used = 0;
    for (size_t i = 0; i < count; i++) {
        if (!subjects[i]->cells)
            continue;
        const jlt_cell *cell = jlt_table_cell_slot(subjects[i], n->new_keys[i].zone);
        if (cell->form == JLT_CELL_HEAP_LOG)
            __builtin_prefetch(cell->heap.log + cell->heap.used);
        if (cell->form != JLT_CELL_SUMS)
            continue;
        uint32_t bucket = n->new_keys[i].bucket;
        buckets[summed].page = &cell->heap.sums->pages[bucket / JLT_PAGE_BUCKETS];
        buckets[summed].offset = bucket % JLT_PAGE_BUCKETS;
        places[used++] = cell->heap.sums;
        places[used++] = &cell->heap.sums->max;
        places[used++] = buckets[summed++].page;
    }
    load_all(places, used);

    used = 0;
    for (size_t i = 0; i < summed; i++)
        if (*buckets[i].page)
            places[used++] = *buckets[i].page + buckets[i].offset;
    load_all(places, used);
    n->new_count = 0;
}

static void flush(jlt_nest *n) {
    prefetch_cells(n);
    if (jlt_fold_events(&n->fold, n->input->table, n->words, n->words + n->used))
        jlt_input_out_of_memory(n->input);
    n->used = 0;
}

/* Moves the clock on, and returns the next event's first word without its tag. */
static inline uint32_t advance(jlt_nest *n, uint64_t time) {
    if (n->used > BUFFER_WORDS - 2 * JLT_MAX_EVENT_WORDS)
        flush(n);
    uint64_t gap = time - n->time;
    n->time = time;
    if (n->top > n->stack) {
        jlt_subject subject = n->top->subject;
        if (subject < n->own_time.size && n->own_time.sums[subject])
            n->own_time.sums[subject] += gap;
        n->input->run->self_ns += gap;
    }
    if (gap <= JLT_MAX_GAP)
        return (uint32_t)gap << JLT_TAG_BITS;
    n->words[n->used] = JLT_EVENT_TIME;
    jlt_wide_write(&n->words[n->used + 1], time);
    n->used += 1 + JLT_WIDE_WORDS;
    return 0;
}

static inline void end_span(jlt_nest *n, uint64_t time) {
    uint32_t word = advance(n, time) | JLT_EVENT_END;
    const jlt_dataset *dataset = n->input->dataset;
    if (dataset->span) {
        flush(n);
        dataset->span(&(jlt_span){n->thread + 1U, &n->fold, time, false}, dataset->span_context);
    }
    n->words[n->used++] = word;
    n->top--;
}

static void end_thread(jlt_nest *n) {
    while (n->top > n->stack)
        end_span(n, n->top->end);
    jlt_profile *profile = &n->input->run->profile;
    profile->threads[n->thread].end = n->time;
    if (n->time > profile->end)
        profile->end = n->time;
}

/* Ends the spans that the event does not lie in. */
static void leave_spans(jlt_nest *n, const jlt_trace_event *event, const jlt_event_kind *kind) {
    if (event->thread != n->thread) {
        end_thread(n);
        n->thread = event->thread;
    }
    while (n->top > n->stack && n->top->end + event->closing <= event->start)
        end_span(n, n->top->end);
    /* The parser looks one token ahead, so a declaration runs on into the header that follows. */
    if (kind->role == JLT_ROLE_HEADER)
        while (n->top->yields && n->top->end < event->end)
            end_span(n, event->start);
}

static jlt_stage stage_of(const jlt_nest *n, const jlt_trace_event *event,
                          const jlt_event_kind *kind) {
    const jlt_trace_event *last = &n->state->last_module;
    /* Before clang 11 nothing marks the back end, but it is the last to run on the module. */
    if (kind->role == JLT_ROLE_MODULE && !n->state->has_stages && event->start == last->start &&
        event->end == last->end)
        return JLT_STAGE_EMIT;
    return kind->stage ? kind->stage : n->top->stage;
}

static void list_function(jlt_nest *n, jlt_subject subject) {
    if (jlt_tally_get(&n->own_time, subject))
        return;
    jlt_put_bytes(&n->functions, &subject, sizeof subject);
    if (n->functions.failed || !jlt_tally_add(&n->own_time, subject, 1))
        jlt_input_out_of_memory(n->input);
}

/* 0 when out of memory. */
static jlt_subject subject_of(jlt_nest *n, const jlt_trace_event *event,
                              const jlt_event_kind *kind) {
    const open_event *parent = n->top;
    if (!event->detail)
        return parent->subject;
    if (event->detail == JLT_WHOLE_MODULE)
        return n->module;
    jlt_term *detail = jlt_vocabulary_term(&n->state->vocabulary, event->detail);
    if (kind->role == JLT_ROLE_UNIT || kind->role == JLT_ROLE_ANALYSED) {
        if (parent->stage != JLT_STAGE_OPT || detail->defined_in != n->state->serial)
            return parent->subject;
        if (detail->is_module)
            return n->module;
    }
    jlt_subject subject =
        detail->subject ? detail->subject : jlt_vocabulary_subject(&n->state->vocabulary, detail);
    if (detail->role == JLT_ROLE_SYMBOL && subject != parent->subject)
        list_function(n, subject);
    return subject;
}

static bool begin_span(const jlt_trace_event *event, void *context) {
    jlt_nest *n = context;
    jlt_event_kind *kind = jlt_vocabulary_kind(&n->state->vocabulary, event->kind);
    leave_spans(n, event, kind);
    if (n->top == &n->stack[JLT_MAX_DEPTH])
        return jlt_input_fail(n->input, "events nest more than %d deep at ts %" PRIu64,
                              JLT_MAX_DEPTH, event->start / 1000);
    /* Rounding can carry a child past its parent's end. */
    uint64_t limit = n->top->end;
    open_event opened = {event->end < limit ? event->end : limit, subject_of(n, event, kind),
                         stage_of(n, event, kind), kind->yields};
    jlt_zone zone = kind->zones[opened.stage];
    if (!zone)
        zone = jlt_vocabulary_zone(&n->state->vocabulary, kind, opened.stage);
    if (!zone || !opened.subject)
        return jlt_input_out_of_memory(n->input);
    uint32_t word = advance(n, event->start) | JLT_EVENT_BEGIN_ON;
    n->words[n->used++] = word;
    n->words[n->used++] = zone;
    n->words[n->used++] = opened.subject;
    n->new_keys[n->new_count++] =
        (struct cell_key){opened.subject, zone, jlt_bucket_of(opened.end - event->start)};
    *++n->top = opened;
    if (opened.end == event->start)
        end_span(n, opened.end);
    return !n->input->failed;
}

/*
 * No one event covers a function, so each gets a compile for the trace: as long as all of LLVM's
 * work on it, and with no self time.
 */
static bool count_functions(jlt_nest *n) {
    jlt_table *table = n->input->table;
    jlt_zone zone = jlt_name_intern(&n->state->vocabulary.names->of[JLT_ZONES],
                                    (jlt_name){.zone = {"COMPILE", "compile"}});
    const jlt_subject *functions = (const jlt_subject *)n->functions.data;
    size_t count = n->functions.size / sizeof *functions;
    for (size_t i = 0; i < count; i++) {
        if (i % FUNCTIONS_AHEAD == 0) {
            for (size_t j = i; j < count && j < i + FUNCTIONS_AHEAD; j++)
                n->new_keys[n->new_count++] = (struct cell_key){
                    functions[j], zone, jlt_bucket_of(n->own_time.sums[functions[j]] - 1)};
            prefetch_cells(n);
        }
        uint64_t time = n->own_time.sums[functions[i]] - 1;
        n->own_time.sums[functions[i]] = 0;
        jlt_cell *cell = zone ? jlt_table_cell(table, functions[i], zone) : NULL;
        if (!cell || !jlt_cell_add(cell, &(jlt_sample){.duration = time, .total = time}) ||
            !jlt_tally_add(&table->overlap, zone, time))
            return jlt_input_out_of_memory(n->input);
    }
    n->functions.size = 0;
    return true;
}

/* Named as in the trace, or else after the file. */
static jlt_subject module_of(jlt_trace_state *state, const char *path) {
    uint32_t id = state->last_module.detail;
    if (!id) {
        const char *name = basename(path), *dot = strrchr(name, '.');
        if (dot && strcasecmp(dot, ".gz") == 0)
            dot = memrchr(name, '.', (size_t)(dot - name)) ?: dot;
        id = jlt_vocabulary_detail(&state->vocabulary, JLT_ROLE_MODULE, name,
                                   dot ? (size_t)(dot - name) : strlen(name));
    }
    return id ? jlt_vocabulary_subject(&state->vocabulary,
                                       jlt_vocabulary_term(&state->vocabulary, id))
              : JLT_NO_SUBJECT;
}

bool jlt_nest_events(jlt_trace_state *state, jlt_input *input) {
    if (!state->nest && !(state->nest = calloc(1, sizeof *state->nest)))
        return jlt_input_out_of_memory(input);
    jlt_nest *n = state->nest;
    n->state = state;
    n->input = input;
    n->thread = 0;
    n->time = n->fold.time = 0;
    if (!(n->module = module_of(state, input->run->path)))
        return jlt_input_out_of_memory(input);
    n->top = n->stack;
    *n->top = (open_event){UINT64_MAX, n->module, JLT_STAGE_OPT, false};
    jlt_fold_forget_table(&n->fold);
    int error = jlt_timeline_each(state->timeline, begin_span, n);
    if (error)
        jlt_trace_cannot_sort(input, error);
    end_thread(n);
    flush(n);
    return !input->failed && count_functions(n);
}
