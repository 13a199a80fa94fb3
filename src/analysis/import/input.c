#include "analysis/import/input.h"

#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

__attribute__((format(printf, 3, 0))) static void set_error(jlt_input *input, bool foreign,
                                                            const char *format, va_list arguments) {
    if (input->failed)
        return;
    input->failed = true;
    input->foreign = foreign;
    vsnprintf(input->dataset->error, sizeof input->dataset->error, format, arguments);
}

bool jlt_input_fail(jlt_input *input, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(input, false, format, arguments);
    va_end(arguments);
    return false;
}

bool jlt_input_disown(jlt_input *input, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(input, true, format, arguments);
    va_end(arguments);
    return false;
}

bool jlt_input_out_of_memory(jlt_input *input) {
    return jlt_input_fail(input, "%s", strerror(ENOMEM));
}

bool jlt_input_add_run(jlt_input *input) {
    jlt_dataset *dataset = input->dataset;
    jlt_run run = {.path = strdup(input->path), .file = dataset->file_count + 1};
    if (input->run) {
        run.kind = input->run->kind;
        run.found_in_folder = input->run->found_in_folder;
    }
    dataset->run_list.size = dataset->run_count * sizeof run;
    if (run.path)
        jlt_put_bytes(&dataset->run_list, &run, sizeof run);
    if (!run.path || dataset->run_list.failed) {
        free(run.path);
        return false;
    }
    dataset->runs = JLT_ITEMS(dataset->run_list, jlt_run);
    input->run = &dataset->runs[dataset->run_count++];
    return true;
}

void jlt_input_reached(const jlt_input *input, uint64_t offset) {
    const jlt_dataset *dataset = input->dataset;
    if (dataset->progress)
        dataset->progress(dataset->bytes_read + offset, dataset->bytes_found,
                          dataset->progress_context);
}

FILE *jlt_scratch_file(void) {
    const char *folder = getenv("TMPDIR");
    char *path;
    if (asprintf(&path, "%s/jlt-XXXXXX", folder && *folder ? folder : P_tmpdir) < 0)
        return NULL;
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    free(path);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w+b") : NULL;
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}
