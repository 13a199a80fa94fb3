/* Any JSON is read or refused with a cause, and self times sum to the time of the root spans. */
#include "analysis/dataset.h"
#include "fuzz/fuzz.h"

static void add_root(const jlt_span *span, void *sum) {
    if (span->stack->depth == 1)
        *(uint64_t *)sum += span->end - span->stack->frames[1].start;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint64_t roots = 0;
    jlt_dataset *dataset = jlt_dataset_create();
    dataset->span = size % 2 ? add_root : NULL;
    dataset->span_context = &roots;
    bool added = jlt_dataset_add(dataset, fuzz_file(data, size));
    if (added == (dataset->error[0] != '\0'))
        abort();
    if (added && dataset->runs->kind == JLT_INPUT_TRACE) {
        uint64_t self = jlt_snapshot_select(&dataset->figures, NULL, NULL, NULL)->self_ns;
        if (self != dataset->runs->self_ns || (dataset->span && self != roots))
            abort();
    }
    jlt_dataset_free(dataset);
    return 0;
}
