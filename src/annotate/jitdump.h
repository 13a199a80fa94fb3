/* Reading a jitdump, whoever wrote it. */
#ifndef JLT_JITDUMP_H
#define JLT_JITDUMP_H

#include "annotate/code_map.h"
#include "jl_timing/bytes.h"

typedef struct jlt_source_line {
    uint64_t offset; /* in its function */
    size_t order;
    const char *file;
    int line;
} jlt_source_line;

/* Its pointers lead into the dump. */
typedef struct jlt_dumped_function {
    const char *name;
    const uint8_t *code;
    uint64_t address, size; /* where it was first loaded */
    size_t first_line, line_count;
    size_t last_placement; /* while the dump is read */
    uint32_t symbol;       /* for the caller to set */
} jlt_dumped_function;

typedef struct jlt_jitdump {
    uint32_t pid, elf_machine;
    uint64_t first_time, last_time; /* of its records; 0 if it has none */
    uint64_t cut_at;                /* the offset of a last record that is not whole, or 0 */
    size_t bad_line_tables;         /* left out, while their functions are kept */
    uint64_t line_shift;            /* 64 if its writer aims at a perf from before 2020 */
    jlt_dumped_function *functions;
    size_t function_count;
    jlt_code_map *map;
    char error[200]; /* the cause, without the path */

    jlt_buffer bytes, names, lines, placements;
} jlt_jitdump;

/*
 * Symbols that are in a file of names beside it get their instances' names. On failure it sets
 * dump->error. Either way the caller clears the dump.
 */
bool jlt_jitdump_read(const char *path, jlt_jitdump *dump);
void jlt_jitdump_clear(jlt_jitdump *dump);

/* The line of the instruction at this offset, or NULL. */
const jlt_source_line *jlt_jitdump_line(const jlt_jitdump *dump,
                                        const jlt_dumped_function *function, uint64_t offset);

#endif
