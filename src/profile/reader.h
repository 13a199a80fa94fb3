/*
 * What the two passes over the records of a process share. Events may use names that stand later in
 * the file, so the first pass (process_read.c) takes in all but events and checkpoints, and the
 * second (replay.c) goes through those, one thread at a time.
 */
#ifndef JLT_READER_H
#define JLT_READER_H

#include "profile/source.h"

/* Something that the file says of a thread. */
typedef struct jlt_thread_entry {
    uint32_t thread;
    jlt_record record;
    uint64_t position; /* for RESET and END */
} jlt_thread_entry;

typedef struct jlt_reader {
    jlt_source *source;
    const jlt_profile_sink *sink;
    jlt_profile *profile;
    const jlt_buffer *shared;       /* the ids of the recording's names; NULL outside a recording */
    uint64_t reset_at, end_at;      /* the offsets of the last RESET and of END, or 0 */
    jlt_buffer ids[JLT_NAME_KINDS]; /* uint32_t: the sink's id for each of the process's */
    jlt_buffer entries;             /* jlt_thread_entry */
    jlt_buffer threads, open_blocks, code;
} jlt_reader;

/* Reads the records of one process. On failure the source has the error. */
bool jlt_process_read(jlt_source *source, jlt_range records, const jlt_buffer *shared,
                      const jlt_profile_sink *sink, jlt_profile *profile);

/* Keeps a text for as long as the sink's names. */
const char *jlt_source_keep(jlt_source *source, const jlt_profile_sink *sink, const char *text);

/* The fields of a usage record. */
jlt_profile_process jlt_get_usage(jlt_cursor *content);

/* Turns an id of the file into one of the sink. False if the file has no such name. */
static inline bool jlt_reader_map(const jlt_reader *reader, jlt_name_kind kind, uint64_t id,
                                  uint32_t *mapped) {
    if (id > JLT_ITEM_COUNT(reader->ids[kind], uint32_t))
        return false;
    *mapped = id ? JLT_ITEMS(reader->ids[kind], uint32_t)[id - 1] : 0;
    return true;
}

/* The next varint as an id. An unknown one fails the cursor, and gives 0. */
uint32_t jlt_reader_get_id(const jlt_reader *reader, jlt_name_kind kind, jlt_cursor *content);

/* Notes a time that the file mentions, and returns it. */
uint64_t jlt_reader_saw_time(jlt_reader *reader, uint64_t time);

/* Takes in a record of the run-time profiler. */
void jlt_reader_read_routines(jlt_reader *reader, jlt_record_type type, jlt_cursor *content);

bool jlt_replay_threads(jlt_reader *reader);

#endif
