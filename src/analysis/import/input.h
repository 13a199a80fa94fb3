/* One open file on its way into a dataset, and the readers of each format. */
#ifndef JLT_IMPORT_INPUT_H
#define JLT_IMPORT_INPUT_H

#include "analysis/dataset.h"

#define JLT_BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct jlt_input {
    jlt_dataset *dataset;
    const char *path;
    jlt_run *run;       /* the last of the dataset's */
    jlt_buffer missing; /* of a CSV: what it says that it lacks, as strings */
    jlt_table *table;   /* where its figures go */
    FILE *file;         /* placed after any byte-order mark; of a profile, a regular file */
    bool failed;
    bool repeated; /* a profile whose processes have all been read from other files */
    bool foreign;  /* it failed by being some other file, and has added no figures */
} jlt_input;

/* These set the dataset's error, unless the input has failed already, and return false. */
bool jlt_input_fail(jlt_input *input, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool jlt_input_disown(jlt_input *input, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bool jlt_input_out_of_memory(jlt_input *input);

/* Adds a run of the same file and kind as the one in hand, if any. False when out of memory. */
bool jlt_input_add_run(jlt_input *input);

/* Tells whoever watches the import how far into the file it is. */
void jlt_input_reached(const jlt_input *input, uint64_t offset);

/* A nameless file in TMPDIR, or NULL with errno set. */
FILE *jlt_scratch_file(void);

/* A stream of the content of a gzipped file, which it leaves open. Its faults fail the input. */
FILE *jlt_gzip_open(FILE *file, jlt_input *input);

/* `path` is where the file lies, or NULL. */
bool jlt_import_profile(jlt_input *input, const char *path);
bool jlt_import_csv(jlt_input *input);
bool jlt_import_trace(jlt_input *input);

#endif
