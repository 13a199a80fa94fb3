/* The model of a build, which every view of one shows: its files, headers, templates and methods.
 */
#ifndef JLT_BUILD_H
#define JLT_BUILD_H

#include "analysis/build/follower.h"
#include "analysis/report/rollup.h"

/* A translation unit, crate or link. Runs with one name are one file. With a match, its times are
 * those of what matches. */
typedef struct jlt_build_file {
    const char *name; /* its path within the project, or its crate */
    uint32_t runs;
    uint64_t total_ns; /* without waiting. Past a profile's limit it is more than the next two */
    uint64_t front_ns, back_ns;
    uint64_t ns[JLT_BUILD_PHASES];
} jlt_build_file;

/* In the order in which they are ranked. */
typedef enum jlt_header_origin {
    JLT_HEADER_PROJECT,
    JLT_HEADER_SYSTEM,   /* one that the project's own code includes */
    JLT_HEADER_INDIRECT, /* one that only other system headers include */
    JLT_HEADER_ORIGINS
} jlt_header_origin;

/* Paths with one name are one header: those of two checkouts, or a wrapper and what it wraps. */
typedef struct jlt_build_header {
    const char *name;    /* its path within the project, or "<vector>" */
    jlt_subject subject; /* its costliest path */
    jlt_header_origin origin;
    bool matches;
    uint64_t total_ns; /* with all that it includes and instantiates */
    uint64_t self_ns;  /* without the headers that it includes */
    uint64_t inclusions, files;
    uint64_t from_sources; /* the inclusions by a source file, and not through a header */
    const struct jlt_build_header *heaviest; /* of those that it includes, or NULL */
    uint64_t heaviest_ns;
} jlt_build_header;

/* One way from a source file to a header. */
typedef struct jlt_build_chain {
    const struct jlt_build_chain *parent; /* NULL if the source file includes it */
    jlt_build_header *header;
    bool is_inside_itself; /* so its time is already in that of an outer chain to the header */
    uint64_t count, ns;
    jlt_payer longest;
} jlt_build_chain;

/* The instances of one template, or of one method. */
typedef struct jlt_build_set {
    const char *name;
    jlt_subject subject; /* its costliest instance */
    uint64_t self_ns, total_ns;
    uint64_t direct_ns; /* of a template: the part of total_ns that no other template asked for */
    uint64_t back_ns;   /* of a method: the part of self_ns in LLVM */
    uint64_t instances, spans;
    uint64_t count;       /* each instance, as often as it was instantiated or compiled */
    uint64_t repeated_ns; /* the self time of its instances beyond one file's share */
    uint64_t discarded_ns, discarded; /* LLVM's time on instances with no machine code; how many */
    uint32_t files; /* rows of the table of files. A link counts only if there is no other */
    const jlt_payers *payers;
} jlt_build_set;

/* Is most of its time that of the same instances, compiled again in many files? */
bool jlt_build_set_is_repeated(const jlt_build_set *set);

/* Is most of LLVM's time on it spent on instances that get no machine code? */
bool jlt_build_set_is_discarded(const jlt_build_set *set);

typedef struct jlt_build_sets {
    jlt_build_set *items;
    size_t count;
} jlt_build_sets;

typedef struct jlt_file_count {
    uint32_t count, last; /* the last file's index, from 1 */
} jlt_file_count;

/* No list is ranked. */
typedef struct jlt_build {
    const jlt_rollup *rollup;
    const jlt_span_sums *sums;
    jlt_build_file *files;
    jlt_build_header *headers;
    jlt_build_chain *chains;
    size_t file_count, header_count, chain_count;
    jlt_build_sets templates, methods;
    size_t chosen;     /* how many runs --match chose. If any, all else here is of those alone */
    uint64_t whole_ns; /* of all runs, chosen or not */

    jlt_build_file **file_of_run; /* from 1; NULL for a run that is no unit */
    jlt_build_header **header_of; /* by subject */
    char **roots;                 /* by input file: the project's folder, or NULL */
    jlt_file_count *subject_files;
    jlt_file_count *method_files, *template_files; /* by the index of the method's sums */
    jlt_map file_names, header_names;
} jlt_build;

/* Do the inputs hold a trace, or a recording of a compiler? */
bool jlt_dataset_is_build(const jlt_dataset *dataset);

/* It borrows from both. NULL when out of memory. */
jlt_build *jlt_build_create(const jlt_build_follower *follower, const jlt_rollup *rollup);
void jlt_build_free(jlt_build *build);

/*
 * How many files compiled this very instance. A link is none, as it only goes on with their work.
 * It is at most 1 for a name that each file may give to a function of its own.
 */
uint32_t jlt_build_copies(const jlt_build *build, jlt_subject subject);

/* `ns` of the instance's time, less what links spent on it. */
uint64_t jlt_build_without_links(const jlt_build *build, jlt_subject subject, uint64_t ns);

/* The header that a table calls `name`, or whose path ends with it; else 0. */
jlt_subject jlt_build_find(const jlt_build *build, const char *name);

/* The row of a header's subject, or NULL. */
const jlt_build_header *jlt_build_header_of(const jlt_build *build, jlt_subject subject);

#endif
