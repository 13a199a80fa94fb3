/* The merged content of any number of input files. */
#ifndef JLT_DATASET_H
#define JLT_DATASET_H

#include "jl_timing/profile_read.h"
#include "jl_timing/snapshot.h"

typedef enum jlt_input_kind {
    JLT_INPUT_PROFILE,
    JLT_INPUT_CSV,   /* sums and three quantiles: no spans, nesting, histograms or causes */
    JLT_INPUT_TRACE, /* clang's -ftime-trace: spans with their nesting, but no causes or IR sizes */
} jlt_input_kind;

/* One file. Of `profile`, a trace fills what it has, and a CSV nothing. */
typedef struct jlt_run {
    char *path;
    jlt_input_kind kind;
    jlt_profile profile;
} jlt_run;

typedef struct jlt_dataset {
    jlt_names names;
    jlt_snapshot figures;
    jlt_run *runs;
    size_t run_count;
    /*
     * If set before files are added, it gets each span as it ends: children before their parent,
     * one thread after another. The span belongs to the last of `runs`.
     */
    void (*span)(const jlt_span *span, void *context);
    void *span_context;
    char error[256]; /* the cause of the last failure, without the path */
} jlt_dataset;

/* NULL when out of memory. */
jlt_dataset *jlt_dataset_create(void);
void jlt_dataset_free(jlt_dataset *dataset);

/* After a failure the dataset may hold part of the file, and is only good for freeing. */
bool jlt_dataset_add(jlt_dataset *dataset, const char *path);

/* The first file of this kind, or NULL. A view names it when it lacks what the view needs. */
const jlt_run *jlt_dataset_find(const jlt_dataset *dataset, jlt_input_kind kind);

#endif
