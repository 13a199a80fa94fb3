/* What jlt doctor says of jl_timing's own parts, and how it is called. */
#include "doctor/doctor.h"

#include <string.h>

#define COPY "my \"$x\" copy"
#define COPIED_DOCTOR DOCTOR_ENV "'" COPY "/bin/jlt' doctor"

static void copy_installation(void) {
    test_output("mkdir -p '" COPY "/bin' '" COPY "/lib/jl_timing' && cp '" TEST_JLT "' '" COPY
                "/bin' && cd '" COPY
                "/lib/jl_timing' && for each in hooks preload; do cp '" TEST_BUILD_DIR
                "'/lib/jl_timing/*$each.so .; done");
}

TIMING_TEST(missing_parts_are_no_failure_and_the_package_comes_with_its_command) {
    copy_installation();
    const char *out = unwrap(test_output(COPIED_DOCTOR));
    test_assert_contains(out, "unavailable LLVM part: Not installed");
    test_assert_contains(out, "the Debian package jl-timing-llvm");
    test_assert_contains(out, "unavailable JLTiming");
    test_output(
        "d='" COPY
        "/share/jl_timing/julia/JLTiming/src'; mkdir -p \"$d\" && touch \"$d/JLTiming.jl\"");
    out = test_output(COPIED_DOCTOR);
    test_assert_contains(out, " push!(LOAD_PATH, \"/");
    test_assert_contains(out, "/my \\\"\\$x\\\" copy/share/jl_timing/julia\"); using JLTiming\n");
}

TIMING_LOOP_TEST(broken_hooks_are_not_blamed_on_the_programs, 2) {
    copy_installation();
    test_output("%s '" COPY "/lib/jl_timing/libjl_timing_hooks.so'", _i ? "echo junk >" : "rm");
    write_script("bin/clang", "exit 1");
    test_result result = test_run(COPIED_DOCTOR);
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(unwrap(result.out), _i ? "file too short" : "No such file");
    test_assert_contains(result.out, "No program was tried");
    ck_assert_ptr_null(strstr(result.out, "clang"));
}

TIMING_TEST(a_broken_llvm_part_fails) {
    copy_installation();
    test_write_file(COPY "/lib/jl_timing/libjl_timing_compiler.so", "junk");
    test_result result = test_run(COPIED_DOCTOR);
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(unwrap(result.out), "failed LLVM part: 'jlt run' failed");
}

TEST(the_clock_is_the_one_that_a_recording_would_use) {
    const char *out = unwrap(test_run("export JL_TIMING_CLOCK=monotonic; " DOCTOR).out);
    test_assert_contains(out, "clock: The kernel's clock (monotonic). A read takes ");
    test_assert_contains(out, "JL_TIMING_CLOCK asks for this one.");
}

TIMING_TEST(a_named_program_must_exist) {
    test_result result = test_run(DOCTOR "julia ./bin");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(unwrap(result.out), "unavailable julia: Not on PATH.\n"
                                             "unavailable ./bin: There is no such program.\n");
}

TEST(a_useless_scratch_folder_is_named) {
    test_result result = test_run("TMPDIR=/no/where '" TEST_JLT "' doctor");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(unwrap(result.out), "cannot make a scratch folder in /no/where");
}

TEST(wrong_options_are_wrong_usage) {
    static const char *const options[] = {"--timeout 0", "--timeout 1s", "--timeout nan",
                                          "--timeout=", "--format html"};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        ck_assert_int_eq(test_run(DOCTOR "%s", options[i]).status, 2);
}
