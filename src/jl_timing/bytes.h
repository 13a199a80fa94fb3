/* Writing and reading varints and strings. A failure sticks, so callers check once at the end. */
#ifndef JLT_BYTES_H
#define JLT_BYTES_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JLT_VARINT_MAX = 10 };

/* Unsigned LEB128. Returns the end. */
static inline uint8_t *jlt_varint_write(uint8_t *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

/* All zero is an empty buffer. The owner frees `data`. */
typedef struct jlt_buffer {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} jlt_buffer;

/* A buffer as an array of `type`. */
#define JLT_ITEMS(buffer, type) ((type *)(buffer).data)
#define JLT_ITEM_COUNT(buffer, type) ((buffer).size / sizeof(type))

/* For comparison functions. */
#define JLT_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Each of the strings that were put into a buffer. */
#define JLT_EACH_STRING(buffer, each)                                                              \
    for (const char *(each) = (const char *)(buffer).data;                                         \
         (each) && (each) < (const char *)(buffer).data + (buffer).size;                           \
         (each) += strlen(each) + 1)

void jlt_put_bytes(jlt_buffer *buffer, const void *bytes, size_t size);
void jlt_put_varint(jlt_buffer *buffer, uint64_t value);
void jlt_put_string(jlt_buffer *buffer, const char *text); /* with its NUL; NULL is empty */

typedef struct jlt_cursor {
    const uint8_t *at, *end;
    bool failed;
} jlt_cursor;

/* Past the end these give 0 and "". The string points into the input. */
const char *jlt_get_string(jlt_cursor *cursor);

static inline uint64_t jlt_get_varint(jlt_cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->failed = true;
    return 0;
}

#endif
