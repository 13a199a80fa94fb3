/* The tables of a build's templates and methods. */
#include "analysis/build/tables.h"

#include "analysis/build/rows.h"
#include "analysis/report/section.h"

#include <stddef.h>
#include <string.h>

/* Those whose figure at `offset` is not 0, unless `all`. The caller frees the rows. */
static jlt_ranked_row *rank(jlt_build_sets sets, size_t offset, bool all, size_t *count) {
    jlt_ranked_row *rows = calloc(sets.count + 1, sizeof *rows);
    *count = 0;
    if (!rows)
        return NULL;
    size_t kept = 0;
    for (const jlt_build_set *set = sets.items; set < sets.items + sets.count; set++) {
        uint64_t key;
        memcpy(&key, (const char *)set + offset, sizeof key);
        if (key || all)
            rows[kept++] = (jlt_ranked_row){set, 0, key, set->name};
    }
    jlt_rows_sort(rows, kept);
    *count = kept;
    return rows;
}

/* The cells of PAYER_COLUMNS. */
static void add_payers(jlt_grid *grid, const jlt_build *build, const jlt_build_set *set) {
    const jlt_payers *payers = set->payers;
    const jlt_build_file *first = build->file_of_run[payers->most[0].run];
    if (set->files)
        jlt_grid_count(grid, set->files);
    else
        jlt_grid_null(grid);
    jlt_grid_text(grid, first ? basename(first->name) : "");
    for (const jlt_payer *payer = payers->most; payer < payers->most + JLT_PAYERS; payer++) {
        if (build->file_of_run[payer->run]) {
            jlt_grid_text(grid, build->file_of_run[payer->run]->name);
            jlt_grid_time(grid, payer->ns);
        } else {
            jlt_grid_null(grid);
            jlt_grid_null(grid);
        }
    }
}

#define PAYER_COLUMNS                                                                              \
    {"files", "files"}, {NULL, "most in"}, {"file_1", NULL}, {"file_1_ns", NULL},                  \
        {"file_2", NULL}, {"file_2_ns", NULL}, {"file_3", NULL}, {                                 \
        "file_3_ns", NULL                                                                          \
    }

/* The marks come first, where shortening a name leaves them. */
static void add_label(jlt_grid *grid, const jlt_build_set *set) {
    bool repeated = jlt_build_set_is_repeated(set), discarded = jlt_build_set_is_discarded(set);
    jlt_grid_textf(grid, "%s%s%s", repeated ? "[R] " : "", discarded ? "[D] " : "", set->name);
}

static void note_marks(jlt_build_marks *shown, const jlt_build_set *set) {
    if (!shown)
        return;
    shown->repeated |= jlt_build_set_is_repeated(set);
    shown->discarded |= jlt_build_set_is_discarded(set);
}

static void add_template(jlt_grid *grid, const jlt_build *build, const jlt_build_set *set,
                         bool wide) {
    uint64_t shared_ns = wide ? set->total_ns : set->direct_ns;
    jlt_grid_time(grid, shared_ns);
    jlt_grid_share(grid, shared_ns, build->rollup->whole_ns);
    jlt_grid_time(grid, set->total_ns);
    jlt_grid_time(grid, set->direct_ns);
    jlt_grid_time(grid, set->self_ns);
    jlt_grid_count(grid, set->count);
    jlt_grid_time(grid, set->total_ns / set->count);
    jlt_grid_count(grid, set->instances);
    jlt_grid_time(grid, set->repeated_ns);
    if (wide)
        add_label(grid, set);
    else
        jlt_grid_text(grid, set->name);
    jlt_grid_text(grid, set->name);
    add_payers(grid, build, set);
}

/* Each link of a chain of instantiations has nearly the chain's time, and would fill the table. */
static void put_links_last(jlt_ranked_row *rows, size_t count) {
    enum { SMALL_PART = 10 };
    for (size_t i = 0; i < count; i++) {
        const jlt_build_set *set = rows[i].item;
        rows[i].group = set->direct_ns < set->total_ns / SMALL_PART &&
                        set->self_ns < set->total_ns / SMALL_PART;
    }
    jlt_rows_sort(rows, count);
}

