/* Any bytes are read or refused with a cause, and what is read can be rolled up and written. */
#include "analysis/calls/calls.h"
#include "fuzz/fuzz.h"
#include "jl_timing/profile_read.h"
#include "jl_timing/snapshot.h"

static void check_span(const jlt_span *span, void *names) {
    jlt_zone zone = span->stack->frames[span->stack->depth].zone;
    if (!zone || zone > jlt_name_count(&((jlt_names *)names)->of[JLT_ZONES]))
        abort();
}

static bool read_quantile(const jlt_row *row, void *sum) {
    *(uint64_t *)sum += jlt_row_quantile(row, 0.5);
    return true;
}

/* Whatever trees were read, their exclusive times sum to the threads' total. */
static void sum_calls(const char *path) {
    jlt_dataset *dataset = jlt_dataset_create();
    jlt_calls calls = {0};
    if (dataset && jlt_dataset_add(dataset, path) && jlt_calls_sum(&calls, dataset)) {
        uint64_t exclusive = 0;
        for (size_t i = 0; i < calls.routine_count; i++)
            exclusive +=
                *jlt_calls_routine_name(&calls, i) ? calls.routines[i].figures.exclusive : 0;
        if (exclusive != calls.total)
            abort();
    }
    jlt_calls_clear(&calls);
    jlt_dataset_free(dataset);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_file(data, size);
    FILE *file = fopen(path, "rb");
    if (!file)
        abort();
    jlt_names names = {0};
    jlt_snapshot figures = {.names = &names};
    jlt_profile profile;
    jlt_profile_sink sink = {&names, &figures.table, size % 2 ? check_span : NULL, &names};
    if (jlt_profile_read(file, &sink, &profile) == (profile.error[0] != '\0'))
        abort();
    uint64_t sum = 0;
    for (jlt_group by = JLT_BY_CELL; by <= JLT_BY_SUBSYSTEM; by++)
        jlt_snapshot_each(&figures, by, read_quantile, &sum);
    if (profile.routines.trees.size && !profile.error[0])
        sum_calls(path);
    jlt_profile_free(&profile);
    jlt_snapshot_clear(&figures);
    jlt_names_free(&names);
    fclose(file);
    return 0;
}
