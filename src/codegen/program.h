/* The front end as its host sees it: run a Julia program on a JIT. */
#ifndef JLT_CODEGEN_PROGRAM_H
#define JLT_CODEGEN_PROGRAM_H

#include "pipeline/jit.h"

#include <stdio.h>

/* A program's error. The strings are valid until the next run. */
typedef struct jlt_program_error {
    const char *message;   /* NULL if there was none */
    const char *path;      /* NULL if the error has no place */
    unsigned line, column; /* from 1; columns count characters */
    const char *text;      /* the line; it ends at a newline or a NUL */
    size_t text_offset;    /* of the column, in bytes */
} jlt_program_error;

/*
 * Runs the file at `path`, printing to `out`, and returns its exit status with every timing block
 * closed. With `instrument`, the profiler counts its calls and allocations. Only the process's
 * main thread may call it.
 */
int jlt_program_run(jlt_jit *jit, const char *path, bool instrument, FILE *out,
                    jlt_program_error *error);

#endif
