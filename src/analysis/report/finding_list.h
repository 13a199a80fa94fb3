/* The findings of a report as they are gathered, and what their finders share. */
#ifndef JLT_FINDING_LIST_H
#define JLT_FINDING_LIST_H

#include "analysis/report/findings.h"

enum {
    JLT_MANY = 8,        /* instances of a method, or compiles at a call site */
    JLT_LARGE_PART = 10, /* of the wait: what makes anything stand out */
    JLT_WASTED_PART = 50 /* and time that was spent for nothing */
};

typedef struct jlt_findings {
    const jlt_view *view;
    const jlt_rollup *rollup;
    uint64_t wait_ns;  /* what a finding has to be large beside */
    uint64_t whole_ns; /* what its share is of */
    bool is_julia, is_build;
    bool is_precompile; /* most of the work was in precompile workers */
    jlt_buffer items;
    bool failed; /* for want of memory */
} jlt_findings;

/* The finding ends with `advice` in Julia and in a build, and other hosts get none. */
void jlt_findings_say(jlt_findings *f, uint64_t ns, jlt_evidence evidence, const char *advice,
                      const char *format, ...) __attribute__((format(printf, 5, 6)));

static inline jlt_evidence jlt_evidence_of(const char *table, const jlt_sum *sum) {
    return (jlt_evidence){.table = table, .subject = sum->subject, .zone = sum->zone};
}

static inline jlt_evidence jlt_evidence_named(const char *table, const char *row) {
    return (jlt_evidence){.table = table, .row = row};
}

/* Puts them in order, and hands them over. */
jlt_finding_list jlt_findings_finish(jlt_findings *f);

static inline uint64_t jlt_sum_weight(const jlt_sum *sum) {
    return sum->total_ns ? sum->total_ns : sum->self_ns;
}

/* NULL unless the greatest reaches that part of the wait. */
const jlt_sum *jlt_findings_greatest(jlt_findings *f, jlt_sum_list sums, jlt_sum_filter *keep,
                                     uint64_t part);

jlt_phrase jlt_findings_cost(const jlt_findings *f, uint64_t ns); /* "1.20 s (30.0%)" */
jlt_phrase jlt_findings_name(const jlt_findings *f, jlt_subject subject);
jlt_phrase jlt_findings_place(const jlt_findings *f, const jlt_sum *sum); /* " (a.jl:5)", or "" */

/* What to try against the compile time of a package's code, or with NULL, of Julia's own. */
jlt_phrase jlt_findings_precompile_advice(const jlt_findings *f, const char *package);

/* The package to give it for a subject. */
const char *jlt_findings_package(const jlt_findings *f, jlt_subject subject);

#endif
