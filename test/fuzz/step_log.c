/* Any bytes give whole records. */
#include "launch/step_log.h"

#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    void *aligned = malloc(size ? size : 1);
    if (!aligned)
        abort();
    memcpy(aligned, data, size);
    jlt_buffer records = {0};
    jlt_trace_files traces = {0};
    jlt_step_log_pack(aligned, size, &records, &traces);
    if (records.failed || records.size % 4)
        abort();
    jlt_trace_files_clear(&traces);
    free(records.data);
    free(aligned);
    return 0;
}
