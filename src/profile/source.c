#include "profile/source.h"

#include "jl_timing/profile_file.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <zstd.h>

bool jlt_source_damaged(jlt_source *source, const char *what) {
    if (!*source->error) {
        snprintf(source->error, sizeof source->error,
                 "the profile is damaged at offset %" PRIu64 ": %s", source->offset, what);
        source->damaged = true;
    }
    return false;
}

bool jlt_source_failed(jlt_source *source, int error) {
    if (!*source->error)
        snprintf(source->error, sizeof source->error, "%s", strerror(error));
    return false;
}

bool jlt_source_read(jlt_source *source, uint64_t offset, void *bytes, size_t size) {
    if (size == 0)
        return true;
    if (source->tail.size && offset >= source->file_end) {
        memcpy(bytes, source->tail.data + (offset - source->file_end), size);
        return true;
    }
    if (((uint64_t)ftello(source->file) == offset ||
         fseeko(source->file, (off_t)offset, SEEK_SET) == 0) &&
        fread(bytes, 1, size, source->file) == size)
        return true;
    return feof(source->file) ? jlt_source_damaged(source, "the file shrank while it was read")
                              : jlt_source_failed(source, errno);
}

bool jlt_source_next(jlt_source *source, jlt_range *range, jlt_record *record) {
    if (range->at >= range->end || *source->error)
        return false;
    source->offset = range->at;
    uint64_t left = range->end - range->at;
    jlt_record_header header = {0};
    if (left >= sizeof header && !jlt_source_read(source, range->at, &header, sizeof header))
        return false;
    if (memcmp(&header, JLT_PROFILE_MAGIC, sizeof header) == 0)
        return jlt_source_damaged(source, "another profile starts there; keep them apart");
    if (header.type && header.length % 4)
        return jlt_source_damaged(source, "a record's length is no multiple of 4");
    left = header.type ? left - sizeof header : 0;
    *record = (jlt_record){.offset = range->at,
                           .type = header.type & ~(uint32_t)JLT_RECORD_COMPRESSED,
                           .length = header.length,
                           .present = header.length < left ? header.length : (uint32_t)left,
                           .compressed = header.type & JLT_RECORD_COMPRESSED,
                           .cut = !header.type || header.length > left};
    if (record->cut)
        range->end = range->at;
    else
        range->at += sizeof header + header.length;
    return true;
}

static bool make_room(jlt_source *source, jlt_buffer *buffer, size_t size) {
    if (size >= buffer->capacity) {
        free(buffer->data);
        buffer->data = malloc(size + 4096);
        buffer->capacity = buffer->data ? size + 4096 : 0;
    }
    buffer->size = size;
    return buffer->data || jlt_source_failed(source, ENOMEM);
}

static bool decompress(jlt_source *source) {
    uint32_t lead[2] = {0};
    const jlt_buffer *packed = &source->packed;
    if (packed->size >= sizeof lead)
        memcpy(lead, packed->data, sizeof lead);
    if (!lead[1] || lead[1] % 4 || lead[1] > JLT_MOST_COMPRESSED_BYTES)
        return jlt_source_damaged(source, "a compressed record has a wrong length");
    if (!make_room(source, &source->content, lead[1]) ||
        (!source->zstd && !(source->zstd = ZSTD_createDCtx())))
        return jlt_source_failed(source, ENOMEM);
    const uint8_t *frame = packed->data + sizeof lead;
    size_t size = ZSTD_findFrameCompressedSize(frame, packed->size - sizeof lead);
    if (!ZSTD_isError(size))
        size = ZSTD_decompressDCtx(source->zstd, source->content.data, lead[1], frame, size);
    return (size == lead[1] && memcmp(source->content.data, lead, sizeof *lead) == 0) ||
           jlt_source_damaged(source, "a compressed record does not match its checksum");
}

bool jlt_source_load(jlt_source *source, const jlt_record *record, jlt_cursor *content) {
    source->offset = record->offset;
    jlt_buffer *into = record->compressed ? &source->packed : &source->content;
    *content = (jlt_cursor){0};
    if (!make_room(source, into, record->present) ||
        !jlt_source_read(source, record->offset + sizeof(jlt_record_header), into->data,
                         record->present) ||
        (record->compressed && !decompress(source)))
        return false;
    *content = (jlt_cursor){source->content.data, source->content.data + source->content.size, 0};
    return true;
}

