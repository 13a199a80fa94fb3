/*
 * What only a build's spans can tell: which process spent the time, and through which includes. It
 * keeps a record for each process, subject, method and include chain, a short one for each subject
 * in each process, and none for a span.
 */
#ifndef JLT_BUILD_SPAN_SUMS_H
#define JLT_BUILD_SPAN_SUMS_H

#include "analysis/report/rollup.h"

typedef enum jlt_build_phase {
    JLT_BUILD_PARSING,
    JLT_BUILD_INSTANTIATION,
    JLT_BUILD_CODEGEN,     /* from the syntax tree to IR */
    JLT_BUILD_OTHER_FRONT, /* all else outside LLVM */
    JLT_BUILD_OPTIMISER,   /* with analyses and linking. The back end starts here */
    JLT_BUILD_EMIT,
    JLT_BUILD_WAITING,
    JLT_BUILD_PHASES
} jlt_build_phase;

jlt_build_phase jlt_build_phase_of(const jlt_name *zone);

/* Is this the zone around the parsing of one included file? */
bool jlt_zone_is_inclusion(const jlt_name *zone);

/* Runs are counted from 1 here, so that 0 is none. */

typedef struct jlt_run_sums {
    jlt_subject module; /* its first outermost one */
    bool emits;         /* it made machine code for some function, and not only bitcode */
    uint64_t ns[JLT_BUILD_PHASES];
    uint64_t spans, compiles; /* without waiting */
    /* The part that matches, for each kind of name: which kind counts is known only at the end. */
    uint64_t matched_ns[JLT_MATCH_KINDS][JLT_BUILD_PHASES];
} jlt_run_sums;

typedef struct jlt_payer {
    uint32_t run;
    uint64_t ns;
} jlt_payer;

enum { JLT_PAYERS = 3 };

typedef struct jlt_payers {
    jlt_payer most[JLT_PAYERS]; /* in descending order */
    jlt_payer current;
} jlt_payers;

typedef struct jlt_method_sums {
    uint64_t instantiation_ns; /* with the instantiations inside; recursion counts once */
    uint64_t direct_ns;        /* the part of that in which no other instantiation was open */
    jlt_payers of_instantiation, of_self;
} jlt_method_sums;

typedef struct jlt_subject_sums {
    uint32_t method; /* an index into the methods, or 0 if it has no span */
    uint32_t first_run;
    uint32_t llvm_runs; /* without links */
    uint32_t last_llvm_run;
    size_t last_visit; /* counted from 1 */
    uint64_t link_ns;  /* its self time in links */
    bool name_matches, file_matches;
} jlt_subject_sums;

/* A run had this instance or header. */
typedef struct jlt_subject_visit {
    jlt_subject subject;
    uint32_t run;
    bool instantiates, in_link;
    uint64_t ns; /* an instance's self time, or a header's with its includes */
} jlt_subject_visit;

/* A header, as it was reached through its parents. A parent's index is less than its child's. */
typedef struct jlt_include {
    uint32_t parent; /* 0 for the source file */
    jlt_subject header;
    uint64_t count, ns;
    jlt_payer longest;
} jlt_include;

/* Each buffer is an array whose item 0 is not used. */
typedef struct jlt_span_sums {
    const jlt_dataset *dataset;
    const char *match; /* may be NULL */
    jlt_buffer runs, subjects, methods, includes;
    jlt_buffer zones;
    jlt_buffer visits; /* by run. This one starts at item 0 */
    jlt_map method_ids, include_ids;
    uint32_t run;
    bool in_unit, in_link;
    bool failed; /* for want of memory */
} jlt_span_sums;

/* Set the first two fields and zero the rest. Spans of processes that are no compilers are passed
 * over. */
void jlt_span_sums_add(jlt_span_sums *sums, const jlt_span *span);
bool jlt_span_sums_finish(jlt_span_sums *sums);
void jlt_span_sums_clear(jlt_span_sums *sums);

/* All of a run's time but its waiting. */
uint64_t jlt_span_sums_work(const jlt_span_sums *sums, size_t run);

/* All zero where there were no spans. */
const jlt_run_sums *jlt_span_sums_run(const jlt_span_sums *sums, size_t run);
const jlt_subject_sums *jlt_span_sums_subject(const jlt_span_sums *sums, jlt_subject subject);
const jlt_method_sums *jlt_span_sums_method(const jlt_span_sums *sums, const char *method);

#endif
