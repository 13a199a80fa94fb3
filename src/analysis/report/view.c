#include "analysis/report/view.h"

bool jlt_view_open(jlt_view *view) {
    *view = (jlt_view){.dataset = jlt_dataset_create()};
    view->nesting = view->dataset ? jlt_nesting_attach(view->dataset) : NULL;
    return view->nesting;
}

bool jlt_view_survey(jlt_view *view, const char *match, bool zones_first) {
    bool nests = !jlt_dataset_find(view->dataset, JLT_INPUT_CSV);
    view->survey = (jlt_survey){.snapshot = &view->dataset->figures,
                                .nesting = nests ? view->nesting : NULL,
                                .match = match,
                                .zones_first = zones_first};
    view->histories = jlt_histories(view->dataset);
    return view->histories && jlt_nesting_finish(view->nesting) && jlt_survey_take(&view->survey);
}

void jlt_view_close(jlt_view *view) {
    jlt_survey_clear(&view->survey);
    free(view->histories);
    jlt_nesting_free(view->nesting);
    jlt_dataset_free(view->dataset);
}

const char *jlt_view_instance(const jlt_view *view, jlt_subject subject) {
    return jlt_survey_subject(&view->survey, subject)->subject.instance;
}

void jlt_view_note_nesting(const jlt_view *view, jlt_page *page) {
    const jlt_dataset *dataset = view->dataset;
    const jlt_run *csv = jlt_dataset_find(dataset, JLT_INPUT_CSV);
    if (csv) {
        jlt_page_note(
            page,
            "%s is a CSV, which has no nesting, causes or IR sizes. A profile "
            "(--profile) also shows callees, triggers, recompiles and passes out of line.",
            jlt_phrase_name(csv->path).text);
        return;
    }
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++)
        if (run->profile.past_limit) {
            jlt_page_note(page,
                          "%s passed JL_TIMING_PROFILE_LIMIT. Its sums are whole, but callees and "
                          "causes cover only the spans before that.",
                          jlt_phrase_name(run->path).text);
            return;
        }
}
