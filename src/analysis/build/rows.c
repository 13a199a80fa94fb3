#include "analysis/build/rows.h"

#include "analysis/text_table.h"
#include "jl_timing/bytes.h"

#include <string.h>

static int compare_rows(const void *left, const void *right) {
    const jlt_ranked_row *a = left, *b = right;
    return JLT_ORDER(a->group, b->group) ?: JLT_ORDER(b->key, a->key) ?: strcmp(a->name, b->name)
           ?: JLT_ORDER((uintptr_t)a->item, (uintptr_t)b->item);
}

void jlt_rows_sort(jlt_ranked_row *rows, size_t count) {
    qsort(rows, count, sizeof *rows, compare_rows);
}

static void add_figure(jlt_grid *grid, const char *key, const jlt_rest_row *rest) {
    for (size_t i = 0; key && i < sizeof rest->cells / sizeof *rest->cells; i++) {
        const jlt_rest_cell *cell = &rest->cells[i];
        if (!cell->key || strcmp(cell->key, key) != 0)
            continue;
        if (strcmp(key, "share") == 0)
            jlt_grid_share(grid, cell->value, cell->whole);
        else if (strstr(key, "_ns"))
            jlt_grid_time(grid, cell->value);
        else
            jlt_grid_count(grid, cell->value);
        return;
    }
    jlt_grid_null(grid);
}

void jlt_rows_add_rest(jlt_grid *grid, const jlt_column *columns, size_t count,
                       const jlt_rest_row *rest) {
    for (size_t c = 0; c < count; c++) {
        if (c == rest->label_column)
            jlt_grid_text(grid, rest->label);
        else if (columns[c].key && strcmp(columns[c].key, rest->key_column) == 0)
            jlt_grid_text(grid, rest->key);
        else
            add_figure(grid, columns[c].key, rest);
    }
}

jlt_rest_label jlt_rows_rest_label(size_t others) {
    jlt_rest_label label;
    snprintf(label.text, sizeof label.text, "other (%s more)", jlt_figure_count(others).text);
    return label;
}
