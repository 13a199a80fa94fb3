/*
 * Random programs from random/generate.jl must do what they do in Julia. JLT_TEST_SEEDS=FIRST:LAST
 * runs other seeds; a thousand or more also need CK_TIMEOUT_MULTIPLIER.
 */
#include "language/language.h"

#include <ctype.h>
#include <math.h>

#define GENERATOR TEST_SOURCE_DIR "/test/language/random/generate.jl"
#define DEFAULT_SEEDS "1:48"

/* `julias` is "", or a kind of error, which " ambiguous" may follow. */
static bool fails_alike(test_result result, const char *julias) {
    if (!*julias)
        return result.status == 0 && !*result.err;
    const char *message = test_format("%.*s", (int)strcspn(result.err, "\n"), result.err);
    return result.status == 1 &&
           strstr(message, test_format(": %.*s", (int)strcspn(julias, " "), julias)) &&
           !strstr(message, "ambiguous") == !strstr(julias, "ambiguous");
}

typedef bool comparison(const char *ours, const char *julias);

static bool is_same(const char *ours, const char *julias) {
    return strcmp(ours, julias) == 0;
}

/* A finite float is printed with a point. Others, and the digits in a type's name, are text. */
static bool read_float(const char **text, double *value) {
    const char *digits = *text + (**text == '-');
    if (!isdigit((unsigned char)*digits) || digits[strspn(digits, "0123456789")] != '.')
        return false;
    size_t size = strspn(*text, "0123456789.ef-");
    char *copy = test_format("%.*s", (int)size, *text), *exponent = strchr(copy, 'f');
    if (exponent)
        *exponent = 'e';
    *value = strtod(copy, NULL);
    *text += size;
    return true;
}

/*
 * The order of additions is open, so floats may differ by the tolerance that starts each line,
 * after a parenthesis. All else must be the same.
 */
static bool is_close(const char *ours, const char *julias) {
    double tolerance = 0, x, y;
    for (bool starts_line = true; *julias;) {
        if (starts_line)
            tolerance = strtod(julias + 1, NULL);
        starts_line = *julias == '\n';
        if (read_float(&julias, &y)) {
            if (!read_float(&ours, &x) || fabs(x - y) > tolerance)
                return false;
        } else if (*ours++ != *julias++) {
            return false;
        }
    }
    return !*ours;
}

/* Keeps a program that differs, beside what Julia and jlt made of it. */
static bool agrees(long seed, comparison *matches) {
    const char *level = seed / 2 % 3 ? "-O2" : "-O0";
    const char *output = test_read_file(test_format("%ld.out", seed));
    const char *error = test_read_file(test_format("%ld.error", seed));
    test_result result = test_run(RUN " %s %ld.jl", level, seed);
    if (matches(result.out, output) && fails_alike(result, error))
        return true;
    test_write_file(test_format("%ld.jlt%s", seed, level),
                    test_format("%s%sstatus %d\n", result.out, result.err, result.status));
    test_output("mkdir -p '" TEST_BUILD_DIR "/random' && cp %ld.* '" TEST_BUILD_DIR "/random'",
                seed);
    return false;
}

static void compare(const char *julias_options, const char *mode, comparison *matches) {
    const char *seeds = getenv("JLT_TEST_SEEDS"), *differing = "";
    char *rest;
    long first = strtol(seeds && *seeds ? seeds : DEFAULT_SEEDS, &rest, 10);
    long last = *rest == ':' ? strtol(rest + 1, &rest, 10) : first;
    ck_assert_msg(!*rest && first >= 0 && first <= last, "JLT_TEST_SEEDS must be FIRST[:LAST]");

    test_output("%s %s '" GENERATOR "' %ld:%ld %s", need_julia(), julias_options, first, last,
                mode);
    for (long seed = first; seed <= last; seed++)
        if (!agrees(seed, matches))
            differing = test_format("%s %ld", differing, seed);
    ck_assert_msg(!*differing, "see " TEST_BUILD_DIR "/random for the seeds that differ:%.2000s",
                  differing);
}

/* Each statement runs once or twice, so interpreting it is quicker than compiling it. */
TEST(random_programs_agree_with_julia) {
    compare("--compile=min -O0", "", is_same);
}
END_TEST

TEST(random_sums_and_products_are_close_to_julias) {
    compare("", "sums", is_close);
}
END_TEST

TEST(only_floats_within_the_tolerance_are_close) {
    const char *julias = "(0.01, Float32[1.0f-5, -2.0], 3)\n(0.0, 1.0)\n";
    ck_assert(is_close("(0.01, Float32[0.0, -2.005], 3)\n(0.0, 1.0)\n", julias));
    ck_assert(!is_close("(0.01, Float32[0.0, -2.02], 3)\n(0.0, 1.0)\n", julias));
    ck_assert(!is_close("(0.01, Float32[NaN, -2.0], 3)\n(0.0, 1.0)\n", julias));
    ck_assert(!is_close("(0.01, [0.0, -2.0], 3)\n(0.0, 1.0)\n", julias));
    ck_assert(!is_close("(0.01, Float32[0.0, -2.0], 4)\n(0.0, 1.0)\n", julias));
    ck_assert(!is_close("(0.01, Float32[0.0, -2.0], 3)\n(0.0, 1.005)\n", julias));
}
END_TEST
