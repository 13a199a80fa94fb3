#include "jl_timing/bytes.h"

#include <stdlib.h>
#include <string.h>

void jlt_put_bytes(jlt_buffer *buffer, const void *bytes, size_t size) {
    if (buffer->failed || size == 0)
        return;
    if (size > buffer->capacity - buffer->size) {
        size_t capacity = 2 * buffer->size + size + 128;
        uint8_t *data = realloc(buffer->data, capacity);
        if (!data) {
            buffer->failed = true;
            return;
        }
        buffer->data = data;
        buffer->capacity = capacity;
    }
    memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
}

void jlt_put_varint(jlt_buffer *buffer, uint64_t value) {
    uint8_t bytes[JLT_VARINT_MAX];
    jlt_put_bytes(buffer, bytes, (size_t)(jlt_varint_write(bytes, value) - bytes));
}

void jlt_put_string(jlt_buffer *buffer, const char *text) {
    text = text ? text : "";
    jlt_put_bytes(buffer, text, strlen(text) + 1);
}

const char *jlt_get_string(jlt_cursor *cursor) {
    const char *text = (const char *)cursor->at;
    const uint8_t *end =
        cursor->at < cursor->end ? memchr(text, 0, (size_t)(cursor->end - cursor->at)) : NULL;
    if (!end) {
        cursor->failed = true;
        return "";
    }
    cursor->at = end + 1;
    return text;
}
