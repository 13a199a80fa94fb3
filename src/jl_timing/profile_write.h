/* The live process's profile file. All of this is thread-safe, and does nothing without a file. */
#ifndef JLT_PROFILE_WRITE_H
#define JLT_PROFILE_WRITE_H

#include "jl_timing/bytes.h"
#include "jl_timing/names.h"
#include "jl_timing/profile_format.h"

/*
 * Creates the file, with the header and all of `names`, which must not change meanwhile. With
 * `apart`, or if a live process is writing that path, the process id goes into the name. Returns
 * 0, or an errno value that has been reported.
 */
int jlt_profile_create(const char *pattern, bool apart, const jlt_names *names);

/* Returns 0, or the error that stopped the writing. */
int jlt_profile_close(void);

/* Was the file created, and then could not be written? */
bool jlt_profile_has_failed(void);

/* Is some live process writing the profile that is open as `fd`? */
bool jlt_profile_has_writer(int fd);
bool jlt_profile_is_being_written(const char *path);

/* In a forked child: lets go of the parent's file. */
void jlt_profile_forget(void);

/* Begin a record, put its fields, then append it. Appending frees the buffer. */
jlt_buffer jlt_record_begin(jlt_record_type type);
bool jlt_record_append(jlt_buffer *record);

void jlt_profile_write_name(jlt_name_kind kind, uint32_t id, const jlt_name *name);

/* Zeroed words of the file, mapped so that whatever is stored in them outlives the process. */
typedef struct jlt_chunk {
    uint32_t *begin, *end;
} jlt_chunk;

/* Appends an events record. Returns false if the timeline is full or the file has failed. */
bool jlt_chunk_map(jlt_chunk *chunk, uint32_t thread, size_t bytes);
void jlt_chunk_unmap(jlt_chunk *chunk);

#endif
