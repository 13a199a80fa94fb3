/*
 * Finds the project's folder: the deepest that holds its sources and its own headers. Each
 * recording has its own, so those of several checkouts give a file the same name.
 */
#include "analysis/build/parts.h"

#include "analysis/build/paths.h"
#include "analysis/runs.h"

#include <string.h>

/* Nothing tells the traces of one build from those of another, so they all share root 0. */
static size_t root_index(const jlt_dataset *dataset, size_t run) {
    return run && dataset->runs[run - 1].kind == JLT_INPUT_PROFILE ? dataset->runs[run - 1].file
                                                                   : 0;
}

const char *jlt_build_root(const jlt_build *build, size_t run) {
    return build->roots[root_index(build->sums->dataset, run)];
}

char *jlt_build_header_path(const jlt_span_sums *sums, jlt_subject header, size_t *run) {
    const jlt_dataset *dataset = sums->dataset;
    const jlt_name *name = jlt_name_get(&dataset->names.of[JLT_SUBJECTS], header);
    *run = jlt_span_sums_subject(sums, header)->first_run;
    /* One whose spans were all too short to keep is taken for the first compiler's. */
    for (size_t each = 1; !*run && each <= dataset->run_count; each++)
        *run = jlt_run_is_unit(&dataset->runs[each - 1]) ? each : 0;
    return jlt_path_resolve(*run ? jlt_run_fact(&dataset->runs[*run - 1], JLT_FACT_DIRECTORY)
                                 : NULL,
                            *name->subject.file ? name->subject.file : name->subject.instance);
}

/* A linker's output may lie anywhere. */
static bool has_source(const jlt_run *run) {
    const char *compiler = jlt_run_fact(run, JLT_FACT_COMPILER);
    return compiler ? strcmp(compiler, "lld") != 0 : run->kind == JLT_INPUT_TRACE;
}

static bool add_source(jlt_build *build, const jlt_span_sums *all, size_t run) {
    const jlt_dataset *dataset = all->dataset;
    char *path =
        jlt_unit_path(dataset, &dataset->runs[run - 1], jlt_span_sums_run(all, run)->module);
    bool whole = path && jlt_root_widen(&build->roots[root_index(dataset, run)], path);
    free(path);
    return whole;
}

/* The costliest goes first, since the first may be a probe of configure's in some other folder. */
static bool add_sources(jlt_build *build, const jlt_span_sums *all) {
    const jlt_dataset *dataset = all->dataset;
    size_t *costliest = calloc(dataset->file_count + 1, sizeof *costliest);
    if (!costliest)
        return false;
    for (size_t run = 1; run <= dataset->run_count; run++) {
        size_t *most = &costliest[root_index(dataset, run)];
        if (has_source(&dataset->runs[run - 1]) &&
            (!*most || dataset->runs[run - 1].self_ns > dataset->runs[*most - 1].self_ns))
            *most = run;
    }
    bool whole = true;
    for (size_t i = 0; whole && i <= dataset->file_count; i++)
        whole = !costliest[i] || add_source(build, all, costliest[i]);
    free(costliest);
    for (size_t run = 1; whole && run <= dataset->run_count; run++)
        whole = !has_source(&dataset->runs[run - 1]) || add_source(build, all, run);
    return whole;
}

static bool add_headers(jlt_build *build, const jlt_span_sums *all) {
    const jlt_name_set *subjects = &all->dataset->names.of[JLT_SUBJECTS];
    bool whole = true;
    for (jlt_subject subject = 1; whole && subject <= jlt_name_count(subjects); subject++) {
        if (jlt_name_get(subjects, subject)->kind != JLT_SUBJECT_HEADER ||
            !jlt_span_sums_subject(all, subject)->first_run)
            continue;
        size_t run;
        char *path = jlt_build_header_path(all, subject, &run);
        char **root = &build->roots[root_index(all->dataset, run)];
        whole = path && (jlt_path_is_system(path, *root) || jlt_root_widen(root, path));
        free(path);
    }
    return whole;
}

/* A recording of part of a project takes the root of one that saw more of it. */
static bool share_roots(jlt_build *build, size_t count) {
    jlt_map known = {0};
    bool whole = true;
    for (size_t i = 0; whole && i < count; i++)
        whole = !build->roots[i] || jlt_map_at(&known, build->roots[i], strlen(build->roots[i]), 1);
    for (size_t i = 0; whole && i < count; i++)
        for (char *root = build->roots[i], *at = root; at && *at; at++)
            if (*at == '/' && jlt_map_find(&known, root, (size_t)(at + 1 - root)))
                at[1] = '\0';
    jlt_map_clear(&known);
    return whole;
}

bool jlt_build_find_roots(jlt_build *build, const jlt_span_sums *all) {
    size_t count = all->dataset->file_count + 1;
    build->roots = (char **)calloc(count, sizeof(char *));
    return build->roots && add_sources(build, all) && add_headers(build, all) &&
           share_roots(build, count);
}
