/*
 * Finds the processes of a file. Those that a recording has not packed yet are still in its scratch
 * folder, where jlt record removes each only after packing it. So reading the sections, then the
 * folder, then any new sections misses none.
 */
#include "jl_timing/supervisor.h"
#include "map/map.h"
#include "profile/reader.h"
#include "profile/scratch.h"
#include "profile/steps.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NESTED_RECORDINGS = 8 };

typedef struct search {
    const jlt_profile_sink *sink;
    jlt_profile_extras *extras;
    jlt_map read; /* the ids of the processes so far */
    uint64_t file_id;
    bool out_of_memory;
    int depth;
} search;

typedef struct container {
    search *search;
    jlt_source *source;
    jlt_buffer ids[JLT_NAME_KINDS];
    uint64_t cut_at;
    bool closed;
} container;

static void add_notice(search *s, jlt_source *source, bool is_loss, const char *text) {
    jlt_notice notice = {is_loss, jlt_source_keep(source, s->sink, text)};
    jlt_put_bytes(&s->extras->notices, &notice, sizeof notice);
}

__attribute__((format(printf, 3, 4))) static void add_loss(search *s, jlt_source *source,
                                                           const char *format, ...) {
    char text[PATH_MAX + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    add_notice(s, source, true, text);
}

/* A process can be found both in the folder and packed. One of version 1 has no id. */
static bool is_new(search *s, uint64_t id) {
    bool *seen = id ? jlt_map_at(&s->read, &id, sizeof id, sizeof *seen) : &(bool){false};
    s->out_of_memory |= !seen;
    return seen && !*seen && (*seen = true);
}

/* As an inner recording's is in the outer one. A copy of a file keeps its id, and counts again. */
static bool is_in_other_file(search *s, const void *key, size_t size) {
    uint64_t *file =
        s->sink->seen ? jlt_map_at(s->sink->seen, key, size, sizeof *file) : &(uint64_t){0};
    s->out_of_memory |= !file;
    if (file && !*file)
        *file = s->file_id;
    bool repeated = file && *file != s->file_id;
    s->extras->repeats += repeated;
    return repeated;
}

/* One damaged process, as of a host that wrote over its memory, does not cost a recording the rest.
 */
static bool read_process(search *s, jlt_source *source, jlt_section_head head, jlt_range records,
                         const jlt_buffer *shared) {
    if (!is_new(s, head.id) || (head.id && is_in_other_file(s, &head.id, sizeof head.id)))
        return true;
    jlt_profile *profile = s->sink->next(s->sink->owner);
    if (!profile)
        return jlt_source_failed(source, ENOMEM);
    bool in_recording = shared || s->depth;
    if (!jlt_process_read(source, records, shared, s->sink, profile)) {
        if (!in_recording || !source->damaged)
            return false;
        char damage[JLT_ERROR_BYTES];
        memcpy(damage, source->error, sizeof damage);
        *source->error = '\0';
        source->damaged = false;
        jlt_profile_free(profile);
        profile->state = JLT_PROFILE_UNFINISHED;
        profile->damage = jlt_source_keep(source, s->sink, damage);
    }
    profile->process.pid = profile->process.pid ?: head.pid;
    if (!shared && !profile->write_error)
        profile->write_error = (int)(source->head.error & INT_MAX);
    return !*source->error;
}

static bool read_name(uint32_t type, jlt_cursor *content, void *context) {
    container *c = context;
    if (type == JLT_RECORD_NAME)
        jlt_source_get_name(c->source, content, c->search->sink->names, c->ids);
    return true;
}

static void read_command(container *c, jlt_cursor *content) {
    jlt_profile_process command = {.pid = jlt_get_varint(content)};
    command.parent_pid = jlt_get_varint(content);
    command.began = jlt_get_varint(content);
    command.command = jlt_source_keep(c->source, c->search->sink, jlt_get_string(content));
    command.short_command = jlt_source_keep(c->source, c->search->sink, jlt_get_string(content));
    const uint64_t key[] = {command.pid, command.parent_pid, command.began};
    if (!is_in_other_file(c->search, key, sizeof key))
        jlt_put_bytes(&c->search->extras->commands, &command, sizeof command);
}

static void read_command_end(container *c, jlt_cursor *content) {
    const jlt_buffer *commands = &c->search->extras->commands;
    uint64_t pid = jlt_get_varint(content);
    jlt_profile_process end = jlt_get_usage(content);
    for (size_t i = JLT_ITEM_COUNT(*commands, jlt_profile_process); i--;) {
        jlt_profile_process *command = &JLT_ITEMS(*commands, jlt_profile_process)[i];
        if (command->pid != pid)
            continue;
        jlt_profile joined = {.process = *command};
        jlt_profile_update(&joined, &end);
        *command = joined.process;
        return;
    }
}

static void read_steps(container *c, jlt_cursor *content) {
    for (jlt_profile_process step; jlt_steps_next(content, &step);) {
        const uint64_t key[] = {JLT_RECORD_STEPS, step.pid, step.parent_pid, step.began};
        if (is_in_other_file(c->search, key, sizeof key))
            continue;
        step.command = jlt_source_keep(c->source, c->search->sink, step.command);
        step.short_command = jlt_source_keep(c->source, c->search->sink, step.short_command);
        jlt_put_bytes(&c->search->extras->steps, &step, sizeof step);
    }
}

/* Only the place is kept, since the traces of a large build would not fit in memory. */
static void read_trace_piece(container *c, const jlt_record *record, jlt_cursor *content) {
    jlt_buffer *traces = &c->search->extras->traces;
    jlt_trace_piece piece = jlt_trace_piece_get(content);
    const uint64_t key[] = {JLT_RECORD_TRACE, piece.of.pid, 0, piece.of.date};
    if (c->search->depth || is_in_other_file(c->search, key, sizeof key))
        return;
    if (!piece.offset) {
        piece.of.path = jlt_source_keep(c->source, c->search->sink, piece.of.path);
        piece.of.first = record->offset;
        jlt_put_bytes(traces, &piece.of, sizeof piece.of);
    }
    size_t count = JLT_ITEM_COUNT(*traces, jlt_stored_trace);
    if (count)
        JLT_ITEMS(*traces, jlt_stored_trace)[count - 1].last = record->offset;
}

static bool read_record(container *c, const jlt_record *record) {
    jlt_section_head head;
    jlt_range records;
    jlt_cursor content;
    if (record->type == JLT_RECORD_SECTION)
        return jlt_source_enter(c->source, record, &head, &records) &&
               read_process(c->search, c->source, head, records, c->ids);
    if (record->type == JLT_RECORD_BUNDLE)
        return jlt_source_visit_notes(c->source, record, read_name, c);
    if (!jlt_source_load(c->source, record, &content))
        return false;
    if (record->type == JLT_RECORD_COMMAND) {
        read_command(c, &content);
    } else if (record->type == JLT_RECORD_COMMAND_END) {
        read_command_end(c, &content);
    } else if (record->type == JLT_RECORD_STEPS) {
        read_steps(c, &content);
    } else if (record->type == JLT_RECORD_TRACE) {
        read_trace_piece(c, record, &content);
    } else if (record->type == JLT_RECORD_NOTICE) {
        bool is_loss = jlt_get_varint(&content);
        add_notice(c->search, c->source, is_loss, jlt_get_string(&content));
    }
    c->closed |= record->type == JLT_RECORD_CLOSE;
    return !content.failed || jlt_source_damaged(c->source, "a record is malformed");
}

/* A section that is cut is still being written, or else it is all that there is of its process. */
static bool read_records(container *c, bool take_cut_section) {
    c->cut_at = 0;
    for (jlt_record record; jlt_source_next(c->source, &c->source->records, &record);) {
        c->cut_at = record.cut ? record.offset : 0;
        bool wanted = !record.cut || (take_cut_section && record.type == JLT_RECORD_SECTION &&
                                      record.present > sizeof(jlt_section_head));
        if (wanted && !read_record(c, &record))
            return false;
    }
    return !*c->source->error;
}

static bool read_source(search *s, jlt_source *source);

static bool read_entry(container *c, const char *name) {
    search *s = c->search;
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%.*s/%s", PATH_MAX, c->source->folder, name);
    FILE *file = jlt_scratch_entry_open(path);
    if (!file) {
        if (errno != ENOENT)
            add_loss(s, c->source, "cannot read %s: %s", path, strerror(errno));
        return true;
    }
    jlt_source source;
    bool opened = jlt_source_open(&source, file, path), whole = true;
    /* If it has been packed meanwhile, its tail file may have gone too. */
    if (access(path, F_OK) == 0) {
        s->depth++;
        if (!opened)
            add_loss(s, c->source, "cannot read %s: %s", path, source.error);
        else if (!(whole = read_source(s, &source)))
            memcpy(c->source->error, source.error, sizeof source.error);
        s->depth--;
    }
    jlt_source_clear(&source);
    fclose(file);
    return whole;
}

static bool read_folder(container *c) {
    search *s = c->search;
    if (s->depth == MOST_NESTED_RECORDINGS || !strstr(c->source->folder, JLT_SCRATCH_PREFIX))
        return true;
    struct dirent **entries;
    int count = jlt_scratch_list(c->source->folder, &entries);
    if (count < 0 && errno != ENOENT)
        add_loss(s, c->source, "cannot read the processes in %s: %s", c->source->folder,
                 strerror(errno));
    bool whole = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name, *only = c->source->entry;
        if (whole && jlt_scratch_is_profile(name) && (!*only || strcmp(name, only) == 0))
            whole = read_entry(c, name);
        free(entries[i]);
    }
    if (count >= 0)
        free((void *)entries);
    return whole;
}

