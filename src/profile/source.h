/* The records of an open profile, for whoever reads or packs them. Private to this folder. */
#ifndef JLT_PROFILE_SOURCE_H
#define JLT_PROFILE_SOURCE_H

#include "jl_timing/bytes.h"
#include "jl_timing/profile_format.h"
#include "profile/profile.h"

#include <stdio.h>

/*
 * A compressed record has the first word of its content as it was, which for events is the thread.
 *
 *     | first word | length as it was | a Zstandard frame of all of it | padding |
 */
enum { JLT_COMPRESSED_LEAD = 8, JLT_MOST_COMPRESSED_BYTES = 1 << 20 };

/* The records of one process follow this in a section. */
typedef struct jlt_section_head {
    uint64_t id;
    uint32_t pid, unused;
} jlt_section_head;

typedef struct jlt_range {
    uint64_t at, end;
} jlt_range;

typedef struct jlt_record {
    uint64_t offset;
    uint32_t type;
    uint32_t length, present; /* of its content, and how much of that the file has */
    bool compressed, cut;
} jlt_record;

typedef struct jlt_source {
    FILE *file;
    jlt_profile_head head; /* of version 1, only the header is set */
    char *folder, *entry;  /* the head's strings, or NULL */
    bool live;
    jlt_range records; /* from `file_end` on, they are in `tail` */
    uint64_t file_end;
    jlt_buffer tail;

    uint64_t offset; /* of the record in hand */
    bool damaged;    /* the error lies in the content, not in reading it */
    char error[JLT_ERROR_BYTES];
    jlt_buffer content, packed;
    struct ZSTD_DCtx_s *zstd;
} jlt_source;

/*
 * Reads the header, and takes in the tail file if the process left one. `path` may be NULL. The
 * caller clears the source in any case, and closes the file.
 */
bool jlt_source_open(jlt_source *source, FILE *file, const char *path);
void jlt_source_clear(jlt_source *source);

/* The same without the tail file. */
bool jlt_source_open_head(jlt_source *source, FILE *file);

/* Takes in what a live recording has gained since it was opened. */
bool jlt_source_refresh(jlt_source *source);

/* These set the error, unless it is set, and return false. */
bool jlt_source_damaged(jlt_source *source, const char *what);
bool jlt_source_failed(jlt_source *source, int error);

bool jlt_source_read(jlt_source *source, uint64_t offset, void *bytes, size_t size);

/* False at the end, or after an error. A record that is cut is the last, and leaves `at` there. */
bool jlt_source_next(jlt_source *source, jlt_range *range, jlt_record *record);

/* The content may be changed, and lasts until the next call. */
bool jlt_source_load(jlt_source *source, const jlt_record *record, jlt_cursor *content);

/*
 * Visits the notes of a bundle, or a note that stands alone. The visitor returns false after an
 * error, and must not load another record.
 */
typedef bool jlt_note_visitor(uint32_t type, jlt_cursor *content, void *context);
bool jlt_source_visit_notes(jlt_source *source, const jlt_record *record, jlt_note_visitor *visit,
                            void *context);

/*
 * Takes in a name's record: interns it, and appends its id to the `ids` of its kind. Returns that
 * kind, or JLT_NAME_KINDS for an unknown one. A wrong id fails the cursor.
 */
jlt_name_kind jlt_source_get_name(jlt_source *source, jlt_cursor *content, jlt_names *names,
                                  jlt_buffer ids[JLT_NAME_KINDS]);

/* The same for a section's list of ids, which are those of the recording's names. */
jlt_name_kind jlt_source_get_ids(jlt_source *source, jlt_cursor *content,
                                 const jlt_buffer shared[JLT_NAME_KINDS],
                                 jlt_buffer ids[JLT_NAME_KINDS]);
void jlt_ids_free(jlt_buffer ids[JLT_NAME_KINDS]);

/* Splits a section's record. */
bool jlt_source_enter(jlt_source *source, const jlt_record *section, jlt_section_head *head,
                      jlt_range *records);

/* In tail_read.c. Fixes the end of the records; `path` may be NULL. */
bool jlt_source_add_tail(jlt_source *source, const char *path);

#endif
