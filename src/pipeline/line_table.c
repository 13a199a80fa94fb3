/*
 * LLVM-C has no reader of DWARF, and the one in C++ adds 0.3% to a small compile: its code is never
 * in the cache. This one knows only what an assembler writes.
 */
#include "pipeline/line_table.h"

#include <stdio.h>
#include <string.h>

enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, SET_FILE, CONST_ADD_PC = 8, FIXED_ADVANCE_PC };
enum { END_SEQUENCE = 1 };

typedef struct __attribute__((packed)) header {
    uint32_t length;
    uint16_t version;
    uint32_t header_length;
    uint8_t instruction_bytes, operations, default_is_statement;
    int8_t line_base;
    uint8_t line_range, opcode_base;
    uint8_t operand_counts[]; /* of the opcodes from 1 on */
} header;

static char *path_of(const char *name, jlt_cursor folders, uint64_t folder_number) {
    const char *folder = "";
    while (folder_number-- && *(folder = jlt_get_string(&folders)))
        ;
    char *path;
    if (!*folder || *name == '/')
        return strdup(name);
    bool has_slash = folder[strlen(folder) - 1] == '/';
    return asprintf(&path, "%s%s%s", folder, has_slash ? "" : "/", name) < 0 ? NULL : path;
}

static void read_paths(jlt_line_table *table, jlt_cursor *in) {
    const jlt_cursor folders = *in;
    while (*jlt_get_string(in))
        ;
    for (const char *name; *(name = jlt_get_string(in));) {
        char *path = path_of(name, folders, jlt_get_varint(in));
        jlt_get_varint(in); /* the file's date */
        jlt_get_varint(in); /* and size */
        jlt_put_bytes(&table->paths, (const void *)&path, sizeof path);
        if (table->paths.failed)
            free(path);
    }
}

static int64_t get_signed(jlt_cursor *in) {
    const uint8_t *start = in->at;
    uint64_t value = jlt_get_varint(in), bits = 7 * (uint64_t)(in->at - start);
    return (int64_t)(bits && bits < 64 && value >> (bits - 1) ? value | UINT64_MAX << bits : value);
}

/* Line 0 marks code that LLVM merged from several lines. It stays with the line before. */
static void add_row(jlt_line_table *table, uint64_t offset, uint64_t file, int64_t line) {
    const char *const *paths = (const char *const *)table->paths.data;
    if (line && file - 1 < table->paths.size / sizeof *paths)
        jlt_put_bytes(&table->lines, &(jlt_code_line){(uint32_t)offset, (int)line, paths[file - 1]},
                      sizeof(jlt_code_line));
}

/* An object has one section of code, whose rows start at its first symbol and come in order. */
static void read_rows(jlt_line_table *table, const header *head, jlt_cursor *in) {
    uint64_t steps = 0, file = 1;
    int64_t line = 1;
    while (in->at < in->end && !in->failed) {
        unsigned opcode = *in->at++;
        if (opcode >= head->opcode_base) {
            steps += (opcode - head->opcode_base) / head->line_range;
            line += head->line_base + (int)((opcode - head->opcode_base) % head->line_range);
        } else if (opcode == ADVANCE_PC) {
            steps += jlt_get_varint(in);
        } else if (opcode == CONST_ADD_PC) {
            steps += (255U - head->opcode_base) / head->line_range;
        } else if (opcode == ADVANCE_LINE) {
            line += get_signed(in);
        } else if (opcode == SET_FILE) {
            file = jlt_get_varint(in);
        } else if (opcode == FIXED_ADVANCE_PC) {
            return; /* its operand is left to the linker */
        } else if (opcode == EXTENDED) {
            uint64_t size = jlt_get_varint(in);
            if (!size || size > (size_t)(in->end - in->at) || *in->at == END_SEQUENCE)
                return;
            in->at += size;
        } else {
            for (unsigned left = head->operand_counts[opcode - 1]; left; left--)
                jlt_get_varint(in);
        }
        if (opcode >= head->opcode_base || opcode == COPY)
            add_row(table, steps * head->instruction_bytes, file, line);
    }
}

void jlt_line_table_read(jlt_line_table *table, const void *section, size_t size) {
    const header *head = section;
    if (size < sizeof *head || head->version != 4 || !head->line_range || !head->opcode_base ||
        size < sizeof *head + head->opcode_base)
        return;
    jlt_cursor in = {head->operand_counts + head->opcode_base - 1, (const uint8_t *)section + size,
                     false};
    read_paths(table, &in);
    read_rows(table, head, &in);
}

void jlt_line_table_clear(jlt_line_table *table) {
    char **paths = (char **)table->paths.data;
    for (size_t i = 0; i < table->paths.size / sizeof *paths; i++)
        free(paths[i]);
    free(table->paths.data);
    free(table->lines.data);
    *table = (jlt_line_table){0};
}
