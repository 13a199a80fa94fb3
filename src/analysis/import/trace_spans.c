/* Nests a trace's events, gives them zones and subjects, and feeds them to the recorder's fold. */
#include "analysis/import/trace_reader.h"

#include "jl_timing/events.h"

#include <inttypes.h>
#include <string.h>

enum { BUFFER_WORDS = 192 };

typedef struct open_event {
    uint64_t end;
    jlt_subject subject, module;
    jlt_stage stage;
    bool yields;
} open_event;

typedef struct function_time {
    uint64_t self; /* since it was listed */
    bool listed;   /* in `functions` */
} function_time;

typedef struct jlt_span_builder {
    const jlt_trace_reader *reader;
    jlt_trace_state *state;
    jlt_input *input;
    uint16_t thread;
    uint64_t time;        /* of the last begin or end */
    open_event *top;      /* in `stack`, whose first entry stands for the trace itself */
    jlt_buffer functions; /* jlt_subject: those that LLVM worked on in this trace */
    jlt_buffer times;     /* function_time, indexed by subject */
    size_t used;
    uint32_t words[BUFFER_WORDS];
    open_event stack[JLT_MAX_DEPTH + 1];
    jlt_fold fold;
} jlt_span_builder;

void jlt_span_builder_free(jlt_span_builder *builder) {
    if (!builder)
        return;
    free(builder->times.data);
    free(builder->functions.data);
    free(builder);
}

static void flush(jlt_span_builder *b) {
    if (jlt_fold_events(&b->fold, b->input->table, b->words, b->words + b->used))
        jlt_input_out_of_memory(b->input);
    b->used = 0;
}

/* Moves the clock on, and returns the next event's first word without its tag. */
static uint32_t advance(jlt_span_builder *b, uint64_t time) {
    if (b->used > BUFFER_WORDS - 2 * JLT_MAX_EVENT_WORDS)
        flush(b);
    uint64_t gap = time - b->time;
    b->time = time;
    if (b->top > b->stack) {
        jlt_subject subject = b->top->subject;
        if (subject < JLT_ITEM_COUNT(b->times, function_time))
            JLT_ITEMS(b->times, function_time)[subject].self += gap;
        b->input->run->self_ns += gap;
    }
    if (gap <= JLT_MAX_GAP)
        return (uint32_t)gap << JLT_TAG_BITS;
    b->words[b->used] = JLT_EVENT_TIME;
    jlt_wide_write(&b->words[b->used + 1], time);
    b->used += 1 + JLT_WIDE_WORDS;
    return 0;
}

static void end_span(jlt_span_builder *b, uint64_t time) {
    uint32_t word = advance(b, time) | JLT_EVENT_END;
    const jlt_dataset *dataset = b->input->dataset;
    if (dataset->span) {
        flush(b);
        dataset->span(&(jlt_span){b->thread + 1U, &b->fold, time, false}, dataset->span_context);
    }
    b->words[b->used++] = word;
    b->top--;
}

static void end_thread(jlt_span_builder *b) {
    while (b->top > b->stack)
        end_span(b, b->top->end);
    jlt_profile *profile = &b->input->run->profile;
    profile->threads[b->thread].end = b->time;
    if (b->time > profile->end)
        profile->end = b->time;
}

/* Ends the spans that the event does not lie in. */
static void leave_spans(jlt_span_builder *b, const jlt_trace_event *event,
                        const jlt_event_kind *kind) {
    if (event->thread != b->thread) {
        end_thread(b);
        b->thread = event->thread;
    }
    while (b->top > b->stack && b->top->end + event->closing <= event->start)
        end_span(b, b->top->end);
    /* The parser looks one token ahead, so a declaration runs on into the header that follows. */
    if (kind->meaning.role == JLT_ROLE_HEADER)
        while (b->top->yields && b->top->end < event->end)
            end_span(b, event->start);
}

static jlt_stage stage_of(const jlt_span_builder *b, const jlt_trace_event *event,
                          const jlt_event_kind *kind) {
    const jlt_trace_event *last = &b->reader->last_module;
    if (kind->meaning.stage)
        return kind->meaning.stage;
    if (kind->meaning.role != JLT_ROLE_MODULE)
        return b->top->stage;
    /* In rustc and lld, only the back end still runs the pass manager that writes OptModule. */
    if (!b->reader->has_compile)
        return JLT_STAGE_EMIT;
    /* Before clang 11 nothing marks the back end, but it is the last to run on the module. */
    bool is_last = event->start == last->start && event->end == last->end;
    return !b->reader->has_stages && is_last ? JLT_STAGE_EMIT : b->top->stage;
}

/* 0 when out of memory. */
static jlt_zone zone_of(const jlt_span_builder *b, jlt_event_kind *kind, jlt_stage stage) {
    jlt_names *names = &b->input->dataset->names;
    if (kind->meaning.may_wait && !b->reader->has_wait && b->input->run->profile.thread_count > 1)
        return jlt_name_intern(&names->of[JLT_ZONES],
                               (jlt_name){.zone = {JLT_SUBSYSTEM_WAITING, jlt_map_key(kind)}});
    return jlt_event_kind_zone(kind, stage, names);
}

/* False when out of memory. */
static bool list_function(jlt_span_builder *b, jlt_subject subject) {
    static const function_time unlisted;
    while (JLT_ITEM_COUNT(b->times, function_time) <= subject && !b->times.failed)
        jlt_put_bytes(&b->times, &unlisted, sizeof unlisted);
    if (b->times.failed)
        return false;
    function_time *time = &JLT_ITEMS(b->times, function_time)[subject];
    if (!time->listed) {
        *time = (function_time){.listed = true};
        jlt_put_bytes(&b->functions, &subject, sizeof subject);
    }
    return !b->functions.failed;
}

