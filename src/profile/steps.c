#include "profile/steps.h"

#include "jl_timing/records.h"
#include "profile/reader.h"

#include <zstd.h>

/* A build's commands repeat each other, so many are compressed together. */
enum { BATCH_BYTES = JLT_MOST_COMPRESSED_BYTES / 2 };

void jlt_steps_pack(jlt_steps_packer *packer, const jlt_profile_process *step) {
    jlt_buffer *to = &packer->pending;
    jlt_put_varint(to, step->pid);
    jlt_put_varint(to, step->parent_pid);
    jlt_put_varint(to, step->began);
    jlt_put_usage(to, step->last_seen, step->usage,
                  step->has_status    ? JLT_ENDING_STATUS + (uint64_t)step->status
                  : step->seen_to_end ? JLT_ENDING_SEEN
                                      : JLT_ENDING_NONE);
    jlt_put_varint(to, step->core_wait_ns);
    jlt_put_string(to, step->command);
    jlt_put_string(to, step->short_command);
    if (to->size >= BATCH_BYTES)
        jlt_steps_flush(packer);
}

static void put_compressed(jlt_buffer *record, const jlt_buffer *content) {
    size_t room = ZSTD_compressBound(content->size);
    void *frame = content->failed ? NULL : malloc(room);
    size_t size = frame ? ZSTD_compress(frame, room, content->data, content->size, 1) : 0;
    if (!(record->failed |= !frame || ZSTD_isError(size))) {
        jlt_put_bytes(record, content->data, sizeof(uint32_t));
        jlt_put_bytes(record, &(uint32_t){(uint32_t)content->size}, sizeof(uint32_t));
        jlt_put_bytes(record, frame, size);
    }
    free(frame);
}

/* It empties `content`. The zero bytes end a list, and pad it. */
static void put_record(jlt_buffer *records, jlt_record_type type, jlt_buffer *content) {
    jlt_put_bytes(content, "\0\0\0", 4 - content->size % 4);
    jlt_buffer record = {0};
    jlt_put_bytes(&record, &(jlt_record_header){.type = (uint32_t)type | JLT_RECORD_COMPRESSED},
                  sizeof(jlt_record_header));
    put_compressed(&record, content);
    jlt_record_seal(&record);
    if (!(records->failed |= record.failed))
        jlt_put_bytes(records, record.data, record.size);
    free(record.data);
    free(content->data);
    *content = (jlt_buffer){0};
}

void jlt_steps_flush(jlt_steps_packer *packer) {
    if (packer->pending.size || packer->pending.failed)
        put_record(&packer->records, JLT_RECORD_STEPS, &packer->pending);
}

bool jlt_steps_next(jlt_cursor *content, jlt_profile_process *step) {
    uint64_t pid = jlt_get_varint(content);
    if (!pid)
        return false;
    uint64_t parent_pid = jlt_get_varint(content), began = jlt_get_varint(content);
    *step = jlt_get_usage(content);
    step->pid = pid;
    step->parent_pid = parent_pid;
    step->began = began;
    step->core_wait_ns = jlt_get_varint(content);
    step->command = jlt_get_string(content);
    step->short_command = jlt_get_string(content);
    return !content->failed;
}

void jlt_trace_pack(jlt_buffer *records, const jlt_stored_trace *trace, FILE *content) {
    char *bytes = malloc(BATCH_BYTES);
    records->failed |= !bytes;
    for (uint64_t offset = 0; bytes && !feof(content) && !ferror(content);) {
        size_t size = fread(bytes, 1, BATCH_BYTES, content);
        jlt_buffer piece = {0};
        jlt_put_varint(&piece, trace->pid);
        jlt_put_varint(&piece, trace->date);
        jlt_put_string(&piece, trace->path);
        jlt_put_varint(&piece, offset);
        jlt_put_varint(&piece, size);
        jlt_put_bytes(&piece, bytes, size);
        put_record(records, JLT_RECORD_TRACE, &piece);
        offset += size;
    }
    free(bytes);
}

jlt_trace_piece jlt_trace_piece_get(jlt_cursor *content) {
    jlt_trace_piece piece = {.of.pid = jlt_get_varint(content)};
    piece.of.date = jlt_get_varint(content);
    piece.of.path = jlt_get_string(content);
    piece.offset = jlt_get_varint(content);
    piece.size = jlt_get_varint(content);
    piece.bytes = content->at;
    content->failed |= piece.size > (uint64_t)(content->end - content->at);
    return piece;
}

static bool unpack_piece(jlt_source *source, const jlt_record *record, FILE *out) {
    jlt_cursor content;
    if (record->cut || record->type != JLT_RECORD_TRACE ||
        !jlt_source_load(source, record, &content))
        return false;
    jlt_trace_piece piece = jlt_trace_piece_get(&content);
    return !content.failed && fwrite(piece.bytes, 1, piece.size, out) == piece.size;
}

bool jlt_trace_unpack(FILE *recording, const jlt_stored_trace *trace, FILE *out) {
    jlt_source source;
    bool whole = jlt_source_open(&source, recording, NULL);
    source.records.at = trace->first;
    for (jlt_record record; whole && source.records.at <= trace->last;)
        whole = jlt_source_next(&source, &source.records, &record) &&
                unpack_piece(&source, &record, out);
    jlt_source_clear(&source);
    return whole && fflush(out) == 0;
}
