/* The tables of a build's source files and headers. */
#include "analysis/build/tables.h"

#include "analysis/build/rows.h"
#include "analysis/report/section.h"

#include <string.h>

static void add_file(jlt_grid *grid, const jlt_build *build, const jlt_build_file *file) {
    jlt_grid_time(grid, file->total_ns);
    jlt_grid_share(grid, file->total_ns, build->rollup->whole_ns);
    jlt_grid_time(grid, file->front_ns);
    jlt_grid_time(grid, file->back_ns);
    jlt_grid_time(grid, file->ns[JLT_BUILD_PARSING]);
    jlt_grid_time(grid, file->ns[JLT_BUILD_INSTANTIATION]);
    jlt_grid_time(grid, file->ns[JLT_BUILD_OPTIMISER]);
    jlt_grid_time(grid, file->ns[JLT_BUILD_EMIT]);
    jlt_grid_count(grid, file->runs);
    if (file->runs > 1)
        jlt_grid_textf(grid, "%s (%u times)", file->name, file->runs);
    else
        jlt_grid_text(grid, file->name);
    jlt_grid_text(grid, file->name);
}

jlt_grid *jlt_build_files_grid(const jlt_build *build, jlt_build_table_options options) {
    enum { PARSING = 4, TEMPLATES, LABEL = 9 };
    const jlt_column columns[] = {{"total_ns", "     time"},
                                  {"share", "share"},
                                  {"front_end_ns", "front end"},
                                  {"back_end_ns", "back end"},
                                  {"parsing_ns", options.wide ? "parsing" : NULL},
                                  {"instantiation_ns", options.wide ? "templates" : NULL},
                                  {"optimiser_ns", NULL},
                                  {"emit_ns", NULL},
                                  {"count", NULL},
                                  {NULL, "Files"},
                                  {"file", NULL}};
    jlt_ranked_row *rows = calloc(build->file_count + 1, sizeof *rows);
    if (!rows)
        return NULL;
    size_t count = 0;
    for (const jlt_build_file *file = build->files; file < build->files + build->file_count; file++)
        if (file->total_ns)
            rows[count++] = (jlt_ranked_row){
                file, 0, options.order == JLT_ORDER_COUNT ? file->runs : file->total_ns,
                file->name};
    jlt_rows_sort(rows, count);
    jlt_grid *grid = jlt_grid_create(JLT_COLUMNS(columns));
    jlt_grid_spare(grid, PARSING);
    jlt_grid_spare(grid, TEMPLATES);
    jlt_build_file rest = {0};
    for (size_t i = 0; i < count; i++) {
        const jlt_build_file *file = rows[i].item;
        if (i < options.top) {
            add_file(grid, build, file);
            continue;
        }
        rest.total_ns += file->total_ns;
        rest.front_ns += file->front_ns;
        rest.back_ns += file->back_ns;
        rest.runs += file->runs;
    }
    free(rows);
    if (count > options.top)
        jlt_rows_add_rest(grid, JLT_COLUMNS(columns),
                          &(jlt_rest_row){LABEL,
                                          jlt_rows_rest_label(count - options.top).text,
                                          "file",
                                          "[other]",
                                          {{"total_ns", rest.total_ns, 0},
                                           {"share", rest.total_ns, build->rollup->whole_ns},
                                           {"front_end_ns", rest.front_ns, 0},
                                           {"back_end_ns", rest.back_ns, 0},
                                           {"count", rest.runs, 0}}});
    return grid;
}

static void add_header(jlt_grid *grid, const jlt_build *build, const jlt_build_header *header) {
    static const char *const origins[JLT_HEADER_ORIGINS] = {"project", "system", "indirect"};
    jlt_grid_time(grid, header->total_ns);
    jlt_grid_share(grid, header->total_ns, build->rollup->whole_ns);
    jlt_grid_time(grid, header->self_ns);
    jlt_grid_count(grid, header->inclusions);
    jlt_grid_time(grid, header->total_ns / header->inclusions);
    jlt_grid_count(grid, header->files);
    jlt_grid_count(grid, header->from_sources);
    jlt_grid_text(grid, header->name);
    jlt_grid_text(grid, header->name);
    jlt_grid_text(grid, origins[header->origin]);
    if (header->heaviest) {
        jlt_grid_text(grid, header->heaviest->name);
        jlt_grid_time(grid, header->heaviest_ns);
    } else {
        jlt_grid_null(grid);
        jlt_grid_null(grid);
    }
    jlt_grid_text(grid, jlt_rollup_subject(build->rollup, header->subject)->subject.file);
}

