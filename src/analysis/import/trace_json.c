/* Streams a trace through yajl, and collects the fields of each event. */
#include "analysis/import/trace_reader.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

enum { CHUNK_BYTES = 1 << 16, MAX_TOKEN_BYTES = 16 << 20, MAX_JSON_DEPTH = 64 };

/* In microseconds. As nanoseconds, two of these still add up without overflow. */
#define MAX_TIME 4e15

typedef enum field { OTHER, EVENTS, DATE, PID, TID, TS, DUR, PH, NAME, ARGS, DETAIL } field;

typedef struct parser {
    jlt_trace_reader *reader;
    jlt_input *input;
    yajl_handle yajl;
    uint64_t offset; /* of the chunk that yajl is parsing */
    unsigned depth;
    unsigned event_depth; /* that of an event's fields while in the list of events, else 0 */
    field field;          /* what the next value is */
    bool in_args, has_list;
    bool moved; /* a key or a value has ended in this chunk */
    jlt_event_fields event;
    jlt_buffer detail; /* a copy, since yajl's strings last only for the callback */
} parser;

static uint64_t offset_of(const parser *p) {
    return p->offset + yajl_get_bytes_consumed(p->yajl);
}

/* Until there is a sign of a trace, a fault only shows that the file is some other JSON. */
static bool fail(parser *p, const char *cause) {
    if (p->has_list || p->reader->is_clang || p->reader->threads.size)
        return jlt_input_fail(p->input, "the trace is damaged at offset %" PRIu64 ": %s",
                              offset_of(p), cause);
    return jlt_input_disown(p->input, "not a clang trace: at offset %" PRIu64 ", %s", offset_of(p),
                            cause);
}

static field field_of_event(const char *key, size_t size) {
    return JLT_TEXT_IS(key, size, "ts")     ? TS
           : JLT_TEXT_IS(key, size, "ph")   ? PH
           : JLT_TEXT_IS(key, size, "pid")  ? PID
           : JLT_TEXT_IS(key, size, "tid")  ? TID
           : JLT_TEXT_IS(key, size, "dur")  ? DUR
           : JLT_TEXT_IS(key, size, "name") ? NAME
           : JLT_TEXT_IS(key, size, "args") ? ARGS
                                            : OTHER;
}

static int on_key(void *context, const unsigned char *bytes, size_t size) {
    parser *p = context;
    const char *key = (const char *)bytes;
    p->moved = true;
    if (p->depth == p->event_depth)
        p->field = field_of_event(key, size);
    else if (p->in_args && p->depth == p->event_depth + 1)
        p->field = JLT_TEXT_IS(key, size, "detail") ? DETAIL : OTHER;
    else if (p->depth == 1)
        p->field = JLT_TEXT_IS(key, size, "traceEvents")       ? EVENTS
                   : JLT_TEXT_IS(key, size, "beginningOfTime") ? DATE
                                                               : OTHER;
    else
        p->field = OTHER;
    return true;
}

static uint64_t read_id(const char *text, size_t size) {
    uint64_t id = 0;
    for (size_t i = 0; i < size && text[i] != '.'; i++)
        id = id * 10 + (uint64_t)(text[i] - '0');
    return id;
}

static void read_thread(parser *p, const char *text, size_t size) {
    if (p->field == PID)
        p->event.thread.pid = read_id(text, size);
    else if (p->field == TID)
        p->event.thread.tid = read_id(text, size);
}

static bool keep_detail(parser *p, const char *text, size_t size) {
    p->detail.size = 0;
    jlt_put_bytes(&p->detail, text, size);
    p->event.detail = (const char *)p->detail.data;
    p->event.detail_size = size;
    return !p->detail.failed || jlt_input_out_of_memory(p->input);
}

static int on_string(void *context, const unsigned char *bytes, size_t size) {
    parser *p = context;
    const char *text = (const char *)bytes;
    p->moved = true;
    switch (p->field) {
    case PH:
        p->event.phase = size == 1 ? *text : '?';
        return true;
    case NAME:
        p->event.kind = jlt_event_kind_intern(&p->reader->state->kinds, text, size);
        return p->event.kind || jlt_input_out_of_memory(p->input);
    case DETAIL:
        return keep_detail(p, text, size);
    default:
        read_thread(p, text, size);
        return true;
    }
}

