/* Parses the JSON of `clang -ftime-trace` into a timeline of events. */
#include "analysis/import/trace.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum { CHUNK_BYTES = 1 << 16, MAX_TOKEN_BYTES = 16 << 20, MAX_JSON_DEPTH = 64, MAX_THREADS = 4096 };

/* In microseconds. As nanoseconds, two of these still add up without overflow. */
#define MAX_TIME 4e15

typedef enum field { OTHER, EVENTS, DATE, PID, TID, TS, DUR, PH, NAME, ARGS, DETAIL } field;

typedef struct thread_key {
    uint64_t pid, tid;
} thread_key;

/* An id, with the first and last four bytes and the size of the text that it was read from. */
typedef struct known_id {
    uint64_t value, ends;
    size_t size;
} known_id;

/* A pass's detail that lies in the chunk in hand, with its id. */
typedef struct known_unit {
    const char *text;
    size_t size;
    uint32_t id;
} known_unit;

typedef struct trace_reader {
    jlt_input *input;
    jlt_trace_state *state;
    yajl_handle parser;
    uint64_t offset; /* of the chunk in hand */
    unsigned depth;
    unsigned event_depth; /* that of an event's fields while in the list of events, else 0 */
    field field;          /* what the next value is */
    bool in_args, has_list, is_clang, moved;

    struct {
        thread_key thread;
        uint64_t start, duration;
        uint32_t kind;
        char phase;
        bool has_start, has_duration;
        const unsigned char *detail; /* in `chunk` or in `kept_detail` */
        size_t detail_size;
    } event;
    jlt_buffer kept_detail;
    known_id last_id;     /* nearly every event repeats it, as its pid and as its tid */
    known_unit last_unit; /* passes run on one function after another */

    /* An event waits here for the id of its detail, while the next one is parsed. */
    jlt_trace_event waiting;
    jlt_lookup asked; /* its text lies in `chunk`; NULL if no event waits */

    jlt_buffer begun;   /* jlt_trace_event: those whose end is an event of its own */
    jlt_buffer threads; /* thread_key */
    uint16_t thread;    /* of the event before */
    unsigned char *chunk;
} trace_reader;

static uint64_t offset_of(const trace_reader *r) {
    return r->offset + yajl_get_bytes_consumed(r->parser);
}

/* Until there is a sign of a trace, a fault only shows that the file is some other JSON. */
static bool bad_trace(trace_reader *r, const char *cause) {
    if (r->has_list || r->is_clang || r->threads.size)
        return jlt_input_fail(r->input, "the trace is damaged at offset %" PRIu64 ": %s",
                              offset_of(r), cause);
    return jlt_input_disown(r->input, "not a clang trace: at offset %" PRIu64 ", %s", offset_of(r),
                            cause);
}

bool jlt_trace_cannot_sort(jlt_input *input, int error) {
    return jlt_input_fail(input, "cannot sort its events in a temporary file (see TMPDIR): %s",
                          strerror(error));
}

static bool find_thread(trace_reader *r) {
    const thread_key *threads = (const thread_key *)r->threads.data, *key = &r->event.thread;
    size_t count = r->threads.size / sizeof *key;
    if (count && threads[r->thread].tid == key->tid && threads[r->thread].pid == key->pid)
        return true;
    size_t at = 0;
    while (at < count && (threads[at].tid != key->tid || threads[at].pid != key->pid))
        at++;
    r->thread = (uint16_t)at;
    if (at < count)
        return true;
    if (count == MAX_THREADS)
        return bad_trace(r, "it has more than 4096 threads");
    jlt_put_bytes(&r->threads, key, sizeof *key);
    return !r->threads.failed || jlt_input_out_of_memory(r->input);
}

#define IS(text, size, word)                                                                       \
    ((size) == sizeof(word) - 1 && memcmp(text, word, sizeof(word) - 1) == 0)

/* Narrows a pass's detail to its function: the first, for a cycle. 0 if it names none. */
static size_t function_in(const char **text, size_t size) {
    if (**text == '(') {
        const char *comma = memchr(++*text, ',', size - 1);
        return comma ? (size_t)(comma - *text) : size - 1 - (size > 1);
    }
    bool is_objective_c = **text == '\1' || **text == '-' || **text == '+';
    return **text == '<' || (!is_objective_c && memchr(*text, ' ', size)) ? 0 : size;
}