/*
 * A project may have more headers than the table has rows, and still spend its time in the system
 * headers that it includes. Those may take up to a third of the rows, from cheaper ones.
 */
static size_t project_rows(const jlt_ranked_row *rows, size_t count, size_t own, size_t top) {
    size_t shown = own < top ? own : top;
    for (size_t next = own + top - shown; shown > top - top / 3 && next < count; next++, shown--)
        if (rows[next].group != JLT_HEADER_SYSTEM || rows[next].key <= rows[shown - 1].key)
            break;
    return shown;
}

jlt_grid *jlt_build_headers_grid(const jlt_build *build, jlt_build_table_options options) {
    enum { SELF = 2, MEAN = 4, LABEL = 7, HEAVIEST = 10 };
    const jlt_column columns[] = {{"with_callees_ns", "     time"},
                                  {"share", "share"},
                                  {"self_ns", options.wide ? "self" : NULL},
                                  {"inclusions", " included"},
                                  {"mean_ns", "mean"},
                                  {"files", NULL},
                                  {"from_sources", NULL},
                                  {NULL, "Headers, with their includes"},
                                  {"header", NULL},
                                  {"origin", NULL},
                                  {"heaviest_include", "heaviest include"},
                                  {"heaviest_include_ns", NULL},
                                  {"file", NULL}};
    jlt_ranked_row *rows = calloc(build->header_count + 1, sizeof *rows);
    if (!rows)
        return NULL;
    const uint64_t *keys[3];
    size_t count = 0, own = 0, direct = 0;
    for (const jlt_build_header *each = build->headers; each < build->headers + build->header_count;
         each++) {
        if (!each->matches || !each->inclusions)
            continue;
        keys[JLT_ORDER_SELF] = &each->self_ns;
        keys[JLT_ORDER_TOTAL] = &each->total_ns;
        keys[JLT_ORDER_COUNT] = &each->inclusions;
        rows[count++] = (jlt_ranked_row){each, each->origin, *keys[options.order], each->name};
        own += each->origin == JLT_HEADER_PROJECT;
        direct += each->origin != JLT_HEADER_INDIRECT;
    }
    jlt_rows_sort(rows, count);
    /* The links of a system header's chain repeat its time, so only a table of all has them. */
    size_t most = options.top >= count || !direct ? count : direct;
    size_t top = options.top < most ? options.top : most;
    size_t of_project = project_rows(rows, count, own, top);
    jlt_grid *grid = jlt_grid_create(JLT_COLUMNS(columns));
    jlt_grid_spare(grid, SELF);
    jlt_grid_spare(grid, MEAN);
    jlt_grid_spare(grid, HEAVIEST);
    for (size_t i = 0; i < top; i++)
        add_header(grid, build, rows[i < of_project ? i : own + i - of_project].item);
    free(rows);
    if (count > top)
        jlt_rows_add_rest(
            grid, JLT_COLUMNS(columns),
            &(jlt_rest_row){
                LABEL, jlt_rows_rest_label(count - top).text, "file", "[other]", {{0}}});
    return grid;
}

/* It runs from the source file inwards, and leaves out the header itself. */
static void add_chain_text(jlt_grid *grid, const jlt_build_chain *chain) {
    static const char arrow[] = " > ";
    if (!chain->parent) {
        jlt_grid_text(grid, "[source file]");
        return;
    }
    size_t size = 0;
    for (const jlt_build_chain *link = chain->parent; link; link = link->parent)
        size += strlen(link->header->name) + (link->parent ? strlen(arrow) : 0);
    char *text = calloc(size + 1, 1);
    for (const jlt_build_chain *link = chain->parent; text && link; link = link->parent) {
        size -= strlen(link->header->name);
        memcpy(text + size, link->header->name, strlen(link->header->name));
        if (link->parent)
            memcpy(text + (size -= strlen(arrow)), arrow, sizeof arrow - 1);
    }
    jlt_grid_text(grid, text ? text : "[out of memory]");
    free(text);
}

