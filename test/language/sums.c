/* sum(a) of floats gives Julia's bits, and sum(f, a) those of sum(map(f, a)). */
#include "language/language.h"
#include "runtime/cpu.h"

/* Terms of both signs and many sizes, made without any function that could round differently. */
#define TERMS(count)                                                                               \
    "const doubles = [(i * i * 7919 % 10007 - 5003) / 997 * (1 << (i % 8)) for i in 1:" #count     \
    "]\n"                                                                                          \
    "const floats = map(Float32, doubles)\n"

static void assert_same_lines(const char *ours, const char *julias) {
    test_write_file("ours", ours);
    test_write_file("julias", julias);
    ck_assert_str_eq(test_output("diff ours julias | head"), "");
}

TEST(sum_of_an_array_is_julias_at_every_length) {
    test_write_file("p.jl",
                    TERMS(4200) "for n in 0:length(doubles)\n"
                                "    println(n, (sum(doubles[1:n]), sum(floats[1:n])))\n"
                                "end\n"
                                "println(sum(Any[x for x in doubles]), sum([doubles doubles]))\n"
                                "println(sum(fill(-0.0, 99)))\n");
    const char *julias = test_output("%s p.jl", need_julia());
    assert_same_lines(test_output(RUN " p.jl"), julias);
}
END_TEST

/* For each size that this CPU has. Julia is told which CPU to compile for. */
LOOP_TEST(sum_of_a_block_is_julias_for_each_size_of_vector, 1 + jlt_cpu_vector_bytes() / 32) {
    static const char *const cpus[] = {"x86-64", "sandybridge", "znver4"};
    static const char loop[] = TERMS(1024) "for n in 2:1024, a in (doubles, floats)\n"
                                           "    println(n, \" \", total(a, n))\n"
                                           "end\n";
    int bytes = 16 << _i;
#ifndef __x86_64__
    test_skip("the CPU is no x86-64");
#endif
    test_write_file("julia.jl", test_format("total(a, n) = sum(a[1:n])\n%s", loop));
    test_write_file("p.jl",
                    test_format("%stotal(a, n) = __sum_float_block(a, 1, n, %d)\n%s",
                                test_read_file(TEST_SOURCE_DIR "/src/codegen/prelude/float_sum.jl"),
                                bytes, loop));
    const char *julias = test_output("%s -C %s julia.jl", need_julia(), cpus[_i]);
    assert_same_lines(test_output(RUN " p.jl"), julias);
}
END_TEST

static const char *const sums[][2] = {
    {"x -> x * sin(x)", "doubles[1:n]"},
    {"x -> x * x", "floats[1:n]"},
    {"identity", "0.1:0.1:n/10"},
    {"i -> 1 / i^2", "1:n"},
    {"x -> x * global_scale", "Any[x for x in doubles[1:n]]"},
    {"x -> x > 0 ? x : 1", "doubles[1:n]"},
    {"p -> p[1] * p[2]", "[(x, 3) for x in doubles[1:n]]"},
    {"abs", "[doubles[1:n] doubles[1:n]]"},
};

LOOP_TEST(sum_with_a_function_adds_as_the_sum_of_its_map, sizeof sums / sizeof *sums) {
    test_write_file("p.jl",
                    test_format("%sglobal_scale = 0.3\n"
                                "agree(f, a) = sum(f, a) === sum(map(f, a))\n"
                                "println([n for n in [1:70; 1023:1026; 4200] if !agree(%s, %s)])\n",
                                TERMS(4200), sums[_i][0], sums[_i][1]));
    ck_assert_str_eq(test_output(RUN " p.jl"), "Int64[]\n");
}
END_TEST
