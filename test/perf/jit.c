/* From the built-in JIT to perf and jlt annotate. */
#include "perf/recording.h"

#include <stdlib.h>
#include <string.h>

#define ORBIT "Main.orbit(Float64, Int64)"

enum { ENOUGH = 40 };

/* The loop is on lines 3 to 6. Its operators and sqrt are inlined from the prelude. */
static void write_program(void) {
    test_write_file("hot.jl", "@noinline function orbit(x, n)\n"
                              "    total = 0.0\n"
                              "    for i in 1:n\n"
                              "        x = 3.7 * x * (1.0 - x)\n"
                              "        total += sqrt(x)\n"
                              "    end\n"
                              "    return total\n"
                              "end\n"
                              "@noinline middle(n) = orbit(0.3, n) + 1.0\n"
                              "@noinline outer(n) = middle(n) + 1.0\n"
                              "println(outer(60_000_000) > 0)\n");
}

LLVM_TEST(perf_and_annotate_agree_on_the_name_and_the_lines_of_a_hot_loop) {
    write_program();
    record("", TEST_JLT " run --no-timing hot.jl");
    inject();
    long samples = count_of(perf_report("jitted.data", "sym"), ORBIT), on_loop = 0;
    ck_assert_int_ge(samples, ENOUGH);
    ck_assert_int_eq(count_of(annotated_symbols("perf.data"), ORBIT), samples);

    char *ours = annotate(NULL, "['%(samples)d hot.jl:%(line)d' % l for l in lines]");
    /* perf report would look up the lines of every library, which takes long. */
    char *perfs = test_output(PERF " script -i jitted.data -F ip,srcline --dsos "
                                   "$(grep -l '" ORBIT "' \"$PWD\"/jitted-*.so | paste -sd,) | "
                                   "grep -o 'hot.jl:[0-9]*' | sort | uniq -c | sed 's/^ *//'");
    for (int line = 3; line <= 6; line++) {
        char *place = test_format("hot.jl:%d", line);
        ck_assert_msg(count_of(ours, place) == count_of(perfs, place), "%s\n%s", ours, perfs);
        on_loop += count_of(perfs, place);
    }
    ck_assert_int_ge(on_loop * 100, samples * 95);
    test_assert_contains(test_output(PERF " annotate -i jitted.data --stdio '" ORBIT "'"),
                         "sqrtsd");
    char *listing = test_output(TEST_JLT " annotate --by instruction --match orbit perf.data");
    const char *line = strstr(listing, "hot.jl:5  total += sqrt(x)\n");
    ck_assert_msg(line && strstr(line, "sqrtsd"), "%s", listing);
}

LLVM_TIMING_TEST(one_command_gives_both_costs_and_whole_stacks) {
    need_perf();
    write_program();
    test_result result = test_run(TEST_JLT " record --perf-dir . --profile p.jlt -- " TEST_JLT
                                           " run --quiet hot.jl");
    ck_assert_str_eq(result.out, "true\n");
    test_assert_contains(result.err, "Compile time and run time\n");
    ck_assert_str_eq(annotate("--profile p.jlt perf.data",
                              "max(instances, key=lambda i: i['run_ns'])['instance']"),
                     ORBIT "\n");
    test_assert_contains(annotate(NULL, "[l['instance'] for l in losses]"), "Main.outer(Int64)\n");
    char *inclusive = annotate(NULL, "['%(with_callees_ns)d %(instance)s' % i for i in instances]");
    ck_assert_int_gt(count_of(inclusive, ORBIT), 0);
    ck_assert_int_ge(count_of(inclusive, "Main.middle(Int64)"),
                     count_of(inclusive, ORBIT) * 95 / 100);
    ck_assert_int_ge(count_of(inclusive, "Main.outer(Int64)"),
                     count_of(inclusive, ORBIT) * 95 / 100);

    /* The profile and the dump heard of the same code. */
    ck_assert_str_eq(annotate(NULL, "[i['bytes'] for i in instances if 'orbit' in i['instance']]"),
                     test_output(TEST_JLT " query --format csv \"SELECT bytes FROM code WHERE "
                                          "method = 'Main.orbit'\" p.jlt | tail -1 | tr -d '\\r'"));
}
