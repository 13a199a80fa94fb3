/* Sine and cosine: a reduction by multiples of pi/2, then a polynomial. */
#include "runtime/math.h"
#include "runtime/math_float.h"

typedef unsigned __int128 wide;

/* The angle is quarters * pi/2 + rest. */
typedef struct angle {
    int64_t quarters;
    pair rest;
} angle;

/* pi/2 in three slices of 33 bits, each with all that is left after it. */
static const pair half_pi[] = {{1.57079632673412561417e+00, 6.07710050650619224932e-11},
                               {6.07710050630396597660e-11, 2.02226624879595063154e-21},
                               {2.02226624871116645580e-21, 8.47842766036889956997e-32}};

/* The 64 bits of 1/(2 pi) that start `skip` bits after the point, where skip >= -64. */
static uint64_t turns_per_radian(int skip) {
    // clang-format off
    static const uint64_t words[] = {
        0, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410, 0x7f9458eaf7aef158,
        0x6dc91b8e909374b8, 0x01924bba82746487, 0x3f877ac72c4a69cf, 0xba208d7d4baed121,
        0x3a671c09ad17df90, 0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e, 0xc7fe25fff7816603,
        0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b, 0x5d49eeb1faf97c5e,
        0xcf41ce7de294a4ba, 0x9afed7ec47e35742, 0x1580cc11bf1edaea};
    // clang-format on
    const uint64_t *word = &words[(skip + 64) / 64];
    return (uint64_t)(((wide)word[0] << 64 | word[1]) >> (64 - (skip + 64) % 64));
}

/* Removes the leading `count` bits from a fraction of 2^128, and returns their value. */
static double take_bits(wide *fraction, int count) {
    uint64_t high = (uint64_t)(*fraction >> 64), low = (uint64_t)*fraction;
    int size = high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll(low | 1);
    int shift = size > count ? size - count : 0;
    uint64_t taken = (uint64_t)(*fraction >> shift);
    *fraction -= (wide)taken << shift;
    return (double)taken * from_bits((uint64_t)(1023 + shift - 128) << 52);
}

/* Payne and Hanek's method: whole turns overflow out of a fixed-point product. */
static angle reduce_huge(double x) {
    wide digits = bits_of(x) << 12 >> 12 | UINT64_C(1) << 52;
    int scale = (int)(bits_of(fabs(x)) >> 52) - 1075;
    wide turns = (digits * turns_per_radian(scale) << 64) + digits * turns_per_radian(scale + 64) +
                 (digits * turns_per_radian(scale + 128) >> 64);
    turns = x < 0 ? -turns : turns;
    double sign = turns >> 125 & 1 ? -1 : 1;
    wide fraction = sign < 0 ? -(turns << 2) : turns << 2;
    double a = sign * take_bits(&fraction, 26), b = sign * take_bits(&fraction, 53);
    double head = (a + b) * M_PI_2, upper = 1.5707963407039642, lower = -1.3909067614167116e-8;
    return (angle){((int64_t)(turns >> 125) + 1) >> 1,
                   {head, a * upper - head + a * lower + b * upper + b * lower}};
}

/* Cody and Waite's method, with as many slices of pi/2 as the cancellation calls for. */
STEP angle reduce(double x) {
    uint64_t top = bits_of(fabs(x)) >> 32;
    if (top >= 0x413921fb)
        return reduce_huge(x);
    bool cancels = (top & 0xfffff) == 0x921fb || top == 0x4012d97c;
    if (top <= 0x401c463b && !cancels) {
        int nearest = 1 + (top > 0x4002d97c) + (top > 0x400f6a7a) + (top > 0x4015fdbc);
        double n = copysign(nearest, x), r = fma(-n, half_pi[0].head, x);
        double head = fma(-n, half_pi[0].tail, r);
        return (angle){(int64_t)n, {head, fma(-n, half_pi[0].tail, r - head)}};
    }
    double n = rint(x * M_2_PI), r = fma(-n, half_pi[0].head, x), rest = n * half_pi[0].tail;
    for (int slice = 1; slice < 3; slice++) {
        int lost_bits = (int)(top >> 20) - (int)(bits_of(fabs(r - rest)) >> 52);
        if (lost_bits <= (slice == 1 ? 16 : 49))
            break;
        double before = r, part = n * half_pi[slice].head;
        r -= part;
        rest = fma(n, half_pi[slice].tail, -(before - r - part));
    }
    return (angle){(int64_t)n, {r - rest, r - (r - rest) - rest}};
}

