#include "analysis/report/julia_tables.h"

#include "analysis/report/causes.h"
#include "analysis/report/packages.h"
#include "analysis/report/workers.h"
#include "analysis/text_table.h"

static const struct {
    const char *key, *rows;
    jlt_subject_kind kind; /* of its rows, if they are subjects */
} tables[JLT_JULIA_TABLES] = {
    [JLT_JULIA_PACKAGES] = {"packages", "packages", JLT_SUBJECT_NONE},
    [JLT_JULIA_INVALIDATIONS] = {"invalidations", "recompiles of invalidated code",
                                 JLT_SUBJECT_DEFINITION},
    [JLT_JULIA_CALL_SITES] = {"call_sites", "calls that had to compile", JLT_SUBJECT_CALL},
    [JLT_JULIA_STATEMENTS] = {"statements", "statements", JLT_SUBJECT_SOURCE},
    [JLT_JULIA_WORKERS] = {"workers", "precompile workers", JLT_SUBJECT_NONE}};

bool jlt_julia_tables_exist(const jlt_view *view, jlt_printer *printer) {
    if (jlt_wall_total(view->wall))
        return true;
    const jlt_run *other = jlt_dataset_find(view->dataset, JLT_INPUT_CSV);
    other = other ? other : jlt_dataset_find(view->dataset, JLT_INPUT_TRACE);
    fprintf(printer->aside,
            "jlt: %s: it has no packages, call sites or definitions; those are in a profile that "
            "this release's 'jlt record --profile' makes of Julia\n",
            jlt_phrase_name(other                      ? other->path
                            : view->dataset->run_count ? view->dataset->runs->path
                                                       : "the input")
                .text);
    return false;
}

jlt_grid *jlt_julia_grid(const jlt_view *view, jlt_julia_table table, jlt_order order, size_t top) {
    jlt_grid *grid = NULL;
    if (table == JLT_JULIA_PACKAGES) {
        jlt_packages packages;
        if (jlt_packages_find(view, order, &packages))
            grid = jlt_packages_grid(view, &packages, top);
        free(packages.items);
    } else if (table == JLT_JULIA_WORKERS) {
        jlt_workers workers;
        if (jlt_workers_find(view, &workers))
            grid = jlt_workers_grid(&workers, top);
        free(workers.items);
    } else {
        grid = jlt_causes_grid(view, tables[table].kind, top);
    }
    return grid;
}

const char *jlt_julia_table_key(jlt_julia_table table) {
    return tables[table].key;
}

void jlt_julia_print_table(const jlt_view *view, const jlt_report_options *options, size_t top,
                           jlt_printer *printer) {
    jlt_grid *grid = jlt_julia_grid(view, options->julia, options->order, top);
    if (grid && !jlt_grid_rows(grid))
        jlt_printer_say(printer, "", "The run has no %s.", tables[options->julia].rows);
    jlt_printer_table(printer, NULL, grid);
}

bool jlt_julia_print_wall(const jlt_view *view, const char *title, jlt_printer *printer) {
    const jlt_wall_time *wall = jlt_wall_total(view->wall);
    if (!wall)
        return false;
    jlt_printer_say(printer, "", "%s: %s of wall time", title, jlt_figure_time(wall->wall_ns).text);
    jlt_printer_table(printer, "wall", jlt_wall_grid(wall));
    uint64_t meanwhile = view->rollup.waiting_ns > wall->ns[JLT_PHASE_WAITING]
                             ? view->rollup.waiting_ns - wall->ns[JLT_PHASE_WAITING]
                             : 0;
    if (meanwhile > wall->wall_ns / 100)
        jlt_printer_say(printer, "  ",
                        "Other threads and processes spent %s waiting for this work. That is in no "
                        "share.",
                        jlt_figure_time(meanwhile).text);
    return true;
}

static bool is_worth_a_table(const jlt_view *view, jlt_subject_kind kind) {
    jlt_sum_list causes;
    uint64_t ns = 0;
    jlt_causes_find(view, kind, &causes);
    for (size_t i = 0; i < causes.count; i++)
        ns = causes.items[i].total_ns > ns ? causes.items[i].total_ns : ns;
    free(causes.items);
    return ns >= view->rollup.matched_ns / 100;
}

void jlt_julia_print_tables(const jlt_view *view, size_t top, jlt_printer *printer) {
    static const jlt_julia_table order[] = {JLT_JULIA_WORKERS, JLT_JULIA_PACKAGES,
                                            JLT_JULIA_STATEMENTS, JLT_JULIA_CALL_SITES,
                                            JLT_JULIA_INVALIDATIONS};
    for (size_t i = 0; jlt_wall_total(view->wall) && i < sizeof order / sizeof *order; i++) {
        jlt_subject_kind kind = tables[order[i]].kind;
        if (printer->format != JLT_FORMAT_TEXT || !kind || is_worth_a_table(view, kind))
            jlt_printer_table(printer, tables[order[i]].key,
                              jlt_julia_grid(view, order[i], JLT_ORDER_SELF, top));
    }
}
