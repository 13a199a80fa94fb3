/* The report's opening, findings and tables, from the functions that make them for a terminal. */
#include "analysis/build/tables.h"
#include "analysis/export/page_writer.h"
#include "analysis/report/findings.h"
#include "analysis/report/julia_tables.h"
#include "analysis/report/processes.h"
#include "analysis/report/rankings.h"
#include "analysis/report/stuck.h"

enum { MOST_CELL_ROWS = 20000, SHORT_ROWS = 5 };

static void put_table(jlt_page *p, const char *key, jlt_grid *grid) {
    jlt_json_out_text(p->json, key);
    jlt_page_put_grid(p, grid, false);
}

/* The label of a cell would hold its instance's name once more for each pass. */
static void put_cell_table(jlt_page *p, const char *key, jlt_grid *grid) {
    jlt_json_out_text(p->json, key);
    jlt_page_put_grid(p, grid, true);
}

static jlt_grid *ranking(const jlt_page *p, jlt_group by, size_t top) {
    const jlt_rollup *rollup = &p->view->rollup;
    jlt_ranking_options options = {.by = by,
                                   .top = top,
                                   .callees = rollup->nesting,
                                   .wide = true,
                                   .whole_ns = rollup->whole_ns};
    return jlt_ranking_grid(rollup, rollup->by[by], &options);
}

static void put_julia_tables(jlt_page *p, const jlt_wall_time *wall) {
    put_table(p, "wall", jlt_wall_grid(wall));
    for (jlt_julia_table table = JLT_JULIA_NONE + 1; table < JLT_JULIA_TABLES; table++)
        put_table(p, jlt_julia_table_key(table),
                  jlt_julia_grid(p->view, table, JLT_ORDER_SELF, SIZE_MAX));
}

static void put_build_tables(jlt_page *p, const jlt_build *build) {
    jlt_build_table_options brief = {.order = JLT_ORDER_TOTAL, .top = SHORT_ROWS};
    put_table(p, "top_files", jlt_build_files_grid(build, brief));
    put_table(p, "top_headers", jlt_build_headers_grid(build, brief));
    put_table(p, "top_templates", jlt_build_templates_grid(build, brief));
    brief.top = SIZE_MAX;
    put_table(p, "templates", jlt_build_templates_grid(build, brief));
    jlt_build_table_options all = {
        .order = JLT_ORDER_TOTAL, .top = SIZE_MAX, .links_last = true, .wide = true};
    put_table(p, "files", jlt_build_files_grid(build, all));
    put_table(p, "headers", jlt_build_headers_grid(build, all));
    put_table(p, "all_templates", jlt_build_templates_grid(build, all));
    all.order = JLT_ORDER_SELF;
    put_table(p, "methods", jlt_build_methods_grid(build, all));
    put_table(p, "discarded", jlt_build_discarded_grid(build, SIZE_MAX));
}

static void put_tables(jlt_page *p, const jlt_waste *waste, const jlt_timeline *timeline) {
    const jlt_view *view = p->view;
    const jlt_dataset *dataset = p->dataset;
    jlt_json_out_text(p->json, "tables");
    yajl_gen_map_open(p->json);
    if (jlt_wall_total(view->wall))
        put_julia_tables(p, jlt_wall_total(view->wall));
    if (view->build)
        put_build_tables(p, view->build);
    else
        put_table(p, "methods", ranking(p, JLT_BY_METHOD, SIZE_MAX));
    if (timeline->count) {
        put_table(p, "steps", jlt_timeline_steps_grid(timeline, SIZE_MAX));
        put_table(p, "chain", jlt_timeline_chain_grid(timeline, SIZE_MAX, 0));
        put_table(p, "parallelism", jlt_timeline_parallelism_grid(timeline));
    }
    put_table(p, "instances", ranking(p, JLT_BY_INSTANCE, SIZE_MAX));
    put_table(p, "subsystems", ranking(p, JLT_BY_SUBSYSTEM, SIZE_MAX));
    put_table(p, "passes", ranking(p, JLT_BY_PASS, SIZE_MAX));
    put_cell_table(p, "cells", ranking(p, JLT_BY_CELL, MOST_CELL_ROWS));
    put_cell_table(p, "outliers", jlt_outliers_grid(view, waste, SIZE_MAX));
    put_table(p, "repeated", jlt_repeated_grid(view, waste, SIZE_MAX));
    put_table(p, "recompiled", jlt_recompiled_grid(view, waste, SIZE_MAX));
    put_table(p, "processes", jlt_processes_grid(dataset, SIZE_MAX));
    put_table(p, "open_blocks",
              jlt_open_blocks_grid(&dataset->names, dataset->runs, dataset->run_count, SIZE_MAX));
    yajl_gen_map_close(p->json);
}

static void put_findings(jlt_page *p, const jlt_waste *waste) {
    jlt_finding_list list;
    p->failed |= !jlt_findings_find(p->view, waste, &list);
    jlt_json_out_open_list(p->json, "findings");
    for (size_t i = 0; i < list.count; i++) {
        const jlt_evidence *evidence = &list.items[i].evidence;
        yajl_gen_map_open(p->json);
        jlt_json_out_text_field(p->json, "text", list.items[i].text);
        jlt_json_out_text_field(p->json, "advice", list.items[i].advice.text);
        jlt_json_out_text_field(p->json, "table", evidence->table);
        jlt_json_out_text_field(p->json, "row", evidence->row ? evidence->row : "");
        jlt_json_out_number_field(p->json, "zone", evidence->zone);
        jlt_json_out_text(p->json, "subject");
        jlt_page_put_subject(p, evidence->subject);
        yajl_gen_map_close(p->json);
    }
    yajl_gen_array_close(p->json);
    jlt_finding_list_clear(&list);
}

void jlt_page_put_report(jlt_page *p) {
    const jlt_wall_time *wall = jlt_wall_total(p->view->wall);
    jlt_waste waste;
    jlt_timeline timeline;
    p->failed |= !jlt_waste_find(p->view, &waste);
    p->failed |= !jlt_timeline_find(p->dataset, &timeline);
    if (!p->failed) {
        jlt_json_out_number_field(p->json, "wall", wall ? wall->wall_ns : 0);
        jlt_json_out_text_field(p->json, "buildTotals",
                                timeline.count ? jlt_timeline_totals(&timeline).text : "");
        jlt_json_out_text_field(p->json, "contention", jlt_timeline_contention(&timeline).text);
        put_findings(p, &waste);
        put_tables(p, &waste, &timeline);
    }
    jlt_timeline_clear(&timeline);
    jlt_waste_clear(&waste);
}
