/*
 * Powers of floats. Julia does not call libm's pow, and the two differ in the last bit, so this
 * follows Julia's method: the same reductions, coefficients and roundings, as on a CPU with FMA.
 */
#include "runtime/value.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#ifdef __SIZEOF_FLOAT128__
typedef __float128 quad;
#else
typedef long double quad;
#endif

/* Without this, each fma would be a call into libm. The resolver would run before TSan is ready. */
#if defined __x86_64__ && !defined __SANITIZE_THREAD__
#define WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define WITH_FMA
#endif

/* A number with twice a double's precision: head + tail. */
typedef struct pair {
    double head, tail;
} pair;

static uint64_t bits_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static double from_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static pair exact_product(double a, double b) {
    double product = a * b;
    return (pair){product, fma(a, b, -product)};
}

static double polynomial(double x, const double *coefficients, int count) {
    double sum = coefficients[count - 1];
    for (int i = count - 2; i >= 0; i--)
        sum = fma(x, sum, coefficients[i]);
    return sum;
}

/* ---- Tables, computed on first use --------------------------------------------------------- */

#define LOG_START 0x1.69555p-1
#define LOG_STEPS 128
#define EXP_STEPS 256

static struct {
    double inverse; /* 1/c, for a c near the middle of the step */
    pair log;       /* log(c) */
} log_table[LOG_STEPS];
static pair exp_table[EXP_STEPS]; /* 2^(i/256) */

static quad log_series(quad x) {
    quad z = (x - 1) / (x + 1), power = z, sum = 0;
    for (int k = 1; k < 80; k += 2, power *= z * z)
        sum += power / k;
    return 2 * sum;
}

static quad exp_series(quad x) {
    quad sum = 1;
    for (int k = 30; k > 0; k--)
        sum = 1 + sum * x / k;
    return sum;
}

static void fill_tables(void) {
    for (int i = 0; i < LOG_STEPS; i++) {
        bool below_one = LOG_START + i / (2.0 * LOG_STEPS) < 1;
        double middle = below_one ? LOG_START + (i + 0.5) / (2 * LOG_STEPS)
                                  : (i + 0.5) / LOG_STEPS + 2 * LOG_START - 1;
        double grid = middle < 1 ? LOG_STEPS : 2 * LOG_STEPS;
        log_table[i].inverse = rint(grid / middle) / grid;
        quad logarithm = 0 - log_series(log_table[i].inverse);
        double head = rint((double)logarithm * 0x1p43) * 0x1p-43;
        log_table[i].log = (pair){head, (double)(logarithm - head)};
    }
    quad log_two = log_series(2);
    for (int i = 0; i < EXP_STEPS; i++) {
        quad power = exp_series(log_two * i / EXP_STEPS);
        double head = (double)power > power ? nextafter((double)power, 0) : (double)power;
        /* Julia packs 12 bits of the tail above the head's fraction, and unpacks both as one. */
        uint64_t packed = bits_of((double)(power - head)) >> 44 << 52 | (bits_of(head) << 12 >> 12);
        exp_table[i] = (pair){head, from_bits(UINT64_C(0x3c) << 56 | packed >> 8)};
    }
}

/* ---- exp(y * log(x)) ----------------------------------------------------------------------- */

WITH_FMA static pair precise_log(double x) {
    static const double series[] = {-0x1.555555555556p-1,  0x1.0000000000006p-1,
                                    -0x1.999999959554ep-2, 0x1.555555529a47ap-2,
                                    -0x1.2495b9b4845e9p-2, 0x1.0002b8b263fc3p-2};
    static const pair log_two = {0.6931471805598903, 5.497923018708371e-14};
    uint64_t bits = x < 0x1p-1022 ? bits_of(x * 0x1p52) - (UINT64_C(52) << 52) : bits_of(x);
    uint64_t distance = bits - bits_of(LOG_START);
    double octave = (double)((int64_t)distance >> 52);
    size_t step = (distance >> 45) % LOG_STEPS;
    double r = fma(from_bits(bits - (distance >> 52 << 52)), log_table[step].inverse, -1);

    double coarse = fma(octave, log_two.head, log_table[step].log.head), linear = coarse + r;
    pair square = exact_product(r, -0.5 * r);
    double head = linear + square.head;
    double tail = fma(octave, log_two.tail, log_table[step].log.tail) + (coarse - linear + r);
    double rest = fma(r * square.head, polynomial(r, series, 6), linear - head + square.head);
    return (pair){head, tail + square.tail + rest};
}

