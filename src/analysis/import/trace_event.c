/* Checks the fields of a trace's event, and hands it to the sorter. */
#include "analysis/import/trace_reader.h"

enum { MAX_THREADS = 4096 };

static bool refuse(jlt_trace_reader *r, const char *damage) {
    r->damage = damage;
    return false;
}

static bool find_thread(jlt_trace_reader *r, const jlt_trace_thread *key) {
    const jlt_trace_thread *threads = JLT_ITEMS(r->threads, jlt_trace_thread);
    size_t count = JLT_ITEM_COUNT(r->threads, jlt_trace_thread);
    if (count && threads[r->thread].tid == key->tid && threads[r->thread].pid == key->pid)
        return true;
    size_t at = 0;
    while (at < count && (threads[at].tid != key->tid || threads[at].pid != key->pid))
        at++;
    r->thread = (uint16_t)at;
    if (at < count)
        return true;
    if (count == MAX_THREADS)
        return refuse(r, "it has more than 4096 threads");
    jlt_put_bytes(&r->threads, key, sizeof *key);
    return !r->threads.failed || jlt_input_out_of_memory(r->input);
}

/* Narrows a pass's detail to its function: the first, for a cycle. 0 if it names none. */
static size_t function_in(const char **text, size_t size) {
    if (**text == '(') {
        const char *comma = memchr(++*text, ',', size - 1);
        return comma ? (size_t)(comma - *text) : size - 1 - (size > 1);
    }
    bool is_objective_c = **text == '\1' || **text == '-' || **text == '+';
    return **text == '<' || (!is_objective_c && memchr(*text, ' ', size)) ? 0 : size;
}

/* Leaves `id` 0 if the pass ran on no function or module. False when out of memory. */
static bool read_unit(jlt_trace_state *state, const jlt_event_fields *fields, uint32_t *id) {
    const char *text = fields->detail;
    if (JLT_TEXT_IS(text, fields->detail_size, "[module]")) {
        *id = JLT_WHOLE_MODULE;
        return true;
    }
    size_t size = function_in(&text, fields->detail_size);
    if (!size)
        return true;
    if (!(*id = jlt_detail_intern(&state->details, JLT_ROLE_SYMBOL, text, size)))
        return false;
    jlt_detail *symbol = jlt_detail_get(&state->details, *id);
    if (fields->kind->meaning.role == JLT_ROLE_UNIT)
        symbol->defined_in = state->serial;
    symbol->is_module |= fields->kind->meaning.on_module;
    return true;
}

/* False when out of memory. */
static bool read_detail(jlt_trace_state *state, const jlt_event_fields *fields,
                        jlt_trace_event *event) {
    jlt_role role = fields->kind->meaning.role;
    if (!fields->detail_size || role == JLT_ROLE_NONE)
        return true;
    if (role == JLT_ROLE_UNIT || role == JLT_ROLE_ANALYSED)
        return read_unit(state, fields, &event->detail);
    if (role == JLT_ROLE_PASS) {
        const jlt_event_kind *pass =
            jlt_event_kind_intern_pass(&state->kinds, fields->detail, fields->detail_size);
        return pass && (event->kind = pass->id);
    }
    /* Passes may give the module's name as if it were a function's. This marks it. */
    if (role == JLT_ROLE_MODULE && !read_unit(state, fields, &event->detail))
        return false;
    event->detail = jlt_detail_intern(&state->details, role, fields->detail, fields->detail_size);
    return event->detail != 0;
}

static bool sort_event(jlt_trace_reader *r, const jlt_trace_event *event) {
    int error = jlt_event_sorter_add(r->state->sorter, event);
    return !error || jlt_trace_cannot_sort(r->input, error);
}

static bool begin_event(jlt_trace_reader *r, const jlt_trace_event *event) {
    if (JLT_ITEM_COUNT(r->begun, jlt_trace_event) == JLT_MAX_DEPTH)
        return refuse(r, "events nest more than 4096 deep");
    jlt_put_bytes(&r->begun, event, sizeof *event);
    return !r->begun.failed || jlt_input_out_of_memory(r->input);
}

static bool end_event(jlt_trace_reader *r, uint64_t time) {
    jlt_trace_event *begun = JLT_ITEMS(r->begun, jlt_trace_event);
    size_t count = JLT_ITEM_COUNT(r->begun, jlt_trace_event), at = count;
    while (at > 0 && begun[at - 1].thread != r->thread)
        at--;
    if (at == 0 || begun[at - 1].start > time)
        return refuse(r, "an event ends that has not begun");
    jlt_trace_event event = begun[at - 1];
    event.end = time;
    memmove(&begun[at - 1], &begun[at], (count - at) * sizeof *begun);
    r->begun.size -= sizeof *begun;
    return sort_event(r, &event);
}

bool jlt_trace_add_event(jlt_trace_reader *r, const jlt_event_fields *fields) {
    char phase = fields->phase;
    bool begins = phase == 'b' || phase == 'B', ends = phase == 'e' || phase == 'E';
    if (!phase && fields->has_duration)
        return refuse(r, "an event has no \"ph\"");
    if (phase != 'X' && !begins && !ends)
        return true;
    if (!fields->has_start || (phase == 'X' && !fields->has_duration))
        return refuse(r, "an event has no number for \"ts\" or \"dur\"");
    if (ends)
        return find_thread(r, &fields->thread) && end_event(r, fields->start);
    const jlt_event_kind *kind = fields->kind;
    if (!kind)
        return refuse(r, "an event has no \"name\"");
    r->is_clang |= kind->meaning.proves_clang;
    r->has_compile |= kind->meaning.compiles;
    r->has_wait |= kind->meaning.waits;
    r->has_stages |= kind->meaning.marks_passes;
    if (kind->meaning.role == JLT_ROLE_SUMMARY)
        return true;
    if (!find_thread(r, &fields->thread))
        return false;
    jlt_trace_event event = {.start = fields->start,
                             .end = fields->start + fields->duration,
                             .kind = kind->id,
                             .thread = r->thread};
    if (!read_detail(r->state, fields, &event))
        return jlt_input_out_of_memory(r->input);
    if (kind->meaning.role == JLT_ROLE_MODULE && event.end >= r->last_module.end)
        r->last_module = event;
    return begins ? begin_event(r, &event) : sort_event(r, &event);
}