jlt_grid *jlt_build_templates_grid(const jlt_build *build, jlt_build_table_options options) {
    enum { SELF = 4, MEAN = 6, LABEL = 9, MOST_IN = 12 };
    static const size_t keys[] = {[JLT_ORDER_SELF] = offsetof(jlt_build_set, self_ns),
                                  [JLT_ORDER_TOTAL] = offsetof(jlt_build_set, total_ns),
                                  [JLT_ORDER_COUNT] = offsetof(jlt_build_set, count)};
    bool wide = options.wide;
    const jlt_column columns[] = {{"time_ns", "     time"},
                                  {"share", "share"},
                                  {"total_ns", NULL},
                                  {"direct_ns", NULL},
                                  {"self_ns", wide ? "self" : NULL},
                                  {"count", wide ? "count" : "    count"},
                                  {"mean_ns", wide ? "mean" : NULL},
                                  {"instances", NULL},
                                  {"repeated_ns", NULL},
                                  {NULL, wide ? "Templates" : "Templates that the code asks for"},
                                  {"template", NULL},
                                  PAYER_COLUMNS};
    size_t count;
    jlt_ranked_row *rows =
        rank(build->templates, wide ? keys[options.order] : offsetof(jlt_build_set, direct_ns),
             wide, &count);
    if (rows && wide && options.links_last)
        put_links_last(rows, count);
    jlt_grid *grid = rows ? jlt_grid_create(JLT_COLUMNS(columns)) : NULL;
    jlt_grid_spare(grid, SELF);
    jlt_grid_spare(grid, MEAN);
    jlt_grid_spare(grid, MOST_IN);
    jlt_build_set rest = {0};
    for (size_t i = 0; rows && i < count; i++) {
        const jlt_build_set *set = rows[i].item;
        if (i < options.top) {
            add_template(grid, build, set, wide);
            note_marks(options.shown, set);
            continue;
        }
        rest.self_ns += set->self_ns;
        rest.direct_ns += set->direct_ns;
        rest.count += set->count;
    }
    free(rows);
    if (count > options.top)
        jlt_rows_add_rest(
            grid, JLT_COLUMNS(columns),
            &(jlt_rest_row){LABEL,
                            jlt_rows_rest_label(count - options.top).text,
                            "template",
                            "[other]",
                            {{"self_ns", rest.self_ns, 0},
                             {"direct_ns", rest.direct_ns, 0},
                             {wide ? NULL : "time_ns", rest.direct_ns, 0},
                             {wide ? NULL : "share", rest.direct_ns, build->rollup->whole_ns},
                             {"count", rest.count, 0}}});
    return grid;
}

static void add_method(jlt_grid *grid, const jlt_build *build, const jlt_build_set *set) {
    const jlt_name *name = jlt_rollup_subject(build->rollup, set->subject);
    jlt_grid_time(grid, set->self_ns);
    jlt_grid_share(grid, set->self_ns, build->rollup->whole_ns);
    if (set->total_ns)
        jlt_grid_time(grid, set->total_ns);
    else
        jlt_grid_null(grid);
    jlt_grid_count(grid, set->instances);
    jlt_grid_count(grid, set->spans);
    jlt_grid_text(grid, set->name);
    jlt_grid_text(grid, name->subject.file);
    if (name->line > 0)
        jlt_grid_count(grid, (uint64_t)name->line);
    else
        jlt_grid_null(grid);
    jlt_grid_time(grid, set->back_ns);
    jlt_grid_count(grid, set->count);
    jlt_grid_time(grid, set->count ? set->self_ns / set->count : 0);
    jlt_grid_time(grid, set->repeated_ns);
    jlt_grid_time(grid, set->discarded_ns);
    add_label(grid, set);
    add_payers(grid, build, set);
}

