/* Any text is read or refused with a cause, and what is read is written as a CSV that reads alike.
 */
#include "analysis/dataset.h"
#include "fuzz/fuzz.h"

#include <string.h>

/* NULL if the bytes are refused, or are no CSV. */
static char *write_again(const void *data, size_t size) {
    jlt_dataset *dataset = jlt_dataset_create();
    bool added = jlt_dataset_add(dataset, fuzz_file(data, size));
    if (added == (dataset->error[0] != '\0'))
        abort();
    char *text = NULL;
    if (added && dataset->runs->kind == JLT_INPUT_CSV) {
        FILE *out = open_memstream(&text, &size);
        if (!out || jlt_csv_write(&dataset->figures, out) != 0 || fclose(out) != 0)
            abort();
    }
    jlt_dataset_free(dataset);
    return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *first = write_again(data, size);
    char *second = first ? write_again(first, strlen(first)) : NULL;
    if (first && (!second || strcmp(first, second) != 0))
        abort();
    free(first);
    free(second);
    return 0;
}
