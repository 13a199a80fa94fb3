/* Any bytes are read or refused with a cause, and what is read can be rolled up and written. */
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *file = fopen(fuzz_file(data, size), "rb");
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
    jlt_profile_free(&profile);
    jlt_snapshot_clear(&figures);
    jlt_names_free(&names);
    fclose(file);
    return 0;
}