static bool detail_is_in_chunk(const trace_reader *r) {
    return (uintptr_t)r->event.detail - (uintptr_t)r->chunk < CHUNK_BYTES;
}

/* Leaves `id` 0 if the pass ran on no function or module. */
static bool read_unit(trace_reader *r, const char *text, size_t size, uint32_t *id) {
    if (size == r->last_unit.size && memcmp(text, r->last_unit.text, size) == 0) {
        *id = r->last_unit.id;
        return true;
    }
    const char *symbol = text;
    size_t length;
    if (IS(text, size, "[module]"))
        *id = JLT_WHOLE_MODULE;
    else if ((length = function_in(&symbol, size)) &&
             !(*id = jlt_vocabulary_detail(&r->state->vocabulary, JLT_ROLE_SYMBOL, symbol, length)))
        return false;
    if (detail_is_in_chunk(r))
        r->last_unit = (known_unit){text, size, *id};
    return true;
}

static bool read_detail(trace_reader *r, jlt_role role, jlt_trace_event *event) {
    jlt_vocabulary *vocabulary = &r->state->vocabulary;
    const char *text = (const char *)r->event.detail;
    size_t size = r->event.detail_size;
    if (!size || role == JLT_ROLE_NONE)
        return true;
    if (role == JLT_ROLE_PASS)
        return (event->kind = jlt_vocabulary_pass(vocabulary, text, size));
    if (role != JLT_ROLE_UNIT && role != JLT_ROLE_ANALYSED)
        return (event->detail = jlt_vocabulary_detail(vocabulary, role, text, size));
    if (!read_unit(r, text, size, &event->detail))
        return false;
    if (role == JLT_ROLE_UNIT && event->detail && event->detail != JLT_WHOLE_MODULE)
        jlt_vocabulary_term(vocabulary, event->detail)->defined_in = r->state->serial;
    return true;
}

static bool add_event(trace_reader *r, const jlt_trace_event *event) {
    int error = jlt_timeline_add(r->state->timeline, event);
    return !error || jlt_trace_cannot_sort(r->input, error);
}

static inline bool add_waiting_event(trace_reader *r) {
    if (!r->asked.text)
        return true;
    r->waiting.detail = jlt_vocabulary_answer(&r->state->vocabulary, &r->asked);
    r->asked.text = NULL;
    return r->waiting.detail ? add_event(r, &r->waiting) : jlt_input_out_of_memory(r->input);
}

static bool end_begun_event(trace_reader *r) {
    jlt_trace_event *begun = (jlt_trace_event *)r->begun.data;
    size_t count = r->begun.size / sizeof *begun, at = count;
    while (at > 0 && begun[at - 1].thread != r->thread)
        at--;
    if (at == 0 || begun[at - 1].start > r->event.start)
        return bad_trace(r, "an event ends that has not begun");
    jlt_trace_event event = begun[at - 1];
    event.end = r->event.start;
    memmove(&begun[at - 1], &begun[at], (count - at) * sizeof *begun);
    r->begun.size -= sizeof *begun;
    return add_event(r, &event);
}

static bool finish_event(trace_reader *r) {
    if (!add_waiting_event(r))
        return false;
    char phase = r->event.phase;
    bool begins = phase == 'b' || phase == 'B', ends = phase == 'e' || phase == 'E';
    if (!phase && r->event.has_duration)
        return bad_trace(r, "an event has no \"ph\"");
    if (phase != 'X' && !begins && !ends)
        return true;
    if (!r->event.has_start || (phase == 'X' && !r->event.has_duration))
        return bad_trace(r, "an event has no number for \"ts\" or \"dur\"");
    if (ends)
        return find_thread(r) && end_begun_event(r);
    if (!r->event.kind)
        return bad_trace(r, "an event has no \"name\"");
    const jlt_event_kind *kind = jlt_vocabulary_kind(&r->state->vocabulary, r->event.kind);
    jlt_role role = kind->role;
    r->is_clang |= kind->proves_clang;
    r->state->has_stages |= kind->marks_passes;
    if (role == JLT_ROLE_SUMMARY)
        return true;
    if (!find_thread(r))
        return false;
    jlt_trace_event event = {.start = r->event.start,
                             .end = r->event.start + r->event.duration,
                             .kind = r->event.kind,
                             .thread = r->thread};
    if ((role == JLT_ROLE_ENTITY || role == JLT_ROLE_SYMBOL) && !begins && r->event.detail_size &&
        detail_is_in_chunk(r)) {
        r->waiting = event;
        jlt_vocabulary_ask(&r->state->vocabulary, &r->asked, role, (const char *)r->event.detail,
                           r->event.detail_size);
        return true;
    }
    if (!read_detail(r, role, &event))
        return jlt_input_out_of_memory(r->input);
    if (role == JLT_ROLE_MODULE && event.end >= r->state->last_module.end)
        r->state->last_module = event;
    if (!begins)
        return add_event(r, &event);
    if (r->begun.size == JLT_MAX_DEPTH * sizeof event)
        return bad_trace(r, "events nest more than 4096 deep");
    jlt_put_bytes(&r->begun, &event, sizeof event);
    return !r->begun.failed || jlt_input_out_of_memory(r->input);
}

