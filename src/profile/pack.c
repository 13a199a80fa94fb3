#include "profile/pack.h"

#include "jl_timing/records.h"
#include "jl_timing/supervisor.h"
#include "profile/source.h"

#include <string.h>
#include <zstd.h>

enum { LEAST_TO_COMPRESS = 128, BUNDLE_BYTES = 256 << 10 };

typedef struct job {
    jlt_packer *packer;
    jlt_source *source;
    jlt_packed *packed;
    jlt_buffer shared[JLT_NAME_KINDS]; /* our ids for those of a recording that is being packed */
    jlt_buffer ids[JLT_NAME_KINDS];    /* and for those of the process in hand */
    jlt_buffer notes, body, sections, frame;
} job;

static void put_plain(jlt_buffer *out, uint32_t type, const void *content, size_t size) {
    out->failed |= size > UINT32_MAX - 3;
    jlt_record_header header = {(uint32_t)(size + -size % 4), type};
    jlt_put_bytes(out, &header, sizeof header);
    jlt_put_bytes(out, content, size);
    jlt_put_bytes(out, "\0\0\0", -size % 4);
}

/* Returns the size of the frame, or 0 if it is not worth having. */
static size_t compress(job *j, const void *content, size_t size) {
    if (size < LEAST_TO_COMPRESS || size > JLT_MOST_COMPRESSED_BYTES)
        return 0;
    if (!j->packer->zstd && (j->packer->zstd = ZSTD_createCCtx())) {
        ZSTD_CCtx_setParameter(j->packer->zstd, ZSTD_c_compressionLevel, 1);
        ZSTD_CCtx_setParameter(j->packer->zstd, ZSTD_c_checksumFlag, 1);
    }
    j->frame.size = 0;
    jlt_put_bytes(&j->frame, content, size);
    if (!j->packer->zstd || j->frame.failed)
        return 0;
    memcpy(j->frame.data + sizeof(uint32_t), &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
    size_t frame = ZSTD_compress2(j->packer->zstd, j->frame.data + JLT_COMPRESSED_LEAD,
                                  size - JLT_COMPRESSED_LEAD, content, size);
    return ZSTD_isError(frame) ? 0 : JLT_COMPRESSED_LEAD + frame;
}

/* The size is a multiple of 4. */
static void put_record(job *j, jlt_buffer *out, uint32_t type, const void *content, size_t size) {
    size_t smaller = compress(j, content, size);
    if (smaller)
        put_plain(out, type | JLT_RECORD_COMPRESSED, j->frame.data, smaller);
    else
        put_plain(out, type, content, size);
}

static void end_bundle(job *j, jlt_buffer *out) {
    if (j->notes.size)
        put_record(j, out, JLT_RECORD_BUNDLE, j->notes.data, j->notes.size);
    out->failed |= j->notes.failed;
    j->notes.size = 0;
}

static void put_note(job *j, jlt_buffer *out, uint32_t type, const void *content, size_t size) {
    put_plain(&j->notes, type, content, size);
    if (j->notes.size >= BUNDLE_BYTES)
        end_bundle(j, out);
}

static bool take_note(uint32_t type, jlt_cursor *content, void *context) {
    job *j = context;
    if (type == JLT_RECORD_NAME)
        jlt_source_get_name(j->source, content, &j->packer->names, j->ids);
    else
        put_note(j, &j->body, type, content->at, (size_t)(content->end - content->at));
    return true;
}

static bool take_shared_name(uint32_t type, jlt_cursor *content, void *context) {
    job *j = context;
    if (type == JLT_RECORD_NAME)
        jlt_source_get_name(j->source, content, &j->packer->names, j->shared);
    return true;
}

static bool copy_record(job *j, const jlt_record *record, jlt_buffer *out) {
    jlt_cursor content;
    if (!jlt_source_load(j->source, record, &content))
        return false;
    put_record(j, out, record->type, content.at, (size_t)(content.end - content.at) & ~(size_t)3);
    return true;
}

static bool take_record(job *j, const jlt_record *record) {
    if (record->type == JLT_RECORD_BUNDLE || jlt_record_is_note(record->type))
        return jlt_source_visit_notes(j->source, record, take_note, j);
    /* Only these two give a meaning to which notes come before them. */
    if (record->type == JLT_RECORD_RESET || record->type == JLT_RECORD_END)
        end_bundle(j, &j->body);
    if (record->type != JLT_RECORD_IDS)
        return copy_record(j, record, &j->body);
    jlt_cursor content;
    if (jlt_source_load(j->source, record, &content))
        jlt_source_get_ids(j->source, &content, j->shared, j->ids);
    return (!content.failed && !*j->source->error) ||
           jlt_source_damaged(j->source, "a record is malformed");
}

static void put_ids(job *j, jlt_name_kind kind, jlt_buffer *out) {
    jlt_buffer list = {0};
    jlt_put_varint(&list, kind);
    const uint32_t *ids = JLT_ITEMS(j->ids[kind], uint32_t);
    for (size_t i = 0; i < JLT_ITEM_COUNT(j->ids[kind], uint32_t); i++) {
        int64_t step = (int64_t)ids[i] - (i ? ids[i - 1] : 0);
        jlt_put_varint(&list, (uint64_t)(step < 0 ? -2 * step - 1 : 2 * step) + 1);
    }
    jlt_put_bytes(&list, "\0\0\0\0", 4 - list.size % 4);
    if (j->ids[kind].size)
        put_record(j, out, JLT_RECORD_IDS, list.data, list.size);
    out->failed |= list.failed;
    j->ids[kind].size = 0;
    free(list.data);
}

static void put_section(job *j, jlt_section_head head) {
    jlt_buffer lead = {0};
    jlt_put_bytes(&lead, &head, sizeof head);
    for (jlt_name_kind kind = 0; kind < JLT_NAME_KINDS; kind++)
        put_ids(j, kind, &lead);
    if (lead.size + j->body.size > UINT32_MAX)
        jlt_source_failed(j->source, EFBIG);
    jlt_record_header header = {(uint32_t)(lead.size + j->body.size), JLT_RECORD_SECTION};
    jlt_put_bytes(&j->sections, &header, sizeof header);
    jlt_put_bytes(&j->sections, lead.data, lead.size);
    jlt_put_bytes(&j->sections, j->body.data, j->body.size);
    j->sections.failed |= lead.failed || j->body.failed;
    j->body.size = 0;
    j->packed->processes++;
    free(lead.data);
}

/* A failure that the head holds stays on record, whether or not there was a tail file to say so. */
static void put_ending(job *j, const jlt_buffer *usage, bool has_losses) {
    if (usage)
        put_plain(&j->body, JLT_RECORD_USAGE, usage->data, usage->size);
    if (has_losses || j->source->head.role == JLT_ROLE_RECORDING || !j->source->head.error)
        return;
    jlt_buffer record =
        jlt_losses_record(j->source->head.error, false, (uint64_t[JLT_LOSS_SLOTS]){0});
    jlt_record_seal(&record);
    jlt_put_bytes(&j->body, record.data, record.size);
    j->body.failed |= record.failed;
    free(record.data);
}

static bool pack_process(job *j, jlt_section_head head, jlt_range range, const jlt_buffer *usage) {
    bool ended = false, has_losses = false;
    for (jlt_record record; !ended && jlt_source_next(j->source, &range, &record);) {
        bool has_parts = record.type == JLT_RECORD_EVENTS || record.type == JLT_RECORD_BUNDLE;
        if (record.cut && (!has_parts || record.compressed))
            break;
        if (!take_record(j, &record))
            return false;
        ended = record.type == JLT_RECORD_END;
        has_losses |= record.type == JLT_RECORD_LOSSES;
    }
    end_bundle(j, &j->body);
    if (!ended)
        put_ending(j, usage, has_losses);
    put_section(j, head);
    return !*j->source->error;
}

static void put_loss(job *j, const char *text) {
    jlt_buffer record = jlt_notice_record(true, text);
    jlt_put_bytes(&j->sections, record.data, record.size);
    j->sections.failed |= record.failed;
    free(record.data);
}

static bool pack_recording(job *j) {
    bool closed = false;
    for (jlt_record record;
         jlt_source_next(j->source, &j->source->records, &record) && !record.cut;) {
        jlt_section_head head;
        jlt_range range;
        if (record.type == JLT_RECORD_CLOSE)
            closed = true;
        else if (record.type == JLT_RECORD_BUNDLE)
            jlt_source_visit_notes(j->source, &record, take_shared_name, j);
        else if (record.type != JLT_RECORD_SECTION)
            copy_record(j, &record, &j->sections);
        else if (jlt_source_enter(j->source, &record, &head, &range))
            pack_process(j, head, range, NULL);
    }
    if (!closed || j->source->head.error)
        put_loss(j, "a recording that was made inside this one is not whole");
    return !*j->source->error;
}

static void put_new_names(job *j, jlt_buffer *out) {
    for (jlt_name_kind kind = 0; kind < JLT_NAME_KINDS; kind++) {
        const jlt_name_set *set = &j->packer->names.of[kind];
        for (uint32_t id = j->packer->written[kind] + 1; id <= jlt_name_count(set); id++) {
            jlt_buffer record = jlt_name_record(kind, id, jlt_name_get(set, id));
            if (!(out->failed |= record.failed))
                put_note(j, out, JLT_RECORD_NAME, record.data + sizeof(jlt_record_header),
                         record.size - sizeof(jlt_record_header));
            free(record.data);
        }
    }
    end_bundle(j, out);
}

static void end_job(job *j) {
    jlt_source_clear(j->source);
    jlt_ids_free(j->shared);
    jlt_ids_free(j->ids);
    void *blocks[] = {j->notes.data, j->body.data, j->sections.data, j->frame.data};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        free(blocks[i]);
}

bool jlt_pack(jlt_packer *packer, FILE *file, const char *path, const jlt_buffer *usage,
              jlt_packed *packed) {
    *packed = (jlt_packed){0};
    jlt_source source;
    job j = {.packer = packer, .source = &source, .packed = packed};
    if (jlt_source_open(&source, file, path) &&
        (source.head.role == JLT_ROLE_RECORDING
             ? pack_recording(&j)
             : pack_process(&j, (jlt_section_head){source.head.id, source.head.pid, 0},
                            source.records, usage))) {
        free(j.body.data);
        j.body = (jlt_buffer){0};
        put_new_names(&j, &packed->records);
        jlt_put_bytes(&packed->records, j.sections.data, j.sections.size);
        if (packed->records.failed || j.sections.failed)
            jlt_source_failed(&source, ENOMEM);
    }
    memcpy(packed->error, source.error, sizeof source.error);
    end_job(&j);
    return !*packed->error;
}

void jlt_packer_commit(jlt_packer *packer) {
    for (jlt_name_kind kind = 0; kind < JLT_NAME_KINDS; kind++)
        packer->written[kind] = jlt_name_count(&packer->names.of[kind]);
}

bool jlt_packer_resume(jlt_packer *packer, FILE *file, uint64_t *end, jlt_section_visitor *visit,
                       void *context) {
    jlt_source source;
    job j = {.packer = packer, .source = &source};
    jlt_source_open(&source, file, NULL);
    for (jlt_record record; jlt_source_next(&source, &source.records, &record) && !record.cut;) {
        jlt_section_head head;
        jlt_range range;
        if (record.type == JLT_RECORD_BUNDLE)
            jlt_source_visit_notes(&source, &record, take_shared_name, &j);
        else if (record.type == JLT_RECORD_SECTION &&
                 jlt_source_enter(&source, &record, &head, &range))
            visit(head.id, context);
    }
    *end = source.records.at;
    jlt_packer_commit(packer);
    bool whole = !*source.error;
    end_job(&j);
    return whole;
}

void jlt_packer_clear(jlt_packer *packer) {
    jlt_names_free(&packer->names);
    ZSTD_freeCCtx(packer->zstd);
    *packer = (jlt_packer){0};
}
