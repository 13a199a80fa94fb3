/*
 * Julia's elementary functions and sums, to the last bit. Julia does not call libm, whose results
 * differ, so these follow its methods: the same reductions, coefficients and roundings, as on a CPU
 * with FMA. They give NaN where Julia raises a DomainError. Only the runtime's thread may call
 * them.
 */
#ifndef JLT_RUNTIME_MATH_H
#define JLT_RUNTIME_MATH_H

#include <stdbool.h>
#include <stdint.h>

double jlt_math_sin(double x);
double jlt_math_cos(double x);
double jlt_math_exp(double x);
double jlt_math_log(double x);
double jlt_math_pow(double x, double y);
double jlt_math_pow_int(double x, int64_t n);

float jlt_math_sinf(float x);
float jlt_math_cosf(float x);
float jlt_math_expf(float x);
float jlt_math_logf(float x);
float jlt_math_powf(float x, float y);
float jlt_math_pow_intf(float x, int64_t n);

/* Julia's sum of an array. Its rounding follows the width of the vectors that it adds with. */
double jlt_math_sum(const double *x, int64_t count);
float jlt_math_sumf(const float *x, int64_t count);

/* That width on this CPU, in bytes: 16, 32 or 64. */
int jlt_math_vector_size(void);

/* How many vector registers the CPU has; 0 unless it is an x86-64 with AVX2. */
int jlt_math_vector_registers(void);

/* The sums with vectors of a given size, which the CPU must have. */
double jlt_math_sum_with(int vector_size, const double *x, int64_t count);
float jlt_math_sumf_with(int vector_size, const float *x, int64_t count);

/* c = scale * a * b, where 0 columns mean that b is a vector. False if OpenBLAS cannot be loaded.
 */
bool jlt_math_product(double *c, const double *a, const double *b, int rows, int inner, int columns,
                      double scale);
bool jlt_math_productf(float *c, const float *a, const float *b, int rows, int inner, int columns,
                       float scale);

#endif