static void say_how_it_ends(container *c) {
    const jlt_profile_head *head = &c->source->head;
    if (head->unwritten)
        add_loss(c->search, c->source,
                 "%" PRIu32 " process%s missing: the recording could not be "
                 "written: %s",
                 head->unwritten, head->unwritten == 1 ? " is" : "es are",
                 jlt_file_error((int)head->error));
    else if (head->error)
        add_loss(c->search, c->source, "the recording could not be written: %s",
                 jlt_file_error((int)head->error));
    else if (c->source->live && !c->closed)
        c->search->extras->live = true;
    else if (c->cut_at)
        add_loss(c->search, c->source, "cut short; read up to offset %" PRIu64, c->cut_at);
    else if (!c->closed)
        add_loss(c->search, c->source,
                 "unfinished: jlt record was killed, or the file was cut short");
}

static bool read_source(search *s, jlt_source *source) {
    const jlt_profile_head *head = &source->head;
    if (head->role != JLT_ROLE_RECORDING)
        return read_process(s, source, (jlt_section_head){head->id, head->pid, 0}, source->records,
                            NULL);
    container c = {.search = s, .source = source};
    bool whole = read_records(&c, false);
    if (whole && !c.closed)
        whole = read_folder(&c) && jlt_source_refresh(source) && read_records(&c, !source->live);
    if (whole)
        say_how_it_ends(&c);
    jlt_ids_free(c.ids);
    return whole && !*source->error;
}

bool jlt_profile_read(FILE *file, const char *path, const jlt_profile_sink *sink,
                      jlt_profile_extras *extras) {
    *extras = (jlt_profile_extras){0};
    search s = {.sink = sink, .extras = extras};
    jlt_source source;
    bool opened = jlt_source_open(&source, file, path);
    s.file_id = source.head.id;
    if (opened && read_source(&s, &source) &&
        (s.out_of_memory || extras->notices.failed || extras->commands.failed ||
         extras->steps.failed || extras->traces.failed))
        jlt_source_failed(&source, ENOMEM);
    memcpy(extras->error, source.error, sizeof source.error);
    jlt_source_clear(&source);
    jlt_map_clear(&s.read);
    return !*extras->error;
}

void jlt_profile_extras_free(jlt_profile_extras *extras) {
    free(extras->notices.data);
    free(extras->commands.data);
    free(extras->steps.data);
    free(extras->traces.data);
}
