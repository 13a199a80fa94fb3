/* Adding one file, or a folder of them, to a dataset. */
#ifndef JLT_IMPORT_FILE_H
#define JLT_IMPORT_FILE_H

#include "analysis/dataset.h"

typedef enum jlt_import_result {
    JLT_IMPORT_ADDED,
    JLT_IMPORT_FAILED,
    JLT_IMPORT_FOREIGN, /* the dataset is as it was, and its error says what the file is not */
    JLT_IMPORT_REPEAT,  /* the dataset is as it was */
} jlt_import_result;

/* In a folder, a CSV that has the figures of other runs is left out. "-" is stdin. */
jlt_import_result jlt_import_file(jlt_dataset *dataset, const char *path, bool in_folder);

bool jlt_import_folder(jlt_dataset *dataset, const char *path);

#endif
