/* The merged content of any number of input files. */
#ifndef JLT_DATASET_H
#define JLT_DATASET_H

#include "jl_timing/snapshot.h"
#include "map/map.h"
#include "profile/profile.h"

typedef enum jlt_input_kind {
    JLT_INPUT_PROFILE,
    JLT_INPUT_CSV,   /* sums and three quantiles: no spans, nesting, histograms or causes */
    JLT_INPUT_TRACE, /* clang's -ftime-trace: spans with their nesting, but no causes or IR sizes */
} jlt_input_kind;

/* One process of a profile, or one file of another kind. Of `profile`, a trace fills what it has,
 * and a CSV nothing. */
typedef struct jlt_run {
    char *path;
    jlt_input_kind kind;
    jlt_profile profile;
    uint64_t self_ns; /* the sum over all its rows */
    size_t file;      /* counted from 1 */
    bool recorded;    /* a process that wrote a profile, and not just the command that ran it */
    bool in_build;    /* its file is the recording of a build */
    bool is_step;     /* a process of a build that is neither a host nor the command */
    bool is_command;  /* the one that jlt record ran */
    bool found_in_folder;
    bool repeats_rows; /* a CSV with several rows for one subject and zone */
} jlt_run;

/* Files that were left out. */
typedef enum jlt_skip_reason {
    JLT_SKIP_FOREIGN,  /* in a folder, and no input */
    JLT_SKIP_REPEAT,   /* its figures have been read */
    JLT_SKIP_LEFTOVER, /* STEM.PID.EXT of an earlier run than STEM.EXT */
    JLT_SKIP_REASONS
} jlt_skip_reason;

typedef struct jlt_skipped {
    size_t count;
    char *first;
} jlt_skipped;

typedef struct jlt_dataset {
    jlt_names names;
    jlt_snapshot figures;
    jlt_buffer run_list;
    jlt_run *runs; /* its items */
    size_t run_count, file_count;
    jlt_buffer gaps; /* see gaps.h */
    /*
     * If set before files are added, it gets each span as it ends: children before their parent,
     * one thread after another. The span belongs to the last of `runs`.
     */
    void (*span)(const jlt_span *span, void *context);
    void *span_context;
    /* If set, it is called often while text is read. */
    void (*progress)(uint64_t bytes_read, uint64_t bytes_found, void *context);
    void *progress_context;
    uint64_t bytes_read, bytes_found;
    const struct jlt_demanglers *demanglers; /* for the symbols in traces; NULL for libiberty's */
    struct jlt_trace_state *traces;
    jlt_buffer renamed; /* see inline_namespaces.h */
    jlt_skipped skipped[JLT_SKIP_REASONS];
    /* The files and processes so far. Datasets that share the set read none twice between them. */
    jlt_map files_read, *shared_files;
    char error[256];   /* the cause of the last failure, without the path */
    char *failed_path; /* the file that it was in, or NULL */
} jlt_dataset;

static inline jlt_map *jlt_dataset_files_read(jlt_dataset *dataset) {
    return dataset->shared_files ? dataset->shared_files : &dataset->files_read;
}

/* NULL when out of memory. */
jlt_dataset *jlt_dataset_create(void);
void jlt_dataset_free(jlt_dataset *dataset);

/*
 * Adds files of any kind, "-" for stdin, and every input below a folder. Each counts once, however
 * it is named. After a failure the dataset may hold part of a file, and is only good for freeing.
 */
bool jlt_dataset_add_all(jlt_dataset *dataset, char *const *paths, int count);
bool jlt_dataset_add(jlt_dataset *dataset, const char *path);

/* Adds a regular file that is open, and closes it. Messages call it `name`. */
bool jlt_dataset_add_open(jlt_dataset *dataset, FILE *file, const char *name);

/* How many of its processes wrote a profile. */
size_t jlt_dataset_count_hosts(const jlt_dataset *dataset);

/* The first file of this kind, or NULL. A view names it when it lacks what the view needs. */
const jlt_run *jlt_dataset_find(const jlt_dataset *dataset, jlt_input_kind kind);

/*
 * Are the quantiles of rows grouped in this way only estimates? A CSV's rows keep their own, but
 * nothing bounds the error where they merge. Sums, counts, min and max are always exact.
 */
bool jlt_dataset_quantiles_are_estimates(const jlt_dataset *dataset, jlt_group by);

/* Is this a CSV whose time equals that of a process, a file, or all of one kind or of both? */
bool jlt_dataset_is_repeat(const jlt_dataset *dataset, const jlt_run *run);

#endif