/* It starts with the columns that the table of methods has for any input. */
jlt_grid *jlt_build_methods_grid(const jlt_build *build, jlt_build_table_options options) {
    enum { CALLEES = 2, BACK_END = 8, MEAN = 10, LABEL = 13, MOST_IN = 15 };
    static const size_t keys[] = {[JLT_ORDER_SELF] = offsetof(jlt_build_set, self_ns),
                                  [JLT_ORDER_TOTAL] = offsetof(jlt_build_set, total_ns),
                                  [JLT_ORDER_COUNT] = offsetof(jlt_build_set, instances)};
    bool by_total = options.order == JLT_ORDER_TOTAL, by_count = options.order == JLT_ORDER_COUNT;
    const jlt_column columns[] = {{"self_ns", "     self"},
                                  {"share", "share"},
                                  {"with_callees_ns", by_total ? "with callees" : NULL},
                                  {"instances", by_count ? "instances" : NULL},
                                  {"count", NULL},
                                  {"method", NULL},
                                  {"file", NULL},
                                  {"line", NULL},
                                  {"back_end_ns", by_total || by_count ? NULL : "back end"},
                                  {"compiles", "count"},
                                  {"mean_ns", "mean"},
                                  {"repeated_ns", NULL},
                                  {"discarded_ns", NULL},
                                  {NULL, "Top methods"},
                                  PAYER_COLUMNS};
    size_t count;
    jlt_ranked_row *rows = rank(build->methods, keys[options.order], true, &count);
    jlt_grid *grid = rows ? jlt_grid_create(JLT_COLUMNS(columns)) : NULL;
    jlt_grid_spare(grid, CALLEES);
    jlt_grid_spare(grid, BACK_END);
    jlt_grid_spare(grid, MEAN);
    jlt_grid_spare(grid, MOST_IN);
    jlt_build_set rest = {0};
    uint64_t outside_ns = build->rollup->matched_ns, whole_ns = build->rollup->whole_ns;
    for (size_t i = 0; rows && i < count; i++) {
        const jlt_build_set *set = rows[i].item;
        outside_ns -= set->self_ns;
        if (i < options.top) {
            add_method(grid, build, set);
            note_marks(options.shown, set);
            continue;
        }
        rest.self_ns += set->self_ns;
        rest.back_ns += set->back_ns;
        rest.instances += set->instances;
        rest.spans += set->spans;
        rest.count += set->count;
    }
    free(rows);
    if (count > options.top)
        jlt_rows_add_rest(grid, JLT_COLUMNS(columns),
                          &(jlt_rest_row){LABEL,
                                          jlt_rows_rest_label(count - options.top).text,
                                          "method",
                                          "[other]",
                                          {{"self_ns", rest.self_ns, 0},
                                           {"share", rest.self_ns, whole_ns},
                                           {"back_end_ns", rest.back_ns, 0},
                                           {"instances", rest.instances, 0},
                                           {"count", rest.spans, 0},
                                           {"compiles", rest.count, 0}}});
    if (outside_ns)
        jlt_rows_add_rest(
            grid, JLT_COLUMNS(columns),
            &(jlt_rest_row){LABEL,
                            "outside instances",
                            "method",
                            "[outside]",
                            {{"self_ns", outside_ns, 0}, {"share", outside_ns, whole_ns}}});
    return grid;
}

jlt_grid *jlt_build_discarded_grid(const jlt_build *build, size_t top) {
    enum { LABEL = 3 };
    static const jlt_column columns[] = {{"self_ns", "     time"},
                                         {"share", "share"},
                                         {"instances", "instances"},
                                         {NULL, "Optimised, then thrown away"},
                                         {"method", NULL}};
    size_t count;
    jlt_ranked_row *rows =
        rank(build->methods, offsetof(jlt_build_set, discarded_ns), false, &count);
    jlt_grid *grid = rows ? jlt_grid_create(JLT_COLUMNS(columns)) : NULL;
    uint64_t rest_ns = 0, rest_count = 0, whole_ns = build->rollup->whole_ns;
    for (size_t i = 0; i < count; i++) {
        const jlt_build_set *set = rows[i].item;
        if (i >= top) {
            rest_ns += set->discarded_ns;
            rest_count += set->discarded;
            continue;
        }
        jlt_grid_time(grid, set->discarded_ns);
        jlt_grid_share(grid, set->discarded_ns, whole_ns);
        jlt_grid_count(grid, set->discarded);
        jlt_grid_text(grid, set->name);
        jlt_grid_text(grid, set->name);
    }
    free(rows);
    if (count > top)
        jlt_rows_add_rest(grid, JLT_COLUMNS(columns),
                          &(jlt_rest_row){LABEL,
                                          jlt_rows_rest_label(count - top).text,
                                          "method",
                                          "[other]",
                                          {{"self_ns", rest_ns, 0},
                                           {"share", rest_ns, whole_ns},
                                           {"instances", rest_count, 0}}});
    return grid;
}
