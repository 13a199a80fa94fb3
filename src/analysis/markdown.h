/*
 * Text and tables in GitHub's Markdown. Any name stays text.
 *
 * A backslash is not enough for that: GitHub finds @mentions, #123, :emoji: and $math$ in the
 * rendered text, and passes over only code. So all but plain words and numbers is set as code.
 * Control characters become escapes, as in a terminal.
 */
#ifndef JLT_MARKDOWN_H
#define JLT_MARKDOWN_H

#include "analysis/grid.h"

/* Each returns false when out of memory. */

/* One line without its end, fit for a paragraph, a heading or a list item. */
bool jlt_markdown_sentence(const char *text, FILE *out);

/* The same inside an HTML element, where Markdown is not read. */
bool jlt_markdown_html_text(const char *text, FILE *out);

/* The columns that text has. Past `most_rows`, one row stands for those before the last. */
bool jlt_markdown_table(const jlt_grid *grid, size_t most_rows, FILE *out);

/* A code block. */
bool jlt_markdown_lines(const char *text, size_t most_lines, FILE *out);

#endif
