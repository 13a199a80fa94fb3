/* Reads the line table of an object that LLVM has just emitted. */
#ifndef JLT_PIPELINE_LINE_TABLE_H
#define JLT_PIPELINE_LINE_TABLE_H

#include "jl_timing/bytes.h"
#include "jl_timing/jl_timing.h"

/* All zero is an empty table. */
typedef struct jlt_line_table {
    jlt_buffer lines; /* jlt_code_line */
    jlt_buffer paths; /* char *, for each file */
} jlt_line_table;

/* Takes a .debug_line section of DWARF 4. Any other, or a lack of memory, gives fewer lines. */
void jlt_line_table_read(jlt_line_table *table, const void *section, size_t size);
void jlt_line_table_clear(jlt_line_table *table);

#endif
