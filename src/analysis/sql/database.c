#include "analysis/sql/database.h"

#include "analysis/attributes.h"
#include "analysis/gaps.h"
#include "analysis/runs.h"
#include "analysis/sql/call_tables.h"

#include <string.h>
#include <sys/wait.h>

/* A name can be long and has hundreds of rows, so it is stored once and views put it back. */
static const char schema[] =
    "PRAGMA journal_mode = OFF;\n"
    "PRAGMA user_version = 1;\n"
    "CREATE TABLE subjects (id INTEGER PRIMARY KEY, instance TEXT, method TEXT, file TEXT,\n"
    "  line INTEGER, package TEXT);\n"
    "CREATE TABLE zones (id INTEGER PRIMARY KEY, subsystem TEXT, zone TEXT);\n"
    "CREATE TABLE runs (run INTEGER PRIMARY KEY, path TEXT, kind TEXT, state TEXT, pid INTEGER,\n"
    "  dropped INTEGER, parent_pid INTEGER, command TEXT, wall_ns INTEGER, cpu_ns INTEGER,\n"
    "  peak_bytes INTEGER, self_ns INTEGER, exit_status INTEGER, signal INTEGER,\n"
    "  precompiles TEXT, core_wait_ns INTEGER);\n"
    "CREATE TABLE missing (path TEXT, cause TEXT);\n"
    "CREATE TABLE facts (run INTEGER, key TEXT, value TEXT);\n"
    "CREATE TABLE counters (name TEXT, sum INTEGER);\n"
    "CREATE TABLE timing_rows (subject_id INTEGER, zone_id INTEGER, count INTEGER,\n"
    "  total_ns INTEGER, self_ns INTEGER, min_ns INTEGER, max_ns INTEGER, p50_ns INTEGER,\n"
    "  p90_ns INTEGER, p99_ns INTEGER, PRIMARY KEY (subject_id, zone_id)) WITHOUT ROWID;\n"
    "CREATE TABLE histogram_rows (subject_id INTEGER, zone_id INTEGER, value_ns INTEGER,\n"
    "  count INTEGER, PRIMARY KEY (subject_id, zone_id, value_ns)) WITHOUT ROWID;\n"
    "CREATE TABLE compile_rows (subject_id INTEGER, run INTEGER, thread INTEGER,\n"
    "  start_ns INTEGER, duration_ns INTEGER, reason TEXT, detail TEXT, trigger_id INTEGER,\n"
    "  call_file TEXT, call_line INTEGER, ir_before INTEGER, ir_after INTEGER);\n"
    "CREATE TABLE open_block_rows (subject_id INTEGER, zone_id INTEGER, run INTEGER,\n"
    "  thread INTEGER, depth INTEGER, start_ns INTEGER, age_ns INTEGER);\n"
    "CREATE TABLE code_rows (subject_id INTEGER, run INTEGER, address INTEGER, bytes INTEGER,\n"
    "  load_ns INTEGER, unload_ns INTEGER, moves INTEGER);\n"
    "CREATE TABLE attribute_rows (subject_id INTEGER, key TEXT, value TEXT);\n"
    "CREATE VIEW attributes AS SELECT instance, file, line, key, value\n"
    "  FROM attribute_rows JOIN subjects s ON s.id = subject_id;\n"
    "CREATE VIEW code AS SELECT instance, method, file, line, run, address, bytes, load_ns,\n"
    "  unload_ns, moves FROM code_rows JOIN subjects s ON s.id = subject_id;\n"
    "CREATE VIEW timings AS SELECT instance, method, file, line, subsystem, zone, count,\n"
    "  total_ns, self_ns, min_ns, max_ns, p50_ns, p90_ns, p99_ns, package\n"
    "  FROM timing_rows JOIN subjects s ON s.id = subject_id JOIN zones z ON z.id = zone_id;\n"
    "CREATE VIEW histograms AS SELECT instance, method, file, line, subsystem, zone, value_ns,\n"
    "  count\n"
    "  FROM histogram_rows JOIN subjects s ON s.id = subject_id JOIN zones z ON z.id = zone_id;\n"
    "CREATE VIEW compiles AS SELECT s.instance, s.method, s.file, s.line, run, thread, start_ns,\n"
    "  duration_ns, reason, detail, t.instance AS triggered_by, call_file, call_line, ir_before,\n"
    "  ir_after, s.package\n"
    "  FROM compile_rows JOIN subjects s ON s.id = subject_id\n"
    "  LEFT JOIN subjects t ON t.id = trigger_id;\n"
    "CREATE VIEW open_blocks AS SELECT instance, method, file, line, subsystem, zone, run,\n"
    "  thread, depth, start_ns, age_ns\n"
    "  FROM open_block_rows JOIN subjects s ON s.id = subject_id\n"
    "  JOIN zones z ON z.id = zone_id;\n";

