/* One SQL statement that can only read. */
#ifndef JLT_SQL_QUERY_H
#define JLT_SQL_QUERY_H

#include "analysis/grid.h"
#include "analysis/sql/database.h"

typedef struct jlt_query {
    sqlite3 *db;
    sqlite3_stmt *statement;
    unsigned parts; /* the jlt_sql_part values that it reads; no others are filled */
    bool refused;
    char error[512];
} jlt_query;

/* It needs no data, so a mistake shows before any is read. The caller closes it in any case. */
bool jlt_query_prepare(jlt_query *query, const char *sql);

/* Runs it, once. The caller frees the result. NULL on failure. */
jlt_grid *jlt_query_run(jlt_query *query, const jlt_dataset *dataset);

void jlt_query_close(jlt_query *query);

#endif
