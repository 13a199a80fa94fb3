#include "analysis/compare/noise.h"

#include <math.h>
#include <stdlib.h>

jlt_spread jlt_spread_of(const double *values, size_t runs) {
    jlt_spread spread = {.runs = runs};
    for (size_t i = 0; i < runs; i++)
        spread.mean += values[i];
    spread.mean /= (double)runs;
    for (size_t i = 0; runs > 1 && i < runs; i++)
        spread.variance += pow(values[i] - spread.mean, 2) / (double)(runs - 1);
    return spread;
}

/* I_x(a, b) by its hypergeometric series, whose terms are positive and shrink below the mean. */
static double beta_below_mean(double x, double a, double b) {
    double sum = 1, term = 1;
    for (int n = 0; term > sum * 1e-15; n++) {
        term *= x * (a + b + n) / (a + 1 + n);
        sum += term;
    }
    return sum / a * exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b));
}

static double incomplete_beta(double x, double a, double b) {
    return x < (a + 1) / (a + b + 2) ? beta_below_mean(x, a, b) : 1 - beta_below_mean(1 - x, b, a);
}

double jlt_welch_p(jlt_spread a, jlt_spread b) {
    double of_a = a.variance / (double)a.runs, of_b = b.variance / (double)b.runs;
    double variance = of_a + of_b;
    if (variance == 0)
        return a.mean == b.mean;
    double freedom = variance * variance /
                     (of_a * of_a / (double)(a.runs - 1) + of_b * of_b / (double)(b.runs - 1));
    double t_squared = pow(a.mean - b.mean, 2) / variance;
    return incomplete_beta(freedom / (freedom + t_squared), freedom / 2, 0.5);
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double jlt_discovery_cutoff(double *scores, size_t count, double rate) {
    qsort(scores, count, sizeof *scores, ascending);
    while (count > 0 && scores[count - 1] > rate * (double)count)
        count--;
    return count ? scores[count - 1] : -1;
}
