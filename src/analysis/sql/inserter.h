#ifndef JLT_SQL_INSERTER_H
#define JLT_SQL_INSERTER_H

#include "analysis/calls/calls.h"

#include <sqlite3.h>

/* Builds the rows of one table, a value at a time. A failure sticks. */
typedef struct inserter {
    sqlite3_stmt *statement;
    int column, status;
    const jlt_calls *calls; /* for the tables of the run-time profiler */
} inserter;

static inline void check(inserter *to, int status) {
    if (to->status == SQLITE_OK && status != SQLITE_DONE)
        to->status = status;
}

/* NULL text is SQL's NULL. */
static inline void put_text(inserter *to, const char *text) {
    check(to, sqlite3_bind_text(to->statement, ++to->column, text, -1, SQLITE_STATIC));
}

static inline void put_integer(inserter *to, int64_t value) {
    check(to, sqlite3_bind_int64(to->statement, ++to->column, value));
}

static inline void put_figure(inserter *to, uint64_t value) {
    if (value <= INT64_MAX)
        put_integer(to, (int64_t)value);
    else
        check(to, sqlite3_bind_double(to->statement, ++to->column, (double)value));
}

static inline void put_figure_if(inserter *to, bool known, uint64_t value) {
    if (known)
        put_figure(to, value);
    else
        put_text(to, NULL);
}

static inline void end_row(inserter *to) {
    if (to->status == SQLITE_OK)
        check(to, sqlite3_step(to->statement));
    sqlite3_reset(to->statement);
    to->column = 0;
}

#endif
