/*
 * Random programs from random/generate.jl must do what they do in Julia. JLT_TEST_SEEDS=FIRST:LAST
 * runs other seeds; a thousand or more also need CK_TIMEOUT_MULTIPLIER.
 */
#include "language/language.h"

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

/* Keeps a program that differs, beside what Julia and jlt made of it. */
static bool agrees(long seed, int *refused) {
    const char *level = seed / 2 % 3 ? "-O2" : "-O0";
    const char *output = test_read_file(test_format("%ld.out", seed));
    const char *error = test_read_file(test_format("%ld.error", seed));
    test_result result = test_run(RUN " %s %ld.jl", level, seed);
    if (strcmp(result.out, output) == 0 && fails_alike(result, error))
        return true;
    if (refused && result.status == 1 && strstr(result.err, "unsupported: this sum(f, a)"))
        return ++*refused;
    test_write_file(test_format("%ld.jlt%s", seed, level),
                    test_format("%s%sstatus %d\n", result.out, result.err, result.status));
    test_output("mkdir -p '" TEST_BUILD_DIR "/random' && cp %ld.* '" TEST_BUILD_DIR "/random'",
                seed);
    return false;
}

/* Gives the number of programs. With `refused`, a sum may be refused, and is counted there. */
static long compare(const char *julias_options, const char *mode, int *refused) {
    const char *seeds = getenv("JLT_TEST_SEEDS"), *differing = "";
    char *rest;
    long first = strtol(seeds && *seeds ? seeds : DEFAULT_SEEDS, &rest, 10);
    long last = *rest == ':' ? strtol(rest + 1, &rest, 10) : first;
    ck_assert_msg(!*rest && first >= 0 && first <= last, "JLT_TEST_SEEDS must be FIRST[:LAST]");

    test_output("%s %s '" GENERATOR "' %ld:%ld %s", need_julia(), julias_options, first, last,
                mode);
    for (long seed = first; seed <= last; seed++)
        if (!agrees(seed, refused))
            differing = test_format("%s %ld", differing, seed);
    ck_assert_msg(!*differing, "see " TEST_BUILD_DIR "/random for the seeds that differ:%.2000s",
                  differing);
    return last - first + 1;
}

/* Each statement runs once or twice, so interpreting it is quicker than compiling it. */
TEST(random_programs_agree_with_julia) {
    compare("--compile=min -O0", "", NULL);
}
END_TEST

TEST(random_sums_and_products_round_as_julias_do_or_are_refused) {
    int refused = 0;
    long count = compare("", "sums", &refused);
    ck_assert_int_le(refused, count / 2 + 1);
}
END_TEST

TEST(usual_sums_are_not_refused) {
    test_write_file("p.jl", "v = [sin(i) for i in 1:3000]\n"
                            "spread(v, m) = sum(x -> (x - m)^2, v)\n"
                            "println(sum(i -> 1 / i^2, 1:1000), sum(x -> x^2, v), spread(v, 0.3))\n"
                            "println(sum(i -> v[i] * v[i], 1:99), sum(x -> exp(-x^2), 0:0.01:1))\n"
                            "struct P; k::Int; m::Float64; end\n"
                            "println(sum(p -> p.m, [P(1, x) for x in v]))\n");
    const char *expected = test_output("%s p.jl", need_julia());
    ck_assert_str_eq(test_output(RUN " p.jl"), expected);
}
END_TEST

/* Julia's inference or inliner does something to each of these that `f`'s own code does not show.
 */
// clang-format off
static const char *const tricky_sums[][3] = {
    {"struct B; m::Float64; k::Union{Int,Nothing}; end", "b -> b.m", "[B(x, 1) for x in w]"},
    {"mutable struct B; m::Union{Float64,Nothing}; end", "b -> b.m * 0.3", "[B(x) for x in w]"},
    {"function h(x); @assert x < 9 \"bad $x\"; x * 0.3; end", "h", "w"},
    {"h(x, k) = k == 0 ? 1.0 : x * h(x, k - 1)", "x -> h(x, 3)", "w"},
    {"@noinline h(::Float64) = 2.5", "x -> h(x) + x", "w"},
    {"h(x) = x * 0.7", "x -> @noinline(h(x))", "w"},
    {"@noinline h(x) = x * 0.7", "x -> @inline(h(x))", "w"},
    {"", "x -> x > 0 ? sqrt(x) : 0.0", "w"},
    {"", "x -> 1.0^x * x", "w"},
    {"", "x -> abs(x) * abs(x)", "w[1:16]"},
    {"", "x -> x * 0.3 * 1.7", "1:34"},
    {"", "x -> (exp(x) / x) * (0.7 / x / x)", "w"},
    {"", "x -> ((1.4 + 2x) / (x * x + x * x)) * (x / 3)", "w[1:17]"},
};
// clang-format on

LOOP_TEST(tricky_sum_is_julias_or_is_refused, sizeof tricky_sums / sizeof *tricky_sums) {
    test_write_file("p.jl",
                    test_format("const w = [3cos(i) for i in 1:50]\n%s\nprintln(sum(%s, %s))",
                                tricky_sums[_i][0], tricky_sums[_i][1], tricky_sums[_i][2]));
    test_result result = test_run(RUN " p.jl");
    if (!strstr(result.err, "unsupported: this sum(f, a)"))
        ck_assert_str_eq(result.out, test_run("%s p.jl", need_julia()).out);
}
END_TEST
