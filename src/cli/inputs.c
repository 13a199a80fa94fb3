#include "cli/inputs.h"

#include "analysis/runs.h"
#include "cli/cli.h"

int cli_inputs_load(int count, char **paths, jlt_dataset **dataset) {
    if (count == 0)
        return cli_usage_error("no input file");
    if (!(*dataset = jlt_dataset_create()))
        return cli_error("out of memory");
    for (int i = 0; i < count; i++) {
        if (!jlt_dataset_add(*dataset, paths[i])) {
            cli_error("%s: %s", paths[i], (*dataset)->error);
            jlt_dataset_free(*dataset);
            return CLI_ERROR;
        }
    }
    jlt_runs_print_caveats(*dataset, stderr);
    return CLI_OK;
}