static field field_of_event(const char *key, size_t size) {
    return IS(key, size, "ts")     ? TS
           : IS(key, size, "ph")   ? PH
           : IS(key, size, "pid")  ? PID
           : IS(key, size, "tid")  ? TID
           : IS(key, size, "dur")  ? DUR
           : IS(key, size, "name") ? NAME
           : IS(key, size, "args") ? ARGS
                                   : OTHER;
}

static int on_key(void *context, const unsigned char *bytes, size_t size) {
    trace_reader *r = context;
    const char *key = (const char *)bytes;
    r->moved = true;
    if (r->depth == r->event_depth)
        r->field = field_of_event(key, size);
    else if (r->in_args && r->depth == r->event_depth + 1)
        r->field = IS(key, size, "detail") ? DETAIL : OTHER;
    else if (r->depth == 1)
        r->field = IS(key, size, "traceEvents")       ? EVENTS
                   : IS(key, size, "beginningOfTime") ? DATE
                                                      : OTHER;
    else
        r->field = OTHER;
    return true;
}

static inline uint64_t four_bytes(const char *text) {
    uint32_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return le32toh(bytes);
}

/*
 * False unless the text is one to eight digits, as nearly every number of a trace is. They are
 * taken in one word, with no loop whose end the processor would have to guess.
 */
static inline bool read_digits(const char *text, size_t size, uint64_t *value) {
    const uint64_t each_byte = 0x0101010101010101;
    const uint8_t *bytes = (const uint8_t *)text;
    if (size == 0 || size > 8)
        return false;
    uint64_t word = size >= 4 ? four_bytes(text) | four_bytes(text + size - 4) << 8 * (size - 4)
                              : bytes[0] | (uint64_t)bytes[size / 2] << 8 * (size / 2) |
                                    (uint64_t)bytes[size - 1] << 8 * (size - 1);
    word = (word ^ '0' * each_byte) << 8 * (8 - size);
    if ((word | (word + 6 * each_byte)) & 0xf0 * each_byte)
        return false;
    /* Neighbours join into numbers of two digits, then of four, then of eight. */
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    *value = (word * 10000 + (word >> 32)) & UINT32_MAX;
    return true;
}

static uint64_t read_id(const char *text, size_t size) {
    uint64_t id = 0;
    if (read_digits(text, size, &id))
        return id;
    for (size_t i = 0; i < size && text[i] != '.'; i++)
        id = id * 10 + (uint64_t)(text[i] - '0');
    return id;
}

/* For a detail that would not last until its event ends. */
static bool keep_detail(trace_reader *r) {
    r->kept_detail.size = 0;
    jlt_put_bytes(&r->kept_detail, r->event.detail, r->event.detail_size);
    r->event.detail = r->kept_detail.data;
    return !r->kept_detail.failed || jlt_input_out_of_memory(r->input);
}

