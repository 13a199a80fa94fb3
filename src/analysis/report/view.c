#include "analysis/report/view.h"

#include "analysis/attributes.h"
#include "analysis/build/build.h"

#include <string.h>

bool jlt_view_open(jlt_view *view) {
    *view = (jlt_view){.dataset = jlt_dataset_create()};
    view->nesting = view->dataset ? jlt_nesting_attach(view->dataset) : NULL;
    view->wall = view->nesting ? jlt_wall_attach(view->dataset) : NULL;
    view->build_follower = view->wall ? jlt_build_follower_attach(view->dataset) : NULL;
    return view->build_follower;
}

bool jlt_view_expect_match(jlt_view *view, const char *match) {
    return !match || jlt_build_follower_choose(view->build_follower, match);
}

bool jlt_view_expect_unit(jlt_view *view, const char *name) {
    view->build_follower->whole_names = true;
    return jlt_view_expect_match(view, name);
}

static bool has_instance(const jlt_dataset *dataset, const char *name) {
    const jlt_name_set *subjects = &dataset->names.of[JLT_SUBJECTS];
    for (jlt_subject subject = 1; subject <= jlt_name_count(subjects); subject++)
        if (strcmp(jlt_name_get(subjects, subject)->subject.instance, name) == 0)
            return true;
    return false;
}

bool jlt_view_roll_up(jlt_view *view, const char *match, bool zones_first) {
    bool nests = !jlt_dataset_find(view->dataset, JLT_INPUT_CSV);
    view->rollup = (jlt_rollup){.snapshot = &view->dataset->figures,
                                .nesting = nests ? view->nesting : NULL,
                                .match = match,
                                .zones_first = zones_first};
    jlt_chosen_units *chosen = &view->build_follower->chosen;
    /* A crate or a program may share its name with a function, which has no other. */
    if (chosen->count && view->build_follower->whole_names &&
        has_instance(view->dataset, view->build_follower->match))
        chosen->count = 0;
    if (chosen->count)
        view->rollup = (jlt_rollup){.snapshot = &chosen->figures, .nesting = chosen->nesting};
    view->histories = jlt_histories(view->dataset);
    view->packages = jlt_attribute_values(view->dataset, JLT_ATTRIBUTE_PACKAGE);
    view->reached_from = jlt_attribute_values(view->dataset, JLT_ATTRIBUTE_REACHED_FROM);
    view->invalidated_by = jlt_attribute_values(view->dataset, JLT_ATTRIBUTE_INVALIDATED_BY);
    return view->histories && view->packages && view->reached_from && view->invalidated_by &&
           jlt_wall_finish(view->wall) && jlt_nesting_finish(view->nesting) &&
           jlt_build_follower_finish(view->build_follower) && jlt_rollup_take(&view->rollup) &&
           (!jlt_dataset_is_build(view->dataset) ||
            (view->build = jlt_build_create(view->build_follower, &view->rollup)));
}

void jlt_view_close(jlt_view *view) {
    jlt_build_free(view->build);
    jlt_build_follower_free(view->build_follower);
    jlt_rollup_clear(&view->rollup);
    free(view->histories);
    free((void *)view->packages);
    free((void *)view->reached_from);
    free((void *)view->invalidated_by);
    jlt_wall_free(view->wall);
    jlt_nesting_free(view->nesting);
    jlt_dataset_free(view->dataset);
}

const char *jlt_view_instance(const jlt_view *view, jlt_subject subject) {
    return jlt_rollup_subject(&view->rollup, subject)->subject.instance;
}

jlt_subject jlt_view_parent(const jlt_view *view, jlt_subject subject) {
    return jlt_nesting_get(view->rollup.nesting ? view->rollup.nesting : view->nesting, subject)
        .parent;
}

/* Each walk towards the root stops at the first subject that an earlier one has judged. */
static void mark_descendants(const jlt_view *view, const char *instance, size_t limit, bool *judged,
                             bool *below) {
    for (jlt_subject subject = 1; subject < limit; subject++)
        judged[subject] = below[subject] = strcmp(jlt_view_instance(view, subject), instance) == 0;
    judged[JLT_NO_SUBJECT] = true;
    for (jlt_subject subject = 1; subject < limit; subject++) {
        jlt_subject known = subject;
        while (!judged[known])
            known = jlt_view_parent(view, known);
        for (jlt_subject step = subject; step != known; step = jlt_view_parent(view, step)) {
            judged[step] = true;
            below[step] = below[known];
        }
    }
    for (jlt_subject subject = 1; subject < limit; subject++)
        below[subject] = below[subject] &&
                         jlt_subject_is_code(jlt_rollup_subject(&view->rollup, subject)->kind) &&
                         strcmp(jlt_view_instance(view, subject), instance) != 0;
}

bool jlt_view_pulled_in(const jlt_view *view, const char *instance, jlt_sum_list *methods) {
    size_t limit = (size_t)jlt_name_count(&view->dataset->names.of[JLT_SUBJECTS]) + 1;
    bool *judged = calloc(limit, sizeof *judged), *below = calloc(limit, sizeof *below);
    *methods = (jlt_sum_list){0};
    if (judged && below)
        mark_descendants(view, instance, limit, judged, below);
    bool whole = judged && below && jlt_rollup_methods_of(&view->rollup, below, methods);
    free(judged);
    free(below);
    return whole;
}

void jlt_view_note_nesting(const jlt_view *view, jlt_printer *printer) {
    const jlt_dataset *dataset = view->dataset;
    const jlt_run *csv = jlt_dataset_find(dataset, JLT_INPUT_CSV);
    if (csv) {
        jlt_printer_note(
            printer,
            "%s is a CSV, which has no nesting, causes or IR sizes. A profile "
            "(--profile) also shows callees, triggers, recompiles and passes out of line.",
            jlt_phrase_name(csv->path).text);
        return;
    }
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++)
        if (run->profile.past_limit) {
            jlt_printer_note(
                printer,
                "%s passed JL_TIMING_PROFILE_LIMIT. Its sums are whole, but callees and "
                "causes cover only the spans before that.",
                jlt_phrase_name(run->path).text);
            return;
        }
}
