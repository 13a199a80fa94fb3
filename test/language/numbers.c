/* Seeded properties of float printing and arithmetic. */
#include "language/language.h"
#include "runtime/value.h"

#include <inttypes.h>
#include <math.h>

static double random_bits(uint64_t *seed) {
    for (;;) {
        uint64_t bits = test_random(seed);
        double x;
        memcpy(&x, &bits, sizeof x);
        if (isfinite(x))
            return x;
    }
}

/* From -1 to 1. */
static double random_unit(uint64_t *seed) {
    return (double)(int64_t)test_random(seed) * 0x1p-63;
}

static void write_float(FILE *file, double x) {
    (void)fprintf(file, "%.17e, ", x);
}

/* Closes p.jl, and runs it under both. */
static void assert_same_as_julia(FILE *file, const char *julia, int least_lines) {
    ck_assert_int_eq(fclose(file), 0);
    test_output("%s p.jl >julia.out", julia);
    ck_assert_int_ge(strtol(test_output("wc -l <julia.out"), NULL, 10), least_lines);
    for (int level = 0; level <= 2; level += 2) {
        test_output(RUN " -O%d p.jl >jlt.out", level);
        ck_assert_str_eq(test_output("diff julia.out jlt.out | head -n 12"), "");
    }
}

TEST(printed_floats_read_back) {
    uint64_t seed = 1;
    jlt_runtime rt = {0};
    jlt_runtime_init(&rt, stdout);
    for (int i = 0; i < 20000; i++) {
        jlt_text text = {0};
        double x = i % 2 ? random_bits(&seed) : random_unit(&seed) * pow(10, i % 15 - 7);
        jlt_value_print(&rt, &text, jlt_value_float(&rt, x));
        if (strtod(text.bytes, NULL) != x)
            ck_abort_msg("%a is printed as %s", x, text.bytes);
    }
}
END_TEST

TEST(floats_print_as_in_julia) {
    const char *julia = need_julia();
    uint64_t seed = 2;
    FILE *file = create_program("p.jl");
    (void)fputs("each(v) = for x in v println(x) end\n", file);
    for (int exponent = -1074; exponent < 1024; exponent++) {
        (void)fputs("each([", file);
        write_float(file, ldexp(1, exponent));
        write_float(file, nextafter(ldexp(1, exponent), 0));
        write_float(file, random_bits(&seed));
        write_float(file, round(random_unit(&seed) * 1e5) * pow(10, exponent % 12));
        (void)fputs("])\n", file);
    }
    assert_same_as_julia(file, julia, 8000);
}
END_TEST

TEST(arithmetic_is_julias) {
    const char *julia = need_julia();
    uint64_t seed = 3;
    FILE *file = create_program("p.jl");
    (void)fputs(
        "values = Any[true, false, 0, 1, -1, 2, -7, 9223372036854775807, -9223372036854775807, "
        "9007199254740993, 0.0, -0.0, 1.0, -1.0, 0.5, 0.1, 3.0, Inf, -Inf, NaN, 5e-324, "
        "9007199254740992.0, 9.223372036854775808e18, -9.223372036854775808e18, ",
        file);
    for (int i = 0; i < 15; i++) {
        (void)fprintf(file, "%" PRId64 ", ", (int64_t)test_random(&seed) >> (4 * i));
        write_float(file, random_bits(&seed));
        write_float(file, random_unit(&seed) * 100);
    }
    (void)fputs("]\n"
                "function unary(a)\n"
                "    println(Any[-a, abs(a), round(a), sqrt(abs(a)), a^0, a^1, a^2, a^3, a^7, "
                "a^-1, a^-2, a^-3])\n"
                "end\n"
                "function binary(a, b)\n"
                "    print(a, \" \", b, Any[a + b, a - b, a * b, a / b, min(a, b), max(a, b)])\n"
                "    print([a == b, a != b, a < b, a <= b, a > b, a >= b, a === b])\n"
                "    b != 0 && print(Any[div(a, b), rem(a, b), mod(a, b)])\n"
                "    b >= 0 && print(\" \", abs(a)^b)\n"
                "    println(\" \", abs(a / 1)^b, \" \", b == round(b) && (a / 1)^b)\n"
                "end\n"
                "for a in values\n"
                "    unary(a)\n"
                "    for b in values binary(a, b) end\n"
                "end\n",
                file);
    assert_same_as_julia(file, julia, 4000);
}
END_TEST

TEST(float_powers_are_julias) {
    const char *julia = need_julia();
    uint64_t seed = 4;
    FILE *file = create_program("p.jl");
    (void)fputs("powers(x, y) = println(x^y, \" \", x^round(Int, y), \" \", (-x)^round(y))\n"
                "all_pairs(xs, ys) = for x in xs, y in ys powers(abs(x), y) end\n"
                "all_pairs([",
                file);
    for (int i = 0; i < 200; i++)
        write_float(file,
                    i % 10 ? 1 + random_unit(&seed) * pow(10, i % 7 - 4) : random_bits(&seed));
    (void)fputs("], [", file);
    for (int i = 0; i < 100; i++)
        write_float(file, random_unit(&seed) * pow(10, i % 6));
    (void)fputs("])\n", file);
    assert_same_as_julia(file, julia, 20000);
}
END_TEST
