/*
 * Julia's elementary functions, to the last bit. Julia does not call libm, whose results
 * differ, so these follow its methods: the same reductions, coefficients and roundings, as on a CPU
 * with FMA. They give NaN where Julia raises a DomainError. Only the runtime's thread may call
 * them.
 */
#ifndef JLT_RUNTIME_MATH_H
#define JLT_RUNTIME_MATH_H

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

#endif
