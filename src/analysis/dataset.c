#include "analysis/dataset.h"

#include <string.h>

jlt_dataset *jlt_dataset_create(void) {
    jlt_dataset *dataset = calloc(1, sizeof *dataset);
    if (dataset)
        dataset->figures.names = &dataset->names;
    return dataset;
}

void jlt_dataset_free(jlt_dataset *dataset) {
    if (!dataset)
        return;
    for (size_t i = 0; i < dataset->run_count; i++) {
        free(dataset->runs[i].path);
        jlt_profile_free(&dataset->runs[i].profile);
    }
    free(dataset->runs);
    jlt_snapshot_clear(&dataset->figures);
    jlt_names_free(&dataset->names);
    free(dataset);
}

static bool fail(jlt_dataset *dataset, const char *cause) {
    snprintf(dataset->error, sizeof dataset->error, "%s", cause);
    return false;
}

bool jlt_dataset_add(jlt_dataset *dataset, const char *path) {
    jlt_run *runs = realloc(dataset->runs, (dataset->run_count + 1) * sizeof *runs);
    if (!runs)
        return fail(dataset, strerror(ENOMEM));
    dataset->runs = runs;
    jlt_run *run = &runs[dataset->run_count++];
    *run = (jlt_run){.path = strdup(path)};
    FILE *file = run->path ? fopen(path, "rbe") : NULL;
    if (!file)
        return fail(dataset, strerror(errno));
    jlt_profile_sink sink = {.names = &dataset->names,
                             .table = &dataset->figures.table,
                             .span = dataset->span,
                             .context = dataset->span_context};
    bool whole = jlt_profile_read(file, &sink, &run->profile);
    fclose(file);
    return whole || fail(dataset, run->profile.error);
}

const jlt_run *jlt_dataset_find(const jlt_dataset *dataset, jlt_input_kind kind) {
    for (size_t i = 0; i < dataset->run_count; i++)
        if (dataset->runs[i].kind == kind)
            return &dataset->runs[i];
    return NULL;
}