/* 0 when out of memory. */
static jlt_subject subject_of(jlt_span_builder *b, const jlt_trace_event *event,
                              const jlt_event_kind *kind) {
    const open_event *parent = b->top;
    if (!event->detail)
        return parent->subject;
    if (event->detail == JLT_WHOLE_MODULE)
        return parent->module;
    jlt_detail *detail = jlt_detail_get(&b->state->details, event->detail);
    if (kind->meaning.role == JLT_ROLE_UNIT || kind->meaning.role == JLT_ROLE_ANALYSED) {
        if (parent->stage != JLT_STAGE_OPT || detail->defined_in != b->state->serial)
            return parent->subject;
        if (detail->is_module)
            return parent->module;
    }
    if (jlt_clang_detail_is_ignored(&kind->meaning, detail->text))
        return parent->subject;
    jlt_subject subject = jlt_detail_subject(detail, b->input->dataset);
    if (detail->role == JLT_ROLE_SYMBOL && subject != parent->subject && !list_function(b, subject))
        return JLT_NO_SUBJECT;
    return subject;
}

static bool begin_span(const jlt_trace_event *event, void *context) {
    jlt_span_builder *b = context;
    jlt_event_kind *kind = jlt_event_kind_get(&b->state->kinds, event->kind);
    leave_spans(b, event, kind);
    if (b->top == &b->stack[JLT_MAX_DEPTH])
        return jlt_input_fail(b->input, "events nest more than %d deep at ts %" PRIu64,
                              JLT_MAX_DEPTH, event->start / 1000);
    /* Rounding can carry a child past its parent's end. */
    uint64_t limit = b->top->end;
    open_event opened = {event->end < limit ? event->end : limit, subject_of(b, event, kind),
                         b->top->module, stage_of(b, event, kind), kind->meaning.yields};
    if (kind->meaning.role == JLT_ROLE_MODULE && event->detail)
        opened.module = opened.subject;
    jlt_zone zone = zone_of(b, kind, opened.stage);
    if (!zone || !opened.subject)
        return jlt_input_out_of_memory(b->input);
    uint32_t word = advance(b, event->start) | JLT_EVENT_BEGIN_ON;
    b->words[b->used++] = word;
    b->words[b->used++] = zone;
    b->words[b->used++] = opened.subject;
    *++b->top = opened;
    if (opened.end == event->start)
        end_span(b, opened.end);
    return !b->input->failed;
}

/*
 * No one event covers a function, so each gets a compile for the trace: as long as all of LLVM's
 * work on it, and with no self time.
 */
static bool count_functions(jlt_span_builder *b) {
    jlt_table *table = b->input->table;
    jlt_zone zone = jlt_name_intern(&b->input->dataset->names.of[JLT_ZONES],
                                    (jlt_name){.zone = {"COMPILE", "compile"}});
    const jlt_subject *functions = JLT_ITEMS(b->functions, jlt_subject);
    function_time *times = JLT_ITEMS(b->times, function_time);
    for (size_t i = 0; i < JLT_ITEM_COUNT(b->functions, jlt_subject); i++) {
        uint64_t time = times[functions[i]].self;
        times[functions[i]].listed = false;
        jlt_cell *cell = zone ? jlt_table_cell(table, functions[i], zone) : NULL;
        if (!cell || !jlt_cell_add(cell, &(jlt_sample){.duration = time, .total = time}) ||
            !jlt_tally_add(&table->overlap, zone, time))
            return jlt_input_out_of_memory(b->input);
    }
    b->functions.size = 0;
    return true;
}

/* Named as in the trace, or else after the file. rustc and lld work on many modules. */
static jlt_subject module_of(const jlt_trace_reader *r) {
    jlt_details *details = &r->state->details;
    uint32_t id = r->has_compile ? r->last_module.detail : 0;
    if (!id) {
        const char *name = basename(r->input->run->path), *dot = strrchr(name, '.');
        if (dot && strcasecmp(dot, ".gz") == 0)
            dot = memrchr(name, '.', (size_t)(dot - name)) ?: dot;
        id = jlt_detail_intern(details, JLT_ROLE_MODULE, name,
                               dot ? (size_t)(dot - name) : strlen(name));
    }
    return id ? jlt_detail_subject(jlt_detail_get(details, id), r->input->dataset) : JLT_NO_SUBJECT;
}

bool jlt_trace_add_spans(jlt_trace_reader *reader) {
    jlt_trace_state *state = reader->state;
    jlt_input *input = reader->input;
    if (!state->spans && !(state->spans = calloc(1, sizeof *state->spans)))
        return jlt_input_out_of_memory(input);
    jlt_span_builder *b = state->spans;
    b->reader = reader;
    b->state = state;
    b->input = input;
    b->thread = 0;
    b->time = b->fold.time = 0;
    jlt_subject module = module_of(reader);
    if (!module)
        return jlt_input_out_of_memory(input);
    b->top = b->stack;
    *b->top = (open_event){UINT64_MAX, module, module, JLT_STAGE_OPT, false};
    jlt_fold_forget_table(&b->fold);
    int error = jlt_event_sorter_each(state->sorter, begin_span, b);
    if (error)
        jlt_trace_cannot_sort(input, error);
    end_thread(b);
    flush(b);
    return !input->failed && count_functions(b);
}