jlt_grid *jlt_build_chains_grid(const jlt_build *build, const jlt_build_header *header,
                                size_t top) {
    enum { MEAN = 3, LABEL, SLOWEST = 6 };
    static const jlt_column columns[] = {{"total_ns", "     time"},   {"share", "share"},
                                         {"count", " included"},      {"mean_ns", "mean"},
                                         {NULL, "Included through"},  {"chain", NULL},
                                         {"slowest_in", "slowest in"}};
    jlt_ranked_row *rows = calloc(build->chain_count + 1, sizeof *rows);
    if (!rows)
        return NULL;
    size_t count = 0;
    for (const jlt_build_chain *each = build->chains; each < build->chains + build->chain_count;
         each++)
        if (each->header == header && each->count && !each->is_inside_itself)
            rows[count++] = (jlt_ranked_row){each, 0, each->ns, ""};
    jlt_rows_sort(rows, count);
    jlt_grid *grid = jlt_grid_create(JLT_COLUMNS(columns));
    jlt_grid_spare(grid, MEAN);
    jlt_grid_spare(grid, SLOWEST);
    uint64_t rest_ns = header->total_ns, rest_count = header->inclusions;
    for (size_t i = 0; i < count && i < top; i++) {
        const jlt_build_chain *chain = rows[i].item;
        jlt_grid_time(grid, chain->ns);
        jlt_grid_share(grid, chain->ns, header->total_ns);
        jlt_grid_count(grid, chain->count);
        jlt_grid_time(grid, chain->ns / chain->count);
        add_chain_text(grid, chain);
        add_chain_text(grid, chain);
        const jlt_build_file *file = build->file_of_run[chain->longest.run];
        jlt_grid_text(grid, file ? file->name : "");
        rest_ns -= chain->ns < rest_ns ? chain->ns : rest_ns;
        rest_count -= chain->count < rest_count ? chain->count : rest_count;
    }
    free(rows);
    if (count > top || rest_ns)
        jlt_rows_add_rest(grid, JLT_COLUMNS(columns),
                          &(jlt_rest_row){LABEL,
                                          count > top ? jlt_rows_rest_label(count - top).text
                                                      : "not in the timeline",
                                          "chain",
                                          "[other]",
                                          {{"total_ns", rest_ns, 0},
                                           {"share", rest_ns, header->total_ns},
                                           {"count", rest_count, 0}}});
    return grid;
}

jlt_grid *jlt_build_includes_grid(const jlt_build *build, const jlt_build_header *header,
                                  size_t top) {
    enum { LABEL = 3 };
    static const jlt_column columns[] = {{"total_ns", "     time"},
                                         {"share", "share"},
                                         {"count", " included"},
                                         {NULL, "Headers that it includes"},
                                         {"header", NULL}};
    jlt_ranked_row *rows = calloc(build->header_count + 1, sizeof *rows);
    uint64_t *counts = calloc(build->header_count + 1, sizeof *counts);
    jlt_grid *grid = rows && counts ? jlt_grid_create(JLT_COLUMNS(columns)) : NULL;
    for (size_t i = 0; grid && i < build->chain_count; i++) {
        const jlt_build_chain *chain = &build->chains[i];
        if (!chain->parent || chain->parent->header != header || chain->is_inside_itself)
            continue;
        size_t index = (size_t)(chain->header - build->headers);
        rows[index] =
            (jlt_ranked_row){&counts[index], 0, rows[index].key + chain->ns, chain->header->name};
        counts[index] += chain->count;
    }
    size_t count = 0;
    for (size_t i = 0; grid && i < build->header_count; i++)
        if (counts[i])
            rows[count++] = rows[i];
    if (count)
        jlt_rows_sort(rows, count);
    uint64_t rest_ns = 0;
    for (size_t i = 0; i < count; i++) {
        if (i >= top) {
            rest_ns += rows[i].key;
            continue;
        }
        jlt_grid_time(grid, rows[i].key);
        jlt_grid_share(grid, rows[i].key, header->total_ns);
        jlt_grid_count(grid, *(const uint64_t *)rows[i].item);
        jlt_grid_text(grid, rows[i].name);
        jlt_grid_text(grid, rows[i].name);
    }
    if (count > top)
        jlt_rows_add_rest(
            grid, JLT_COLUMNS(columns),
            &(jlt_rest_row){LABEL,
                            jlt_rows_rest_label(count - top).text,
                            "header",
                            "[other]",
                            {{"total_ns", rest_ns, 0}, {"share", rest_ns, header->total_ns}}});
    free(rows);
    free(counts);
    return grid;
}
