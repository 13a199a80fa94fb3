#include "analysis/dataset.h"

#include "analysis/import/file.h"
#include "analysis/import/trace.h"

#include <string.h>
#include <sys/stat.h>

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
    jlt_trace_state_free(dataset->traces);
    free(dataset->foreign.first);
    free(dataset->repeated.first);
    free(dataset->failed_path);
    jlt_snapshot_clear(&dataset->figures);
    jlt_names_free(&dataset->names);
    free(dataset);
}

bool jlt_dataset_add(jlt_dataset *dataset, const char *path) {
    struct stat info;
    bool exists = strcmp(path, "-") != 0 && stat(path, &info) == 0;
    if (exists && S_ISDIR(info.st_mode))
        return jlt_import_folder(dataset, path);
    dataset->bytes_found += exists ? (uint64_t)info.st_size : 0;
    bool added = jlt_import_file(dataset, path, false) == JLT_IMPORT_ADDED;
    dataset->bytes_read = dataset->bytes_found;
    return added;
}

const jlt_run *jlt_dataset_find(const jlt_dataset *dataset, jlt_input_kind kind) {
    for (size_t i = 0; i < dataset->run_count; i++)
        if (dataset->runs[i].kind == kind)
            return &dataset->runs[i];
    return NULL;
}

bool jlt_dataset_quantiles_are_estimates(const jlt_dataset *dataset, jlt_group by) {
    const jlt_run *csv = jlt_dataset_find(dataset, JLT_INPUT_CSV);
    return csv && (by != JLT_BY_CELL || dataset->run_count > 1 || csv->repeats_rows);
}

bool jlt_dataset_is_repeat(const jlt_dataset *dataset, const jlt_run *run) {
    if (run->kind != JLT_INPUT_CSV || run->self_ns == 0)
        return false;
    uint64_t profiles = 0, traces = 0;
    for (const jlt_run *other = dataset->runs; other < dataset->runs + dataset->run_count;
         other++) {
        if (other->kind == JLT_INPUT_CSV)
            continue;
        if (other->self_ns == run->self_ns)
            return true;
        *(other->kind == JLT_INPUT_TRACE ? &traces : &profiles) += other->self_ns;
    }
    return run->self_ns == profiles || run->self_ns == traces || run->self_ns == profiles + traces;
}

void jlt_run_rename(jlt_run *run, const char *name) {
    char *copy = strdup(name);
    if (copy) {
        free(run->path);
        run->path = copy;
    }
}
