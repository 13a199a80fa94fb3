#include "jl_timing/clock.h"
#include "profile/reader.h"

#include <limits.h>
#include <string.h>

uint32_t jlt_reader_get_id(const jlt_reader *reader, jlt_name_kind kind, jlt_cursor *content) {
    uint32_t id = 0;
    if (!jlt_reader_map(reader, kind, jlt_get_varint(content), &id))
        content->failed = true;
    return id;
}

uint64_t jlt_reader_saw_time(jlt_reader *reader, uint64_t time) {
    if (time > reader->profile->end)
        reader->profile->end = time;
    return time;
}

/* Under an empty key, so that no text can pass for a fact. */
static uint32_t keep_texts(jlt_source *source, const jlt_profile_sink *sink, const char *first,
                           const char *second) {
    uint32_t id =
        jlt_name_intern(&sink->names->of[JLT_FACTS], (jlt_name){.parts = {NULL, first, second}});
    if (!id)
        jlt_source_failed(source, ENOMEM);
    return id;
}

const char *jlt_source_keep(jlt_source *source, const jlt_profile_sink *sink, const char *text) {
    return jlt_name_get(&sink->names->of[JLT_FACTS], keep_texts(source, sink, text, NULL))
        ->parts[1];
}

static const char *get_text(jlt_reader *reader, jlt_cursor *content) {
    return jlt_source_keep(reader->source, reader->sink, jlt_get_string(content));
}

/* Version 1 has only the first four fields, and at most three bytes of padding after them. */
static void read_process(jlt_reader *reader, jlt_cursor *content) {
    jlt_profile *profile = reader->profile;
    profile->process.pid = jlt_get_varint(content);
    profile->process.parent_pid = jlt_get_varint(content);
    profile->start = profile->end = jlt_get_varint(content);
    profile->start_date = jlt_get_varint(content);
    if (content->end - content->at < 4)
        return;
    profile->process.began = jlt_get_varint(content);
    jlt_get_varint(content); /* the same in ticks */
    profile->process.short_command = get_text(reader, content);
    profile->process.forked = content->at < content->end && jlt_get_varint(content);
}

jlt_profile_process jlt_get_usage(jlt_cursor *content) {
    jlt_profile_process process = {.last_seen = jlt_get_varint(content)};
    process.usage.cpu_ns = jlt_get_varint(content);
    process.usage.peak_bytes = jlt_get_varint(content);
    uint64_t ending = jlt_get_varint(content);
    process.seen_to_end = ending >= JLT_ENDING_SEEN;
    process.has_status = ending >= JLT_ENDING_STATUS;
    process.status = process.has_status ? (uint16_t)(ending - JLT_ENDING_STATUS) : 0;
    return process;
}

static void raise_to(uint64_t *value, uint64_t least) {
    *value = *value < least ? least : *value;
}

void jlt_profile_update(jlt_profile *profile, const jlt_profile_process *more) {
    jlt_profile_process *known = &profile->process;
    raise_to(&known->began, more->began);
    raise_to(&known->last_seen, more->last_seen);
    raise_to(&known->usage.cpu_ns, more->usage.cpu_ns);
    raise_to(&known->usage.peak_bytes, more->usage.peak_bytes);
    known->seen_to_end |= more->seen_to_end;
    if (more->has_status) {
        known->has_status = true;
        known->status = more->status;
    }
    if (profile->state != JLT_PROFILE_FINISHED && known->last_seen > profile->start_date)
        raise_to(&profile->end, profile->start + (known->last_seen - profile->start_date));
}

static void read_losses(jlt_profile *profile, jlt_cursor *content) {
    profile->has_losses = true;
    profile->write_error = (int)(jlt_get_varint(content) & INT_MAX);
    profile->buffered = jlt_get_varint(content);
    uint64_t sum = 0;
    for (uint64_t kind; (kind = jlt_get_varint(content));) {
        uint64_t count = jlt_get_varint(content);
        sum += count;
        if (kind <= JLT_LOSS_KINDS)
            profile->dropped_by[kind - 1] = count;
    }
    raise_to(&profile->dropped, sum);
}

