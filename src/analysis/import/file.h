/* Adding one file to a dataset. */
#ifndef JLT_IMPORT_FILE_H
#define JLT_IMPORT_FILE_H

#include "analysis/dataset.h"

#include <sys/stat.h>

typedef enum jlt_import_result {
    JLT_IMPORT_ADDED,
    JLT_IMPORT_FAILED,
    JLT_IMPORT_FOREIGN, /* the dataset is as it was, and its error says what the file is not */
    JLT_IMPORT_REPEAT,  /* the dataset is as it was: its figures are those of other runs */
} jlt_import_result;

/*
 * Opens a file, or for "-" stdin. What comes through a pipe is copied, so the result is always a
 * regular file. NULL with the dataset's error set.
 */
FILE *jlt_import_open(jlt_dataset *dataset, const char *path);

/* What it looks like from its first bytes, compressed or not. */
jlt_input_kind jlt_import_peek(FILE *file);

/* It closes the file. Messages call it by its path. */
jlt_import_result jlt_import_file(jlt_dataset *dataset, FILE *file, const char *path,
                                  bool in_folder);

/* Counts a file as read. False if it has been already. */
bool jlt_import_claim(jlt_dataset *dataset, const struct stat *file);

#endif
