#include "analysis/report/section.h"

#include "analysis/text_table.h"

jlt_grid *jlt_section_grid(const jlt_view *view, jlt_sum_list sums, size_t top,
                           const jlt_section *of) {
    jlt_ranking ranking = jlt_rollup_rank(&view->rollup, sums, NULL, JLT_ORDER_TOTAL, top);
    jlt_grid *grid = ranking.rows ? jlt_grid_create(of->columns, of->column_count) : NULL;
    for (size_t i = 0; grid && i < ranking.count; i++) {
        if (ranking.rows[i]->self_ns) {
            jlt_grid_time(grid, ranking.rows[i]->self_ns);
            jlt_grid_share(grid, ranking.rows[i]->self_ns, view->rollup.whole_ns);
        } else { /* such as a recompile whose time is in that of its caller */
            jlt_grid_null(grid);
            jlt_grid_null(grid);
        }
        of->add_rest(grid, view, ranking.rows[i]);
    }
    for (size_t c = 0; ranking.others && c < of->column_count; c++) {
        if (c == 0 && of->adds_up)
            jlt_grid_time(grid, ranking.rest.self_ns);
        else if (c == 1 && of->adds_up)
            jlt_grid_share(grid, ranking.rest.self_ns, view->rollup.whole_ns);
        else if (c == of->label_column)
            jlt_grid_textf(grid, "other (%s more)", jlt_figure_count(ranking.others).text);
        else if (c == of->column_count - 1)
            jlt_grid_text(grid, "[other]");
        else
            jlt_grid_null(grid);
    }
    free((void *)ranking.rows);
    return grid;
}
