#include "analysis/compare/comparison.h"

#include "analysis/build/paths.h"
#include "analysis/compare/coverage.h"

static bool has_units(const jlt_dataset *dataset) {
    for (size_t i = 0; i < dataset->run_count; i++)
        if (jlt_run_is_unit(&dataset->runs[i]))
            return true;
    return false;
}

bool jlt_comparison_can_group(const jlt_dataset *dataset, jlt_scope by) {
    if (by == JLT_SCOPE_FILE)
        return has_units(dataset) || jlt_dataset_knows_files(dataset);
    return by != JLT_SCOPE_PACKAGE || jlt_dataset_knows_packages(dataset);
}

bool jlt_comparison_begin(jlt_comparison *c) {
    for (jlt_scope by = JLT_SCOPE_CELL; by <= JLT_SCOPE_SUBSYSTEM; by++)
        if ((c->every_view || by == c->by) && !(c->diffs[by] = jlt_diff_create(by, c->metric)))
            return false;
    return true;
}

static void add_span(const jlt_span *span, void *context) {
    jlt_comparison *c = context;
    if (c->diffs[JLT_SCOPE_FILE])
        jlt_span_sums_add(&c->units, span);
    if (c->calls)
        c->add_call(span, c->calls);
}

static void forget_run(jlt_comparison *c) {
    jlt_span_sums_clear(&c->units);
    jlt_call_tree_free(c->calls);
    c->units = (jlt_span_sums){0};
    c->calls = NULL;
}

bool jlt_comparison_follow(jlt_comparison *c, jlt_dataset *dataset) {
    forget_run(c);
    c->units.dataset = dataset;
    if (c->every_view && !c->without_nesting && !(c->calls = jlt_call_tree_create(dataset)))
        return false;
    c->add_call = dataset->span;
    if (c->calls || c->diffs[JLT_SCOPE_FILE]) {
        dataset->span = add_span;
        dataset->span_context = c;
    }
    return true;
}

static bool add_rows(jlt_comparison *c, jlt_scope by, jlt_side side, const jlt_dataset *dataset) {
    uint32_t run = (uint32_t)JLT_ITEM_COUNT(c->paths[side], const char *);
    if (!jlt_comparison_can_group(dataset, by)) {
        jlt_diff_free(c->diffs[by]);
        c->diffs[by] = NULL;
        return true;
    }
    if (by == JLT_SCOPE_FILE && has_units(dataset))
        return jlt_span_sums_finish(&c->units) &&
               jlt_diff_add_units(c->diffs[by], side, run, &c->units);
    return jlt_diff_add(c->diffs[by], side, run, dataset);
}

bool jlt_comparison_add(jlt_comparison *c, jlt_side side, const char *path,
                        const jlt_dataset *dataset) {
    bool whole = true;
    for (jlt_scope by = JLT_SCOPE_CELL; whole && by <= JLT_SCOPE_SUBSYSTEM; by++)
        whole = !c->diffs[by] || add_rows(c, by, side, dataset);
    jlt_put_bytes(&c->paths[side], (const void *)&path, sizeof path);
    if (c->calls && jlt_dataset_find(dataset, JLT_INPUT_CSV))
        c->without_nesting = path;
    else if (c->calls && whole)
        whole = jlt_diff_tree_add(&c->tree, side, c->metric, dataset, c->calls);
    forget_run(c);
    return whole && !c->paths[side].failed;
}

bool jlt_comparison_finish(jlt_comparison *c) {
    for (jlt_scope by = JLT_SCOPE_CELL; by <= JLT_SCOPE_SUBSYSTEM; by++)
        if (c->diffs[by] && !(c->results[by] = jlt_diff_finish(c->diffs[by])))
            return false;
    jlt_diff_tree_finish(&c->tree);
    return true;
}

void jlt_comparison_clear(jlt_comparison *c) {
    forget_run(c);
    for (int by = 0; by < JLT_SCOPES; by++)
        jlt_diff_free(c->diffs[by]);
    jlt_diff_tree_clear(&c->tree);
    free(c->paths[JLT_OLD].data);
    free(c->paths[JLT_NEW].data);
}
