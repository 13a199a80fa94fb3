/* Exponentials, logarithms and powers. */
#include "runtime/math.h"
#include "runtime/math_float.h"

#ifdef __SIZEOF_FLOAT128__
typedef __float128 quad;
#else
typedef long double quad;
#endif

STEP pair exact_product(double a, double b) {
    double product = a * b;
    return (pair){product, fma(a, b, -product)};
}

/* ---- Tables, computed on first use --------------------------------------------------------- */

#define LOG_START 0x1.69555p-1
#define LOG_STEPS 128
#define EXP_STEPS 256
#define EXP_UNDERFLOW (-745.1332191019412)

static struct {
    double inverse; /* 1/c, for a c near the middle of the step */
    pair log;       /* log(c) */
} log_table[LOG_STEPS];
static pair exp_table[EXP_STEPS];      /* 2^(i/256) */
static pair tang_table[LOG_STEPS + 1]; /* log(1 + i/128) */
static bool tables_filled;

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

/* The head is a multiple of `unit`. */
static pair split(quad x, double unit) {
    double head = rint((double)x / unit) * unit;
    return (pair){head, (double)(x - head)};
}

__attribute__((cold, noinline)) static void fill_tables(void) {
    tables_filled = true;
    for (int i = 0; i <= LOG_STEPS; i++)
        tang_table[i] = split(log_series(1 + (quad)i / LOG_STEPS), 0x1p-39);
    for (int i = 0; i < LOG_STEPS; i++) {
        bool below_one = LOG_START + i / (2.0 * LOG_STEPS) < 1;
        double middle = below_one ? LOG_START + (i + 0.5) / (2 * LOG_STEPS)
                                  : (i + 0.5) / LOG_STEPS + 2 * LOG_START - 1;
        double grid = middle < 1 ? LOG_STEPS : 2 * LOG_STEPS;
        log_table[i].inverse = rint(grid / middle) / grid;
        log_table[i].log = split(0 - log_series(log_table[i].inverse), 0x1p-43);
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

STEP void need_tables(void) {
    if (!tables_filled)
        fill_tables();
}

/* ---- Exponentials -------------------------------------------------------------------------- */

/* The power 2^octave * base * (1 + growth). */
typedef struct exponential {
    int64_t octave;
    pair base;
    double growth;
} exponential;

/* Takes e^x or 2^x apart. Beyond the bounds that x is kept to, the power is 0 or infinite. */
STEP exponential reduce_power(double x, bool base_two) {
    need_tables();
    x = x > 1100 ? 1100 : x > -1100 ? x : -1100;
    double steps = fma(x, base_two ? EXP_STEPS : 369.3299304675746, 0x1.8p52) - 0x1.8p52;
    double r = base_two ? x - steps / EXP_STEPS
                        : fma(steps, -6.327543041662719e-14, fma(steps, -0.002707606173999011, x));
    double slope = base_two ? POLYNOMIAL(r, 0.6931471805599393, 0.24022650695910058,
                                         0.05550411502333161, 0.009618129548366803)
                            : POLYNOMIAL(r, 0.9999999999999912, 0.4999999999999997,
                                         0.1666666857598779, 0.04166666857598777);
    return (exponential){(int64_t)steps >> 8, exp_table[(int64_t)steps & (EXP_STEPS - 1)],
                         r * slope};
}

STEP double scale(double fraction, int64_t octave) {
    if (octave <= -1022 || octave >= 1023)
        return ldexp(fraction, (int)octave);
    return from_bits(bits_of(fraction) + ((uint64_t)octave << 52));
}

STEP double exponentiate(double x, bool base_two) {
    exponential e = reduce_power(x, base_two);
    return isnan(x) ? x : scale(fma(e.base.head, e.growth, e.base.tail) + e.base.head, e.octave);
}

WITH_FMA double jlt_math_exp(double x) {
    return x <= EXP_UNDERFLOW ? 0 : exponentiate(x, false);
}

WITH_FMA float jlt_math_expf(float x) {
    static const float series[] = {
        1, 1, 0.5F, 0.16666667F, 0.041666217F, 0.008333249F, 0.001394858F, 0.00019924171F};
    if (!(x >= -103.97208F && x <= 88.72284F))
        return x < 0 ? 0 : x * INFINITY;
    float octave = rintf(x * 1.442695F), sum = series[7];
    float r = fmaf(octave, -1.4286068e-6F, fmaf(octave, -0.69314575F, x));
#pragma GCC unroll 8
    for (int i = 6; i >= 0; i--)
        sum = fmaf(r, sum, series[i]);
    return (float)scale(sum, (int64_t)octave);
}

/* ---- Logarithms, by Tang's method ---------------------------------------------------------- */

/* The argument is 2^octave * fraction. `nearest` is the fraction rounded to a step of the table. */
typedef struct logarithm {
    double octave, fraction, nearest;
    pair of_nearest;
} logarithm;

STEP logarithm reduce_logarithm(double x) {
    need_tables();
    uint64_t bits = x < 0x1p-1022 ? bits_of(x * 0x1p52) - (UINT64_C(52) << 52) : bits_of(x);
    double fraction = from_bits(bits << 12 >> 12 | bits_of(1)), steps = rint(fraction * LOG_STEPS);
    return (logarithm){(double)(((int64_t)bits >> 52) - 1023), fraction, steps / LOG_STEPS,
                       tang_table[(int)steps - LOG_STEPS]};
}

/* unit * log(x), for a finite, positive x. */
STEP double scaled_log(double x, pair unit) {
    if (x > 0.9394130628134757 && x < 1.0644944589178595) {
        double f = x - 1, g = 1 / (2 + f), u = 2 * f * g, v = u * u;
        double q = u * v *
                   POLYNOMIAL(v, 0.08333333333333179, 0.012500000003771751, 0.0022321399879194482,
                              0.0004348877777076146);
        return fma(unit.head, u, fma(unit.tail, u, unit.head * fma(fma(-u, f, 2 * (f - u)), g, q)));
    }
    logarithm l = reduce_logarithm(x);
    double head = l.octave * 0.6931471805601177 + l.of_nearest.head;
    double tail = l.octave * -1.7239444525614835e-13 + l.of_nearest.tail;
    double u = 2 * (l.fraction - l.nearest) / (l.fraction + l.nearest), v = u * u;
    double q = u * v * POLYNOMIAL(v, 0.08333333333303913, 0.012500053168098584);
    return fma(unit.head, head, fma(unit.head, u + (q + tail), unit.tail * head));
}

WITH_FMA double jlt_math_log(double x) {
    return x > 0 && x < INFINITY ? scaled_log(x, (pair){1, 0}) : log(x);
}

WITH_FMA float jlt_math_logf(float x) {
    if (!(x > 0 && x < INFINITY))
        return logf(x);
    if (x > 0.939413F && x < 1.0644945F) {
        double precise = 2 * (x - 1) / (2.0 + (x - 1));
        float u = (float)precise, v = u * u;
        return (float)(precise + u * v * fmaf(v, 0.012512346F, 0.08333332F));
    }
    logarithm l = reduce_logarithm(x);
    float u = (float)(2 * (l.fraction - l.nearest)) / (float)(l.fraction + l.nearest);
    return (float)(l.octave * M_LN2 + (l.of_nearest.head + l.of_nearest.tail) +
                   (u + u * (u * u) * 0.08333351F));
}

/* ---- exp(y * log(x)) ----------------------------------------------------------------------- */

STEP pair precise_log(double x) {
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
    double rest = fma(r * square.head, horner(r, series, 6), linear - head + square.head);
    return (pair){head, tail + square.tail + rest};
}

STEP double precise_exp(pair x) {
    if (!(x.head > EXP_UNDERFLOW && x.head < 709.7827128933841))
        return x.head < 0 ? 0 : x.head * INFINITY;
    exponential e = reduce_power(x.head, false);
    double factor = 1 + e.growth, lost = (1 - factor) + e.growth + x.tail;
    double rest = fma(e.base.head, lost, fma(e.growth, e.base.head * x.tail, e.base.tail));
    return scale(fma(e.base.head, factor, rest), e.octave);
}

WITH_FMA static double power_by_logarithm(double x, double y) {
    need_tables();
    pair log_x = precise_log(x), product = exact_product(log_x.head, y);
    double tail = fma(log_x.tail, y, product.tail), head = product.head + tail;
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

double jlt_math_pow_int(double x, int64_t n) {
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

double jlt_math_pow(double x, double y) {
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

float jlt_math_pow_intf(float x, int64_t n) {
    if (n == 3)
        return x * x * x;
    if (n == -2)
        return (1 / x) * (1 / x);
    double base = n < 0 ? 1.0 / x : x, result = 1;
    for (uint64_t rest = n < 0 ? -(uint64_t)n : (uint64_t)n; rest; rest >>= 1, base *= base)
        if (rest & 1)
            result *= base;
    return (float)result;
}

WITH_FMA float jlt_math_powf(float x, float y) {
    if (x == 1 || isnan(y))
        return x == 1 ? 1 : y;
    y = fabsf(y) < 0x1.ap30F ? y : copysignf(0x1.ap30F, y);
    if (y == rintf(y))
        return jlt_math_pow_intf(x, (int64_t)y);
    if (!(x > 0 && x < INFINITY))
        return x < 0 ? NAN : powf(x, y);
    return (float)exponentiate(scaled_log(x, (pair){M_LOG2E, 2.0355273740931033e-17}) * y, true);
}
