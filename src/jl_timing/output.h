/* Naming output files, and replacing them only once the new content is whole. */
#ifndef JLT_OUTPUT_H
#define JLT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* Strings are the caller's to free, and NULL when out of memory. */

/* Anchors a pattern in the working folder, which the host may leave later. "-" stays as it is. */
char *jlt_pattern_anchor(const char *pattern);

/*
 * Replaces %p with the process id, %t with the time and %% with a percent sign. With `apart`, the
 * name of a regular file holds the id even if the pattern does not: times.csv becomes
 * times.123.csv.
 */
char *jlt_pattern_expand(const char *pattern, bool apart);

/* The same for another process. */
char *jlt_pattern_expand_for(const char *pattern, const char *pid, bool apart);

/* Where a chain of symbolic links ends, whether or not a file is there. */
char *jlt_path_follow(const char *path);

/* Gives an open file the group and the permissions of `path`, if that exists. */
void jlt_copy_permissions(const char *path, int fd);

typedef struct jlt_output {
    FILE *stream;
    char *buffer;
    char *path, *scratch; /* NULL for a device or pipe, which is written in place */
} jlt_output;

/*
 * These return 0 or an errno value. "-" is stderr. Closing with an `error` other than 0 discards
 * what was written, and returns that error.
 */
int jlt_output_open(jlt_output *output, const char *path);
int jlt_output_close(jlt_output *output, int error);

/*
 * Creates a hidden file beside `target`, with its permissions. Returns -1 and sets errno if not.
 * Either way it sets `*scratch`, which the caller frees.
 */
int jlt_scratch_open(const char *target, char **scratch);

/* Is it a terminal, a pipe, a device or one of the process's own streams? */
bool jlt_path_is_stream(const char *path);

/* Could the path be written? It changes nothing. */
int jlt_output_check(const char *path);

#endif
