#include "jl_timing/clock.h"
#include "jl_timing/profile_write.h"
#include "jl_timing/reader.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

bool jlt_reader_damaged(jlt_reader *reader, const char *what) {
    if (!*reader->profile->error)
        snprintf(reader->profile->error, sizeof reader->profile->error,
                 "the profile is damaged at offset %" PRIu64 ": %s", reader->offset, what);
    return false;
}

bool jlt_reader_failed(jlt_reader *reader, int error) {
    if (!*reader->profile->error)
        snprintf(reader->profile->error, sizeof reader->profile->error, "%s", strerror(error));
    return false;
}

static bool read_at(jlt_reader *reader, uint64_t offset, void *bytes, size_t size) {
    if (((uint64_t)ftello(reader->file) == offset ||
         fseeko(reader->file, (off_t)offset, SEEK_SET) == 0) &&
        fread(bytes, 1, size, reader->file) == size)
        return true;
    return feof(reader->file) ? jlt_reader_damaged(reader, "the file shrank while it was read")
                              : jlt_reader_failed(reader, errno);
}

bool jlt_reader_load(jlt_reader *reader, uint64_t offset, uint64_t length, jlt_cursor *content) {
    reader->offset = offset;
    if (length >= reader->content_capacity) {
        free(reader->content);
        reader->content = malloc(length + 4096);
        reader->content_capacity = reader->content ? length + 4096 : 0;
    }
    if (!reader->content) {
        jlt_reader_failed(reader, ENOMEM);
        return false;
    }
    *content = (jlt_cursor){reader->content, reader->content + length, false};
    return read_at(reader, offset + sizeof(jlt_record_header), reader->content, length);
}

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

static int get_line(jlt_cursor *content) {
    return (int)(jlt_get_varint(content) & INT_MAX);
}

/* Keeps two strings for as long as the sink's names. */
static const jlt_name *get_strings(jlt_reader *reader, jlt_cursor *content, int count) {
    jlt_name_set *set = &reader->sink->names->of[JLT_FACTS];
    jlt_name name = {0};
    for (int i = 0; i < count; i++)
        name.parts[i] = jlt_get_string(content);
    uint32_t id = jlt_name_intern(set, name);
    if (!id)
        jlt_reader_failed(reader, ENOMEM);
    return jlt_name_get(set, id);
}

static void read_process(jlt_profile *profile, jlt_cursor *content) {
    profile->pid = jlt_get_varint(content);
    profile->parent_pid = jlt_get_varint(content);
    profile->start = profile->end = jlt_get_varint(content);
    profile->start_date = jlt_get_varint(content);
}

static void read_name(jlt_reader *reader, jlt_cursor *content) {
    uint64_t kind = jlt_get_varint(content), file_id = jlt_get_varint(content);
    if (kind >= JLT_NAME_KINDS)
        return;
    jlt_name name = {.line = get_line(content)};
    for (int i = 0; i < JLT_NAME_PARTS; i++)
        name.parts[i] = jlt_get_string(content);
    content->failed |= file_id != JLT_ITEM_COUNT(reader->ids[kind], uint32_t) + 1;
    jlt_name_set *set = &reader->sink->names->of[kind];
    uint32_t id = jlt_name_intern(set, name);
    jlt_put_bytes(&reader->ids[kind], &id, sizeof id);
    if (!id || reader->ids[kind].failed)
        jlt_reader_failed(reader, ENOMEM);
    const jlt_name *fact = jlt_name_get(set, id);
    if (kind == JLT_FACTS)
        jlt_put_bytes(&reader->facts, (const void *)&fact, sizeof(const jlt_name *));
}

static void add_entry(jlt_reader *reader, uint64_t thread, jlt_record_type type, uint64_t length) {
    jlt_put_bytes(&reader->entries,
                  &(jlt_thread_entry){(uint32_t)thread, type, reader->offset, length},
                  sizeof(jlt_thread_entry));
}

static void read_thread(jlt_reader *reader, jlt_cursor *content) {
    jlt_profile_thread thread = {.id = (uint32_t)jlt_get_varint(content)};
    thread.os_id = jlt_get_varint(content);
    thread.parent = (uint32_t)jlt_get_varint(content);
    thread.start = jlt_reader_saw_time(reader, jlt_get_varint(content));
    thread.name = get_strings(reader, content, 1)->parts[0];
    jlt_put_bytes(&reader->threads, &thread, sizeof thread);
}

