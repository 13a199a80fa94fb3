/*
 * Julia halves an array until a part has at most 1,024 elements. It adds the first two of a part,
 * and the rest in a loop that LLVM vectorises: `ways` vectors of running sums, which are then
 * added in order and folded in halves. What is left over goes through a loop of narrower vectors,
 * if LLVM made one, and then one by one.
 */
#include "runtime/math.h"

#include <string.h>

#ifdef __x86_64__
#define FOR_CPU(feature) __attribute__((target(feature)))
#else
#define FOR_CPU(feature)
#endif

/* Adds to `sum` as many whole rounds of `ways` vectors as lie between x and end, and moves x on. */
#define ADD_VECTORS(type, size, ways)                                                              \
    if (end - x >= (int64_t)((size) / sizeof(type)) * (ways)) {                                    \
        enum { LANES = (size) / sizeof(type), ROUND = LANES * (ways) };                            \
        typedef type vector __attribute__((vector_size(size)));                                    \
        vector zero = -(vector){0}, sums[] = {zero, zero, zero, zero}, next;                       \
        for (sums[0][0] = sum; end - x >= ROUND;) {                                                \
            _Pragma("GCC unroll 4") for (int k = 0; k < (ways); k++, x += LANES) {                 \
                memcpy(&next, x, sizeof next);                                                     \
                sums[k] += next;                                                                   \
            }                                                                                      \
        }                                                                                          \
        next = sums[0] + sums[1] + sums[2] + sums[3];                                              \
        _Pragma("GCC unroll 4") for (int half = LANES / 2; half; half /= 2)                        \
            _Pragma("GCC unroll 8") for (int k = 0; k < half; k++) next[k] += next[k + half];      \
        sum = next[0];                                                                             \
    }

/* For at least two elements. */
#define DEFINE_SUM(name, type, loops)                                                              \
    static type name(const type *x, int64_t count) {                                               \
        if (count > 1024)                                                                          \
            return name(x, (count + 1) / 2) + name(x + (count + 1) / 2, count / 2);                \
        const type *end = x + count;                                                               \
        type sum = x[0] + x[1];                                                                    \
        x += 2;                                                                                    \
        if (count >= 16) {                                                                         \
            loops                                                                                  \
        }                                                                                          \
        while (x < end)                                                                            \
            sum += *x++;                                                                           \
        return sum;                                                                                \
    }

// clang-format off
DEFINE_SUM(sum16, double, ADD_VECTORS(double, 16, 2))
DEFINE_SUM(sumf16, float, ADD_VECTORS(float, 16, 2))
FOR_CPU("avx") DEFINE_SUM(sum32, double, ADD_VECTORS(double, 32, 4))
FOR_CPU("avx") DEFINE_SUM(sumf32, float, ADD_VECTORS(float, 32, 4))
FOR_CPU("avx512f") DEFINE_SUM(sum64, double, ADD_VECTORS(double, 64, 4))
FOR_CPU("avx512f") DEFINE_SUM(sumf64, float, ADD_VECTORS(float, 64, 4) ADD_VECTORS(float, 32, 1))

int jlt_math_vector_size(void) {
    // clang-format on
#ifdef __x86_64__
    /* On Intel's CPUs, LLVM prefers the narrower vectors. */
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_is("amd"))
        return 64;
    if (__builtin_cpu_supports("avx"))
        return 32;
#endif
    return 16;
}

int jlt_math_vector_registers(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return __builtin_cpu_supports("avx512f") ? 32 : 16;
#endif
    return 0;
}

double jlt_math_sum_with(int vector_size, const double *x, int64_t count) {
    if (count < 2)
        return count ? *x : 0;
    return (vector_size == 64 ? sum64 : vector_size == 32 ? sum32 : sum16)(x, count);
}

float jlt_math_sumf_with(int vector_size, const float *x, int64_t count) {
    if (count < 2)
        return count ? *x : 0;
    return (vector_size == 64 ? sumf64 : vector_size == 32 ? sumf32 : sumf16)(x, count);
}

double jlt_math_sum(const double *x, int64_t count) {
    return jlt_math_sum_with(jlt_math_vector_size(), x, count);
}

float jlt_math_sumf(const float *x, int64_t count) {
    return jlt_math_sumf_with(jlt_math_vector_size(), x, count);
}
