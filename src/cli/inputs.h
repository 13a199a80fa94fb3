#ifndef JLT_CLI_INPUTS_H
#define JLT_CLI_INPUTS_H

#include "analysis/dataset.h"

/*
 * Reads and merges the files, and notes on stderr those that are not whole. Returns an exit
 * status; with CLI_OK the caller frees the dataset.
 */
int cli_inputs_load(int count, char **paths, jlt_dataset **dataset);

/* The same into a dataset that the caller has set up, and frees in any case. */
int cli_inputs_add(int count, char **paths, jlt_dataset *dataset);

/* The same without the notes, which the caller must then give. */
int cli_inputs_read(int count, char **paths, jlt_dataset *dataset);

/*
 * Before a verdict. It fails, having printed the cause, if a recording's compilers were all
 * untimed, and gives a note if some were.
 */
int cli_inputs_need_timings(const jlt_dataset *dataset, FILE *notes);

/* Fails, having printed the cause, if writing `output` would replace one of the inputs. */
int cli_inputs_protect(int count, char **paths, const char *output);

#endif
