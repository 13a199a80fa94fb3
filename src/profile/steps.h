/*
 * The records of a recording that list its steps, which are all processes of the command, hosts or
 * not, and that hold the trace files of those.
 */
#ifndef JLT_PROFILE_STEPS_H
#define JLT_PROFILE_STEPS_H

#include "profile/profile.h"

/* All zero to begin with. The caller frees the data of `records`. */
typedef struct jlt_steps_packer {
    jlt_buffer records; /* sealed, and ready for the file */
    jlt_buffer pending;
} jlt_steps_packer;

void jlt_steps_pack(jlt_steps_packer *packer, const jlt_profile_process *step);

/* Call it after the last step. */
void jlt_steps_flush(jlt_steps_packer *packer);

/* The next step of a record. Its strings point into the content. False after the last. */
bool jlt_steps_next(jlt_cursor *content, jlt_profile_process *step);

/* Appends the records that hold the rest of `content`. Only the trace's offsets are not used. */
void jlt_trace_pack(jlt_buffer *records, const jlt_stored_trace *trace, FILE *content);

typedef struct jlt_trace_piece {
    jlt_stored_trace of; /* without its offsets; the path points into the record */
    uint64_t offset, size;
    const void *bytes;
} jlt_trace_piece;

/* A malformed one fails the cursor. */
jlt_trace_piece jlt_trace_piece_get(jlt_cursor *content);

/* Writes the trace's content to `out`. False if `recording` is damaged, or a write fails. */
bool jlt_trace_unpack(FILE *recording, const jlt_stored_trace *trace, FILE *out);

#endif
