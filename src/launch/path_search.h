/* Finding programs on PATH. */
#ifndef JLT_LAUNCH_PATH_SEARCH_H
#define JLT_LAUNCH_PATH_SEARCH_H

#include "jl_timing/bytes.h"

#include <limits.h>

typedef struct jlt_program {
    char path[PATH_MAX];   /* absolute, and with its links: a launcher goes by its own name */
    char binary[PATH_MAX]; /* the file that this leads to, also through ccache */
    bool is_cached;        /* the path is a link to ccache */
    bool is_hidden;        /* an earlier folder has a program of this name */
} jlt_program;

/* Finds a name or a path as a shell does. */
bool jlt_program_find(const char *name, jlt_program *program);

/*
 * Appends a jlt_program for each distinct binary whose name on PATH matches the pattern, which is
 * as for FNM_EXTMATCH. They come in the order of PATH, and then of their names.
 */
void jlt_programs_find(const char *pattern, jlt_buffer *programs);

#endif
