#include "cli/inputs.h"

#include "analysis/runs.h"
#include "cli/cli.h"

#include <sys/stat.h>

int cli_inputs_protect(int count, char **paths, const char *output) {
    struct stat old, input;
    if (stat(output, &old) != 0 || !S_ISREG(old.st_mode))
        return CLI_OK;
    for (int i = 0; i < count; i++)
        if (stat(paths[i], &input) == 0 && input.st_dev == old.st_dev && input.st_ino == old.st_ino)
            return cli_error("%s: refusing to overwrite the input", paths[i]);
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

int cli_inputs_add(int count, char **paths, jlt_dataset *dataset) {
    if (count == 0)
        return cli_usage_error("no input file");
    for (int i = 0; i < count; i++)
        if (!jlt_dataset_add(dataset, paths[i]))
            return cli_error("%s: %s", paths[i], dataset->error);
    jlt_runs_print_caveats(dataset, stderr);
    return CLI_OK;
}
