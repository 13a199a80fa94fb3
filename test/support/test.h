/* What all tests share: registration with Check, scratch folders and running commands. */
#ifndef JLT_TEST_H
#define JLT_TEST_H

#include <check.h>
#include <stdbool.h>
#include <stdint.h>

/* TEST_EMULATOR goes before each program that was built with TEST_CC. Natively it is empty. */
#define TEST_JLT TEST_EMULATOR TEST_BUILD_DIR "/bin/jlt"

/*
 * TEST(name) { ... } defines a test and adds it to the test case named after its file, so
 * CK_RUN_CASE=clock runs clock.c. LOOP_TEST runs the body `count` times, with the index in _i.
 * Each run has a process of its own and starts in an empty scratch folder.
 */
#define TEST(name) TEST_WITH_RUNS_(name, 1)
#define LOOP_TEST(name, count) TEST_WITH_RUNS_(name, count)

/* A count of seeds. An emulator translates all code anew for each run, so it gets a tenth. */
#define TEST_SEEDS(count) (*TEST_EMULATOR ? ((count) + 9) / 10 : (count))

/* TEST and LOOP_TEST for tests that have no meaning in a build without timing, or without probes.
 */
#ifdef JL_TIMING_DISABLE
#define TEST_TIMING_ 0
#else
#define TEST_TIMING_ 1
#endif
#define TIMING_TEST(name) TEST_WITH_RUNS_(name, TEST_TIMING_)
#define TIMING_LOOP_TEST(name, count) TEST_WITH_RUNS_(name, TEST_TIMING_ ? (count) : 0)
#define PROBE_TEST(name) TEST_WITH_RUNS_(name, TEST_TIMING_ &JLT_WITH_DTRACE)

/* Each of those again, for tests that need LLVM or its tools. */
#define LLVM_TEST(name) LLVM_LOOP_TEST(name, 1)
#define LLVM_LOOP_TEST(name, count) TEST_WITH_RUNS_(name, JLT_WITH_LLVM ? (count) : 0)
#define LLVM_TIMING_TEST(name) LLVM_LOOP_TEST(name, TEST_TIMING_)
#define LLVM_TIMING_LOOP_TEST(name, count) LLVM_LOOP_TEST(name, TEST_TIMING_ ? (count) : 0)
#define LLVM_PROBE_TEST(name) LLVM_LOOP_TEST(name, TEST_TIMING_ &JLT_WITH_DTRACE)

#define TEST_WITH_RUNS_(name, runs)                                                                \
    static const TTest *name;                                                                      \
    __attribute__((constructor)) static void name##_register(void) {                               \
        test_register(name, (int)(runs));                                                          \
    }                                                                                              \
    START_TEST(name)
void test_register(const TTest *test, int runs);

/* Ends the test as skipped, with the reason. With CI=true in the environment it fails instead. */
_Noreturn void test_skip(const char *reason);

/* Under an emulator, ends a test that cannot run there. `make test` lists it with the reason. */
void test_leave_out_if_emulated(const char *reason);

/* Skips unless the program, a name on PATH or a path, can be run. */
void test_need_program(const char *program);

/* The path of Julia 1.12, or with `lts` of 1.10. Skips if JULIA or JULIA_LTS does not give it. */
const char *test_julia_path(bool lts);

/* Strings that the functions below return last until the test ends. */
char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *test_read_file(const char *path);
void test_write_file(const char *path, const char *text);

typedef struct {
    int status; /* 128 + N after signal N */
    char *out, *err;
} test_result;

/* Runs a command through sh, with no input. */
test_result test_run(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, failing the test unless the status is 0. Returns the output. */
char *test_output(const char *format, ...) __attribute__((format(printf, 1, 2)));

void test_assert_contains(const char *text, const char *part);

/* The next number of a seeded sequence. */
uint64_t test_random(uint64_t *state);

#endif
