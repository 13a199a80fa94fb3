/* Exact steps on doubles. Files that use them are compiled with -ffp-contract=off. */
#ifndef JLT_RUNTIME_MATH_FLOAT_H
#define JLT_RUNTIME_MATH_FLOAT_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Without this, each fma would be a call into libm. The resolver would run before TSan is ready. */
#if defined __x86_64__ && !defined __SANITIZE_THREAD__
#define WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define WITH_FMA
#endif

/* A part of a WITH_FMA function, which must be compiled for the same CPU. */
#define STEP __attribute__((always_inline)) static inline

/* A number with twice a double's precision: head + tail. */
typedef struct pair {
    double head, tail;
} pair;

STEP uint64_t bits_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

STEP double from_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* The coefficients start with the constant term. */
#define POLYNOMIAL(x, ...)                                                                         \
    horner(x, (const double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double))

STEP double horner(double x, const double *coefficients, size_t count) {
    double sum = coefficients[count - 1];
#pragma GCC unroll 8
    for (size_t i = count - 1; i > 0; i--)
        sum = fma(x, sum, coefficients[i - 1]);
    return sum;
}

#endif
