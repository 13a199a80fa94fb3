#include "analysis/export/chrome.h"

#include "analysis/export/frames.h"
#include "analysis/export/json_out.h"

#include <inttypes.h>
#include <string.h>

/*
 * Viewers read microseconds as doubles, and add the length to the start. An eighth of a microsecond
 * is exact both as a double and in nanoseconds, so spans that end together still do for them.
 */
enum { TICK_NS = 125, TICKS_PER_US = 8 };

typedef struct slice {
    uint64_t start, end;
    jlt_subject subject;
    jlt_zone zone;
    bool new_subject, ended;
} slice;

/* The events of one thread that a later one may still touch, outermost first. */
typedef struct track {
    uint64_t latest_start;
    uint32_t depth;
    struct {
        const char *name;
        uint64_t end;
    } events[JLT_CALL_MAX_DEPTH];
} track;

struct jlt_chrome {
    const jlt_dataset *dataset;
    FILE *out;
    yajl_gen json; /* NULL until the first event, so that a refused input leaves no output */
    bool failed, has_length;
    size_t process;
    uint32_t thread;
    track track;
    /* Viewers nest spans of equal start and length in file order, so parents must go first. */
    jlt_buffer slices;
    jlt_span_path path;
    struct {
        size_t slice;
        jlt_subject subject;
    } open[JLT_MAX_DEPTH + 1];
};

static uint64_t ticks(uint64_t ns) {
    return ns / TICK_NS + (ns % TICK_NS > TICK_NS / 2);
}

static void put_time(yajl_gen json, const char *key, uint64_t time) {
    char text[32];
    int size = snprintf(text, sizeof text, "%" PRIu64 ".%03d", time / TICKS_PER_US,
                        (int)(time % TICKS_PER_US) * TICK_NS);
    jlt_json_out_text(json, key);
    yajl_gen_number(json, text, (size_t)size);
}

static bool open_event(jlt_chrome *chrome, const char *phase, const char *name) {
    if (!chrome->json && !chrome->failed) {
        if ((chrome->failed = !(chrome->json = jlt_json_out_create(chrome->out, false))))
            return false;
        yajl_gen_map_open(chrome->json);
        jlt_json_out_open_list(chrome->json, "traceEvents");
    }
    if (chrome->failed || ferror_unlocked(chrome->out))
        return false;
    yajl_gen_map_open(chrome->json);
    jlt_json_out_text_field(chrome->json, "ph", phase);
    jlt_json_out_text_field(chrome->json, "name", name);
    jlt_json_out_number_field(chrome->json, "pid", chrome->process);
    jlt_json_out_number_field(chrome->json, "tid", chrome->thread);
    return true;
}

static void put_argument(yajl_gen json, const char *key, const char *value) {
    jlt_json_out_text(json, "args");
    yajl_gen_map_open(json);
    jlt_json_out_text_field(json, key, value);
    yajl_gen_map_close(json);
}

/*
 * Where an event begins just as a namesake ends, speedscope puts it inside that one and loses the
 * stack. Such an event begins a tick later. Returns its start.
 */
static uint64_t place(track *t, const char *name, uint64_t start, uint64_t end) {
    if (start < t->latest_start)
        start = t->latest_start;
    if (end <= start)
        return start;
    bool touches = false;
    for (; t->depth && t->events[t->depth - 1].end <= start; t->depth--)
        touches |=
            t->events[t->depth - 1].end == start && strcmp(t->events[t->depth - 1].name, name) == 0;
    t->latest_start = start + touches;
    if (end > t->latest_start && t->depth < JLT_CALL_MAX_DEPTH) {
        t->events[t->depth].name = name;
        t->events[t->depth++].end = end;
    }
    return t->latest_start;
}

static void switch_track(jlt_chrome *chrome, size_t process, uint32_t thread) {
    if (process != chrome->process || thread != chrome->thread)
        chrome->track.latest_start = chrome->track.depth = 0;
    chrome->process = process;
    chrome->thread = thread;
}

/* A span without length is an instant: speedscope would end it before it begins. */
static void put_event(jlt_chrome *chrome, const char *category, const char *name, const slice *s) {
    uint64_t start = ticks(s->start), end = ticks(s->end);
    if (s->ended)
        start = place(&chrome->track, name, start, end);
    uint64_t length = end > start ? end - start : 0;
    if (!open_event(chrome, length ? "X" : "i", name))
        return;
    jlt_json_out_text_field(chrome->json, "cat", category);
    put_time(chrome->json, "ts", start);
    if (length)
        put_time(chrome->json, "dur", length);
    if (!s->ended)
        put_argument(chrome->json, "state", "still open");
    yajl_gen_map_close(chrome->json);
    chrome->has_length |= length > 0;
}

/* A subject is an event of its own: in `args`, speedscope would make it part of the zone's name. */
static void put_slice(jlt_chrome *chrome, const slice *s) {
    const jlt_name *zone = jlt_name_get(&chrome->dataset->names.of[JLT_ZONES], s->zone);
    if (s->new_subject)
        put_event(chrome, "instance", jlt_frame_subject_name(chrome->dataset, s->subject), s);
    put_event(chrome, zone->zone.subsystem, zone->zone.name, s);
}

