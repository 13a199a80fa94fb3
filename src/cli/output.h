/* The file of -o. It replaces the old one only once it is whole, and never an input. */
#ifndef JLT_CLI_OUTPUT_H
#define JLT_CLI_OUTPUT_H

#include "jl_timing/output.h"
#include "jl_timing/overwrite.h"

/* Each returns an exit status, having printed the cause of a failure. */
int cli_output_open(jlt_output *output, const char *path, jlt_content content, int count,
                    char **inputs);

/* Unless `status` is CLI_OK, it discards what was written and returns that status. */
int cli_output_close(jlt_output *output, const char *path, int status);

/* `path` is NULL for standard output, and `error` an errno value. */
int cli_output_error(const char *path, int error);

#endif
