#include "analysis/dataset.h"

#include "analysis/import/file.h"
#include "analysis/import/trace.h"
#include "analysis/inline_namespaces.h"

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
    for (int reason = 0; reason < JLT_SKIP_REASONS; reason++)
        free(dataset->skipped[reason].first);
    jlt_map_clear(&dataset->files_read);
    free(dataset->gaps.data);
    free(dataset->failed_path);
    jlt_inline_namespaces_restore(dataset);
    jlt_snapshot_clear(&dataset->figures);
    jlt_names_free(&dataset->names);
    free(dataset);
}

bool jlt_dataset_add(jlt_dataset *dataset, const char *path) {
    return jlt_dataset_add_all(dataset, (char *[]){(char *)path}, 1);
}

bool jlt_dataset_add_open(jlt_dataset *dataset, FILE *file, const char *name) {
    jlt_inline_namespaces_restore(dataset);
    return jlt_import_file(dataset, file, name, false) == JLT_IMPORT_ADDED &&
           jlt_inline_namespaces_hide(dataset);
}

size_t jlt_dataset_count_hosts(const jlt_dataset *dataset) {
    size_t count = 0;
    for (size_t i = 0; i < dataset->run_count; i++)
        count += dataset->runs[i].recorded;
    return count;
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
    uint64_t profiles = 0, traces = 0, in_file = 0;
    for (const jlt_run *other = dataset->runs; other < dataset->runs + dataset->run_count;
         other++) {
        if (other->kind == JLT_INPUT_CSV)
            continue;
        in_file =
            other->self_ns + (other > dataset->runs && other[-1].file == other->file ? in_file : 0);
        bool ends_file =
            other + 1 == dataset->runs + dataset->run_count || other[1].file != other->file;
        if (other->self_ns == run->self_ns || (ends_file && in_file == run->self_ns))
            return true;
        *(other->kind == JLT_INPUT_TRACE ? &traces : &profiles) += other->self_ns;
    }
    return run->self_ns == profiles || run->self_ns == traces || run->self_ns == profiles + traces;
}