static void add_entry(jlt_reader *reader, uint64_t thread, const jlt_record *record,
                      uint64_t position) {
    jlt_put_bytes(&reader->entries, &(jlt_thread_entry){(uint32_t)thread, *record, position},
                  sizeof(jlt_thread_entry));
}

static void read_thread(jlt_reader *reader, jlt_cursor *content) {
    jlt_profile_thread thread = {.id = (uint32_t)jlt_get_varint(content)};
    thread.os_id = jlt_get_varint(content);
    thread.parent = (uint32_t)jlt_get_varint(content);
    thread.start = jlt_reader_saw_time(reader, jlt_get_varint(content));
    thread.name = get_text(reader, content);
    jlt_put_bytes(&reader->threads, &thread, sizeof thread);
}

/* The records that start with the time and the count of drops. */
static void read_progress(jlt_reader *reader, const jlt_record *record, jlt_cursor *content) {
    uint64_t time = jlt_reader_saw_time(reader, jlt_get_varint(content));
    raise_to(&reader->profile->dropped, jlt_get_varint(content));
    if (record->type == JLT_RECORD_RESET || record->type == JLT_RECORD_END) {
        *(record->type == JLT_RECORD_END ? &reader->end_at : &reader->reset_at) = record->offset;
        for (uint64_t thread; (thread = jlt_get_varint(content));)
            add_entry(reader, thread, record, jlt_get_varint(content));
        if (record->type == JLT_RECORD_RESET)
            jlt_compiles_clear(&reader->profile->compiles);
        return;
    }
    uint64_t thread = jlt_get_varint(content);
    add_entry(reader, thread, record, 0);
    if (record->type == JLT_RECORD_THREAD_END)
        jlt_put_bytes(&reader->threads, &(jlt_profile_thread){.id = (uint32_t)thread, .end = time},
                      sizeof(jlt_profile_thread));
}

static void read_compile_note(jlt_reader *reader, uint32_t type, jlt_cursor *content) {
    jlt_profile_compile compile = {.subject = jlt_reader_get_id(reader, JLT_SUBJECTS, content)};
    compile.thread = (uint32_t)jlt_get_varint(content);
    compile.start = jlt_get_varint(content);
    if (type == JLT_RECORD_IR_SIZE) {
        compile.has_ir_size = true;
        compile.ir_before = jlt_get_varint(content);
        compile.ir_after = jlt_get_varint(content);
    } else {
        uint64_t reason = jlt_get_varint(content);
        compile.has_cause = true;
        compile.reason = reason <= JLT_REASON_PRECOMPILE ? (jlt_reason)reason : JLT_REASON_UNKNOWN;
        compile.trigger = jlt_reader_get_id(reader, JLT_SUBJECTS, content);
        compile.line = (int)(jlt_get_varint(content) & INT_MAX);
        const char *file = jlt_get_string(content);
        compile.texts = keep_texts(reader->source, reader->sink, file, jlt_get_string(content));
    }
    jlt_compiles_add(&reader->profile->compiles, &compile);
}

static int compare_code(const void *a, const void *b) {
    return JLT_ORDER(((const jlt_profile_code *)a)->index, ((const jlt_profile_code *)b)->index);
}

/* Code that was loaded while nothing recorded may still move. */
static void read_code(jlt_reader *reader, uint32_t type, jlt_cursor *content) {
    jlt_profile_code code = {.index = jlt_get_varint(content)};
    uint64_t time = jlt_reader_saw_time(reader, jlt_get_varint(content));
    size_t count = JLT_ITEM_COUNT(reader->code, jlt_profile_code);
    jlt_profile_code *all = JLT_ITEMS(reader->code, jlt_profile_code), *known;
    if (type == JLT_RECORD_CODE_LOAD) {
        content->failed |= count && all[count - 1].index >= code.index;
        code.loaded = time;
        code.address = jlt_get_varint(content);
        code.size = jlt_get_varint(content);
        code.subject = jlt_reader_get_id(reader, JLT_SUBJECTS, content);
        jlt_put_bytes(&reader->code, &code, sizeof code);
    } else if (!count || !(known = bsearch(&code, all, count, sizeof code, compare_code))) {
        return;
    } else if (type == JLT_RECORD_CODE_MOVE) {
        known->address = jlt_get_varint(content);
        known->moves++;
    } else {
        known->unloaded = time;
        known->is_unloaded = true;
    }
}

