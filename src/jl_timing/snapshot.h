/* A table with the names that its ids stand for. */
#ifndef JLT_SNAPSHOT_H
#define JLT_SNAPSHOT_H

#include "jl_timing/names.h"
#include "jl_timing/table.h"

#include <stdio.h>

struct jlt_snapshot {
    const jlt_names *names;
    jlt_table table;
    jlt_buffer missing;              /* what the figures lack: strings, one after another */
    struct jlt_selection *selection; /* what jlt_snapshot_select last returned */
};

/* Frees what the snapshot holds, but neither the snapshot itself nor the names. */
void jlt_snapshot_clear(jlt_snapshot *snapshot);

/* Each string of `missing` is a row of the CSV with these names, and the string as its zone. */
#define JLT_CSV_MISSING_INSTANCE "[incomplete]"
#define JLT_CSV_MISSING_SUBSYSTEM "MISSING"

/* Return 0 or an errno value. A path of "-" is stderr. */
int jlt_csv_write(const jlt_snapshot *snapshot, FILE *out);
int jlt_csv_write_file(const jlt_snapshot *snapshot, const char *path);

/* One text cell: quoted where RFC 4180 needs it, and kept from running as a formula. */
void jlt_csv_put_text(jlt_buffer *line, const char *text);
bool jlt_csv_write_text(const char *text, FILE *out); /* false if it failed */

/* Does this text get a leading apostrophe in a cell? A reader takes one off where the rest does. */
bool jlt_csv_needs_apostrophe(const char *text);

/* The initialiser of a row's figures, in the order of the CSV's columns from count on. */
#define JLT_CSV_FIGURES(row)                                                                       \
    {(row)->count,                                                                                 \
     (row)->total_ns,                                                                              \
     (row)->self_ns,                                                                               \
     (row)->min_ns,                                                                                \
     (row)->max_ns,                                                                                \
     jlt_row_quantile(row, 0.5),                                                                   \
     jlt_row_quantile(row, 0.9),                                                                   \
     jlt_row_quantile(row, 0.99)}

#endif