/* Those that never ended are the profile's open blocks, which come later. */
static void flush_slices(jlt_chrome *chrome) {
    for (size_t at = 0; at < chrome->slices.size; at += sizeof(slice)) {
        const slice *s = (const slice *)(chrome->slices.data + at);
        if (s->ended)
            put_slice(chrome, s);
    }
    chrome->slices.size = 0;
}

static void add_span(const jlt_span *span, void *context) {
    jlt_chrome *chrome = context;
    uint32_t depth = span->stack->depth;
    uint32_t first = jlt_span_path_advance(&chrome->path, chrome->dataset, span);
    if (first == 1)
        flush_slices(chrome);
    switch_track(chrome, chrome->dataset->run_count, span->thread);
    for (uint32_t at = first; at <= depth; at++) {
        const jlt_fold_frame *frame = &span->stack->frames[at];
        chrome->open[at] = chrome->open[at - 1];
        if (frame->ghost)
            continue;
        slice s = {.start = frame->start,
                   .subject = frame->subject,
                   .zone = frame->zone,
                   .new_subject = frame->subject != chrome->open[at].subject};
        chrome->open[at].slice = chrome->slices.size;
        chrome->open[at].subject = frame->subject;
        jlt_put_bytes(&chrome->slices, &s, sizeof s);
    }
    if (chrome->slices.failed)
        return;
    slice *own = (slice *)(chrome->slices.data + chrome->open[depth].slice);
    own->end = span->end;
    own->ended = true;
}

jlt_chrome *jlt_chrome_create(jlt_dataset *dataset, FILE *out) {
    jlt_chrome *chrome = calloc(1, sizeof *chrome);
    if (!chrome)
        return NULL;
    chrome->dataset = dataset;
    chrome->out = out;
    dataset->span = add_span;
    dataset->span_context = chrome;
    return chrome;
}

void jlt_chrome_free(jlt_chrome *chrome) {
    if (!chrome)
        return;
    if (chrome->json)
        yajl_gen_free(chrome->json);
    free(chrome->slices.data);
    free(chrome);
}

static void put_open_blocks(jlt_chrome *chrome, const jlt_profile *profile) {
    for (size_t i = 0; i < profile->open_block_count; i++) {
        const jlt_open_block *block = &profile->open_blocks[i];
        chrome->thread = block->thread;
        put_slice(chrome, &(slice){.start = block->start,
                                   .end = profile->end,
                                   .subject = block->subject,
                                   .zone = block->zone,
                                   .new_subject =
                                       block->subject != (block->depth ? block[-1].subject : 0)});
    }
}

static void put_label(jlt_chrome *chrome, uint32_t thread, const char *kind, const char *name) {
    chrome->thread = thread;
    if (!name || !*name || !open_event(chrome, "M", kind))
        return;
    put_argument(chrome->json, "name", name);
    yajl_gen_map_close(chrome->json);
}

static void put_missing(const jlt_chrome *chrome) {
    const jlt_buffer *missing = &chrome->dataset->figures.missing;
    if (!missing->size)
        return;
    jlt_json_out_open_list(chrome->json, "missing");
    JLT_EACH_STRING(*missing, cause) {
        jlt_json_out_text(chrome->json, cause);
    }
    yajl_gen_array_close(chrome->json);
}

int jlt_chrome_finish(jlt_chrome *chrome) {
    flush_slices(chrome);
    for (size_t i = 0; i < chrome->dataset->run_count; i++) {
        const jlt_run *run = &chrome->dataset->runs[i];
        chrome->process = i + 1;
        put_open_blocks(chrome, &run->profile);
        if (!chrome->json || (run->kind == JLT_INPUT_PROFILE && !run->recorded))
            continue;
        /* Names are valid UTF-8, as JSON must be. A path need not be. */
        jlt_names paths = {0};
        uint32_t path = jlt_name_intern(paths.of, (jlt_name){.parts = {run->path}});
        bool shares_file = chrome->dataset->run_count > chrome->dataset->file_count;
        const char *command = shares_file ? run->profile.process.command : NULL;
        put_label(chrome, 0, "process_name", command ?: jlt_name_get(paths.of, path)->parts[0]);
        jlt_names_free(&paths);
        for (size_t t = 0; t < run->profile.thread_count; t++)
            put_label(chrome, run->profile.threads[t].id, "thread_name",
                      run->profile.threads[t].name);
    }
    if (chrome->failed || chrome->slices.failed)
        return ENOMEM;
    if (!chrome->has_length)
        return ferror(chrome->out) ? 0 : ENODATA;
    yajl_gen_array_close(chrome->json);
    put_missing(chrome);
    yajl_gen_map_close(chrome->json);
    fputc('\n', chrome->out);
    return 0;
}
