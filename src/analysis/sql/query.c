#include "analysis/sql/query.h"

#include "analysis/calls/calls.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static bool fail(jlt_query *query, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(query->error, sizeof query->error, format, args);
    va_end(args);
    return false;
}

static bool is(const char *name, const char *wanted) {
    return sqlite3_stricmp(name, wanted) == 0;
}

static bool only_reads(int action, const char *first, const char *second) {
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
        return true;
    case SQLITE_FUNCTION: /* these two take a library and a pointer */
        return !is(second, "load_extension") && !is(second, "fts3_tokenizer");
    case SQLITE_PRAGMA:
        return is(first, "table_info") || is(first, "table_list");
    case SQLITE_UPDATE: /* SQLite asks this when it sets up json_each or pragma_table_info */
        return is(first, "sqlite_master");
    default:
        return false;
    }
}

static int authorise(void *context, int action, const char *first, const char *second,
                     const char *database, const char *view) {
    jlt_query *query = context;
    (void)database, (void)view;
    if (action == SQLITE_READ)
        query->parts |= jlt_sql_part_of(first);
    if (only_reads(action, first, second))
        return SQLITE_OK;
    query->refused = true;
    return SQLITE_DENY;
}

static bool refuse(jlt_query *query) {
    return fail(query, "queries are read-only; for a database of your own, use "
                       "'jlt export --format sqlite'");
}

static bool fail_as_sqlite(jlt_query *query) {
    const char *cause = sqlite3_errmsg(query->db);
    if (query->refused || strstr(cause, "cannot modify ") == cause)
        return refuse(query);
    if (strstr(cause, "no such table") == cause)
        return fail(
            query,
            "%.200s; there are timings, compiles, code, histograms, open_blocks, runs, missing, "
            "facts, attributes, "
            "counters, routines, calls, callers, allocations, call_allocations, gcs and threads",
            cause);
    if (strstr(cause, "no such column") == cause)
        return fail(query, "%.200s; 'PRAGMA table_info(timings)' lists a table's columns", cause);
    return fail(query, "in the query: %.400s", cause);
}

static bool holds_a_statement(jlt_query *query, const char *sql) {
    sqlite3_stmt *statement;
    int status = sqlite3_prepare_v2(query->db, sql, -1, &statement, NULL);
    sqlite3_finalize(statement);
    return status != SQLITE_OK || statement;
}

bool jlt_query_prepare(jlt_query *query, const char *sql) {
    *query = (jlt_query){0};
    if (jlt_sql_create(&query->db) != SQLITE_OK)
        return fail_as_sqlite(query);
    /* VACUUM INTO does not ask the authoriser, but it does attach its file. */
    sqlite3_limit(query->db, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_db_config(query->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_set_authorizer(query->db, authorise, query);
    const char *rest;
    if (sqlite3_prepare_v2(query->db, sql, -1, &query->statement, &rest) != SQLITE_OK)
        return fail_as_sqlite(query);
    if (!query->statement)
        return fail(query, "the query is empty");
    if (!sqlite3_stmt_readonly(query->statement) || !sqlite3_column_count(query->statement))
        return refuse(query);
    if (holds_a_statement(query, rest))
        return fail(query, "give one SQL statement at a time");
    if (sqlite3_bind_parameter_count(query->statement))
        return fail(query, "the query has a parameter, which nothing sets: put text in 'quotes'");
    return true;
}

static jlt_grid *create_grid(sqlite3_stmt *statement) {
    int count = sqlite3_column_count(statement);
    jlt_column *columns = calloc((size_t)count, sizeof *columns);
    for (int i = 0; columns && i < count; i++)
        columns[i].key = columns[i].heading = sqlite3_column_name(statement, i);
    jlt_grid *grid = columns ? jlt_grid_create(columns, (size_t)count) : NULL;
    free(columns);
    return grid;
}

static void add_cell(jlt_grid *grid, sqlite3_stmt *statement, int column) {
    int type = sqlite3_column_type(statement, column);
    bool number = type == SQLITE_INTEGER ||
                  (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(statement, column)));
    const char *text = (const char *)sqlite3_column_text(statement, column);
    if (!text)
        jlt_grid_null(grid);
    else if (number)
        jlt_grid_number(grid, text, text);
    else
        jlt_grid_text(grid, text);
}

static bool fill(jlt_query *query, const jlt_dataset *dataset) {
    const char *table;
    const jlt_run *lacking = jlt_sql_find_lack(dataset, query->parts, &table);
    if (lacking)
        return fail(query,
                    "%.300s is a %s, which has nothing for the table %s: that needs a profile",
                    lacking->path, lacking->kind == JLT_INPUT_CSV ? "CSV" : "clang trace", table);
    if (query->parts & JLT_SQL_CALLS && !jlt_calls_exist(dataset))
        return fail(query, JLT_CALLS_LACKING);
    sqlite3_set_authorizer(query->db, NULL, NULL);
    int status = jlt_sql_fill(query->db, dataset, query->parts);
    if (status == SQLITE_OK)
        status = sqlite3_exec(query->db, "PRAGMA query_only = ON", NULL, NULL, NULL);
    sqlite3_set_authorizer(query->db, authorise, query);
    return status == SQLITE_OK || fail(query, "cannot fill the tables: %s", sqlite3_errstr(status));
}

jlt_grid *jlt_query_run(jlt_query *query, const jlt_dataset *dataset) {
    if (!fill(query, dataset))
        return NULL;
    jlt_grid *grid = create_grid(query->statement);
    if (!grid) {
        fail(query, "%s", strerror(ENOMEM));
        return NULL;
    }
    int status;
    while ((status = sqlite3_step(query->statement)) == SQLITE_ROW)
        for (int i = 0; i < sqlite3_column_count(query->statement); i++)
            add_cell(grid, query->statement, i);
    if (status == SQLITE_DONE)
        return grid;
    fail_as_sqlite(query);
    jlt_grid_free(grid);
    return NULL;
}

void jlt_query_close(jlt_query *query) {
    sqlite3_finalize(query->statement);
    sqlite3_close(query->db);
}
