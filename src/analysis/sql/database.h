/* A dataset as an SQLite database. docs/query.md describes the schema. */
#ifndef JLT_SQL_DATABASE_H
#define JLT_SQL_DATABASE_H

#include "analysis/dataset.h"

#include <sqlite3.h>

/* The sets of tables that can be filled on their own. */
typedef enum jlt_sql_part {
    JLT_SQL_TIMINGS = 1 << 0,
    JLT_SQL_HISTOGRAMS = 1 << 1,
    JLT_SQL_COMPILES = 1 << 2,
    JLT_SQL_OPEN_BLOCKS = 1 << 3,
    JLT_SQL_FACTS = 1 << 4,
    JLT_SQL_COUNTERS = 1 << 5,
    JLT_SQL_RUNS = 1 << 6,
    JLT_SQL_NAMES = 1 << 7,
    JLT_SQL_CODE = 1 << 8,
    JLT_SQL_THREADS = 1 << 9,
    JLT_SQL_ATTRIBUTES = 1 << 10,
    JLT_SQL_ROUTINES = 1 << 11,
    JLT_SQL_NODES = 1 << 12,
    JLT_SQL_CALLERS = 1 << 13,
    JLT_SQL_ALLOCATIONS = 1 << 14,
    JLT_SQL_CALL_ALLOCATIONS = 1 << 15,
    JLT_SQL_GCS = 1 << 16,
    JLT_SQL_ALL = (1 << 17) - 1,
    JLT_SQL_CALLS = JLT_SQL_ALL & -JLT_SQL_ROUTINES, /* the last six, of an instrumented run */
} jlt_sql_part;

/* The part that a stored table belongs to, or 0. */
unsigned jlt_sql_part_of(const char *table);

/* The first file that cannot supply one of `parts`, or NULL. It sets the name of that table. */
const jlt_run *jlt_sql_find_lack(const jlt_dataset *dataset, unsigned parts, const char **table);

/* Both return an SQLite status. The caller closes the empty database, even after a failure. */
int jlt_sql_create(sqlite3 **db);
int jlt_sql_fill(sqlite3 *db, const jlt_dataset *dataset, unsigned parts);

/* Writes a database file with every table. Returns 0 or an errno value. */
int jlt_sqlite_export(const jlt_dataset *dataset, FILE *out);

#endif
