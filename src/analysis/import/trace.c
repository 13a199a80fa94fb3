/* Parses the JSON of `clang -ftime-trace` into a timeline of events. */
#include "analysis/import/trace_reader.h"

#include <endian.h>
#include <inttypes.h>

enum { MAX_TOKEN_BYTES = 16 << 20, MAX_JSON_DEPTH = 64 };

/* In microseconds. As nanoseconds, two of these still add up without overflow. */
#define MAX_TIME 4e15

static uint64_t offset_of(const trace_reader *r) {
    return r->offset + yajl_get_bytes_consumed(r->parser);
}

/* Until there is a sign of a trace, a fault only shows that the file is some other JSON. */
bool jlt_trace_fail(trace_reader *r, const char *cause) {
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

static void read_thread(trace_reader *r, const char *text, size_t size) {
    if (r->field == PID)
        r->event.thread.pid = read_id(text, size);
    else if (r->field == TID)
        r->event.thread.tid = read_id(text, size);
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
    } else {
        read_thread(r, (const char *)bytes, size);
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
            return jlt_trace_fail(r, "a time is negative or too large");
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

/* A switch would jump through a table, which processors guess less well than these tests. */
static int on_number(void *context, const char *text, size_t size) {
    trace_reader *r = context;
    r->moved = true;
    if (r->field == TS) {
        r->event.has_start = true;
        return read_time(r, text, size, &r->event.start);
    }
    if (r->field == DUR) {
        r->event.has_duration = true;
        return read_time(r, text, size, &r->event.duration);
    }
    read_thread(r, text, size);
    return r->field != DATE || read_any_time(r, text, size, &r->input->run->profile.start_date);
}

static int descend(trace_reader *r) {
    r->field = OTHER;
    return ++r->depth <= MAX_JSON_DEPTH || jlt_trace_fail(r, "the JSON nests more than 64 deep");
}

static int on_map(void *context) {
    trace_reader *r = context;
    r->opened_at = offset_of(r);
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
    return r->depth-- != r->event_depth || jlt_trace_finish_event(r);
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

static bool parse(trace_reader *r) {
    FILE *file = r->input->file;
    r->offset = (uint64_t)ftello(file);
    for (size_t size, stalled = 0; (size = fread(r->chunk, 1, CHUNK_BYTES, file)) > 0;) {
        r->moved = false;
        r->last_unit.size = 0;
        if (!jlt_trace_feed(r, size) || !jlt_trace_add_waiting_event(r) ||
            (detail_is_in_chunk(r) && !keep_detail(r)))
            return false;
        /* yajl scans an unfinished string again for each chunk. */
        stalled = r->moved ? 0 : stalled + size;
        if (stalled > MAX_TOKEN_BYTES)
            return jlt_trace_fail(r, "a value is longer than 16 MiB");
        jlt_input_reached(r->input, r->offset);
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
    profile->process.pid = count ? keys[0].pid : 0;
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