static uint64_t since(uint64_t start, uint64_t time) {
    return time > start ? time - start : 0;
}

static const char *unless_empty(const char *text) {
    return text && *text ? text : NULL;
}

static void fill_subjects(inserter *to, const jlt_dataset *dataset) {
    const jlt_name_set *subjects = &dataset->names.of[JLT_SUBJECTS];
    const char **packages = jlt_attribute_values(dataset, JLT_ATTRIBUTE_PACKAGE);
    if (!packages)
        check(to, SQLITE_NOMEM);
    for (jlt_subject id = 0; packages && id <= jlt_name_count(subjects); id++) {
        const jlt_name *name = jlt_name_get(subjects, id);
        put_integer(to, id);
        put_text(to, name->subject.instance);
        put_text(to, name->subject.method);
        put_text(to, name->subject.file);
        put_integer(to, name->line);
        put_text(to, packages[id]);
        end_row(to);
    }
    free((void *)packages);
}

static bool index_by_digest(const jlt_name_set *subjects, jlt_map *ids) {
    for (jlt_subject id = 1; id <= jlt_name_count(subjects); id++) {
        jlt_digest digest = jlt_subject_digest(jlt_name_get(subjects, id));
        jlt_subject *slot = jlt_map_at(ids, digest.text, strlen(digest.text), sizeof *slot);
        if (!slot)
            return false;
        *slot = id;
    }
    return true;
}

static void fill_attributes(inserter *to, const jlt_dataset *dataset) {
    const jlt_name_set *attributes = &dataset->names.of[JLT_ATTRIBUTES];
    jlt_map ids = {0};
    if (jlt_name_count(attributes) && !index_by_digest(&dataset->names.of[JLT_SUBJECTS], &ids))
        check(to, SQLITE_NOMEM);
    for (uint32_t id = 1; id <= jlt_name_count(attributes); id++) {
        const jlt_name *each = jlt_name_get(attributes, id);
        const jlt_subject *owner =
            jlt_map_find(&ids, each->attribute.owner, strlen(each->attribute.owner));
        if (!owner)
            continue;
        put_integer(to, *owner);
        put_text(to, each->attribute.key);
        put_text(to, each->attribute.value);
        end_row(to);
    }
    jlt_map_clear(&ids);
}

static void fill_zones(inserter *to, const jlt_dataset *dataset) {
    const jlt_name_set *zones = &dataset->names.of[JLT_ZONES];
    for (jlt_zone id = 1; id <= jlt_name_count(zones); id++) {
        put_integer(to, id);
        put_text(to, jlt_name_get(zones, id)->zone.subsystem);
        put_text(to, jlt_name_get(zones, id)->zone.name);
        end_row(to);
    }
}

static void fill_counters(inserter *to, const jlt_dataset *dataset) {
    const jlt_name_set *counters = &dataset->names.of[JLT_COUNTERS];
    for (jlt_counter id = 1; id <= jlt_name_count(counters); id++) {
        put_text(to, jlt_name_get(counters, id)->counter);
        put_integer(to, (int64_t)jlt_tally_get(&dataset->figures.table.counters, id));
        end_row(to);
    }
}

typedef void cell_writer(inserter *to, jlt_subject subject, jlt_zone zone, const jlt_row *row);

/* In the order of the subjects' ids, so that each B-tree grows at its end. */
static void fill_cells(inserter *to, const jlt_dataset *dataset, cell_writer *write) {
    const jlt_table *table = &dataset->figures.table;
    jlt_subject last = jlt_name_count(&dataset->names.of[JLT_SUBJECTS]);
    jlt_histogram histogram;
    for (jlt_subject id = 0; table->subjects && id <= last; id++) {
        const jlt_subject_cells *of = jlt_table_subject_slot(table, id);
        if (!of->cells)
            continue;
        JLT_EACH_CELL(of, cell) {
            jlt_row row;
            jlt_cell_read(cell, &row, &histogram);
            if (row.count || row.total_ns)
                write(to, id, cell->zone, &row);
        }
    }
}

