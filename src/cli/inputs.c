#include "cli/inputs.h"

#include "analysis/runs.h"
#include "analysis/untimed.h"
#include "cli/cli.h"
#include "jl_timing/clock.h"
#include "symbols/llvm_demanglers.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_PROGRESS_NS = 500000000, PROGRESS_NS = 100000000 };

typedef struct progress {
    uint64_t next;
    int width; /* of the line on the screen */
} progress;

static void show_progress(uint64_t bytes_read, uint64_t bytes_found, void *context) {
    progress *shown = context;
    uint64_t now = jlt_date_now();
    if (now < shown->next)
        return;
    shown->next = now + PROGRESS_NS;
    double read = (double)bytes_read, found = (double)bytes_found;
    shown->width = read > found ? fprintf(stderr, "\rReading: %.0f MB", read / 1e6)
                                : fprintf(stderr, "\rReading: %3.0f%% of %.0f MB",
                                          100 * read / found, found / 1e6);
    fflush(stderr);
}

/* Would reading the folder take in this file? One that jlt cannot read is no input. */
static bool is_input_below(const char *folder, const char *file) {
    char top[PATH_MAX], path[PATH_MAX];
    if (!realpath(folder, top) || !realpath(file, path) || strncmp(path, top, strlen(top)) != 0 ||
        path[strlen(top)] != '/')
        return false;
    jlt_dataset *alone = jlt_dataset_create();
    bool readable = !alone || jlt_dataset_add(alone, path);
    jlt_dataset_free(alone);
    return readable;
}

int cli_inputs_protect(int count, char **paths, const char *output) {
    struct stat old, input;
    if (stat(output, &old) != 0 || !S_ISREG(old.st_mode))
        return CLI_OK;
    for (int i = 0; i < count; i++) {
        if ((strcmp(paths[i], "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(paths[i], &input)) !=
            0)
            continue;
        if (input.st_dev == old.st_dev && input.st_ino == old.st_ino)
            return cli_error("%s: refusing to overwrite the input", paths[i]);
        if (S_ISDIR(input.st_mode) && is_input_below(paths[i], output))
            return cli_error("%s: refusing to overwrite an input in %s", output, paths[i]);
    }
    return CLI_OK;
}

int cli_inputs_load(int count, char **paths, jlt_dataset **dataset) {
    if (!(*dataset = jlt_dataset_create()))
        return cli_error("out of memory");
    int status = cli_inputs_add(count, paths, *dataset);
    if (status != CLI_OK)
        jlt_dataset_free(*dataset);
    return status;
}

int cli_inputs_need_timings(const jlt_dataset *dataset, FILE *notes) {
    jlt_untimed untimed = jlt_untimed_find(dataset);
    if (untimed.is_all)
        jlt_runs_print_about(untimed.path, notes,
                             "it has no timed blocks to judge: %s; see 'jlt report --by step'",
                             untimed.cause);
    else if (untimed.path)
        jlt_runs_print_about(untimed.path, notes, "these figures leave out a compiler: %s",
                             untimed.cause);
    return untimed.is_all ? CLI_ERROR : CLI_OK;
}

int cli_inputs_add(int count, char **paths, jlt_dataset *dataset) {
    int status = cli_inputs_read(count, paths, dataset);
    if (status == CLI_OK)
        jlt_runs_print_caveats(dataset, stderr);
    return status;
}

int cli_inputs_read(int count, char **paths, jlt_dataset *dataset) {
    if (count == 0)
        return cli_usage_error("no input file");
#if JLT_WITH_LLVM
    /* LLVM's know manglings that libiberty's lack, and spell names as `jlt opt` does. */
    dataset->demanglers = &jlt_llvm_demanglers;
#endif
    progress shown = {.next = jlt_date_now() + FIRST_PROGRESS_NS};
    if (isatty(STDERR_FILENO)) {
        dataset->progress = show_progress;
        dataset->progress_context = &shown;
    }
    bool added = jlt_dataset_add_all(dataset, paths, count);
    dataset->progress = NULL;
    dataset->progress_context = NULL;
    if (shown.width)
        fprintf(stderr, "\r%*s\r", shown.width, "");
    fflush(stderr);
    if (!added) {
        jlt_runs_print_about(dataset->failed_path ? dataset->failed_path : paths[0], stderr, "%s",
                             dataset->error);
        return CLI_ERROR;
    }
    return CLI_OK;
}
