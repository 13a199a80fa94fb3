/* The live process's profile file. All of this is thread-safe, and does nothing without a file. */
#ifndef JLT_PROFILE_WRITE_H
#define JLT_PROFILE_WRITE_H

#include "jl_timing/profile_file.h"
#include "jl_timing/records.h"

/*
 * Creates the file, with all of `names`, which must not change meanwhile. The plan needs no id or
 * process id. Returns 0, or an errno value that has been reported.
 */
int jlt_profile_create(jlt_profile_plan plan, const jlt_names *names);

/* Returns 0, or the error that stopped the writing. */
int jlt_profile_close(void);

/* Was the file created, and then could not be written? */
bool jlt_profile_has_failed(void);

/* In a forked child: lets go of the parent's file. */
void jlt_profile_forget(void);

/* Seals a record, appends it and frees its buffer. */
bool jlt_record_append(jlt_buffer *record);

void jlt_profile_write_name(jlt_name_kind kind, uint32_t id, const jlt_name *name);

/* What precedes the end record. `signal` is the one that cuts the run short, or 0. */
void jlt_profile_write_ending(int signal);

/* Puts on record that from now on a kill can lose figures. */
void jlt_profile_note_buffering(void);

/* Zeroed words that are mapped, so that whatever is stored in them outlives the process. */
typedef struct jlt_chunk {
    uint32_t *begin, *end; /* NULL if there is no chunk */
    const uint32_t *saved; /* the profile has the words before this */
    jlt_tail_slot *slot;
    unsigned size;
} jlt_chunk;

/* Each of these first appends the chunk's words before `used` to the profile. */
void jlt_chunk_save(jlt_chunk *chunk, const uint32_t *used);
void jlt_chunk_end(jlt_chunk *chunk, const uint32_t *used);

/* Gets the thread's first or next chunk. False, with none, if the timeline is full or has failed.
 */
bool jlt_chunk_next(jlt_chunk *chunk, const uint32_t *used, uint32_t thread);

#endif
