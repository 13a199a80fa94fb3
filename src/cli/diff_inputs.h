/* Reading the runs of jlt diff. */
#ifndef JLT_CLI_DIFF_INPUTS_H
#define JLT_CLI_DIFF_INPUTS_H

#include "analysis/compare/comparison.h"

typedef struct cli_diff_inputs {
    char **paths[2]; /* by side; the new follow the old in one array */
    int counts[2];
    FILE *notes; /* gets what the inputs lack */
    jlt_comparison comparison;

    size_t files[2];
    bool whole;
} cli_diff_inputs;

/* Returns an exit status. The caller clears the comparison in any case. */
int cli_diff_read(cli_diff_inputs *in);

#endif
