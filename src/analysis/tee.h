/* A stream that passes its text on and keeps a copy: notes for stderr also go into a document. */
#ifndef JLT_TEE_H
#define JLT_TEE_H

#include "jl_timing/bytes.h"

#include <stdio.h>

typedef struct jlt_tee {
    FILE *stream, *to;
    jlt_buffer copy;
} jlt_tee;

/* With `to` NULL it only keeps the copy. It must not move while open. False when out of memory. */
bool jlt_tee_open(jlt_tee *tee, FILE *to);

/* What was written since the last call, for the caller to free. NULL when out of memory. */
char *jlt_tee_take(jlt_tee *tee);

/* It also takes one that is all zero, or that failed to open. */
void jlt_tee_close(jlt_tee *tee);

/* Cuts the next line off `*notes`, without the "jlt: " that it has on stderr. NULL at the end. */
const char *jlt_tee_next_note(char **notes);

#endif
