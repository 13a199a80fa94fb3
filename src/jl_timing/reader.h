/*
 * What the two passes over a profile share. Events may use names that stand later in the file, so
 * the first pass (profile_read.c) takes in all but events and checkpoints, and the second
 * (replay.c) goes through those, one thread at a time.
 */
#ifndef JLT_READER_H
#define JLT_READER_H

#include "jl_timing/profile_format.h"
#include "jl_timing/profile_read.h"

/* A buffer as an array of `type`. */
#define JLT_ITEMS(buffer, type) ((type *)(buffer).data)
#define JLT_ITEM_COUNT(buffer, type) ((buffer).size / sizeof(type))

/* Something that the file says of a thread. */
typedef struct jlt_thread_entry {
    uint32_t thread;
    jlt_record_type type;
    uint64_t offset; /* of the record */
    uint64_t length; /* how much of its content the file has; for RESET and END, the position */
} jlt_thread_entry;

typedef struct jlt_reader {
    FILE *file;
    const jlt_profile_sink *sink;
    jlt_profile *profile;
    uint64_t offset;                /* of the record in hand */
    uint64_t reset_at, end_at;      /* the offsets of the last RESET and of END, or 0 */
    jlt_buffer ids[JLT_NAME_KINDS]; /* uint32_t: the sink's id for each of the file's */
    jlt_buffer entries;             /* jlt_thread_entry */
    jlt_buffer threads, open_blocks, compiles, facts, code;
    uint8_t *content;
    size_t content_capacity;
} jlt_reader;

/* These set the error, unless it is set, and return false. */
bool jlt_reader_damaged(jlt_reader *reader, const char *what);
bool jlt_reader_failed(jlt_reader *reader, int error);

/* Loads the content of the record at `offset`. It lasts until the next call. */
bool jlt_reader_load(jlt_reader *reader, uint64_t offset, uint64_t length, jlt_cursor *content);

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