static void write_timing(inserter *to, jlt_subject subject, jlt_zone zone, const jlt_row *row) {
    put_integer(to, subject);
    put_integer(to, zone);
    const uint64_t figures[] = JLT_CSV_FIGURES(row);
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++)
        put_figure(to, figures[i]);
    end_row(to);
}

static void write_buckets(inserter *to, jlt_subject subject, jlt_zone zone, const jlt_row *row) {
    for (size_t i = 0; i < row->histogram->size; i++) {
        put_integer(to, subject);
        put_integer(to, zone);
        put_figure(to, jlt_bucket_midpoint(row->histogram->entries[i].bucket));
        put_figure(to, row->histogram->entries[i].count);
        end_row(to);
    }
}

static void fill_timings(inserter *to, const jlt_dataset *dataset) {
    fill_cells(to, dataset, write_timing);
}

/* A CSV's cells hold no real histograms, and merging has mixed them with the others. */
static void fill_histograms(inserter *to, const jlt_dataset *dataset) {
    if (!jlt_dataset_find(dataset, JLT_INPUT_CSV))
        fill_cells(to, dataset, write_buckets);
}

static void fill_runs(inserter *to, const jlt_dataset *dataset) {
    static const char *const kinds[] = {
        [JLT_INPUT_PROFILE] = "profile", [JLT_INPUT_CSV] = "csv", [JLT_INPUT_TRACE] = "trace"};
    static const char *const states[] = {[JLT_PROFILE_FINISHED] = "finished",
                                         [JLT_PROFILE_LIVE] = "live",
                                         [JLT_PROFILE_UNFINISHED] = "unfinished"};
    for (size_t i = 0; i < dataset->run_count; i++) {
        const jlt_run *run = &dataset->runs[i];
        bool profile = run->kind == JLT_INPUT_PROFILE;
        put_figure(to, i + 1);
        put_text(to, run->path);
        put_text(to, kinds[run->kind]);
        put_text(to, profile ? states[run->profile.state] : NULL);
        const jlt_profile_process *process = &run->profile.process;
        put_figure_if(to, process->pid, process->pid);
        put_figure_if(to, profile, run->profile.dropped);
        put_figure_if(to, process->parent_pid, process->parent_pid);
        put_text(to, unless_empty(process->command));
        put_figure_if(to, jlt_process_wall_ns(process), jlt_process_wall_ns(process));
        put_figure_if(to, process->usage.cpu_ns, process->usage.cpu_ns);
        put_figure_if(to, process->usage.peak_bytes, process->usage.peak_bytes);
        put_figure(to, run->self_ns);
        put_figure_if(to, process->has_status && WIFEXITED(process->status),
                      (uint64_t)WEXITSTATUS(process->status));
        put_figure_if(to, process->has_status && WIFSIGNALED(process->status),
                      (uint64_t)WTERMSIG(process->status));
        put_text(to, jlt_run_fact(run, JLT_FACT_PRECOMPILES));
        put_figure_if(to, process->core_wait_ns, process->core_wait_ns);
        end_row(to);
    }
}

static void fill_missing(inserter *to, const jlt_dataset *dataset) {
    size_t count;
    const jlt_gap *gaps = jlt_gaps_list(dataset, &count);
    for (size_t i = 0; i < count; i++) {
        if (gaps[i].is_loss) {
            put_text(to, gaps[i].path);
            put_text(to, gaps[i].text);
            end_row(to);
        }
    }
}

static void fill_facts(inserter *to, const jlt_dataset *dataset) {
    for (size_t run = 0; run < dataset->run_count; run++) {
        const jlt_profile *profile = &dataset->runs[run].profile;
        for (size_t i = 0; i < profile->fact_count; i++) {
            put_figure(to, run + 1);
            put_text(to, profile->facts[i]->fact.key);
            put_text(to, profile->facts[i]->fact.value);
            end_row(to);
        }
    }
}

static const char *reason_name(const jlt_profile_compile *compile) {
    static const char *const names[] = {[JLT_REASON_FIRST_CALL] = "first call",
                                        [JLT_REASON_DISPATCH] = "dispatch",
                                        [JLT_REASON_INVALIDATED] = "invalidated",
                                        [JLT_REASON_PRECOMPILE] = "precompile"};
    bool known = compile->has_cause && compile->reason < sizeof names / sizeof *names;
    return known ? names[compile->reason] : NULL;
}

