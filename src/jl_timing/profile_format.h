/*
 * The profile file. docs/profile.md gives the fields of each record.
 *
 *     +-------------------+---------+----------+
 *     | "\x89JLTPRF\n"    | version | 0        |      8 + 4 + 4 bytes
 *     +--------+----------+---------+----------+--+
 *     | length | type     | `length` bytes ...    |   repeated; lengths are multiples of 4
 *     +--------+----------+-----------------------+
 */
#ifndef JLT_PROFILE_FORMAT_H
#define JLT_PROFILE_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

/* Events are written to the file as they lie in memory. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "profiles are little-endian");

#define JLT_PROFILE_MAGIC "\x89JLTPRF\n"
enum { JLT_PROFILE_VERSION = 1 };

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
    JLT_RECORD_LAST = JLT_RECORD_BUNDLE,
} jlt_record_type;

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