static bool read_note(uint32_t type, jlt_cursor *content, void *context) {
    jlt_reader *reader = context;
    if (type == JLT_RECORD_NAME)
        jlt_source_get_name(reader->source, content, reader->sink->names, reader->ids);
    else if (type == JLT_RECORD_CAUSE || type == JLT_RECORD_IR_SIZE)
        read_compile_note(reader, type, content);
    else if (type >= JLT_RECORD_CODE_LOAD && type <= JLT_RECORD_CODE_UNLOAD)
        read_code(reader, type, content);
    else if (type == JLT_RECORD_COLLECTION || type == JLT_RECORD_INVALIDATION)
        jlt_reader_read_routines(reader, type, content);
    return true;
}

/* The first pass needs only their thread. */
static bool list_events(jlt_reader *reader, const jlt_record *record) {
    uint32_t thread;
    if (record->present < sizeof thread)
        return true;
    if (!jlt_source_read(reader->source, record->offset + sizeof(jlt_record_header), &thread,
                         sizeof thread))
        return false;
    add_entry(reader, thread, record, 0);
    return true;
}

static bool read_record(jlt_reader *reader, const jlt_record *record) {
    if (record->type == JLT_RECORD_EVENTS)
        return list_events(reader, record);
    if (record->type == JLT_RECORD_BUNDLE || jlt_record_is_note(record->type))
        return jlt_source_visit_notes(reader->source, record, read_note, reader);
    jlt_cursor content;
    if (!jlt_source_load(reader->source, record, &content))
        return false;
    switch (record->type) {
    case JLT_RECORD_PROCESS:
        read_process(reader, &content);
        break;
    case JLT_RECORD_USAGE: {
        jlt_profile_process more = jlt_get_usage(&content);
        jlt_profile_update(reader->profile, &more);
        break;
    }
    case JLT_RECORD_LOSSES:
        read_losses(reader->profile, &content);
        break;
    case JLT_RECORD_IDS:
        jlt_source_get_ids(reader->source, &content, reader->shared, reader->ids);
        break;
    case JLT_RECORD_THREAD:
        read_thread(reader, &content);
        break;
    case JLT_RECORD_CALLS:
        jlt_reader_read_routines(reader, record->type, &content);
        break;
    case JLT_RECORD_THREAD_END:
    case JLT_RECORD_CHECKPOINT:
    case JLT_RECORD_RESET:
    case JLT_RECORD_END:
        read_progress(reader, record, &content);
        break;
    default:
        break;
    }
    return content.failed ? jlt_source_damaged(reader->source, "a record is malformed")
                          : !*reader->source->error;
}

/*
 * Threads may still add records after the end record. Those do not count, and only a second profile
 * there is an error.
 */
static bool read_records(jlt_reader *reader, jlt_range range) {
    for (jlt_record record; jlt_source_next(reader->source, &range, &record);) {
        if (reader->end_at)
            continue;
        bool has_parts = record.type == JLT_RECORD_EVENTS || record.type == JLT_RECORD_BUNDLE;
        if (record.cut)
            reader->profile->cut_at = record.offset;
        if ((!record.cut || (has_parts && !record.compressed)) && !read_record(reader, &record))
            return false;
    }
    return !*reader->source->error;
}

/* Through pointers, whose order keeps the records of one thread as the file had them. */
static int compare_threads(const void *a, const void *b) {
    const jlt_profile_thread *x = *(void *const *)a, *y = *(void *const *)b;
    return x->id != y->id ? JLT_ORDER(x->id, y->id) : JLT_ORDER(x, y);
}

static void join_thread(jlt_profile *profile, const jlt_profile_thread *more) {
    jlt_profile_thread *known = profile->threads + profile->thread_count;
    if (!profile->thread_count || (--known)->id != more->id) {
        known = &profile->threads[profile->thread_count++];
        *known = *more;
        known->name = "";
    }
    if (more->name) {
        known->name = more->name;
        known->parent = more->parent;
    } else {
        known->end = more->end;
    }
}

