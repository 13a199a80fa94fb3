/* Tables for a terminal: aligned, no wider than the screen, and safe for any name. */
#ifndef JLT_TEXT_TABLE_H
#define JLT_TEXT_TABLE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct jlt_figure {
    char text[32];
} jlt_figure;

jlt_figure jlt_figure_time(uint64_t ns);                    /* "1.23 ms" */
jlt_figure jlt_figure_count(uint64_t count);                /* "12,345" */
jlt_figure jlt_figure_bytes(uint64_t bytes);                /* "1.23 MB" */
jlt_figure jlt_figure_share(uint64_t part, uint64_t whole); /* "12.3%" */

/* The terminal's width, or COLUMNS, or 100. */
int jlt_text_width(FILE *out);

/* Is this a terminal that shows colour, and has the user not set NO_COLOR? */
bool jlt_text_has_colour(FILE *out);
#define JLT_TEXT_BOLD "\033[1m"
#define JLT_TEXT_YELLOW "\033[33m"
#define JLT_TEXT_PLAIN "\033[0m"

/* The columns that jlt_text_print needs for all of `text`, or `most` if that is less. */
int jlt_text_columns(const char *text, int most);

/*
 * Prints `text` in at most `width` columns, shortened in the middle, with control characters as
 * escapes. Returns the columns used.
 */
int jlt_text_print(const char *text, int width, FILE *out);

#endif