static int on_string(void *context, const unsigned char *bytes, size_t size) {
    trace_reader *r = context;
    r->moved = true;
    if (r->field == PH) {
        r->event.phase = size == 1 ? (char)*bytes : '?';
    } else if (r->field == NAME) {
        r->event.kind = jlt_vocabulary_event(&r->state->vocabulary, (const char *)bytes, size);
        return r->event.kind || jlt_input_out_of_memory(r->input);
    } else if (r->field == DETAIL) {
        r->event.detail = bytes;
        r->event.detail_size = size;
        return detail_is_in_chunk(r) || keep_detail(r);
    } else if (r->field == TID || r->field == PID) {
        uint64_t *id = r->field == TID ? &r->event.thread.tid : &r->event.thread.pid;
        *id = read_id((const char *)bytes, size);
    }
    return true;
}

/* clang writes whole microseconds. Other tools may have rewritten them as 1.5e3. */
__attribute__((noinline)) static int read_any_time(trace_reader *r, const char *text, size_t size,
                                                   uint64_t *nanoseconds) {
    enum { SAFE_DIGITS = 15 };
    uint64_t whole = 0;
    size_t digits = 0;
    for (; digits < size && (unsigned char)(text[digits] - '0') < 10; digits++)
        whole = whole * 10 + (uint64_t)(text[digits] - '0');
    if (digits < size || size > SAFE_DIGITS) {
        char *copy = strndup(text, size);
        double value = copy ? strtod(copy, NULL) : -1;
        free(copy);
        if (!(value >= 0 && value <= MAX_TIME))
            return bad_trace(r, "a time is negative or too large");
        whole = (uint64_t)value;
        *nanoseconds = whole * 1000 + (uint64_t)((value - (double)whole) * 1000 + 0.5);
    } else {
        *nanoseconds = whole * 1000;
    }
    return true;
}

static inline int read_time(trace_reader *r, const char *text, size_t size, uint64_t *nanoseconds) {
    if (!read_digits(text, size, nanoseconds))
        return read_any_time(r, text, size, nanoseconds);
    *nanoseconds *= 1000;
    return true;
}

__attribute__((noinline)) static int on_new_id(trace_reader *r, const char *text, size_t size,
                                               uint64_t *id, uint64_t ends) {
    *id = read_id(text, size);
    r->last_id = (known_id){*id, ends, size};
    return true;
}

static inline int on_id(trace_reader *r, const char *text, size_t size, uint64_t *id) {
    uint64_t ends = size >= 4 ? four_bytes(text) << 32 | four_bytes(text + size - 4) : 0;
    if (ends != r->last_id.ends || size != r->last_id.size || size < 4 || size > 8)
        return on_new_id(r, text, size, id, ends);
    *id = r->last_id.value;
    return true;
}

/* A switch would jump through a table, which processors guess less well than these tests. */
static int on_number(void *context, const char *text, size_t size) {
    trace_reader *r = context;
    r->moved = true;
    if (r->field == PID || r->field == TID)
        return on_id(r, text, size, r->field == PID ? &r->event.thread.pid : &r->event.thread.tid);
    if (r->field == TS) {
        r->event.has_start = true;
        return read_time(r, text, size, &r->event.start);
    }
    if (r->field == DUR) {
        r->event.has_duration = true;
        return read_time(r, text, size, &r->event.duration);
    }
    return r->field != DATE || read_any_time(r, text, size, &r->input->run->profile.start_date);
}

static int descend(trace_reader *r) {
    r->field = OTHER;
    return ++r->depth <= MAX_JSON_DEPTH || bad_trace(r, "the JSON nests more than 64 deep");
}

static int on_map(void *context) {
    trace_reader *r = context;
    if (r->depth + 1 == r->event_depth) {
        memset(&r->event, 0, sizeof r->event);
    } else if (r->depth == r->event_depth) {
        r->in_args = r->field == ARGS;
    }
    return descend(r);
}

static int on_map_end(void *context) {
    trace_reader *r = context;
    r->field = OTHER;
    if (r->depth == r->event_depth + 1)
        r->in_args = false;
    return r->depth-- != r->event_depth || finish_event(r);
}

/* The format also allows the bare list, as `jq .traceEvents` leaves it. */
static int on_array(void *context) {
    trace_reader *r = context;
    r->has_list |= r->field == EVENTS;
    if (r->depth == 0 || r->field == EVENTS)
        r->event_depth = r->depth + 2;
    return descend(r);
}

static int on_array_end(void *context) {
    trace_reader *r = context;
    r->field = OTHER;
    if (r->depth-- + 1 == r->event_depth)
        r->event_depth = 0;
    return true;
}

