/* The CPU's counter as the recorder's clock. */
#include "jl_timing/clock.h"
#include "support/test.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SECOND = 1000000000, HOLDS_SLOW_COUNTERS = JLT_CPU_RATE_BITS_ < 64 };

static const uint64_t frequencies[] = {19200000, 24000000,   25000000,  62500000,
                                       SECOND,   SECOND + 1, 3000000000};

LOOP_TEST(a_second_of_ticks_is_a_second_wherever_the_counter_stands,
          sizeof frequencies / sizeof *frequencies) {
    uint64_t hz = frequencies[_i], rate = jlt_clock_rate(hz, SECOND, 0), seed = _i;
    ck_assert_int_eq(rate != 0, HOLDS_SLOW_COUNTERS || hz > SECOND);
    for (int i = 0; rate && i < 1000; i++) {
        uint64_t start = test_random(&seed) >> (1 + i % 63);
        uint64_t ns = jlt_ticks_to_ns(start + hz, rate) - jlt_ticks_to_ns(start, rate);
        ck_assert_msg(ns >= SECOND - 1 && ns <= SECOND + 1, "%ju from %ju", ns, start);
    }
}

TEST(the_stated_frequency_holds_only_if_the_counter_keeps_to_it) {
    uint64_t hz = HOLDS_SLOW_COUNTERS ? 24000000 : 2400000000,
             exact = jlt_clock_rate(hz, SECOND, 0);
    ck_assert_uint_ne(jlt_clock_rate(hz + hz / 500, SECOND, 0), exact);
    ck_assert_uint_eq(jlt_clock_rate(hz + hz / 500, SECOND, hz), exact);
    ck_assert_uint_eq(jlt_clock_rate(hz, SECOND, hz + hz / 24), exact);
    ck_assert_uint_eq(jlt_clock_rate(0, SECOND, hz), 0);
    ck_assert_uint_eq(jlt_clock_rate(1, SECOND, 1), 0);
}

/* An x86-64 may be refused by its kernel. */
TEST(the_clock_is_the_cpus_own) {
    const char *name = jlt_clock_name();
    if (strcmp(TEST_CPU, "x86_64") == 0)
        ck_assert_str_eq(name, jlt_clock_is_cycles() ? "tsc" : "monotonic");
    else
        ck_assert_str_eq(name, strcmp(TEST_CPU, "aarch64") == 0 ? "cntvct" : "monotonic");
}

static double monotonic_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* Each reading lies between two of the other clock's, so a busy machine only widens the bounds. */
TEST(the_clock_follows_the_monotonic_one) {
    jlt_now();
    double start = monotonic_ns();
    for (int i = 0; i < 5; i++) {
        usleep(10000);
        double before = monotonic_ns(), now = (double)jlt_now(), after = monotonic_ns();
        double slack = 1e5 + (after - start) / 100;
        ck_assert_double_ge(now, before - slack);
        ck_assert_double_le(now, after + slack);
    }
}

/* The tests' own objects may be built without optimisation, or with a sanitizer. */
TIMING_LOOP_TEST(blocks_are_inlined_in_programs_and_in_libraries,
                 JLT_CPU_INLINES_ && !TEST_SANITIZED ? 2 : 0) {
    test_write_file("work.c",
                    "#include <jl_timing.h>\n"
                    "void work(void) { for (int i = 0; i < 9999; i++) { JL_TIMING(A, b); } }\n");
    test_write_file("main.c", "void work(void);\nint main(void) { work(); }\n");
    test_output("set -- -O2 -Wall -Wextra -Wconversion -Wpedantic -Werror -I" TEST_SOURCE_DIR
                "/src/jl_timing -L" TEST_BUILD_DIR "/lib -Wl,-rpath,\"$PWD\":" TEST_BUILD_DIR
                "/lib && " TEST_CC " \"$@\" work.c -o work.o %s && " TEST_CC
                " \"$@\" main.c work.o -o host %s",
                _i ? "-fPIC -shared -ljl_timing" : "-c", _i ? "" : "-l:libjl_timing.a");
    test_output("grep -q jlt_own_lane work.o && JL_TIMING_CSV=t.csv " TEST_EMULATOR "./host");
    test_assert_contains(test_read_file("t.csv"), ",A,b,9999,");
}
