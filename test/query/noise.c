#include "analysis/compare/noise.h"
#include "support/test.h"

#include <math.h>

/* With equal spreads of n runs there are 2n - 2 degrees of freedom. */
static double p_of(double t, size_t runs) {
    double variance = (double)runs / 2;
    return jlt_welch_p((jlt_spread){runs, 0, variance}, (jlt_spread){runs, t, variance});
}

TEST(p_values_agree_with_the_t_distribution) {
    ck_assert_double_eq_tol(p_of(2.776445, 3), 0.05, 1e-6);
    ck_assert_double_eq_tol(p_of(3.169273, 6), 0.01, 1e-6);
    ck_assert_double_eq_tol(p_of(1.983972, 51), 0.05, 1e-6);
    ck_assert_double_eq(p_of(0, 3), 1);
    /* One and two degrees have closed forms. */
    for (int step = -12; step < 12; step++) {
        double t = pow(2, step);
        ck_assert_double_eq_tol(p_of(t, 2), 1 - t / sqrt(2 + t * t), 1e-9);
        ck_assert_double_eq_tol(jlt_welch_p((jlt_spread){9, 0, 0}, (jlt_spread){2, t, 2}),
                                1 - atan(t) / M_PI_2, 1e-9);
    }
}

TEST(figures_without_spread_are_certain) {
    ck_assert_double_eq(jlt_welch_p((jlt_spread){2, 4, 0}, (jlt_spread){2, 5, 0}), 0);
    ck_assert_double_eq(jlt_welch_p((jlt_spread){2, 4, 0}, (jlt_spread){2, 4, 0}), 1);
}

static jlt_spread draw(uint64_t *seed, double scale) {
    double values[5] = {0};
    for (int i = 0; i < 5 * 6; i++)
        values[i / 6] += scale * ((double)(test_random(seed) % 1000) - 499.5);
    return jlt_spread_of(values, 5);
}

TEST(pure_noise_passes_for_change_about_one_time_in_twenty) {
    uint64_t seed = 1;
    int alarms = 0;
    for (int round = 0; round < 10000; round++) {
        jlt_spread steady = draw(&seed, 1);
        alarms += jlt_welch_p(steady, draw(&seed, 3)) <= 0.05;
    }
    ck_assert_int_gt(alarms, 400);
    ck_assert_int_lt(alarms, 650);
}

TEST(each_discovery_eases_the_bar_for_the_next) {
    ck_assert_double_eq(jlt_discovery_cutoff((double[]){0.9, 0.14, 0.01, 0.12}, 4, 0.05), 0.14);
    ck_assert_double_eq(jlt_discovery_cutoff((double[]){0.9, 0.06}, 2, 0.05), -1);
}
