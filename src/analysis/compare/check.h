/* Measuring a dataset against the limits of a budget. */
#ifndef JLT_CHECK_H
#define JLT_CHECK_H

#include "analysis/compare/budget.h"
#include "analysis/compare/coverage.h"

typedef struct jlt_finding {
    const jlt_limit *limit;
    const char *name; /* NULL for all matches together */
    uint64_t figure;  /* in the unit of the bound */
    bool holds;
} jlt_finding;

typedef void jlt_finding_visitor(const jlt_finding *finding, void *context);

/*
 * Create it, add files to the dataset, which must outlive it, then prepare it. NULL and false mean
 * out of memory.
 */
typedef struct jlt_checker jlt_checker;
jlt_checker *jlt_checker_create(jlt_dataset *dataset);
bool jlt_checker_prepare(jlt_checker *checker);
void jlt_checker_free(jlt_checker *checker);

/* Visits the findings by name. Returns NULL, or until the next call why there can be none. */
const char *jlt_checker_apply(jlt_checker *checker, const jlt_limit *limit,
                              jlt_finding_visitor *visit, void *context);

#endif
