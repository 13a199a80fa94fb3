#include "analysis/sql/database.h"
#include "query/fixture.h"

#include <string.h>

static void record_sample(void) {
    RECORD("a.jlt", {"Main.f(Int64)", 5 * MS, .file = "a.jl", .line = 3, .trigger = "Main.g()"},
           {"Main.f(Int64)", 100, "GVN", "a.jl", 3}, {"Main.f(Int64)", 100, "GVN", "a.jl", 3},
           {"Main.f(Int64)", 120, "GVN", "a.jl", 3}, {"Main.g()", 2 * MS});
}

static char *ask(const char *sql, const char *files) {
    test_write_file("sql", sql);
    return test_output(JLT "query --format csv -- \"$(cat sql)\" %s", files);
}

TEST(timings_is_the_csv_and_the_package) {
    record_sample();
    ck_assert_str_eq(
        ask("SELECT * FROM timings ORDER BY 1, 2, 3, 4, 5, 6", "a.jlt"),
        test_output(JLT "export --format csv a.jlt | sed '1s/$/,package/; 2,$s/$/,/'"));
}

TIMING_TEST(compiles_have_their_causes_and_null_for_the_unknown) {
    record_sample();
    ck_assert_str_eq(ask("SELECT instance, line, run, duration_ns, reason, triggered_by, call_file,"
                         " call_line, ir_before, ir_after IS NULL AS n FROM compiles"
                         " ORDER BY start_ns",
                         "a.jlt"),
                     "instance,line,run,duration_ns,reason,triggered_by,call_file,call_line,"
                     "ir_before,n\n"
                     "Main.f(Int64),3,1,5000000,dispatch,Main.g(),call.jl,7,30,0\n"
                     "Main.g(),0,1,2000000,,,,,,1\n");
}

TIMING_TEST(packages_and_other_attributes_join_their_subjects) {
    RECORD("a.jlt", {"Base.push!(Heap)", 5, .file = "heap.jl", .line = 3, .package = "Heaps"},
           {"f()", 2}, {"f()", 9, "lock", .subsystem = "WAITING"});
    RECORD("b.jlt", {"Base.push!(Heap)", 1, .file = "heap.jl", .line = 3, .package = "Heaps",
                     .fact = {"precompiles", "Heaps"}});
    ck_assert_str_eq(ask("SELECT quote(package) p, sum(self_ns) ns FROM timings GROUP BY package",
                         "a.jlt b.jlt"),
                     "p,ns\nNULL,11\n'Heaps',6\n");
    ck_assert_str_eq(ask("SELECT package, precompiles FROM compiles JOIN runs USING (run)"
                         " ORDER BY run, start_ns",
                         "a.jlt b.jlt"),
                     "package,precompiles\nHeaps,\n,\nHeaps,Heaps\n");
    ck_assert_str_eq(ask("SELECT * FROM attributes", "a.jlt b.jlt"),
                     "instance,file,line,key,value\nBase.push!(Heap),heap.jl,3,package,Heaps\n");
    test_output(JLT "export --format csv -o a.csv a.jlt");
    assert_fails(1, "query 'SELECT * FROM attributes' a.csv", "the table attributes");
}

TIMING_TEST(histograms_of_several_files_merge) {
    record_sample();
    RECORD("b.jlt", {"Main.f(Int64)", 120, "GVN", "a.jl", 3});
    ck_assert_str_eq(
        ask("SELECT value_ns, count FROM histograms WHERE zone = 'GVN' ORDER BY 1", "a.jlt b.jlt"),
        "value_ns,count\n100,2\n120,2\n");
}

TIMING_TEST(open_blocks_show_where_a_process_died) {
    RECORD("a.jlt", {"f()", 10, .stays_open = true}, {"f()", 10, "LICM", .stays_open = true},
           {"f()", 500, "GVN"});
    ck_assert_str_eq(ask("SELECT state, depth, zone, age_ns FROM open_blocks JOIN runs USING (run)"
                         " ORDER BY depth",
                         "a.jlt"),
                     "state,depth,zone,age_ns\nunfinished,0,compile,520\nunfinished,1,LICM,510\n");
}

/* Only the tables that a statement reads are filled, even if it reads no column of them. */
TIMING_TEST(counting_rows_fills_the_table) {
    record_sample();
    ck_assert_str_eq(ask("SELECT count(*) n FROM timings", "a.jlt"), "n\n3\n");
    ck_assert_str_eq(ask("SELECT count(*) n FROM COMPILES", "a.jlt"), "n\n2\n");
    ck_assert_str_eq(ask("-- why\nSELECT count(*) n FROM Runs; -- done", "a.jlt"), "n\n1\n");
}

TEST(nothing_can_write) {
    static const char *const writers[] = {
        "VACUUM INTO 'made'",
        "ATTACH 'made' AS other",
        "DELETE FROM timings",
        "UPDATE timing_rows SET count = 0",
        "DROP VIEW timings",
        "CREATE TEMP TABLE t (x)",
        "PRAGMA query_only = OFF",
        "PRAGMA temp_store_directory = '.'",
        "SELECT load_extension(1)",
        "WITH t AS (SELECT 1) INSERT INTO zones SELECT 9, 9, 9 FROM t",
        "BEGIN",
        "ANALYZE",
    };
    record_sample();
    for (size_t i = 0; i < sizeof writers / sizeof *writers; i++)
        assert_fails(1, test_format("query \"%s\" a.jlt", writers[i]), "read-only");
    assert_fails(1, "query \"SELECT 1; VACUUM INTO 'made'\" a.jlt", "one SQL statement");
    ck_assert_int_ne(test_run("test -e made").status, 0);
}