/* The sine of x plus `shift` quarter turns. */
STEP double sine(double x, int shift) {
    if (!isfinite(x))
        return x - x;
    if (fabs(x) < (shift ? M_SQRT1_2 * 0x1p-26 : 0x1p-26))
        return shift ? 1 : x;
    bool small = fabs(x) < M_PI_4;
    angle a = small ? (angle){0, {x, 0}} : reduce(x);
    double y = a.rest.head, tail = a.rest.tail, y2 = y * y, y4 = y2 * y2, value;
    if ((a.quarters + shift) & 1) {
        double r =
            y2 * POLYNOMIAL(y2, 0.0416666666666666, -0.001388888888887411, 2.480158728947673e-5) +
            y4 * y4 *
                POLYNOMIAL(y2, -2.7557314351390663e-7, 2.087572321298175e-9,
                           -1.1359647557788195e-11);
        double w = 1 - 0.5 * y2;
        value = w + (1 - w - 0.5 * y2 + (y2 * r - y * tail));
    } else {
        double r =
            POLYNOMIAL(y2, 0.00833333333332249, -0.0001984126982985795, 2.7557313707070068e-6) +
            y2 * y4 * POLYNOMIAL(y2, -2.5050760253406863e-8, 1.58969099521155e-10);
        double y3 = y2 * y, first = -0.16666666666666632;
        value = small ? y + y3 * (first + y2 * r)
                      : y - (y2 * (0.5 * tail - y3 * r) - tail - y3 * first);
    }
    return (a.quarters + shift) & 2 ? -value : value;
}

STEP float sinef(float x, int shift) {
    if (!isfinite(x))
        return x - x;
    if (fabsf(x) < (shift ? 0x1p-12F : (float)(M_SQRT2 * 0x1p-12)))
        return shift ? 1 : x;
    angle a = {0, {x, 0}};
    if (fabsf(x) >= (float)(M_PI * 0x1p27)) {
        a = reduce_huge(x);
    } else if (fabsf(x) >= (float)M_PI_4) {
        double n = rint(x * M_2_PI);
        a = (angle){(int64_t)n, {fma(n, -6.123233995736766e-17, fma(n, -M_PI_2, x)), 0}};
    }
    double y = a.rest.head, y2 = y * y, y3 = y2 * y, y4 = y2 * y2, value;
    if ((a.quarters + shift) & 1)
        value = 1 + y2 * -0.499999997251031 + y4 * 0.04166662332373906 +
                y4 * y2 * POLYNOMIAL(y2, -0.001388676377460993, 2.439044879627741e-5);
    else
        value = y + y3 * POLYNOMIAL(y2, -0.16666666641626524, 0.008333329385889463) +
                y3 * y4 * POLYNOMIAL(y2, -0.00019839334836096632, 2.718311493989822e-6);
    return (float)((a.quarters + shift) & 2 ? -value : value);
}

WITH_FMA double jlt_math_sin(double x) {
    return sine(x, 0);
}

WITH_FMA double jlt_math_cos(double x) {
    return sine(x, 1);
}

WITH_FMA float jlt_math_sinf(float x) {
    return sinef(x, 0);
}

WITH_FMA float jlt_math_cosf(float x) {
    return sinef(x, 1);
}
