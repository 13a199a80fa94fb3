/* The output of one command: sentences and tables, for a terminal or for a program. */
#ifndef JLT_PRINTER_H
#define JLT_PRINTER_H

#include "analysis/comment.h"

/* Set the first fields and zero the rest. */
typedef struct jlt_printer {
    FILE *out;
    jlt_format format;
    FILE *aside; /* gets the notes that CSV and JSON have no place for */
    int height;  /* if not 0, text that would pass this many lines is left out */

    int lines, members;
    jlt_comment *comment;
    FILE *comment_out;
    bool failed; /* for want of memory */
} jlt_printer;

/*
 * Makes a text printer gather its output, and print it at its end as a comment in Markdown. The
 * format stays text, as the content does. False when out of memory.
 */
bool jlt_printer_begin_comment(jlt_printer *printer, size_t most_bytes);

/*
 * Prints and frees a table. In JSON it is the member `key` of one object. A CSV holds one table,
 * so it takes only the one whose key is NULL, which is also the whole of a JSON printer. Text
 * leaves out a table with no rows.
 */
void jlt_printer_table(jlt_printer *printer, const char *key, jlt_grid *grid);

/*
 * A paragraph of text, wrapped to the terminal. Lines after the first are indented as `lead`. A
 * lead with a * in it marks a finding.
 */
void jlt_printer_say(jlt_printer *printer, const char *lead, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void jlt_printer_gap(jlt_printer *printer);

/* What the reader must know in any format, such as what an input lacks. */
void jlt_printer_note(jlt_printer *printer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Returns 0 or ENOMEM. */
int jlt_printer_end(jlt_printer *printer);

/* Parts of sentences: short, and safe for a terminal. */
typedef struct jlt_phrase {
    char text[512];
} jlt_phrase;
jlt_phrase jlt_phrase_name(const char *name);
jlt_phrase jlt_phrase_place(const char *file, int line);       /* "smooth.jl:5", or empty */
jlt_phrase jlt_phrase_count(uint64_t count, const char *noun); /* "1 file", "2 files" */

#endif