static bool visit_note(jlt_source *source, uint32_t type, jlt_cursor content,
                       jlt_note_visitor *visit, void *context) {
    return (visit(type, &content, context) && !content.failed && !*source->error) ||
           jlt_source_damaged(source, "a record is malformed");
}

bool jlt_source_visit_notes(jlt_source *source, const jlt_record *record, jlt_note_visitor *visit,
                            void *context) {
    jlt_cursor content;
    if (!jlt_source_load(source, record, &content))
        return false;
    if (record->type != JLT_RECORD_BUNDLE)
        return visit_note(source, record->type, content, visit, context);
    jlt_record_header note;
    size_t present = source->content.size, length = record->compressed ? present : record->length;
    for (size_t at = 0; present - at >= sizeof note; at += sizeof note + note.length) {
        memcpy(&note, content.at + at, sizeof note);
        source->offset = record->offset + (record->compressed ? 0 : sizeof note + at);
        if (!note.type || !note.length)
            break;
        if (note.length % 4 || note.length > length - at - sizeof note ||
            (note.type <= JLT_RECORD_LAST && !jlt_record_is_note(note.type)))
            return jlt_source_damaged(source, "a record does not belong in its bundle");
        if (note.length > present - at - sizeof note)
            break;
        const uint8_t *start = content.at + at + sizeof note;
        if (!visit_note(source, note.type, (jlt_cursor){start, start + note.length, false}, visit,
                        context))
            return false;
    }
    return true;
}

static void add_id(jlt_source *source, jlt_buffer *ids, uint32_t id) {
    jlt_put_bytes(ids, &id, sizeof id);
    if (!id || ids->failed)
        jlt_source_failed(source, ENOMEM);
}

jlt_name_kind jlt_source_get_name(jlt_source *source, jlt_cursor *content, jlt_names *names,
                                  jlt_buffer ids[JLT_NAME_KINDS]) {
    uint64_t kind = jlt_get_varint(content), file_id = jlt_get_varint(content);
    if (kind >= JLT_NAME_KINDS)
        return JLT_NAME_KINDS;
    jlt_name name = {.line = (int)(jlt_get_varint(content) & INT_MAX)};
    for (int i = 0; i < JLT_NAME_PARTS; i++)
        name.parts[i] = jlt_get_string(content);
    content->failed |= file_id != JLT_ITEM_COUNT(ids[kind], uint32_t) + 1;
    add_id(source, &ids[kind], jlt_name_intern(&names->of[kind], name));
    return (jlt_name_kind)kind;
}

/* Each is the distance from the one before, with the sign in the lowest bit, plus 1. */
jlt_name_kind jlt_source_get_ids(jlt_source *source, jlt_cursor *content,
                                 const jlt_buffer shared[JLT_NAME_KINDS],
                                 jlt_buffer ids[JLT_NAME_KINDS]) {
    uint64_t kind = jlt_get_varint(content), id = 0;
    if (kind >= JLT_NAME_KINDS)
        return JLT_NAME_KINDS;
    for (uint64_t step; (step = jlt_get_varint(content));) {
        id += (step - 1) >> 1 ^ -((step - 1) & 1);
        if ((content->failed = !shared || !id || id > JLT_ITEM_COUNT(shared[kind], uint32_t)))
            break;
        add_id(source, &ids[kind], JLT_ITEMS(shared[kind], uint32_t)[id - 1]);
    }
    return (jlt_name_kind)kind;
}

void jlt_ids_free(jlt_buffer ids[JLT_NAME_KINDS]) {
    for (int kind = 0; kind < JLT_NAME_KINDS; kind++)
        free(ids[kind].data);
}

bool jlt_source_enter(jlt_source *source, const jlt_record *section, jlt_section_head *head,
                      jlt_range *records) {
    uint64_t start = section->offset + sizeof(jlt_record_header);
    *records = (jlt_range){start + sizeof *head, start + section->present};
    if (section->compressed || section->present < sizeof *head)
        return jlt_source_damaged(source, "a section is malformed");
    return jlt_source_read(source, start, head, sizeof *head);
}