/* clang writes whole microseconds. Other tools may have rewritten them as 1.5e3. */
static bool read_time(parser *p, const char *text, size_t size, uint64_t *nanoseconds) {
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
            return fail(p, "a time is negative or too large");
        whole = (uint64_t)value;
        *nanoseconds = whole * 1000 + (uint64_t)((value - (double)whole) * 1000 + 0.5);
    } else {
        *nanoseconds = whole * 1000;
    }
    return true;
}

static int on_number(void *context, const char *text, size_t size) {
    parser *p = context;
    p->moved = true;
    switch (p->field) {
    case TS:
        p->event.has_start = true;
        return read_time(p, text, size, &p->event.start);
    case DUR:
        p->event.has_duration = true;
        return read_time(p, text, size, &p->event.duration);
    case DATE:
        return read_time(p, text, size, &p->input->run->profile.start_date);
    default:
        read_thread(p, text, size);
        return true;
    }
}

static int descend(parser *p) {
    p->field = OTHER;
    return ++p->depth <= MAX_JSON_DEPTH || fail(p, "the JSON nests more than 64 deep");
}

static int on_map(void *context) {
    parser *p = context;
    if (p->depth + 1 == p->event_depth) {
        memset(&p->event, 0, sizeof p->event);
    } else if (p->depth == p->event_depth) {
        p->in_args = p->field == ARGS;
    }
    return descend(p);
}

static int on_map_end(void *context) {
    parser *p = context;
    p->field = OTHER;
    if (p->depth == p->event_depth + 1)
        p->in_args = false;
    if (p->depth-- != p->event_depth || jlt_trace_add_event(p->reader, &p->event))
        return true;
    return p->reader->damage && fail(p, p->reader->damage);
}

/* The format also allows the bare list, as `jq .traceEvents` leaves it. */
static int on_array(void *context) {
    parser *p = context;
    p->has_list |= p->field == EVENTS;
    if (p->depth == 0 || p->field == EVENTS)
        p->event_depth = p->depth + 2;
    return descend(p);
}

static int on_array_end(void *context) {
    parser *p = context;
    p->field = OTHER;
    if (p->depth-- + 1 == p->event_depth)
        p->event_depth = 0;
    return true;
}

static bool report_syntax(parser *p) {
    char *message = (char *)yajl_get_error(p->yajl, 0, NULL, 0);
    if (!message)
        return jlt_input_out_of_memory(p->input);
    message[strcspn(message, "\n")] = '\0';
    fail(p, p->depth ? message : "more follows the JSON: give each trace as its own file");
    yajl_free_error(p->yajl, (unsigned char *)message);
    return false;
}

static bool parse_file(parser *p) {
    unsigned char chunk[CHUNK_BYTES];
    FILE *file = p->input->file;
    p->offset = (uint64_t)ftello(file);
    for (size_t size, stalled = 0; (size = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        p->moved = false;
        if (yajl_parse(p->yajl, chunk, size) != yajl_status_ok)
            return report_syntax(p);
        /* yajl scans an unfinished string again for each chunk. */
        stalled = p->moved ? 0 : stalled + size;
        if (stalled > MAX_TOKEN_BYTES)
            return fail(p, "a value is longer than 16 MiB");
        p->offset += size;
        jlt_input_reached(p->input, p->offset);
    }
    return !ferror(file) || jlt_input_fail(p->input, "%s", strerror(errno));
}

static bool check_complete(const parser *p) {
    if (p->depth > 0)
        return (p->has_list || p->reader->threads.size ? jlt_input_fail : jlt_input_disown)(
            p->input, "the JSON is cut short at offset %" PRIu64, p->offset);
    if (!p->reader->is_clang)
        return jlt_input_disown(
            p->input, "not a clang trace: the JSON ends at offset %" PRIu64 " with no %s",
            p->offset, p->has_list ? "ExecuteCompiler event" : "\"traceEvents\"");
    if (p->reader->begun.size)
        return jlt_input_fail(
            p->input, "the trace ends at offset %" PRIu64 " with an event still open", p->offset);
    return true;
}

bool jlt_trace_parse(jlt_trace_reader *reader) {
    static const yajl_callbacks callbacks = {.yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_map,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_map_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_array_end};
    parser p = {.reader = reader, .input = reader->input};
    if (!(p.yajl = yajl_alloc(&callbacks, NULL, &p)))
        return jlt_input_out_of_memory(p.input);
    /* Names are made valid UTF-8 when they are stored. */
    yajl_config(p.yajl, yajl_dont_validate_strings, 1);
    bool whole = parse_file(&p) && check_complete(&p);
    yajl_free(p.yajl);
    free(p.detail.data);
    return whole;
}
