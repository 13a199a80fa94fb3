/* The text of source lines. */
#ifndef JLT_SOURCE_TEXT_H
#define JLT_SOURCE_TEXT_H

#include "jl_timing/bytes.h"

/* The file that was asked for last. All zero is none. */
typedef struct jlt_source_text {
    char *path;
    jlt_buffer text, starts;
} jlt_source_text;

/* The line without its indent, until the next call. Empty if it cannot be read. */
const char *jlt_source_text_line(jlt_source_text *source, const char *path, int line);
void jlt_source_text_clear(jlt_source_text *source);

#endif
