/* Reading a budget file. docs/budgets.md gives the format. */
#ifndef JLT_BUDGET_H
#define JLT_BUDGET_H

#include "analysis/compare/quantity.h"
#include "analysis/compare/scope.h"
#include "jl_timing/jl_timing.h"

enum { JLT_BUDGET_MAX_BYTES = 8 << 20, JLT_BUDGET_MAX_LIMITS = 10000 };

typedef enum jlt_measure {
    JLT_MEASURE_TIME,
    JLT_MEASURE_SHARE,
    JLT_MEASURE_QUANTILE,
    JLT_MEASURE_COMPILES,
    JLT_MEASURE_RECOMPILES,
    JLT_MEASURE_SPECIALISATIONS,
    JLT_MEASURE_SPANS,
} jlt_measure;

/* How a figure may stand to its limit: <= is JLT_BELOW | JLT_EQUAL. */
enum { JLT_BELOW = 1, JLT_EQUAL = 2, JLT_ABOVE = 4 };

/* A pattern: `count` strings, end to end with their NULs, between which any text may stand. */
typedef struct jlt_glob {
    char *pieces;
    size_t count;
} jlt_glob;

bool jlt_glob_matches(const jlt_glob *glob, const char *name);

/* It may also match the base name, or if it has a slash, whatever follows any slash. */
bool jlt_glob_matches_path(const jlt_glob *glob, const char *path);

typedef struct jlt_limit {
    int line;
    jlt_measure measure;
    double quantile;
    jlt_scope by;  /* never JLT_SCOPE_CELL */
    bool together; /* it holds for the sum of the matches, not for each */
    jlt_glob glob;
    unsigned allowed;
    jlt_quantity bound;
    const char *measure_text, *pattern, *relation; /* as written, for messages */
} jlt_limit;

static inline bool jlt_measure_counts_compiles(jlt_measure measure) {
    return measure == JLT_MEASURE_COMPILES || measure == JLT_MEASURE_RECOMPILES;
}

typedef struct jlt_budget {
    char *text;
    jlt_limit *limits;
    size_t count;
    int error_line; /* 0 if the error is about the whole file */
    char error[256];
} jlt_budget;

/* On failure it sets the error, which may quote the file. Either way the caller frees the budget.
 */
bool jlt_budget_read(jlt_budget *budget, const char *path);
void jlt_budget_free(jlt_budget *budget);

#endif
