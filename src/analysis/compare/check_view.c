#include "analysis/compare/check_view.h"

#include "analysis/text_table.h"

#include <inttypes.h>
#include <string.h>

jlt_grid *jlt_findings_create(void) {
    static const jlt_column columns[] = {
        {"line", "line"},   {"status", "status"}, {"measure", "measure"}, {"figure", "figure"},
        {"relation", NULL}, {"limit", "limit"},   {"unit", NULL},         {"kind", NULL},
        {"pattern", NULL},  {"name", NULL},       {NULL, "of"},
    };
    return jlt_grid_create(columns, sizeof columns / sizeof *columns);
}

static jlt_figure rounded(jlt_unit unit, uint64_t amount) {
    return unit == JLT_UNIT_TIME    ? jlt_figure_time(amount)
           : unit == JLT_UNIT_SHARE ? jlt_figure_share(amount, JLT_WHOLE_SHARE)
                                    : jlt_figure_count(amount);
}

static void put_amount(jlt_grid *grid, const char *relation, jlt_unit unit, uint64_t amount,
                       bool in_full) {
    char shown[64], exact[32];
    int used = snprintf(shown, sizeof shown, "%s%s", relation, *relation ? " " : "");
    size_t left = sizeof shown - (size_t)used;
    if (unit == JLT_UNIT_SHARE)
        snprintf(exact, sizeof exact, "%.9g", 100.0 * (double)amount / (double)JLT_WHOLE_SHARE);
    else
        snprintf(exact, sizeof exact, "%" PRIu64, amount);
    if (!in_full)
        snprintf(shown + used, left, "%s", rounded(unit, amount).text);
    else if (unit == JLT_UNIT_SHARE)
        snprintf(shown + used, left, "%s%%", exact);
    else
        snprintf(shown + used, left, "%s ns", jlt_figure_count(amount).text);
    jlt_grid_number(grid, shown, exact);
}

void jlt_findings_add(jlt_grid *grid, const jlt_finding *finding) {
    static const char *const units[] = {
        [JLT_UNIT_COUNT] = "count", [JLT_UNIT_TIME] = "ns", [JLT_UNIT_SHARE] = "percent"};
    const jlt_limit *limit = finding->limit;
    jlt_quantity bound = limit->bound;
    /* Rounding must not make a broken limit look kept. */
    bool in_full =
        finding->figure != bound.amount && strcmp(rounded(bound.unit, finding->figure).text,
                                                  rounded(bound.unit, bound.amount).text) == 0;
    jlt_grid_count(grid, (uint64_t)limit->line);
    jlt_grid_text(grid, finding->holds ? "kept" : "broken");
    if (!finding->holds)
        jlt_grid_highlight(grid);
    jlt_grid_text(grid, limit->measure_text);
    put_amount(grid, "", bound.unit, finding->figure, in_full);
    jlt_grid_text(grid, limit->relation);
    put_amount(grid, limit->relation, bound.unit, bound.amount, in_full);
    jlt_grid_text(grid, units[bound.unit]);
    jlt_grid_text(grid, jlt_scope_words[limit->by][0]);
    jlt_grid_text(grid, limit->pattern);
    if (finding->name) {
        jlt_grid_text(grid, finding->name);
        jlt_grid_textf(grid, "%s %s", jlt_scope_words[limit->by][0],
                       *finding->name ? finding->name : "[no subject]");
    } else {
        jlt_grid_null(grid);
        jlt_grid_textf(grid, "all %s %s", jlt_scope_words[limit->by][1], limit->pattern);
    }
}
