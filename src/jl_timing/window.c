#include "jl_timing/window.h"

#include "jl_timing/clock.h"
#include "jl_timing/collect.h"
#include "jl_timing/control.h"
#include "jl_timing/process.h"
#include "jl_timing/registry.h"

#include <unistd.h>

/* With 12 to 16 bytes a span, that is about half an hour of compiling. */
enum { MOST_BYTES = 1 << 30 };

/* What the window has of one thread. */
typedef struct lane {
    uint64_t time, words;
    uint32_t depth;
    bool is_listed;
} lane;

/* The last lock of all. `is_taken` also covers the opening and the closing. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_open, is_taken;

static struct window {
    jlt_buffer out;
    jlt_buffer lanes; /* by thread */
    /* It has only the names that it uses, so they get new ids. */
    jlt_buffer ids[JLT_NAME_KINDS];
    uint32_t name_counts[JLT_NAME_KINDS];
    uint64_t start, latest, cpu_ns, dropped[JLT_LOSS_KINDS];
    bool was_recording;
} the;

bool jlt_window_is_open(void) {
    return is_open;
}

static void append(jlt_buffer record) {
    jlt_record_seal(&record);
    the.out.failed |= record.failed || the.out.size > MOST_BYTES;
    if (!the.out.failed)
        jlt_put_bytes(&the.out, record.data, record.size);
    free(record.data);
}

/* The array grows with zeros as far as needed. NULL when out of memory. */
static void *item_at(jlt_buffer *array, size_t index, size_t size) {
    static const char zeros[4096];
    while (!array->failed && array->size < (index + 1) * size)
        jlt_put_bytes(array, zeros, sizeof zeros / size * size);
    the.out.failed |= array->failed;
    return array->failed ? NULL : array->data + index * size;
}

static uint32_t own_id(jlt_name_kind kind, uint32_t id) {
    uint32_t *own = id ? item_at(&the.ids[kind], id, sizeof *own) : NULL;
    if (own && !*own) {
        *own = ++the.name_counts[kind];
        append(jlt_name_record(kind, *own, jlt_name_get(&jlt_registry.of[kind], id)));
    }
    return own ? *own : 0;
}

/* ---- Events -------------------------------------------------------------------------------- */

static jlt_buffer begin_events(uint32_t thread) {
    jlt_buffer record = jlt_record_begin(JLT_RECORD_EVENTS);
    jlt_put_bytes(&record, &thread, sizeof thread);
    return record;
}

static void put_event(jlt_buffer *record, lane *to, uint64_t time, const uint32_t *event) {
    time = time > the.start ? time : the.start;
    time = time > to->time ? time : to->time;
    uint32_t words[JLT_SLACK_WORDS];
    size_t count = (size_t)(jlt_event_write(words, to->time, time, event) - words);
    jlt_put_bytes(record, words, count * sizeof *words);
    to->words += count;
    to->time = time;
    the.latest = time > the.latest ? time : the.latest;
}

/* Changes the event's ids. False if it ends a block that began before the window. */
static bool adopt(lane *to, uint32_t *event) {
    if (*event == JLT_EVENT_END || *event == JLT_EVENT_SUSPEND) {
        bool began_inside = to->depth > 0;
        to->depth -= began_inside;
        return began_inside;
    }
    event[1] = own_id(*event == JLT_EVENT_COUNT ? JLT_COUNTERS : JLT_ZONES, event[1]);
    if (*event == JLT_EVENT_BEGIN_ON)
        event[2] = own_id(JLT_SUBJECTS, event[2]);
    if (*event == JLT_EVENT_PUSH)
        event[2] = own_id(JLT_SUBJECTS, event[2] - 1) + 1;
    to->depth += *event != JLT_EVENT_COUNT;
    return true;
}

static void copy_events(const jlt_thread *thread, lane *to, const uint32_t *at,
                        const uint32_t *end) {
    if (!to->is_listed)
        append(jlt_thread_record(thread, 0, the.start, thread->name));
    to->is_listed = true;
    jlt_buffer record = begin_events(thread->id);
    for (uint64_t time = thread->fold->time; at < end; at += jlt_event_words(*at)) {
        uint32_t event[JLT_MAX_EVENT_WORDS] = {0};
        memcpy(event, at, jlt_event_words(*at) * sizeof *at);
        *event &= JLT_TAG_MASK;
        time = *event == JLT_EVENT_TIME ? jlt_wide_read(at + 1) : time + (*at >> JLT_TAG_BITS);
        if (*event != JLT_EVENT_TIME && adopt(to, event))
            put_event(&record, to, time, event);
    }
    append(record);
}

void jlt_window_copy_events(const jlt_thread *thread, const uint32_t *events, const uint32_t *end) {
    if (!is_open)
        return;
    pthread_mutex_lock(&lock);
    lane *to = is_open ? item_at(&the.lanes, thread->id, sizeof *to) : NULL;
    if (to)
        copy_events(thread, to, events, end);
    pthread_mutex_unlock(&lock);
}

/* ---- Notes --------------------------------------------------------------------------------- */

static void copy_note(jlt_record_type type, jlt_cursor fields) {
    uint64_t subject = jlt_get_varint(&fields), thread = jlt_get_varint(&fields);
    uint64_t start = jlt_get_varint(&fields);
    if (start < the.start)
        return;
    jlt_buffer record = jlt_record_begin(type);
    jlt_put_varint(&record, own_id(JLT_SUBJECTS, (uint32_t)subject));
    jlt_put_varint(&record, thread);
    jlt_put_varint(&record, start);
    if (type == JLT_RECORD_CAUSE) {
        jlt_put_varint(&record, jlt_get_varint(&fields)); /* the reason, and then the trigger */
        jlt_put_varint(&record, own_id(JLT_SUBJECTS, (uint32_t)jlt_get_varint(&fields)));
    }
    jlt_put_bytes(&record, fields.at, (size_t)(fields.end - fields.at));
    append(record);
}

