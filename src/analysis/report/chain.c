/*
 * A host names the trigger of a compile, and nesting shows inside whose work an instance first
 * came up. Stock Julia names only the entry point, so where nesting leads to the trigger it
 * supplies the steps in between. It is all there is for an instance that was only ever inlined.
 */
#include "analysis/report/chain.h"

#include "analysis/text_table.h"

static bool descends_from(const jlt_view *view, jlt_subject subject, jlt_subject ancestor) {
    for (int steps = 0; subject && subject != ancestor && steps < JLT_MAX_DEPTH; steps++)
        subject = jlt_view_parent(view, subject);
    return subject == ancestor;
}

jlt_chain_link jlt_chain_link_of(const jlt_view *view, jlt_subject subject) {
    const jlt_history *cause = &view->histories[subject];
    if (cause->has_cause && (!cause->trigger || !descends_from(view, subject, cause->trigger)))
        return (jlt_chain_link){.next = cause->trigger};
    return (jlt_chain_link){jlt_view_parent(view, subject), cause->has_cause ? cause->trigger : 0};
}

jlt_phrase jlt_chain_called_at(const jlt_view *view, jlt_subject subject) {
    const jlt_history *cause = &view->histories[subject];
    bool is_call = cause->has_cause && cause->reason == JLT_REASON_DISPATCH;
    return is_call ? jlt_phrase_place(cause->file, cause->line) : (jlt_phrase){""};
}

const char *jlt_chain_own_code(const jlt_view *view, jlt_subject subject) {
    while (!view->histories[subject].has_cause && jlt_view_parent(view, subject))
        subject = jlt_view_parent(view, subject);
    if (view->histories[subject].reason == JLT_REASON_FIRST_CALL)
        subject = view->histories[subject].trigger;
    return view->reached_from[subject];
}

/* From `subject` outwards. Triggers may form a cycle, which ends the chain. */
static void follow(const jlt_view *view, jlt_subject subject, bool *seen, jlt_buffer *chain) {
    for (jlt_chain_link link = {0}; subject && !seen[subject]; subject = link.next) {
        seen[subject] = true;
        jlt_put_bytes(chain, &subject, sizeof subject);
        if (link.heading_for && link.heading_for != subject)
            link.next = jlt_view_parent(view, subject);
        else
            link = jlt_chain_link_of(view, subject);
    }
}

static void add_link(jlt_grid *grid, const jlt_view *view, jlt_subject subject, size_t step) {
    const jlt_name *name = jlt_rollup_subject(&view->rollup, subject);
    const jlt_history *cause =
        view->histories[subject].has_cause ? &view->histories[subject] : NULL;
    jlt_grid_count(grid, step);
    if (name->kind == JLT_SUBJECT_OTHER || !jlt_nesting_get(view->nesting, subject).files)
        jlt_grid_null(grid);
    else
        jlt_grid_time(grid, jlt_nesting_get(view->nesting, subject).with_callees_ns);
    jlt_grid_text(grid, name->subject.instance);
    jlt_grid_text(grid, jlt_phrase_place(name->subject.file, name->line).text);
    jlt_grid_text(grid, name->subject.file);
    jlt_grid_count(grid, name->line > 0 ? (uint64_t)name->line : 0);
    if (cause)
        jlt_grid_text(grid, jlt_reason_text(cause->reason));
    else
        jlt_grid_null(grid);
    jlt_grid_text(grid, jlt_chain_called_at(view, subject).text);
}

jlt_grid *jlt_chain_grid(const jlt_view *view, jlt_subject subject, size_t top) {
    bool causes = jlt_dataset_find(view->dataset, JLT_INPUT_PROFILE);
    const jlt_column columns[] = {{"step", NULL},
                                  {"with_callees_ns", "with callees"},
                                  {"instance", "Chain: each needed the next"},
                                  {NULL, causes ? "defined at" : NULL},
                                  {"file", NULL},
                                  {"line", NULL},
                                  {"reason", causes ? "compiled on" : NULL},
                                  {NULL, jlt_wall_total(view->wall) ? "called at" : NULL}};
    enum { COLUMNS = sizeof columns / sizeof *columns, LABEL = 2 };
    bool *seen = calloc((size_t)jlt_name_count(&view->dataset->names.of[JLT_SUBJECTS]) + 1, 1);
    jlt_buffer chain = {.failed = !seen};
    if (seen)
        follow(view, subject, seen, &chain);
    jlt_grid *grid = chain.failed ? NULL : jlt_grid_create(columns, COLUMNS);
    size_t length = chain.size / sizeof subject;
    for (size_t step = 0; step < length; step++) {
        if (length > top && step == top / 2) {
            for (int c = 0; c < COLUMNS; c++)
                if (c == LABEL)
                    jlt_grid_textf(grid, "(%s more)", jlt_figure_count(length - top).text);
                else
                    jlt_grid_null(grid);
            step += length - top;
        }
        add_link(grid, view, ((jlt_subject *)chain.data)[length - 1 - step], step + 1);
    }
    jlt_grid_highlight(grid);
    free(chain.data);
    free(seen);
    return grid;
}
