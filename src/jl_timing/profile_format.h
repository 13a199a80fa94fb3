/*
 * The profile file. docs/profile.md gives the fields of each record.
 *
 *     +-------------------+---------+----------+
 *     | "\x89JLTPRF\n"    | version | 0        |      8 + 4 + 4 bytes
 *     +--------+----------+---------+----------+--+
 *     | length | type     | `length` bytes ...    |   repeated; lengths are multiples of 4
 *     +--------+----------+-----------------------+
 *
 * A host writes the records of its own process. `jlt record` packs many such files into one.
 */
#ifndef JLT_PROFILE_FORMAT_H
#define JLT_PROFILE_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

/* Events are written to the file as they lie in memory. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "profiles are little-endian");

#define JLT_PROFILE_MAGIC "\x89JLTPRF\n"
enum { JLT_PROFILE_VERSION = 2 };

typedef struct jlt_profile_header {
    char magic[8];
    uint32_t version, reserved;
} jlt_profile_header;

typedef struct jlt_record_header {
    uint32_t length, type;
} jlt_record_header;

typedef enum jlt_record_type {
    JLT_RECORD_PROCESS = 1,
    JLT_RECORD_NAME,
    JLT_RECORD_THREAD,
    JLT_RECORD_EVENTS,
    JLT_RECORD_THREAD_END,
    JLT_RECORD_CHECKPOINT,
    JLT_RECORD_RESET,
    JLT_RECORD_END,
    JLT_RECORD_CAUSE,
    JLT_RECORD_IR_SIZE,
    JLT_RECORD_CODE_LOAD,
    JLT_RECORD_CODE_MOVE,
    JLT_RECORD_CODE_UNLOAD,
    JLT_RECORD_CALLS,
    JLT_RECORD_COLLECTION,
    JLT_RECORD_INVALIDATION,
    JLT_RECORD_BUNDLE,
    JLT_RECORD_HEAD,
    JLT_RECORD_USAGE,
    JLT_RECORD_LOSSES,
    JLT_RECORD_SECTION,
    JLT_RECORD_IDS,
    JLT_RECORD_COMMAND,
    JLT_RECORD_COMMAND_END,
    JLT_RECORD_NOTICE,
    JLT_RECORD_CLOSE,
    JLT_RECORD_STEPS,
    JLT_RECORD_TRACE,
    JLT_RECORD_LAST = JLT_RECORD_TRACE,
    JLT_RECORD_COMPRESSED = 0x8000, /* added to any of the others */
} jlt_record_type;

typedef enum jlt_profile_role {
    JLT_ROLE_PROCESS,   /* the records of one process */
    JLT_ROLE_MEMBER,    /* the same, at STEM.PID.EXT because an ancestor has STEM.EXT */
    JLT_ROLE_RECORDING, /* sections, each with the records of one process */
} jlt_profile_role;

/*
 * How a file starts from version 2 on. Two strings follow in the same record. The last two fields
 * are written in place, which a full disk still allows.
 */
typedef struct jlt_profile_head {
    jlt_profile_header header;
    jlt_record_header record;
    uint64_t id, set_id; /* random; the members of a set share the second */
    uint32_t pid, role;
    uint32_t error, unwritten; /* why a write failed, and how many of a recording's did */
} jlt_profile_head;

/* In a usage record: how the process ended. A wait status is added to the last. */
enum { JLT_ENDING_NONE, JLT_ENDING_SEEN, JLT_ENDING_STATUS };

/*
 * The tail file holds the pages that a host has mapped: what its profile does not have yet.
 *
 *     +--------+-----------------+-----------------+-----
 *     | status | slot, its words | slot, its words | ...
 *     +--------+-----------------+-----------------+-----
 */
#define JLT_TAIL_NAME ".jlt-%016llx.tail" /* of the profile's id, in the profile's folder */
enum { JLT_LOSS_SLOTS = 13 };

typedef struct jlt_tail_status {
    uint64_t id;
    uint64_t size;     /* of the profile, up to its last whole record */
    uint32_t error;    /* why a write failed */
    uint32_t buffered; /* some figures reach the profile only every 0.4 s */
    uint64_t dropped[JLT_LOSS_SLOTS];
} jlt_tail_status;

typedef struct jlt_tail_slot {
    uint32_t bytes;      /* of the words that follow */
    uint32_t generation; /* odd while the slot is unused or changing hands */
    uint32_t thread;     /* whose events it holds, or 0 for notes */
    uint32_t unused;
    uint64_t position; /* how many of that thread's words came before these */
} jlt_tail_slot;

/* The small, frequent records, which may lie in a bundle. */
static inline bool jlt_record_is_note(uint32_t type) {
    return type == JLT_RECORD_NAME ||
           (type >= JLT_RECORD_CAUSE && type <= JLT_RECORD_CODE_UNLOAD) ||
           type == JLT_RECORD_COLLECTION || type == JLT_RECORD_INVALIDATION;
}

/* What a node of a tree of calls stands for. */
typedef enum jlt_routine_kind {
    JLT_ROUTINE_OUTSIDE, /* the root: time in no routine */
    JLT_ROUTINE_PROGRAM,
    JLT_ROUTINE_NATIVE,
    JLT_ROUTINE_COMPILER,
    JLT_ROUTINE_COLLECTOR,
    JLT_ROUTINE_KINDS
} jlt_routine_kind;

/* What a link from a node counts. These go on from the values of jlt_entered. */
enum { JLT_LINK_COLLECTION = 5, JLT_LINK_ALLOCATION };

#endif
