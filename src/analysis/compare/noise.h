/* Telling a change from the noise between runs. */
#ifndef JLT_NOISE_H
#define JLT_NOISE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct jlt_spread {
    size_t runs;
    double mean, variance;
} jlt_spread;

jlt_spread jlt_spread_of(const double *values, size_t runs);

/* The two-sided p-value of Welch's t-test. Each side needs two runs or more. */
double jlt_welch_p(jlt_spread a, jlt_spread b);

/*
 * The weighted Benjamini-Hochberg procedure. Each score is a p-value divided by its test's weight,
 * and the weights sum to 1. Returns the highest score that is a discovery at this false discovery
 * rate, or -1 if none is. It sorts the scores.
 */
double jlt_discovery_cutoff(double *scores, size_t count, double rate);

#endif
