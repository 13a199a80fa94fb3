#include "analysis/build/parts.h"

#include "analysis/build/paths.h"
#include "analysis/runs.h"

#include <string.h>

bool jlt_dataset_is_build(const jlt_dataset *dataset) {
    return jlt_dataset_find(dataset, JLT_INPUT_TRACE) ||
           jlt_runs_have_fact(dataset, JLT_FACT_COMPILER);
}

static bool add_run(jlt_build *build, size_t run) {
    const jlt_dataset *dataset = build->sums->dataset;
    const jlt_run_sums *sums = jlt_span_sums_run(build->sums, run);
    char *path = jlt_unit_path(dataset, &dataset->runs[run - 1], sums->module);
    if (!path)
        return false;
    const char *name = jlt_path_within(jlt_build_root(build, run), path);
    jlt_build_file **known =
        (jlt_build_file **)jlt_map_at(&build->file_names, name, strlen(name), sizeof(void *));
    free(path);
    if (!known)
        return false;
    if (!*known) {
        *known = &build->files[build->file_count++];
        **known = (jlt_build_file){.name = jlt_map_key((void *)known)};
    }
    jlt_build_file *file = build->file_of_run[run] = *known;
    file->runs++;
    const jlt_rollup *rollup = build->rollup;
    const uint64_t *ns = rollup->match ? sums->matched_ns[rollup->matched] : sums->ns;
    for (jlt_build_phase phase = 0; phase < JLT_BUILD_PHASES; phase++) {
        file->ns[phase] += ns[phase];
        if (phase != JLT_BUILD_WAITING)
            *(phase < JLT_BUILD_OPTIMISER ? &file->front_ns : &file->back_ns) += ns[phase];
    }
    file->total_ns = rollup->match ? file->front_ns + file->back_ns
                                   : file->total_ns + jlt_span_sums_work(build->sums, run);
    return true;
}

static bool has_spans(const jlt_run_sums *sums) {
    uint64_t ns = 0;
    for (jlt_build_phase phase = 0; phase < JLT_BUILD_PHASES; phase++)
        ns |= sums->ns[phase];
    return ns;
}

bool jlt_build_list_files(jlt_build *build) {
    const jlt_dataset *dataset = build->sums->dataset;
    build->files = calloc(dataset->run_count + 1, sizeof *build->files);
    build->file_of_run = (jlt_build_file **)calloc(dataset->run_count + 1, sizeof(void *));
    bool whole = build->files && build->file_of_run;
    for (size_t run = 1; whole && run <= dataset->run_count; run++) {
        const jlt_run *each = &dataset->runs[run - 1];
        if (build->chosen ? has_spans(jlt_span_sums_run(build->sums, run))
                          : each->self_ns && jlt_run_is_unit(each))
            whole = add_run(build, run);
    }
    return whole;
}

jlt_build *jlt_build_create(const jlt_build_follower *follower, const jlt_rollup *rollup) {
    jlt_build *build = malloc(sizeof *build);
    if (!build)
        return NULL;
    size_t chosen = follower->chosen.count;
    *build = (jlt_build){.rollup = rollup,
                         .sums = chosen ? &follower->chosen.sums : &follower->all,
                         .chosen = chosen};
    for (size_t run = 1; run <= follower->dataset->run_count; run++)
        build->whole_ns += jlt_span_sums_work(&follower->all, run);
    if (jlt_build_find_roots(build, &follower->all) && jlt_build_list_files(build) &&
        jlt_build_list_headers(build) && jlt_build_count_files(build) && jlt_build_list_sets(build))
        return build;
    jlt_build_free(build);
    return NULL;
}

void jlt_build_free(jlt_build *build) {
    if (!build)
        return;
    for (size_t i = 0; build->roots && i <= build->sums->dataset->file_count; i++)
        free(build->roots[i]);
    free((void *)build->roots);
    free((void *)build->file_of_run);
    free((void *)build->header_of);
    free(build->files);
    free(build->subject_files);
    free(build->method_files);
    free(build->template_files);
    free(build->headers);
    free(build->chains);
    free(build->templates.items);
    free(build->methods.items);
    jlt_map_clear(&build->file_names);
    jlt_map_clear(&build->header_names);
    free(build);
}

const jlt_build_header *jlt_build_header_of(const jlt_build *build, jlt_subject subject) {
    return build->header_of[subject];
}

jlt_subject jlt_build_find(const jlt_build *build, const char *name) {
    const jlt_build_header *const *header =
        (const jlt_build_header *const *)jlt_map_find(&build->header_names, name, strlen(name));
    if (header)
        return (*header)->subject;
    /* A header with no extension may share its name with a function. */
    if (!strpbrk(name, "./"))
        return JLT_NO_SUBJECT;
    const jlt_build_header *found = NULL;
    size_t fits = 0;
    for (const jlt_build_header *each = build->headers; each < build->headers + build->header_count;
         each++) {
        const char *path = jlt_rollup_subject(build->rollup, each->subject)->subject.file;
        if (!jlt_path_ends_with(path, name) || (found && found->origin < each->origin))
            continue;
        fits = found && found->origin == each->origin ? fits + 1 : 1;
        found = each;
    }
    return fits == 1 ? found->subject : JLT_NO_SUBJECT;
}
