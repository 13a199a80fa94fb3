#include "jl_timing/records.h"

jlt_buffer jlt_record_begin(jlt_record_type type) {
    jlt_buffer record = {0};
    jlt_put_bytes(&record, &(jlt_record_header){.type = type}, sizeof(jlt_record_header));
    return record;
}

void jlt_record_seal(jlt_buffer *record) {
    jlt_put_bytes(record, "\0\0\0", -record->size % 4);
    size_t length = record->size - sizeof(jlt_record_header);
    if (!(record->failed |= length > UINT32_MAX))
        ((jlt_record_header *)record->data)->length = (uint32_t)length;
}

jlt_buffer jlt_name_record(jlt_name_kind kind, uint32_t id, const jlt_name *name) {
    jlt_buffer record = jlt_record_begin(JLT_RECORD_NAME);
    jlt_put_varint(&record, kind);
    jlt_put_varint(&record, id);
    jlt_put_varint(&record, (uint64_t)name->line);
    for (int i = 0; i < JLT_NAME_PARTS; i++)
        jlt_put_string(&record, name->parts[i]);
    return record;
}

jlt_buffer jlt_losses_record(uint32_t error, bool buffered, const uint64_t *dropped) {
    jlt_buffer record = jlt_record_begin(JLT_RECORD_LOSSES);
    jlt_put_varint(&record, error);
    jlt_put_varint(&record, buffered);
    for (unsigned loss = 0; loss < JLT_LOSS_SLOTS; loss++) {
        if (dropped[loss]) {
            jlt_put_varint(&record, loss + 1);
            jlt_put_varint(&record, dropped[loss]);
        }
    }
    jlt_put_varint(&record, 0);
    return record;
}

jlt_buffer jlt_notice_record(bool is_loss, const char *text) {
    jlt_buffer record = jlt_record_begin(JLT_RECORD_NOTICE);
    jlt_put_varint(&record, is_loss);
    jlt_put_string(&record, text);
    jlt_record_seal(&record);
    return record;
}