/* The records that start with the time and the count of drops. */
static void read_progress(jlt_reader *reader, jlt_record_header record, jlt_cursor *content) {
    uint64_t time = jlt_reader_saw_time(reader, jlt_get_varint(content));
    reader->profile->dropped = jlt_get_varint(content);
    if (record.type == JLT_RECORD_RESET || record.type == JLT_RECORD_END) {
        *(record.type == JLT_RECORD_END ? &reader->end_at : &reader->reset_at) = reader->offset;
        for (uint64_t thread; (thread = jlt_get_varint(content));)
            add_entry(reader, thread, record.type, jlt_get_varint(content));
        if (record.type == JLT_RECORD_RESET)
            reader->compiles.size = 0;
        return;
    }
    uint64_t thread = jlt_get_varint(content);
    add_entry(reader, thread, record.type, record.length);
    if (record.type == JLT_RECORD_THREAD_END)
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
        compile.line = get_line(content);
        const jlt_name *text = get_strings(reader, content, 2);
        compile.file = text->parts[0];
        compile.detail = text->parts[1];
    }
    jlt_put_bytes(&reader->compiles, &compile, sizeof compile);
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_code(const void *a, const void *b) {
    return ORDER(((const jlt_profile_code *)a)->index, ((const jlt_profile_code *)b)->index);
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

/* Of the two long kinds of record, the first pass needs only the start. */
static bool read_record(jlt_reader *reader, jlt_record_header record) {
    if (record.type < JLT_RECORD_PROCESS || record.type > JLT_RECORD_LAST)
        return true;
    uint32_t length = record.length;
    if ((record.type == JLT_RECORD_EVENTS || record.type == JLT_RECORD_CHECKPOINT) &&
        length > 3 * JLT_VARINT_MAX)
        length = 3 * JLT_VARINT_MAX;
    jlt_cursor content;
    if (!jlt_reader_load(reader, reader->offset, length, &content))
        return false;
    switch (record.type) {
    case JLT_RECORD_PROCESS:
        read_process(reader->profile, &content);
        break;
    case JLT_RECORD_NAME:
        read_name(reader, &content);
        break;
    case JLT_RECORD_THREAD:
        read_thread(reader, &content);
        break;
    case JLT_RECORD_EVENTS:
        if (length >= sizeof(uint32_t))
            add_entry(reader, *(const uint32_t *)content.at, record.type, record.length);
        break;
    case JLT_RECORD_CAUSE:
    case JLT_RECORD_IR_SIZE:
        read_compile_note(reader, record.type, &content);
        break;
    case JLT_RECORD_CODE_LOAD:
    case JLT_RECORD_CODE_MOVE:
    case JLT_RECORD_CODE_UNLOAD:
        read_code(reader, record.type, &content);
        break;
    case JLT_RECORD_CALLS:
    case JLT_RECORD_COLLECTION:
    case JLT_RECORD_INVALIDATION:
        jlt_reader_read_routines(reader, record.type, &content);
        break;
    default:
        read_progress(reader, record, &content);
    }
    return content.failed ? jlt_reader_damaged(reader, "a record is malformed")
                          : !*reader->profile->error;
}

/*
 * A live writer may add a record while the bundle is being copied. So this finds the finished ones
 * first, and then reads them afresh. Only the first `present` bytes are in the file.
 */
static bool read_bundle(jlt_reader *reader, uint32_t length, uint64_t present) {
    jlt_record_header record;
    jlt_cursor content;
    uint64_t start = reader->offset + sizeof record, filled = 0;
    if (!jlt_reader_load(reader, reader->offset, present, &content))
        return false;
    for (; present - filled >= sizeof record; filled += sizeof record + record.length) {
        memcpy(&record, content.at + filled, sizeof record);
        reader->offset = start + filled;
        if (!record.type || !record.length)
            break;
        if (record.length % 4 || record.length > length - filled - sizeof record ||
            (record.type <= JLT_RECORD_LAST && !jlt_record_is_note(record.type)))
            return jlt_reader_damaged(reader, "a record does not belong in its bundle");
        if (record.length > present - filled - sizeof record)
            break;
    }
    fflush(reader->file);
    for (uint64_t at = start; at < start + filled; at += sizeof record + record.length) {
        reader->offset = at;
        if (!read_at(reader, at, &record, sizeof record) || !read_record(reader, record))
            return false;
    }
    return true;
}

/*
 * Only up to the size that the file had at the start. A thread's chunk within that size was begun
 * after its earlier ones were full, so a live profile is read without gaps. Threads may still add
 * records after the end record. Those do not count, and only a second profile there is an error.
 */
static bool read_records(jlt_reader *reader, uint64_t size) {
    for (uint64_t at = sizeof(jlt_profile_header); at < size;) {
        reader->offset = at;
        jlt_record_header record = {UINT32_MAX, 0};
        if (size - at >= sizeof record && !read_at(reader, at, &record, sizeof record))
            return false;
        if (memcmp(&record, JLT_PROFILE_MAGIC, sizeof record) == 0)
            return jlt_reader_damaged(reader, "another profile starts there; keep them apart");
        at += sizeof record;
        if (reader->end_at) {
            at += record.length;
            if (record.type == 0)
                break;
            continue;
        }
        if (record.type && record.length % 4)
            return jlt_reader_damaged(reader, "a record's length is no multiple of 4");
        if (record.type == 0 || record.length > size - at) {
            reader->profile->cut_at = reader->offset;
            if (record.type == JLT_RECORD_BUNDLE)
                return read_bundle(reader, record.length, size - at);
            return record.type != JLT_RECORD_EVENTS ||
                   read_record(reader, (jlt_record_header){(uint32_t)(size - at), record.type});
        }
        if (record.type == JLT_RECORD_BUNDLE ? !read_bundle(reader, record.length, record.length)
                                             : !read_record(reader, record))
            return false;
        at += record.length;
    }
    return true;
}

bool jlt_profile_sniff(const void *bytes, size_t size) {
    enum { SURE = 4 }; /* the rest of the magic shows a changed line end */
    return size && memcmp(bytes, JLT_PROFILE_MAGIC, size < SURE ? size : SURE) == 0;
}

static bool read_header(jlt_reader *reader, uint64_t size) {
    jlt_profile_header header = {0};
    char *error = reader->profile->error;
    size_t have = size < sizeof header ? size : sizeof header, room = sizeof reader->profile->error;
    if (!read_at(reader, 0, &header, have))
        return false;
    if (size == 0)
        snprintf(error, room, "the file is empty");
    else if (!jlt_profile_sniff(&header, have))
        snprintf(error, room, "not a jl_timing profile: offset 0 does not hold its signature");
    else if (have < sizeof header)
        snprintf(error, room, "the profile is cut short at offset %zu, inside its header", have);
    else if (memcmp(header.magic, JLT_PROFILE_MAGIC, sizeof header.magic) != 0 || !header.version)
        jlt_reader_damaged(reader, "its header has changed, as by a copy in text mode");
    else if (header.version > JLT_PROFILE_VERSION)
        snprintf(error, room,
                 "the profile has format version %" PRIu32 ", and jl_timing " JLT_VERSION
                 " reads up to version %d: use a newer jlt",
                 header.version, JLT_PROFILE_VERSION);
    return !*error;
}

/* Both sorts go through pointers, whose order keeps entries with one key as the file had them. */
static int compare_threads(const void *a, const void *b) {
    const jlt_profile_thread *x = *(void *const *)a, *y = *(void *const *)b;
    return x->id != y->id ? ORDER(x->id, y->id) : ORDER(x, y);
}

static int compare_compiles(const void *a, const void *b) {
    const jlt_profile_compile *x = *(void *const *)a, *y = *(void *const *)b;
    return x->start != y->start       ? ORDER(x->start, y->start)
           : x->thread != y->thread   ? ORDER(x->thread, y->thread)
           : x->subject != y->subject ? ORDER(x->subject, y->subject)
                                      : ORDER(x, y);
}

static bool join_threads(void *into, const void *from) {
    jlt_profile_thread *known = into;
    const jlt_profile_thread *more = from;
    if (known->id != more->id)
        return false;
    if (more->name) {
        known->name = more->name;
        known->parent = more->parent;
    } else {
        known->end = more->end;
    }
    return true;
}

static bool join_compiles(void *into, const void *from) {
    jlt_profile_compile *known = into;
    const jlt_profile_compile *more = from;
    if (known->start != more->start || known->thread != more->thread ||
        known->subject != more->subject || (known->timed && more->timed))
        return false;
    if (more->timed) {
        known->timed = true;
        known->duration = more->duration;
    } else if (more->has_ir_size) {
        known->ir_before = known->has_ir_size ? known->ir_before : more->ir_before;
        known->ir_after = more->ir_after;
        known->has_ir_size = true;
    } else {
        known->has_cause = true;
        known->reason = more->reason;
        known->trigger = more->trigger;
        known->line = more->line;
        known->file = more->file;
        known->detail = more->detail;
    }
    return true;
}

/* Several records speak of one thread or compile. Returns an array with one item for each. */
static void *sort_and_join(const jlt_buffer *parts, size_t size, size_t *count,
                           int (*compare)(const void *, const void *),
                           bool (*join)(void *, const void *)) {
    size_t part_count = parts->size / size;
    void **order = calloc(part_count + 1, sizeof *order);
    char *items = order && !parts->failed ? malloc(parts->size + 1) : NULL;
    if (items) {
        for (size_t i = 0; i < part_count; i++)
            order[i] = parts->data + i * size;
        qsort(order, part_count, sizeof *order, compare);
        for (size_t i = 0; i < part_count; i++)
            if (*count == 0 || !join(items + (*count - 1) * size, order[i]))
                memcpy(items + (*count)++ * size, order[i], size);
    }
    free(order);
    return items;
}

static bool hand_over(jlt_reader *reader) {
    jlt_profile *profile = reader->profile;
    profile->threads = sort_and_join(&reader->threads, sizeof *profile->threads,
                                     &profile->thread_count, compare_threads, join_threads);
    profile->compiles = sort_and_join(&reader->compiles, sizeof *profile->compiles,
                                      &profile->compile_count, compare_compiles, join_compiles);
    if (!profile->threads || !profile->compiles || reader->facts.failed ||
        reader->open_blocks.failed || reader->code.failed)
        return jlt_reader_failed(reader, ENOMEM);
    for (size_t i = 0; i < profile->thread_count; i++)
        if (!profile->threads[i].name)
            profile->threads[i].name = "";
    for (size_t i = 0; i < profile->compile_count; i++)
        if (!profile->compiles[i].has_cause)
            profile->compiles[i].file = profile->compiles[i].detail = "";
    profile->facts = JLT_ITEMS(reader->facts, const jlt_name *);
    profile->fact_count = JLT_ITEM_COUNT(reader->facts, const jlt_name *);
    profile->open_blocks = JLT_ITEMS(reader->open_blocks, jlt_open_block);
    profile->open_block_count = JLT_ITEM_COUNT(reader->open_blocks, jlt_open_block);
    profile->code = JLT_ITEMS(reader->code, jlt_profile_code);
    profile->code_count = JLT_ITEM_COUNT(reader->code, jlt_profile_code);
    reader->facts = reader->open_blocks = reader->code = (jlt_buffer){0};
    return true;
}

static void set_state(jlt_reader *reader, bool live) {
    jlt_profile *profile = reader->profile;
    profile->state = reader->end_at ? JLT_PROFILE_FINISHED
                     : live         ? JLT_PROFILE_LIVE
                                    : JLT_PROFILE_UNFINISHED;
    if (profile->state == JLT_PROFILE_LIVE && jlt_date_now() > profile->start_date)
        jlt_reader_saw_time(reader, profile->start + (jlt_date_now() - profile->start_date));
}

bool jlt_profile_read(FILE *file, const jlt_profile_sink *sink, jlt_profile *profile) {
    *profile = (jlt_profile){0};
    jlt_reader reader = {.file = file, .sink = sink, .profile = profile};
    bool live = jlt_profile_has_writer(fileno(file));
    struct stat info;
    if (fstat(fileno(file), &info) != 0)
        return jlt_reader_failed(&reader, errno);
    if (!S_ISREG(info.st_mode)) {
        snprintf(profile->error, sizeof profile->error, "a profile must be a regular file");
        return false;
    }
    bool whole = read_header(&reader, (uint64_t)info.st_size) &&
                 read_records(&reader, (uint64_t)info.st_size) && jlt_replay_threads(&reader) &&
                 hand_over(&reader);
    set_state(&reader, live);
    jlt_buffer *buffers[] = {&reader.entries,  &reader.threads, &reader.open_blocks,
                             &reader.compiles, &reader.facts,   &reader.code};
    for (size_t i = 0; i < sizeof buffers / sizeof(jlt_buffer *); i++)
        free(buffers[i]->data);
    for (int kind = 0; kind < JLT_NAME_KINDS; kind++)
        free(reader.ids[kind].data);
    free(reader.content);
    return whole;
}

void jlt_profile_free(jlt_profile *profile) {
    free(profile->facts);
    free(profile->threads);
    free(profile->open_blocks);
    free(profile->compiles);
    free(profile->code);
    jlt_profile_routines_free(&profile->routines);
    *profile = (jlt_profile){0};
}