void jlt_window_copy_note(const jlt_buffer *record) {
    if (!is_open)
        return;
    pthread_mutex_lock(&lock);
    if (is_open && record->failed)
        the.out.failed = true;
    else if (is_open)
        copy_note(((const jlt_record_header *)record->data)->type,
                  (jlt_cursor){record->data + sizeof(jlt_record_header),
                               record->data + record->size, false});
    pthread_mutex_unlock(&lock);
}

void jlt_window_copy_attribute(uint32_t id) {
    if (!is_open)
        return;
    pthread_mutex_lock(&lock);
    if (is_open)
        own_id(JLT_ATTRIBUTES, id);
    pthread_mutex_unlock(&lock);
}

/* ---- Opening and closing ------------------------------------------------------------------- */

/* Folds what each thread has so far. Sums that no file waits for would only pile up. */
static void catch_up(bool keep_sums) {
    jlt_collect_begin(keep_sums ? JLT_COLLECT_ONLY : JLT_COLLECT_AND_RESET);
    jlt_collect_end();
}

int jlt_window_open(void) {
    JLT_ENTER_OR_RETURN(EDEADLK);
    if (!JLT_COMPILED_IN)
        return ENOTSUP;
    if (atomic_exchange(&is_taken, true))
        return EBUSY;
    static atomic_flag has_facts = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_facts))
        jlt_facts_gather();
    catch_up(true);
    pthread_mutex_lock(&lock);
    the = (struct window){.was_recording = jlt_is_recording(),
                          .cpu_ns = jlt_process_usage_of(0).cpu_ns};
    jlt_drop_counts(the.dropped);
    the.start = the.latest = jlt_now();
    is_open = true;
    pthread_mutex_unlock(&lock);
    jlt_start();
    return 0;
}

static void write_process(uint64_t began) {
    jlt_process_origin origin = {.date = began};
    append(jlt_process_record(the.start, began, origin));
    jlt_process_usage usage = jlt_process_usage_of(0);
    usage.cpu_ns -= the.cpu_ns;
    jlt_buffer record = jlt_record_begin(JLT_RECORD_USAGE);
    jlt_put_usage(&record, began + (the.latest - the.start), usage, JLT_ENDING_NONE);
    append(record);
}

/* Returns their sum. */
static uint64_t write_losses(void) {
    uint64_t counts[JLT_LOSS_SLOTS] = {0}, sum = 0;
    jlt_drop_counts(counts);
    for (jlt_loss loss = 0; loss < JLT_LOSS_KINDS; loss++) {
        counts[loss] = loss == JLT_LOSS_PROFILE ? 0 : counts[loss] - the.dropped[loss];
        sum += counts[loss];
    }
    append(jlt_losses_record(0, false, counts));
    return sum;
}

static void write_end(uint64_t dropped) {
    jlt_buffer end = jlt_record_begin(JLT_RECORD_END);
    jlt_put_varint(&end, the.latest);
    jlt_put_varint(&end, dropped);
    for (uint32_t thread = 1; thread < JLT_ITEM_COUNT(the.lanes, lane); thread++) {
        lane *each = &JLT_ITEMS(the.lanes, lane)[thread];
        if (!each->is_listed)
            continue;
        jlt_buffer record = begin_events(thread);
        for (; each->depth; each->depth--)
            put_event(&record, each, the.latest,
                      (const uint32_t[JLT_MAX_EVENT_WORDS]){JLT_EVENT_END});
        append(record);
        jlt_put_varint(&end, thread);
        jlt_put_varint(&end, each->words);
    }
    jlt_put_varint(&end, 0);
    append(end);
}

/* The head and the process come first in a file, and are known last. */
static jlt_buffer assemble(void) {
    jlt_buffer body = the.out;
    jlt_profile_plan plan = {
        .pid = getpid(), .id = jlt_random_id(), .set_id = jlt_random_id(), .folder = ""};
    the.out = jlt_profile_head_bytes(&plan, "");
    write_process(jlt_date_now() - (jlt_now() - the.start));
    jlt_put_bytes(&the.out, body.data, body.size);
    the.out.failed |= body.failed;
    free(body.data);
    for (uint32_t id = 1; jlt_registry_has(JLT_FACTS, id); id++)
        own_id(JLT_FACTS, id);
    append(jlt_name_record(JLT_FACTS, ++the.name_counts[JLT_FACTS],
                           &(jlt_name){.fact = {JLT_FACT_WINDOW, "yes"}}));
    write_end(write_losses());
    return the.out;
}

jlt_buffer jlt_window_close(void) {
    JLT_ENTER_OR_RETURN((jlt_buffer){.failed = true});
    if (!is_open)
        return (jlt_buffer){.failed = true};
    uint64_t now = jlt_now();
    if (!the.was_recording)
        jlt_stop();
    catch_up(the.was_recording);
    pthread_mutex_lock(&lock);
    is_open = false;
    the.latest = now > the.latest ? now : the.latest;
    jlt_buffer profile = assemble();
    free(the.lanes.data);
    for (jlt_name_kind kind = 0; kind < JLT_NAME_KINDS; kind++)
        free(the.ids[kind].data);
    the = (struct window){0};
    pthread_mutex_unlock(&lock);
    is_taken = false;
    return profile;
}

void jlt_window_forget(void) {
    pthread_mutex_init(&lock, NULL);
    is_open = is_taken = false;
}
