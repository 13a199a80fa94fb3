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

/* The dataset must outlive it. NULL when out of memory. */
typedef struct jlt_checker jlt_checker;
jlt_checker *jlt_checker_create(const jlt_dataset *dataset);
void jlt_checker_free(jlt_checker *checker);

/* Visits the findings by name. Returns NULL, or until the next call why there can be none. */
const char *jlt_checker_apply(jlt_checker *checker, const jlt_limit *limit,
                              jlt_finding_visitor *visit, void *context);

#endif
