#ifndef JLT_CLI_INPUTS_H
#define JLT_CLI_INPUTS_H

#include "analysis/dataset.h"

/*
 * Reads and merges the files, and notes on stderr those that are not whole. Returns an exit
 * status; with CLI_OK the caller frees the dataset.
 */
int cli_inputs_load(int count, char **paths, jlt_dataset **dataset);

#endif
