/* The elementary functions give Julia's bits. */
#include "runtime/math.h"
#include "language/language.h"

#include <math.h>

/* For a longer search, build with CPPFLAGS=-DMATH_INPUTS=5000000. */
#ifndef MATH_INPUTS
#define MATH_INPUTS 50000
#endif

typedef struct input {
    double x, y;
    int64_t n;
} input;

/* Between -1 and 1. */
static double random_unit(uint64_t *seed) {
    return (double)(int64_t)test_random(seed) * 0x1p-63;
}

static double random_number(uint64_t *seed) {
    static const double edges[] = {0,
                                   1,
                                   2,
                                   3,
                                   0.5,
                                   INFINITY,
                                   NAN,
                                   0x1p-1074,
                                   0x1p-149,
                                   0x1p-26,
                                   0x1.8p62,
                                   709.782712893384,
                                   708.3964185322641,
                                   745.1332191019412,
                                   88.72284,
                                   103.97208,
                                   87.33655};
    double unit = random_unit(seed);
    int size = (int)(test_random(seed) % 2100);
    switch (test_random(seed) % 10) {
    case 0:
        return copysign(edges[size % (sizeof edges / sizeof *edges)], unit) *
               (1 + floor(size / 700.0) * 0x1p-52);
    case 1:
        return ldexp(unit, size - 1075);
    case 2:
        return ldexp(unit, size % 280 - 150);
    case 3:
        return 1 + ldexp(unit, -size % 30);
    case 4: /* where the reduction of an angle cancels */
        return rint(ldexp(unit, size % 24)) * M_PI_4 + ldexp(unit, -size % 70);
    case 5:
        return rint(ldexp(unit, size % 17));
    default:
        return ldexp(unit, size % 11);
    }
}

static FILE *ask_julia(const void *data, size_t size) {
    const char *julia = need_julia();
    FILE *file = create_program("numbers");
    ck_assert_uint_eq(fwrite(data, size, 1, file), 1);
    ck_assert_int_eq(fclose(file), 0);
    test_output("%s " TEST_SOURCE_DIR "/test/language/compute.jl numbers", julia);
    file = fopen("numbers.out", "rb");
    ck_assert_ptr_nonnull(file);
    return file;
}

static void assert_next(FILE *answers, double ours, const char *function, input in) {
    double julias = 0;
    if (fread(&julias, sizeof julias, 1, answers) != 1 ||
        !(isnan(ours) ? isnan(julias) : ours == julias && !signbit(ours) == !signbit(julias)))
        ck_abort_msg("%s of x = %a, y = %a, n = %lld is %a; Julia gives %a", function, in.x, in.y,
                     (long long)in.n, ours, julias);
}
#define ASSERT_NEXT(call) assert_next(answers, call, #call, in)

TEST(functions_are_julias) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("fma"))
        test_skip("without FMA, Julia rounds differently");
#endif
    static input inputs[MATH_INPUTS];
    uint64_t seed = 7;
    for (int i = 0; i < MATH_INPUTS; i++) {
        inputs[i].x = random_number(&seed);
        inputs[i].y = random_number(&seed);
        inputs[i].n = (int64_t)test_random(&seed) >> (i % 2 ? i / 2 % 64 : 58);
        /* Julia is slow to raise its DomainError. */
        if (i % 16 && inputs[i].y != rint(inputs[i].y))
            inputs[i].x = fabs(inputs[i].x);
    }
    FILE *answers = ask_julia(inputs, sizeof inputs);
    for (int i = 0; i < MATH_INPUTS; i++) {
        input in = inputs[i];
        ASSERT_NEXT(jlt_math_sin(in.x));
        ASSERT_NEXT(jlt_math_cos(in.x));
        ASSERT_NEXT(jlt_math_exp(in.x));
        ASSERT_NEXT(jlt_math_log(in.x));
        ASSERT_NEXT(jlt_math_pow(in.x, in.y));
        ASSERT_NEXT(jlt_math_pow_int(in.x, in.n));
        ASSERT_NEXT(jlt_math_sinf((float)in.x));
        ASSERT_NEXT(jlt_math_cosf((float)in.x));
        ASSERT_NEXT(jlt_math_expf((float)in.x));
        ASSERT_NEXT(jlt_math_logf((float)in.x));
        ASSERT_NEXT(jlt_math_powf((float)in.x, (float)in.y));
        ASSERT_NEXT(jlt_math_pow_intf((float)in.x, in.n));
    }
    ck_assert_int_eq(fclose(answers), 0);
}
END_TEST
