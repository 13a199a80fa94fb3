/* What jlt diff prints, in each format, and its exit status. */
#ifndef JLT_CLI_DIFF_OUTPUT_H
#define JLT_CLI_DIFF_OUTPUT_H

#include "analysis/compare/diff_view.h"
#include "cli/diff_inputs.h"

typedef struct cli_diff_request {
    cli_diff_inputs in;
    jlt_diff_view view;
    bool markdown, html;
    const char *threshold, *least;
    const char *output; /* NULL for standard output */
} cli_diff_request;

/* Reads the runs, writes the comparison, and returns the exit status. */
int cli_diff_answer(cli_diff_request *r);

#endif