TEST(mistakes_are_named_before_any_file_is_read) {
    assert_fails(1, "query 'SELECT * FROM timing' missing", "no such table: timing; there are");
    assert_fails(1, "query 'SELECT self FROM timings' missing", "no such column: self");
    assert_fails(1, "query 'SELEC 1' missing", "syntax error");
    assert_fails(1, "query ' ' missing", "empty");
    assert_fails(1, "query 'SELECT :name' missing", "parameter");
    assert_fails(2, "query 'SELECT 1'", "usage");
}

TIMING_TEST(a_failure_halfway_prints_no_rows) {
    record_sample();
    test_result result =
        test_run(JLT "query 'SELECT abs(-9223372036854775805 - count) FROM timings' a.jlt");
    test_assert_contains(result.err, "integer overflow");
    ck_assert_str_eq(result.out, "");
    ck_assert_int_eq(result.status, 1);
}

TEST(a_csv_answers_what_it_can_and_says_what_it_lacks) {
    record_sample();
    test_output(JLT "export --format csv -o a.csv a.jlt");
    const char *sql = "SELECT * FROM timings ORDER BY 1, 5";
    ck_assert_str_eq(ask(sql, "a.csv"), ask(sql, "a.jlt"));
    test_output("head -n 2 a.csv >b.csv");
    assert_fails(1, "query 'SELECT count(*) FROM compiles' a.jlt b.csv", "b.csv is a CSV");
    assert_fails(1, "query 'SELECT * FROM histograms' a.csv", "the table histograms");
    assert_fails(1, "query 'SELECT * FROM open_blocks' a.csv", "the table open_blocks");
    static const char *const of_calls[] = {"routines",         "calls", "callers", "allocations",
                                           "call_allocations", "gcs",   "threads"};
    for (size_t i = 0; i < sizeof of_calls / sizeof *of_calls; i++)
        assert_fails(1, test_format("query 'SELECT * FROM %s' a.csv", of_calls[i]),
                     test_format("the table %s:", of_calls[i]));
}

TIMING_TEST(names_stay_text) {
    RECORD("a.jlt", {"='); DROP TABLE zones; --\n\033[2J\"", 1}, {longest_name(), 2});
    ck_assert_str_eq(ask("SELECT instance FROM timings WHERE self_ns = 1", "a.jlt"),
                     "instance\n\"'='); DROP TABLE zones; --\n\033[2J\"\"\"\n");
    ck_assert_str_eq(ask("SELECT max(length(instance)) n FROM timings", "a.jlt"), "n\n1048576\n");
    const char *text = test_output(JLT "query 'SELECT instance FROM timings' a.jlt");
    ck_assert_ptr_null(strchr(text, '\033'));
    ck_assert_uint_lt(strlen(text), 400);
}

TIMING_TEST(the_exported_file_is_a_sound_database) {
    record_sample();
    jlt_dataset *dataset = jlt_dataset_create();
    ck_assert(jlt_dataset_add(dataset, "a.jlt"));
    FILE *out = fopen("a.db", "wb");
    ck_assert_ptr_nonnull(out);
    ck_assert_int_eq(jlt_sqlite_export(dataset, out), 0);
    ck_assert_int_eq(fclose(out), 0);
    jlt_dataset_free(dataset);

    sqlite3 *db;
    sqlite3_stmt *statement;
    ck_assert_int_eq(sqlite3_open_v2("a.db", &db, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    sqlite3_prepare_v2(db,
                       "SELECT printf('%s %d %d %d', (SELECT * FROM pragma_integrity_check),"
                       " (SELECT sum(self_ns) FROM timings), (SELECT count(*) FROM compiles),"
                       " (SELECT sum(count) FROM histograms))",
                       -1, &statement, NULL);
    ck_assert_int_eq(sqlite3_step(statement), SQLITE_ROW);
    ck_assert_str_eq((const char *)sqlite3_column_text(statement, 0), "ok 7000320 2 5");
    sqlite3_finalize(statement);
    sqlite3_close(db);
}

LLVM_TIMING_TEST(every_documented_example_gives_rows) {
    test_output(JLT "run --quiet --profile a.jlt '" TEST_SOURCE_DIR "/examples/solvers.jl'");
    RECORD("killed.jlt", {"f()", 10, .stays_open = true}, {"f()", 500, "GVN"});
    int examples = 0;
    char *page = test_read_file(TEST_SOURCE_DIR "/docs/query.md");
    for (char *sql; (sql = strstr(page, "```sql\n")); examples++) {
        sql += strlen("```sql\n");
        page = strstr(sql, "```");
        ck_assert_ptr_nonnull(page);
        *page++ = '\0';
        const char *header_end = strchr(ask(sql, "a.jlt killed.jlt"), '\n');
        ck_assert_msg(header_end && header_end[1], "no rows from %s", sql);
    }
    ck_assert_int_ge(examples, 6);
}

TEST(the_page_names_every_column) {
    record_sample();
    char *names = ask("SELECT DISTINCT c.name FROM sqlite_master t, pragma_table_info(t.name) c"
                      " WHERE t.name NOT LIKE '%_rows' AND t.name NOT IN ('subjects', 'zones')",
                      "a.jlt");
    const char *page = test_read_file(TEST_SOURCE_DIR "/docs/query.md");
    test_assert_contains(names, "\nage_ns\n");
    for (const char *name; *(name = strsep(&names, "\n"));)
        test_assert_contains(page, test_format("`%s`", name));
}
