/*
 * Linux perf's jitdump, in the writer's byte order. Records are not aligned or padded.
 *
 *     header | record | record | ...
 *
 *     load        jlt_dump_load, the name and its NUL, the code
 *     debug info  jlt_dump_debug_info, then `count` times a jlt_dump_line, a file name and its NUL;
 *                 it comes before the load that it describes
 */
#ifndef JLT_PERF_FORMAT_H
#define JLT_PERF_FORMAT_H

#include <stdint.h>

/*
 * Our own addition, for a dump that another writer fills with symbols. A file named as the dump,
 * with this ending added, holds pairs: a symbol and its NUL, then its instance and its NUL.
 */
#define JLT_DUMP_NAMES ".names"

enum { JLT_DUMP_MAGIC = 0x4A695444, JLT_DUMP_VERSION = 1 };
enum { JLT_DUMP_CYCLE_STAMPS = 1 }; /* a flag: the times are not CLOCK_MONOTONIC's */

typedef struct jlt_dump_header {
    uint32_t magic, version, size;
    uint32_t elf_machine, reserved, pid;
    uint64_t time, flags;
} jlt_dump_header;

enum { JLT_DUMP_LOAD, JLT_DUMP_MOVE, JLT_DUMP_DEBUG_INFO, JLT_DUMP_CLOSE };

typedef struct jlt_dump_record {
    uint32_t type, size; /* the size counts this struct too */
    uint64_t time;
} jlt_dump_record;

typedef struct jlt_dump_load {
    jlt_dump_record record;
    uint32_t pid, tid;
    uint64_t mapped_at, address, size, index;
} jlt_dump_load;

typedef struct jlt_dump_move {
    jlt_dump_record record;
    uint32_t pid, tid;
    uint64_t mapped_at, from, to, size, index;
} jlt_dump_move;

typedef struct jlt_dump_debug_info {
    jlt_dump_record record;
    uint64_t address, count;
} jlt_dump_debug_info;

typedef struct jlt_dump_line {
    uint64_t address;
    int32_t line, discriminator;
} jlt_dump_line;

#endif