WITH_FMA static double precise_exp(pair x) {
    static const double series[] = {0.9999999999999912, 0.4999999999999997, 0.1666666857598779,
                                    0.04166666857598777};
    if (isnan(x.head))
        return x.head;
    if (x.head >= 709.7827128933841)
        return INFINITY;
    if (x.head <= -745.1332191019412)
        return 0;
    double steps = fma(x.head, 369.3299304675746, 0x1.8p52) - 0x1.8p52;
    double r = fma(steps, -6.327543041662719e-14, fma(steps, -0.002707606173999011, x.head));
    int64_t octave = (int64_t)steps >> 8;
    pair base = exp_table[(int64_t)steps & (EXP_STEPS - 1)];

    double growth = r * polynomial(r, series, 4), factor = 1 + growth;
    double lost = (1 - factor) + growth + x.tail;
    double fraction =
        fma(base.head, factor, fma(base.head, lost, fma(growth, base.head * x.tail, base.tail)));
    if (fabs(x.head) > 708.3964185322641 && octave <= -53)
        return from_bits(bits_of(fraction) + ((uint64_t)(octave + 53) << 52)) * 0x1p-53;
    if (octave == 1024)
        return fraction * 2 * 0x1p1023;
    return from_bits(bits_of(fraction) + ((uint64_t)octave << 52));
}

WITH_FMA static double power_by_logarithm(double x, double y) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    pair logarithm = precise_log(x), product = exact_product(logarithm.head, y);
    double tail = fma(logarithm.tail, y, product.tail), head = product.head + tail;
    return precise_exp((pair){head, tail - (head - product.head)});
}

/* ---- Whole exponents ----------------------------------------------------------------------- */

static bool suits_squaring(int64_t n) {
    return n >= -4096 && n <= 24576;
}

/* Square and multiply, carrying each product's rounding error along. */
WITH_FMA static double power_by_squaring(double x, int64_t n) {
    if (n == 3)
        return x * x * x;
    if (n == -2)
        return (1 / x) * (1 / x);
    pair base = {x, -0.0}, result = {1, 0};
    if (n < 0)
        base = (pair){1 / x, isfinite(x) ? -fma(x, 1 / x, -1) * (1 / x) : -0.0};
    for (n = n < 0 ? -n : n; n > 1; n >>= 1) {
        if (n & 1) {
            double carried = fma(result.head, base.tail, base.head * result.tail);
            result = exact_product(base.head, result.head);
            result.tail += carried;
        }
        double carried = base.head * 2 * base.tail;
        base = exact_product(base.head, base.head);
        base.tail += carried;
    }
    double carried = fma(result.head, base.tail, base.head * result.tail);
    double product = base.head * result.head;
    return isfinite(base.head) && isfinite(carried) ? product + carried : product;
}

double jlt_float_power_int(double x, int64_t n) {
    if (n == 0)
        return 1;
    if (suits_squaring(n))
        return power_by_squaring(x, n);
    double sign = x < 0 && (n & 1) ? -1 : 1, y = (double)n;
    if (y < 0x1p63 && (int64_t)y == n)
        return copysign(power_by_logarithm(fabs(x), y), sign);
    return power_by_logarithm(fabs(x), (double)(n - n % 1024)) *
           copysign(power_by_squaring(fabs(x), n % 1024), sign);
}

double jlt_float_power(double x, double y) {
    if (x == 1 || y == 0)
        return 1;
    if (isnan(y))
        return y;
    y = fmax(-0x1.8p62, fmin(y, 0x1.8p62));
    int64_t n = (int64_t)y;
    bool whole = (double)n == y;
    if (whole && suits_squaring(n))
        return power_by_squaring(x, n);
    if (x == 0)
        return y > 0 ? 0 : INFINITY;
    if (isnan(x) || (x < 0 && !whole))
        return NAN;
    double size = isfinite(x) ? power_by_logarithm(fabs(x), y) : y > 0 ? INFINITY : 0;
    return copysign(size, x < 0 && (n & 1) ? -1 : 1);
}
