/*
 * One table, printed for a terminal, as CSV or as JSON. Any name stays text in all three.
 *
 *     static const jlt_column columns[] = {{"self_ns", "self"}, {"instance", "Top instances"}};
 *     jlt_grid *grid = jlt_grid_create(columns, 2);
 *     jlt_grid_time(grid, row->self_ns);
 *     jlt_grid_text(grid, row->instance);
 *     int error = jlt_grid_print(grid, format, stdout);
 *     jlt_grid_free(grid);
 *
 * Cells fill the rows from left to right. Every call takes a NULL grid, and a lack of memory shows
 * only in the result of jlt_grid_print.
 */
#ifndef JLT_GRID_H
#define JLT_GRID_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum jlt_format { JLT_FORMAT_TEXT, JLT_FORMAT_CSV, JLT_FORMAT_JSON } jlt_format;

/* The value of --format. False unless it is text, csv or json. */
bool jlt_format_parse(const char *name, jlt_format *format);

/* The same where it may be markdown, which has the content of text. */
bool jlt_format_parse_readable(const char *name, jlt_format *format, bool *markdown);

typedef struct jlt_column {
    const char *key;     /* in CSV and JSON; NULL leaves the column out of them */
    const char *heading; /* in text; NULL leaves the column out of it */
} jlt_column;

/* The columns and all strings are copied. */
typedef struct jlt_grid jlt_grid;
jlt_grid *jlt_grid_create(const jlt_column *columns, size_t count);
void jlt_grid_free(jlt_grid *grid);

/* Each adds a cell. Beside it: the cell as text, and in CSV and JSON. */
void jlt_grid_text(jlt_grid *grid, const char *text);
void jlt_grid_textf(jlt_grid *grid, const char *format, ...) __attribute__((format(printf, 2, 3)));
void jlt_grid_time(jlt_grid *grid, uint64_t ns);                    /* 1.23 ms, 1230000 */
void jlt_grid_time_change(jlt_grid *grid, int64_t ns);              /* +1.23 ms, 1230000 */
void jlt_grid_count(jlt_grid *grid, uint64_t count);                /* 12,345, 12345 */
void jlt_grid_share(jlt_grid *grid, uint64_t part, uint64_t whole); /* 12.3%, 0.123000 */
void jlt_grid_null(jlt_grid *grid);                                 /* empty, null in JSON */

/* Any other number: `shown` in text, and `exact`, which must be a JSON number, in the others. */
void jlt_grid_number(jlt_grid *grid, const char *shown, const char *exact);

/* Draws the eye to the row of the last cell, where there is colour. */
void jlt_grid_highlight(jlt_grid *grid);

/*
 * Text leaves such columns out, from the left, before it cuts names beyond recognition. One that
 * holds only zeros goes before any name is cut.
 */
void jlt_grid_spare(jlt_grid *grid, size_t column);

size_t jlt_grid_rows(const jlt_grid *grid);

/* For printers in other files. The strings last until the grid changes. */
typedef enum jlt_cell_kind { JLT_CELL_NULL, JLT_CELL_TEXT, JLT_CELL_NUMBER } jlt_cell_kind;
typedef struct jlt_grid_cell {
    jlt_cell_kind kind;
    const char *shown, *exact;
    bool highlighted; /* its row is */
} jlt_grid_cell;
bool jlt_grid_failed(
    const jlt_grid *grid); /* for want of memory; then the rest must not be called */
size_t jlt_grid_columns(const jlt_grid *grid);
jlt_column jlt_grid_column(const jlt_grid *grid, size_t column);
jlt_grid_cell jlt_grid_get(const jlt_grid *grid, size_t row, size_t column);

/*
 * Text fits the terminal: numbers go to the right of their column, and names are shortened in the
 * middle. CSV has a header. JSON is an array with an object per row. Returns 0 or ENOMEM; a failed
 * write shows in ferror(out).
 */
int jlt_grid_print(const jlt_grid *grid, jlt_format format, FILE *out);

#endif
