#include "analysis/build/follower.h"

#include "analysis/build/paths.h"
#include "analysis/report/lookup.h"

#include <string.h>

static bool is_named(jlt_build_follower *follower, jlt_subject root) {
    const jlt_dataset *dataset = follower->dataset;
    const jlt_run *run = &dataset->runs[dataset->run_count - 1];
    if (!jlt_run_is_unit(run))
        return false;
    bool is_module =
        jlt_name_get(&dataset->names.of[JLT_SUBJECTS], root)->kind == JLT_SUBJECT_MODULE;
    char *path = jlt_unit_path(dataset, run, is_module ? root : JLT_NO_SUBJECT);
    char *match = jlt_path_resolve(NULL, follower->match);
    bool is_part =
        !follower->whole_names && (strchr(follower->match, '/') || strstr(follower->match, "..."));
    bool named = path && match && *match &&
                 (jlt_path_ends_with(path, match) || (is_part && jlt_name_contains(path, match)));
    follower->failed |= !path || !match;
    free(path);
    free(match);
    return named;
}

static bool is_chosen(jlt_build_follower *follower, const jlt_span *span) {
    if (follower->run != follower->dataset->run_count) {
        follower->run = follower->dataset->run_count;
        follower->in_chosen = is_named(follower, span->stack->frames[1].subject);
        follower->chosen.count += follower->in_chosen;
    }
    return follower->in_chosen;
}

static bool add_sample(jlt_table *table, const jlt_span *span) {
    const jlt_fold_frame *frame = &span->stack->frames[span->stack->depth];
    uint64_t ns = span->end - frame->start;
    jlt_sample sample = {span->suspended ? 0 : frame->carried + ns, ns - frame->children,
                         ns - frame->same_cell, span->suspended};
    jlt_cell *cell = jlt_table_cell(table, frame->subject, frame->zone);
    return cell && jlt_cell_add(cell, &sample) &&
           jlt_tally_add(&table->overlap, frame->zone, frame->same_zone - frame->same_cell);
}

static void follow(const jlt_span *span, void *context) {
    jlt_build_follower *follower = context;
    if (follower->next.span)
        follower->next.span(span, follower->next.context);
    jlt_span_sums_add(&follower->all, span);
    if (!follower->match || !is_chosen(follower, span))
        return;
    follower->failed |= !add_sample(&follower->chosen.figures.table, span);
    follower->chosen_nesting.span(span, follower->chosen_nesting.context);
    jlt_span_sums_add(&follower->chosen.sums, span);
}

jlt_build_follower *jlt_build_follower_attach(jlt_dataset *dataset) {
    jlt_build_follower *follower = malloc(sizeof *follower);
    if (!follower)
        return NULL;
    *follower = (jlt_build_follower){
        .all = {.dataset = dataset},
        .chosen = {.figures = {.names = &dataset->names}, .sums = {.dataset = dataset}},
        .dataset = dataset,
        .next = {dataset->span, dataset->span_context}};
    dataset->span = follow;
    dataset->span_context = follower;
    return follower;
}

bool jlt_build_follower_choose(jlt_build_follower *follower, const char *match) {
    jlt_dataset *dataset = follower->dataset;
    struct jlt_span_listener first = {dataset->span, dataset->span_context};
    if (!(follower->chosen.nesting = jlt_nesting_attach(dataset)))
        return false;
    /* That nesting must see only the chosen spans, so it goes behind us. */
    follower->chosen_nesting = (struct jlt_span_listener){dataset->span, dataset->span_context};
    dataset->span = first.span;
    dataset->span_context = first.context;
    follower->match = follower->all.match = match;
    return true;
}

bool jlt_build_follower_finish(jlt_build_follower *follower) {
    return !follower->failed && jlt_span_sums_finish(&follower->all) &&
           jlt_span_sums_finish(&follower->chosen.sums) &&
           (!follower->chosen.nesting || jlt_nesting_finish(follower->chosen.nesting));
}

void jlt_build_follower_free(jlt_build_follower *follower) {
    if (!follower)
        return;
    jlt_span_sums_clear(&follower->all);
    jlt_span_sums_clear(&follower->chosen.sums);
    jlt_snapshot_clear(&follower->chosen.figures);
    jlt_nesting_free(follower->chosen.nesting);
    free(follower);
}