bool jlt_profile_sniff(const void *bytes, size_t size) {
    enum { SURE = 4 }; /* the rest of the magic shows a changed line end */
    return size && memcmp(bytes, JLT_PROFILE_MAGIC, size < SURE ? size : SURE) == 0;
}

static bool read_header(jlt_source *source) {
    jlt_profile_header *header = &source->head.header;
    char *error = source->error;
    size_t size = source->file_end, have = size < sizeof *header ? size : sizeof *header;
    if (!jlt_source_read(source, 0, header, have))
        return false;
    if (size == 0)
        snprintf(error, JLT_ERROR_BYTES, "the file is empty");
    else if (!jlt_profile_sniff(header, have))
        snprintf(error, JLT_ERROR_BYTES,
                 "not a jl_timing profile: offset 0 does not hold its signature");
    else if (have < sizeof *header)
        snprintf(error, JLT_ERROR_BYTES,
                 "the profile is cut short at offset %zu, inside its header", have);
    else if (memcmp(header->magic, JLT_PROFILE_MAGIC, sizeof header->magic) != 0 ||
             !header->version)
        jlt_source_damaged(source, "its header has changed, as by a copy in text mode");
    else if (header->version > JLT_PROFILE_VERSION)
        snprintf(error, JLT_ERROR_BYTES,
                 "the profile has format version %" PRIu32 ", and jl_timing " JLT_VERSION
                 " reads up to version %d: use a newer jlt",
                 header->version, JLT_PROFILE_VERSION);
    return !*error;
}

static bool read_head(jlt_source *source) {
    enum { FIXED = sizeof(jlt_profile_head) - offsetof(jlt_profile_head, id) };
    jlt_record record = {0};
    jlt_cursor content;
    if (!jlt_source_next(source, &source->records, &record) || record.cut) {
        if (!*source->error)
            snprintf(source->error, sizeof source->error,
                     "the profile is cut short at offset %" PRIu64 ", inside its header",
                     source->file_end);
        return false;
    }
    if (record.type != JLT_RECORD_HEAD || record.compressed || record.length < FIXED ||
        !jlt_source_read(source, 0, &source->head, sizeof source->head) ||
        !jlt_source_load(source, &record, &content))
        return jlt_source_damaged(source, "it lacks its first record");
    content.at += FIXED;
    source->folder = strdup(jlt_get_string(&content));
    source->entry = strdup(jlt_get_string(&content));
    if (!source->folder || !source->entry)
        return jlt_source_failed(source, ENOMEM);
    return (!content.failed && source->head.role <= JLT_ROLE_RECORDING) ||
           jlt_source_damaged(source, "a record is malformed");
}

bool jlt_source_refresh(jlt_source *source) {
    struct stat info;
    if (fstat(fileno(source->file), &info) != 0)
        return jlt_source_failed(source, errno);
    if (!S_ISREG(info.st_mode)) {
        snprintf(source->error, sizeof source->error, "a profile must be a regular file");
        return false;
    }
    fflush(source->file); /* what it has buffered may have been a record that was taken back */
    source->records.end = source->file_end = (uint64_t)info.st_size;
    return true;
}

bool jlt_source_open_head(jlt_source *source, FILE *file) {
    *source = (jlt_source){.file = file, .records.at = sizeof(jlt_profile_header)};
    return jlt_source_refresh(source) && read_header(source) &&
           (source->head.header.version == 1 || read_head(source));
}

/* The lock comes first: a writer that lets go of it later has written more by then. */
bool jlt_source_open(jlt_source *source, FILE *file, const char *path) {
    bool live = jlt_profile_has_writer(fileno(file)), opened = jlt_source_open_head(source, file);
    source->live = live;
    return opened && (source->head.header.version == 1 || source->head.role == JLT_ROLE_RECORDING ||
                      jlt_source_add_tail(source, path));
}

void jlt_source_clear(jlt_source *source) {
    void *blocks[] = {source->folder, source->entry, source->tail.data, source->content.data,
                      source->packed.data};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
    ZSTD_freeDCtx(source->zstd);
}
