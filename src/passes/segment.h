/* Where the loader put a constant. */
#ifndef JLT_PASSES_SEGMENT_H
#define JLT_PASSES_SEGMENT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct jlt_segment {
    uintptr_t start, size;
    bool writable;
} jlt_segment;

/* The segment of a program or library that holds `address`. Its size is 0 if there is none. */
jlt_segment jlt_segment_of(const void *address);

#endif