static bool hand_over_threads(const jlt_buffer *parts, jlt_profile *profile) {
    size_t count = JLT_ITEM_COUNT(*parts, jlt_profile_thread);
    const void **order = calloc(count + 1, sizeof *order);
    profile->threads = order && !parts->failed ? calloc(count + 1, sizeof *profile->threads) : NULL;
    if (profile->threads) {
        for (size_t i = 0; i < count; i++)
            order[i] = &JLT_ITEMS(*parts, jlt_profile_thread)[i];
        qsort((void *)order, count, sizeof *order, compare_threads);
        for (size_t i = 0; i < count; i++)
            join_thread(profile, order[i]);
    }
    free((void *)order);
    return profile->threads;
}

/* It is called before the spans too, since who follows them needs to know whose they are. */
static bool hand_over_facts(const jlt_reader *reader, jlt_profile *profile) {
    free((void *)profile->facts);
    profile->fact_count = 0;
    size_t count = JLT_ITEM_COUNT(reader->ids[JLT_FACTS], uint32_t);
    if (!(profile->facts = (const jlt_name **)calloc(count + 1, sizeof(const jlt_name *))))
        return false;
    for (size_t i = 0; i < count; i++) {
        const jlt_name *fact = jlt_name_get(&reader->sink->names->of[JLT_FACTS],
                                            JLT_ITEMS(reader->ids[JLT_FACTS], uint32_t)[i]);
        profile->facts[profile->fact_count++] = fact;
        if (strcmp(fact->fact.key, JLT_FACT_COMMAND) == 0)
            profile->process.command = fact->fact.value;
    }
    return true;
}

static bool hand_over(jlt_reader *reader) {
    jlt_profile *profile = reader->profile;
    if (!hand_over_threads(&reader->threads, profile) || !hand_over_facts(reader, profile) ||
        !jlt_compiles_seal(&profile->compiles, &reader->sink->names->of[JLT_FACTS]) ||
        reader->open_blocks.failed || reader->code.failed)
        return false;
    profile->open_blocks = JLT_ITEMS(reader->open_blocks, jlt_open_block);
    profile->open_block_count = JLT_ITEM_COUNT(reader->open_blocks, jlt_open_block);
    profile->code = JLT_ITEMS(reader->code, jlt_profile_code);
    profile->code_count = JLT_ITEM_COUNT(reader->code, jlt_profile_code);
    reader->open_blocks = reader->code = (jlt_buffer){0};
    return true;
}

bool jlt_process_read(jlt_source *source, jlt_range records, const jlt_buffer *shared,
                      const jlt_profile_sink *sink, jlt_profile *profile) {
    *profile = (jlt_profile){0};
    jlt_reader reader = {.source = source, .sink = sink, .profile = profile, .shared = shared};
    bool whole = read_records(&reader, records) &&
                 (hand_over_facts(&reader, profile) || jlt_source_failed(source, ENOMEM)) &&
                 jlt_replay_threads(&reader) &&
                 (hand_over(&reader) || jlt_source_failed(source, ENOMEM));
    profile->state = reader.end_at             ? JLT_PROFILE_FINISHED
                     : source->live && !shared ? JLT_PROFILE_LIVE
                                               : JLT_PROFILE_UNFINISHED;
    uint64_t now = profile->state == JLT_PROFILE_LIVE ? jlt_date_now() : 0;
    jlt_profile_update(profile, &(jlt_profile_process){.last_seen = now});
    jlt_buffer *buffers[] = {&reader.entries, &reader.threads, &reader.open_blocks, &reader.code};
    for (size_t i = 0; i < sizeof buffers / sizeof(jlt_buffer *); i++)
        free(buffers[i]->data);
    jlt_ids_free(reader.ids);
    return whole;
}

void jlt_profile_free(jlt_profile *profile) {
    free((void *)profile->facts);
    free(profile->threads);
    free(profile->open_blocks);
    free(profile->code);
    jlt_compiles_clear(&profile->compiles);
    jlt_profile_routines_free(&profile->routines);
    *profile = (jlt_profile){0};
}
