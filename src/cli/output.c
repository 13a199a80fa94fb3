#include "cli/output.h"

#include "cli/cli.h"
#include "cli/inputs.h"

#include <string.h>

int cli_output_error(const char *path, int error) {
    return cli_error("cannot write %s: %s", path ? path : "the output", strerror(error));
}

int cli_output_open(jlt_output *output, const char *path, jlt_content content, int count,
                    char **inputs) {
    if (cli_inputs_protect(count, inputs, path) != CLI_OK || cli_protect(path, content) != CLI_OK)
        return CLI_ERROR;
    int error = jlt_output_open(output, path);
    return error ? cli_output_error(path, error) : CLI_OK;
}

int cli_output_close(jlt_output *output, const char *path, int status) {
    int error = jlt_output_close(output, status == CLI_OK ? 0 : ECANCELED);
    return status == CLI_OK && error ? cli_output_error(path, error) : status;
}