typedef struct compile_filler {
    inserter *to;
    size_t run;
    uint64_t start;
} compile_filler;

static void put_compile(const jlt_profile_compile *compile, void *context) {
    const compile_filler *filler = context;
    inserter *to = filler->to;
    put_integer(to, compile->subject);
    put_figure(to, filler->run + 1);
    put_integer(to, compile->thread);
    put_figure(to, since(filler->start, compile->start));
    put_figure_if(to, compile->timed, compile->duration);
    put_text(to, reason_name(compile));
    put_text(to, unless_empty(compile->detail));
    put_figure_if(to, compile->trigger, compile->trigger);
    put_text(to, unless_empty(compile->file));
    put_figure_if(to, compile->line > 0, (uint64_t)compile->line);
    put_figure_if(to, compile->has_ir_size, compile->ir_before);
    put_figure_if(to, compile->has_ir_size, compile->ir_after);
    end_row(to);
}

static void fill_compiles(inserter *to, const jlt_dataset *dataset) {
    for (size_t run = 0; run < dataset->run_count; run++) {
        const jlt_profile *profile = &dataset->runs[run].profile;
        if (!jlt_compiles_each(&profile->compiles, put_compile,
                               &(compile_filler){to, run, profile->start}))
            check(to, SQLITE_NOMEM);
    }
}

static void fill_open_blocks(inserter *to, const jlt_dataset *dataset) {
    for (size_t run = 0; run < dataset->run_count; run++) {
        const jlt_profile *profile = &dataset->runs[run].profile;
        for (size_t i = 0; i < profile->open_block_count; i++) {
            const jlt_open_block *block = &profile->open_blocks[i];
            put_integer(to, block->subject);
            put_integer(to, block->zone);
            put_figure(to, run + 1);
            put_integer(to, block->thread);
            put_integer(to, block->depth);
            put_figure(to, since(profile->start, block->start));
            put_figure(to, since(block->start, profile->end));
            end_row(to);
        }
    }
}

static void fill_code(inserter *to, const jlt_dataset *dataset) {
    for (size_t run = 0; run < dataset->run_count; run++) {
        const jlt_profile *profile = &dataset->runs[run].profile;
        for (size_t i = 0; i < profile->code_count; i++) {
            const jlt_profile_code *code = &profile->code[i];
            put_integer(to, code->subject);
            put_figure(to, run + 1);
            put_figure(to, code->address);
            put_figure(to, code->size);
            put_figure(to, since(profile->start, code->loaded));
            put_figure_if(to, code->is_unloaded, since(profile->start, code->unloaded));
            put_figure(to, code->moves);
            end_row(to);
        }
    }
}

enum { CSV = 1 << JLT_INPUT_CSV, TRACE = 1 << JLT_INPUT_TRACE };

static const struct table {
    const char *stored_as, *name, *values;
    void (*fill)(inserter *to, const jlt_dataset *dataset);
    jlt_sql_part part;
    unsigned lacked_by;
} tables[] = {
    {"subjects", "subjects", "?,?,?,?,?,?", fill_subjects, JLT_SQL_NAMES, 0},
    {"zones", "zones", "?,?,?", fill_zones, JLT_SQL_NAMES, 0},
    {"runs", "runs", "?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?", fill_runs, JLT_SQL_RUNS, 0},
    {"missing", "missing", "?,?", fill_missing, JLT_SQL_RUNS, 0},
    {"facts", "facts", "?,?,?", fill_facts, JLT_SQL_FACTS, CSV | TRACE},
    {"attribute_rows", "attributes", "?,?,?", fill_attributes, JLT_SQL_ATTRIBUTES, CSV | TRACE},
    {"counters", "counters", "?,?", fill_counters, JLT_SQL_COUNTERS, CSV | TRACE},
    {"timing_rows", "timings", "?,?,?,?,?,?,?,?,?,?", fill_timings, JLT_SQL_TIMINGS, 0},
    {"histogram_rows", "histograms", "?,?,?,?", fill_histograms, JLT_SQL_HISTOGRAMS, CSV},
    {"compile_rows", "compiles", "?,?,?,?,?,?,?,?,?,?,?,?", fill_compiles, JLT_SQL_COMPILES,
     CSV | TRACE},
    {"open_block_rows", "open_blocks", "?,?,?,?,?,?,?", fill_open_blocks, JLT_SQL_OPEN_BLOCKS, CSV},
    {"code_rows", "code", "?,?,?,?,?,?,?", fill_code, JLT_SQL_CODE, CSV | TRACE},
    {"routines", "routines", "?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?", jlt_sql_fill_routines,
     JLT_SQL_ROUTINES, CSV | TRACE},
    {"calls", "calls", "?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?", jlt_sql_fill_calls,
     JLT_SQL_NODES, CSV | TRACE},
    {"callers", "callers", "?,?,?,?,?,?,?", jlt_sql_fill_callers, JLT_SQL_CALLERS, CSV | TRACE},
    {"allocations", "allocations", "?,?,?,?,?,?,?", jlt_sql_fill_allocations, JLT_SQL_ALLOCATIONS,
     CSV | TRACE},
    {"call_allocations", "call_allocations", "?,?,?,?", jlt_sql_fill_call_allocations,
     JLT_SQL_CALL_ALLOCATIONS, CSV | TRACE},
    {"gcs", "gcs", "?,?,?,?,?,?,?,?,?,?,?", jlt_sql_fill_gcs, JLT_SQL_GCS, CSV | TRACE},
    {"threads", "threads", "?,?,?,?,?,?,?,?,?", jlt_sql_fill_threads, JLT_SQL_THREADS, CSV | TRACE},
};

