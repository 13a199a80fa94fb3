/* What the tables of a build share: putting rows in order, and the row for those left out. */
#ifndef JLT_BUILD_ROWS_H
#define JLT_BUILD_ROWS_H

#include "analysis/grid.h"

typedef struct jlt_ranked_row {
    const void *item;
    unsigned group; /* a lower one comes first */
    uint64_t key;   /* then a greater one */
    const char *name;
} jlt_ranked_row;

void jlt_rows_sort(jlt_ranked_row *rows, size_t count);

/* A figure in the row for the rest, by the key of its column. */
typedef struct jlt_rest_cell {
    const char *key;
    uint64_t value;
    uint64_t whole; /* of the column "share" */
} jlt_rest_cell;

typedef struct jlt_rest_row {
    size_t label_column;
    const char *label;
    const char *key_column, *key; /* programs know the row by this */
    jlt_rest_cell cells[8];       /* a column whose key ends in "_ns" holds a time */
} jlt_rest_row;

/* The other cells are empty. */
void jlt_rows_add_rest(jlt_grid *grid, const jlt_column *columns, size_t count,
                       const jlt_rest_row *rest);

/* "other (12 more)" */
typedef struct jlt_rest_label {
    char text[64];
} jlt_rest_label;
jlt_rest_label jlt_rows_rest_label(size_t others);

#endif
