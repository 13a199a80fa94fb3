/*
 * A comment for a pull request. It gathers a command's output, and prints it as Markdown: the
 * headline, what the inputs lack, the findings, and then the rest in order, with all but the first
 * tables folded. Any name stays text. A lack of memory shows only in jlt_comment_end.
 */
#ifndef JLT_COMMENT_H
#define JLT_COMMENT_H

#include "analysis/grid.h"

/* What GitHub takes, in characters. Counting bytes is on the safe side. */
enum { JLT_COMMENT_LIMIT = 65536 };

typedef struct jlt_comment jlt_comment;

/* Its long tables lose rows until it fits `most_bytes`. NULL when out of memory. */
jlt_comment *jlt_comment_create(size_t most_bytes, FILE *aside);

/* Each line written here is a warning in the comment, and also goes to `aside`. */
FILE *jlt_comment_notes(jlt_comment *comment);

/* What is written here keeps its layout, in a folded block. */
FILE *jlt_comment_verbatim(jlt_comment *comment);

/* The first paragraph is the headline. */
void jlt_comment_paragraph(jlt_comment *comment, const char *lead, const char *text);
void jlt_comment_finding(jlt_comment *comment, const char *text);

/* Each takes the grid, which may be NULL for want of memory. One with no rows is left out. */
void jlt_comment_table(jlt_comment *comment, jlt_grid *grid);
void jlt_comment_folded_table(jlt_comment *comment, const char *title, jlt_grid *grid);

/* Prints and frees it. It prints nothing if it has only notes. Returns 0 or ENOMEM. */
int jlt_comment_end(jlt_comment *comment, FILE *out);

#endif