static bool report_syntax(trace_reader *r) {
    char *message = (char *)yajl_get_error(r->parser, 0, NULL, 0);
    if (!message)
        return jlt_input_out_of_memory(r->input);
    message[strcspn(message, "\n")] = '\0';
    bad_trace(r, r->depth ? message : "more follows the JSON: give each trace as its own file");
    yajl_free_error(r->parser, (unsigned char *)message);
    return false;
}

static bool parse(trace_reader *r) {
    FILE *file = r->input->file;
    r->offset = (uint64_t)ftello(file);
    for (size_t size, stalled = 0; (size = fread(r->chunk, 1, CHUNK_BYTES, file)) > 0;) {
        r->moved = false;
        r->last_unit.size = 0;
        if (yajl_parse(r->parser, r->chunk, size) != yajl_status_ok)
            return report_syntax(r);
        if (!add_waiting_event(r) || (detail_is_in_chunk(r) && !keep_detail(r)))
            return false;
        /* yajl scans an unfinished string again for each chunk. */
        stalled = r->moved ? 0 : stalled + size;
        if (stalled > MAX_TOKEN_BYTES)
            return bad_trace(r, "a value is longer than 16 MiB");
        jlt_input_reached(r->input, r->offset += size);
    }
    if (ferror(file))
        return jlt_input_fail(r->input, "%s", strerror(errno));
    if (r->depth > 0)
        return (r->has_list || r->threads.size ? jlt_input_fail : jlt_input_disown)(
            r->input, "the JSON is cut short at offset %" PRIu64, r->offset);
    if (!r->is_clang)
        return jlt_input_disown(
            r->input, "not a clang trace: the JSON ends at offset %" PRIu64 " with no %s",
            r->offset, r->has_list ? "ExecuteCompiler event" : "\"traceEvents\"");
    if (r->begun.size)
        return jlt_input_fail(
            r->input, "the trace ends at offset %" PRIu64 " with an event still open", r->offset);
    return true;
}

static bool list_threads(const trace_reader *r) {
    jlt_profile *profile = &r->input->run->profile;
    const thread_key *keys = (const thread_key *)r->threads.data;
    size_t count = r->threads.size / sizeof *keys;
    if (!(profile->threads = calloc(count + 1, sizeof *profile->threads)))
        return jlt_input_out_of_memory(r->input);
    for (uint32_t i = 0; i < count; i++)
        profile->threads[i] = (jlt_profile_thread){.id = i + 1, .os_id = keys[i].tid, .name = ""};
    profile->thread_count = count;
    profile->pid = count ? keys[0].pid : 0;
    return true;
}

void jlt_trace_state_free(jlt_trace_state *state) {
    if (!state)
        return;
    jlt_vocabulary_clear(&state->vocabulary);
    jlt_timeline_free(state->timeline);
    jlt_nest_free(state->nest);
    free(state);
}

static jlt_trace_state *start_trace(jlt_dataset *dataset) {
    if (!dataset->traces && !(dataset->traces = calloc(1, sizeof *dataset->traces)))
        return NULL;
    jlt_trace_state *state = dataset->traces;
    if (!state->timeline && !(state->timeline = jlt_timeline_create()))
        return NULL;
    state->vocabulary.names = &dataset->names;
    state->vocabulary.demanglers = dataset->demanglers;
    state->serial++;
    state->has_stages = false;
    state->last_module = (jlt_trace_event){0};
    return state;
}

bool jlt_import_trace(jlt_input *input) {
    static const yajl_callbacks callbacks = {.yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_map,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_map_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_array_end};
    unsigned char chunk[CHUNK_BYTES];
    trace_reader r = {.input = input, .state = start_trace(input->dataset), .chunk = chunk};
    if (!r.state || !(r.parser = yajl_alloc(&callbacks, NULL, &r)))
        return jlt_input_out_of_memory(input);
    /* Names are made valid UTF-8 when they are stored. */
    yajl_config(r.parser, yajl_dont_validate_strings, 1);
    bool whole = parse(&r) && list_threads(&r) && jlt_nest_events(r.state, input);
    jlt_timeline_clear(r.state->timeline);
    yajl_free(r.parser);
    free(r.kept_detail.data);
    free(r.begun.data);
    free(r.threads.data);
    return whole;
}
