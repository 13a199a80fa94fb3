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

void jlt_steps_flush(jlt_steps_packer *packer) {
    jlt_buffer *content = &packer->pending;
    if (!content->size && !content->failed)
        return;
    jlt_put_bytes(content, "\0\0\0", 4 - content->size % 4); /* the list's end, and padding */
    jlt_buffer record = jlt_record_begin(JLT_RECORD_STEPS | JLT_RECORD_COMPRESSED);
    put_compressed(&record, content);
    jlt_record_seal(&record);
    if (!(packer->records.failed |= record.failed))
        jlt_put_bytes(&packer->records, record.data, record.size);
    free(record.data);
    free(content->data);
    *content = (jlt_buffer){0};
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
