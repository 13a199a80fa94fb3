/* Any bytes are read, packed or refused with a cause, and what is read can be rolled up and
 * written. */
#include "analysis/calls/calls.h"
#include "analysis/commands.h"
#include "analysis/report/timeline.h"
#include "fuzz/fuzz.h"
#include "profile/identity.h"
#include "profile/pack.h"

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
static void sum_calls(const jlt_dataset *dataset) {
    jlt_calls calls = {0};
    if (jlt_calls_exist(dataset) && jlt_calls_sum(&calls, dataset)) {
        uint64_t exclusive = 0;
        for (size_t i = 0; i < calls.routine_count; i++)
            exclusive +=
                *jlt_calls_routine_name(&calls, i) ? calls.routines[i].figures.exclusive : 0;
        if (exclusive != calls.total)
            abort();
    }
    jlt_calls_clear(&calls);
}

static void check_timeline(const jlt_dataset *dataset) {
    jlt_timeline timeline;
    if (jlt_timeline_find(dataset, &timeline) && timeline.chain_ns > timeline.wall_ns)
        abort();
    for (size_t i = 0; i < timeline.count; i++)
        free(jlt_step_label(&timeline.steps[i]));
    jlt_timeline_clear(&timeline);
}

static void check_order(const jlt_profile_compile *compile, void *previous) {
    if (compile->start < *(uint64_t *)previous || !compile->file || !compile->detail)
        abort();
    *(uint64_t *)previous = compile->start;
}

static void read_all(const char *path, bool with_spans) {
    jlt_dataset *dataset = jlt_dataset_create();
    FILE *file = fopen(path, "rb");
    if (!dataset || !file)
        abort();
    dataset->span = with_spans ? check_span : NULL;
    dataset->span_context = &dataset->names;
    if (jlt_dataset_add_open(dataset, file, path)) {
        uint64_t sum = 0;
        for (jlt_group by = JLT_BY_CELL; by <= JLT_BY_SUBSYSTEM; by++)
            jlt_snapshot_each(&dataset->figures, by, read_quantile, &sum);
        for (size_t i = 0; i < dataset->run_count; i++)
            jlt_compiles_each(&dataset->runs[i].profile.compiles, check_order, &(uint64_t){0});
        sum_calls(dataset);
        check_timeline(dataset);
        jlt_commands_shorten(dataset);
    } else if (!dataset->error[0]) {
        abort();
    }
    jlt_dataset_free(dataset);
}

static void pack(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        abort();
    jlt_packer packer = {0};
    jlt_packed packed;
    jlt_profile_identify(file, &(jlt_profile_identity){0});
    if (jlt_pack(&packer, file, NULL, NULL, &packed) == (packed.error[0] != '\0') ||
        packed.records.size % 4)
        abort();
    free(packed.records.data);
    jlt_packer_clear(&packer);
    fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_file(data, size);
    read_all(path, size % 2);
    pack(path);
    return 0;
}
