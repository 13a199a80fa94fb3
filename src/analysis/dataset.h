/* The merged content of any number of input files. */
#ifndef JLT_DATASET_H
#define JLT_DATASET_H

#include "jl_timing/profile_read.h"
#include "jl_timing/snapshot.h"

typedef struct jlt_run {
    char *path;
    jlt_profile profile;
} jlt_run;

typedef struct jlt_dataset {
    jlt_names names;
    jlt_snapshot figures;
    jlt_run *runs;
    size_t run_count;
    char error[256]; /* the cause of the last failure, without the path */
} jlt_dataset;

/* NULL when out of memory. */
jlt_dataset *jlt_dataset_create(void);
void jlt_dataset_free(jlt_dataset *dataset);

/* After a failure the dataset may hold part of the file, and is only good for freeing. */
bool jlt_dataset_add(jlt_dataset *dataset, const char *path);

#endif
