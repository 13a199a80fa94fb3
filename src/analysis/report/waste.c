#include "analysis/report/waste.h"

#include "analysis/build/build.h"
#include "analysis/report/section.h"

/* The peers of a pass are all instances, whatever the user matched. */
static bool find_outliers(const jlt_view *view, jlt_outliers *found) {
    const jlt_rollup *rollup = &view->rollup;
    if (!rollup->nesting) /* a CSV adds time without sizes */
        return true;
    if (!rollup->match)
        return jlt_outliers_find(rollup, view->histories, found);
    jlt_rollup all = {.snapshot = rollup->snapshot};
    bool whole = jlt_rollup_take(&all) && jlt_outliers_find(&all, view->histories, found);
    jlt_rollup_clear(&all);
    size_t kept = 0;
    for (size_t i = 0; i < found->cells.count; i++) {
        const jlt_sum *cell = &found->cells.items[i];
        if (rollup->subject_matches[cell->subject] || rollup->zone_matches[cell->zone])
            found->cells.items[kept++] = *cell;
    }
    found->cells.count = kept;
    return whole;
}

bool jlt_waste_find(const jlt_view *view, jlt_waste *waste) {
    const jlt_rollup *rollup = &view->rollup;
    const jlt_sum_list *instances = &rollup->by[JLT_BY_INSTANCE];
    jlt_buffer recompiled = {0}, repeated = {0};
    uint64_t repeated_ns = 0;
    for (const jlt_sum *sum = instances->items; sum < instances->items + instances->count; sum++) {
        if (!rollup->subject_matches[sum->subject])
            continue;
        uint32_t files = rollup->nesting ? jlt_nesting_get(rollup->nesting, sum->subject).files : 0;
        uint64_t ns = files ? sum->total_ns : sum->self_ns;
        if (view->build && jlt_span_sums_subject(view->build->sums, sum->subject)->first_run) {
            files = jlt_build_copies(view->build, sum->subject);
            ns = jlt_build_without_links(view->build, sum->subject, ns);
        }
        jlt_sum all = {.subject = sum->subject, .self_ns = ns, .spans = files, .total_ns = ns};
        if (files > 1 && jlt_sum_is_instance(rollup, sum)) {
            all.total_ns -= ns / files;
            repeated_ns += sum->self_ns - sum->self_ns / files;
            jlt_put_bytes(&repeated, &all, sizeof all);
        }
        const jlt_history *history = &view->histories[sum->subject];
        uint64_t waited = jlt_nesting_get(view->nesting, sum->subject).recompile_waited_ns;
        uint64_t work = history->recompile_ns > waited ? history->recompile_ns - waited : 0;
        jlt_sum again = {.subject = sum->subject,
                         .self_ns = work,
                         .spans = history->recompiles,
                         .total_ns = work};
        if (again.spans && jlt_sum_is_instance(rollup, sum))
            jlt_put_bytes(&recompiled, &again, sizeof again);
    }
    *waste = (jlt_waste){.recompiled = jlt_sum_list_of(&recompiled),
                         .repeated = jlt_sum_list_of(&repeated),
                         .repeated_ns = repeated_ns};
    return !recompiled.failed && !repeated.failed && find_outliers(view, &waste->outliers);
}

void jlt_waste_clear(jlt_waste *waste) {
    free(waste->outliers.cells.items);
    free(waste->recompiled.items);
    free(waste->repeated.items);
}

static void add_outlier(jlt_grid *grid, const jlt_view *view, const jlt_sum *cell) {
    const char *pass = jlt_rollup_zone(&view->rollup, cell->zone)->zone.name;
    jlt_grid_time(grid, cell->self_ns - cell->total_ns);
    jlt_grid_count(grid, view->histories[cell->subject].ir_size);
    jlt_grid_textf(grid, "%s on %s", pass, jlt_view_instance(view, cell->subject));
    jlt_grid_text(grid, pass);
    jlt_grid_text(grid, jlt_view_instance(view, cell->subject));
}

jlt_grid *jlt_outliers_grid(const jlt_view *view, const jlt_waste *waste, size_t top) {
    static const jlt_column columns[] = {{"self_ns", "     self"},
                                         {"share", "share"},
                                         {"usual_ns", "    usual"},
                                         {"ir_size", "IR size"},
                                         {NULL, "Out of line for their IR size"},
                                         {"zone", NULL},
                                         {"instance", NULL}};
    return jlt_section_grid(view, waste->outliers.cells, top,
                            &(jlt_section){JLT_COLUMNS(columns), 4, add_outlier, true});
}

static void add_recompiled(jlt_grid *grid, const jlt_view *view, const jlt_sum *sum) {
    const jlt_history *history = &view->histories[sum->subject];
    jlt_grid_count(grid, sum->spans);
    jlt_grid_text(grid, jlt_view_instance(view, sum->subject));
    const char *detail =
        *history->last_detail ? history->last_detail : view->invalidated_by[sum->subject];
    if (history->last_reason == JLT_REASON_INVALIDATED && detail)
        jlt_grid_text(grid, detail);
    else
        jlt_grid_text(grid, jlt_reason_text(history->last_reason));
    jlt_grid_text(grid, jlt_view_instance(view, sum->subject));
}

jlt_grid *jlt_recompiled_grid(const jlt_view *view, const jlt_waste *waste, size_t top) {
    static const jlt_column columns[] = {{"total_ns", "     time"},   {"share", "share"},
                                         {"recompiles", "    times"}, {NULL, "Recompiled"},
                                         {"cause", "last cause"},     {"instance", NULL}};
    return jlt_section_grid(view, waste->recompiled, top,
                            &(jlt_section){JLT_COLUMNS(columns), 3, add_recompiled, true});
}

static void add_repeated(jlt_grid *grid, const jlt_view *view, const jlt_sum *sum) {
    jlt_grid_count(grid, sum->spans);
    jlt_grid_text(grid, jlt_view_instance(view, sum->subject));
    jlt_grid_text(grid, jlt_view_instance(view, sum->subject));
}

jlt_grid *jlt_repeated_grid(const jlt_view *view, const jlt_waste *waste, size_t top) {
    static const jlt_column columns[] = {{"with_callees_ns", "     time"},
                                         {"share", "share"},
                                         {"files", "    files"},
                                         {NULL, "Repeated in several files, with their callees"},
                                         {"instance", NULL}};
    return jlt_section_grid(view, waste->repeated, top,
                            &(jlt_section){JLT_COLUMNS(columns), 3, add_repeated, false});
}
