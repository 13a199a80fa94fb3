#include "analysis/export/page_writer.h"

#include <string.h>

static bool order_subjects(jlt_page *p) {
    const jlt_rollup *rollup = &p->view->rollup;
    size_t limit = (size_t)jlt_name_count(&p->dataset->names.of[JLT_SUBJECTS]) + 1;
    jlt_ranking ranking =
        jlt_rollup_rank(rollup, rollup->by[JLT_BY_INSTANCE], NULL, JLT_ORDER_SELF, SIZE_MAX);
    p->subjects = calloc(limit, sizeof *p->subjects);
    p->positions = calloc(limit, sizeof *p->positions);
    bool whole = ranking.rows && p->subjects && p->positions;
    for (size_t i = 0; whole && i < ranking.count; i++)
        p->subjects[p->subject_count++] = ranking.rows[i]->subject;
    p->timed_count = p->subject_count;
    for (jlt_subject subject = 0; whole && subject < limit; subject++)
        if (!jlt_rollup_worst_cell(rollup, subject))
            p->subjects[p->subject_count++] = subject;
    for (uint32_t i = 0; i < p->subject_count; i++)
        p->positions[p->subjects[i]] = i;
    free((void *)ranking.rows);
    return whole;
}

static void free_page(jlt_page *p) {
    if (p->json)
        yajl_gen_free(p->json);
    jlt_map_clear(&p->names);
    free(p->subjects);
    free(p->positions);
    free(p);
}

jlt_page *jlt_page_open(const jlt_view *view, FILE *out) {
    jlt_page *p = calloc(1, sizeof *p);
    if (!p)
        return NULL;
    p->view = view;
    p->dataset = view->dataset;
    p->has_histograms = !jlt_dataset_find(view->dataset, JLT_INPUT_CSV);
    p->json = jlt_json_out_create(out, true);
    if (!p->json || !order_subjects(p)) {
        free_page(p);
        return NULL;
    }
    yajl_gen_map_open(p->json);
    return p;
}

bool jlt_page_close(jlt_page *p) {
    jlt_json_out_open_list(p->json, "names");
    jlt_json_out_text(p->json, "");
    for (const void *each = jlt_map_first(&p->names); each; each = jlt_map_next(each))
        jlt_json_out_text(p->json, jlt_map_key(each));
    yajl_gen_array_close(p->json);
    yajl_gen_map_close(p->json);
    bool whole = !p->failed;
    free_page(p);
    return whole;
}

void jlt_page_put_name(jlt_page *p, const char *name) {
    size_t *number = NULL;
    if (name && *name) {
        number = jlt_map_at(&p->names, name, strlen(name), sizeof *number);
        p->failed |= !number;
    }
    if (number && !*number)
        *number = jlt_map_count(&p->names);
    jlt_json_out_number(p->json, number ? *number : 0);
}

void jlt_page_put_subject(jlt_page *p, jlt_subject subject) {
    if (subject)
        jlt_json_out_number(p->json, p->positions[subject]);
    else
        yajl_gen_number(p->json, "-1", 2);
}

static void put_column(jlt_page *p, const jlt_grid *grid, size_t column) {
    jlt_column names = jlt_grid_column(grid, column);
    const char *heading = names.heading ? names.heading + strspn(names.heading, " ") : "";
    bool is_text = false;
    yajl_gen_array_open(p->json);
    jlt_json_out_text(p->json, names.key ? names.key : "");
    jlt_json_out_text(p->json, heading);
    yajl_gen_array_open(p->json);
    for (size_t row = 0, rows = jlt_grid_rows(grid); row < rows; row++) {
        jlt_grid_cell cell = jlt_grid_get(grid, row, column);
        is_text |= cell.kind == JLT_CELL_TEXT;
        if (cell.kind == JLT_CELL_TEXT)
            jlt_page_put_name(p, cell.exact);
        else if (cell.kind == JLT_CELL_NUMBER)
            yajl_gen_number(p->json, cell.exact, strlen(cell.exact));
        else
            yajl_gen_null(p->json);
    }
    yajl_gen_array_close(p->json);
    jlt_json_out_number(p->json, is_text);
    yajl_gen_array_close(p->json);
}

void jlt_page_put_grid(jlt_page *p, jlt_grid *grid, bool keyed_only) {
    p->failed |= jlt_grid_failed(grid);
    yajl_gen_array_open(p->json);
    for (size_t column = 0; !p->failed && jlt_grid_rows(grid) && column < jlt_grid_columns(grid);
         column++)
        if (!keyed_only || jlt_grid_column(grid, column).key)
            put_column(p, grid, column);
    yajl_gen_array_close(p->json);
    jlt_grid_free(grid);
}