#define EACH_TABLE(each)                                                                           \
    for (const struct table *(each) = tables; (each) < tables + sizeof tables / sizeof *tables;    \
         (each)++)

unsigned jlt_sql_part_of(const char *table) {
    EACH_TABLE(each) {
        if (sqlite3_stricmp(table, each->stored_as) == 0)
            return each->part;
    }
    return 0;
}

const jlt_run *jlt_sql_find_lack(const jlt_dataset *dataset, unsigned parts, const char **table) {
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++) {
        EACH_TABLE(each) {
            if (parts & each->part && each->lacked_by >> run->kind & 1) {
                *table = each->name;
                return run;
            }
        }
    }
    return NULL;
}

int jlt_sql_create(sqlite3 **db) {
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    int status = sqlite3_open_v2(":memory:", db, flags, NULL);
    if (status == SQLITE_OK)
        status = sqlite3_exec(*db, schema, NULL, NULL, NULL);
    return status == SQLITE_OK ? sqlite3_exec(*db, jlt_sql_calls_schema, NULL, NULL, NULL) : status;
}

int jlt_sql_fill(sqlite3 *db, const jlt_dataset *dataset, unsigned parts) {
    jlt_calls calls = {0};
    inserter to = {.status = sqlite3_exec(db, "BEGIN", NULL, NULL, NULL), .calls = &calls};
    if (parts & (JLT_SQL_CALLS | JLT_SQL_THREADS) && !jlt_calls_sum(&calls, dataset))
        check(&to, SQLITE_NOMEM);
    EACH_TABLE(each) {
        if (!(parts & each->part) || to.status != SQLITE_OK)
            continue;
        char sql[128];
        snprintf(sql, sizeof sql, "INSERT INTO %s VALUES (%s)", each->stored_as, each->values);
        check(&to, sqlite3_prepare_v2(db, sql, -1, &to.statement, NULL));
        if (to.status == SQLITE_OK)
            each->fill(&to, dataset);
        sqlite3_finalize(to.statement);
    }
    check(&to, sqlite3_exec(db, "COMMIT", NULL, NULL, NULL));
    jlt_calls_clear(&calls);
    return to.status;
}

int jlt_sqlite_export(const jlt_dataset *dataset, FILE *out) {
    sqlite3 *db;
    int status = jlt_sql_create(&db);
    if (status == SQLITE_OK)
        status = jlt_sql_fill(db, dataset, JLT_SQL_ALL);
    sqlite3_int64 size = 0;
    unsigned char *bytes = status == SQLITE_OK ? sqlite3_serialize(db, "main", &size, 0) : NULL;
    sqlite3_close(db);
    /* SQLite allocates at most 2 GiB at once. */
    if (!bytes)
        return size > INT32_MAX - 256 ? EFBIG : ENOMEM;
    int error = fwrite(bytes, (size_t)size, 1, out) == 1 ? 0 : errno;
    sqlite3_free(bytes);
    return error;
}
