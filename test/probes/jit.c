/* Real tracers on the built-in JIT. */
#include "probes/tracing.h"

#define PROGRAM TEST_SOURCE_DIR "/test/language/programs/specialize.jl"
#define RUN TEST_JLT " run --quiet "

LLVM_PROBE_TEST(bpftrace_counts_the_compiles_of_the_csv) {
    need_bpftrace();
    char *out = test_output(TRACE " longest -o traced.csv -- " RUN "--csv timing.csv " PROGRAM);
    ck_assert_str_eq(out, test_output(RUN PROGRAM));
    table traced = table_read(test_read_file("traced.csv"));
    table recorded = table_read(test_output("sed -n '1p; /,COMPILE,compile,/p' timing.csv"));
    ck_assert_uint_eq(recorded.rows, 1 + 14);
    ck_assert_uint_eq(traced.rows, recorded.rows);
    for (size_t row = 1; row < recorded.rows; row++) {
        size_t match = table_find(traced, "instance", table_cell(recorded, row, "instance"));
        ck_assert_str_eq(table_cell(traced, match, "count"), table_cell(recorded, row, "count"));
    }
}
END_TEST

LLVM_PROBE_TEST(bpftrace_histograms_hold_every_compile_and_pass) {
    need_bpftrace();
    test_output(RUN "--csv timing.csv " PROGRAM);
    table recorded = table_read(test_read_file("timing.csv"));
    char *out = test_output(TRACE " instances -- " RUN PROGRAM);
    ck_assert_uint_eq(histogram_samples(out, "@compile_us["),
                      table_count(recorded, "subsystem", "COMPILE"));
    ck_assert_uint_eq(histogram_samples(out, "@compile_us[Main.square(Float64), "), 1);
    out = test_output(TRACE " passes -- " RUN PROGRAM);
    ck_assert_uint_eq(histogram_samples(out, "@pass_us[InstCombinePass]"),
                      table_count(recorded, "zone", "InstCombinePass"));
}
END_TEST

LLVM_PROBE_TEST(gdb_stops_at_each_compile_of_a_program) {
    test_need_program("gdb");
    test_write_file("p.jl", "square(x) = x * x\nsquare(2)\nsquare(2.5)\n");
    /* LeakSanitizer does not work under ptrace. */
    char *out = test_output("ASAN_OPTIONS=detect_leaks=0 gdb -batch -nx -readnever "
                            "-ex 'break -probe-stap julia:compile__start' -ex run "
                            "-ex 'printf \"first=%%s\\n\", $_probe_arg0' -ex continue "
                            "-ex 'printf \"second=%%s\\n\", $_probe_arg0' -ex continue "
                            "--args " RUN "p.jl");
    test_assert_contains(out, "first=Main.square(Int64)\n");
    test_assert_contains(out, "second=Main.square(Float64)\n");
    test_assert_contains(out, "exited normally");
}
END_TEST

LLVM_TEST(gdb_shows_the_names_and_lines_of_generated_code) {
    test_need_program("gdb");
    test_write_file("p.jl", "@inline inner(x) = ccall(:abort, Cvoid, ())\n"
                            "@noinline function middle(x)\n"
                            "    inner(x + 1)\n"
                            "    x\n"
                            "end\n"
                            "outer(v) = middle(v[1])\n"
                            "outer(Any[1.0])\n");
    test_write_file(
        "out", test_output("ASAN_OPTIONS=detect_leaks=0 gdb -batch -nx -ex run -ex bt --args " RUN
                           "p.jl"));
    ck_assert_str_eq(test_output("sed -n 's|^#.* \\(Main.*\\) () at .*/|\\1 |p' out"),
                     "Main.inner(Float64) p.jl:1\nMain.middle(Float64) p.jl:3\n"
                     "Main.outer(Vector{Any}) p.jl:6\n");
    test_assert_contains(test_read_file("out"), " main (");
}
END_TEST

LLVM_PROBE_TEST(a_program_fires_its_own_probe) {
    test_need_program("gdb");
    char *out = test_output("ASAN_OPTIONS=detect_leaks=0 gdb -batch -nx -readnever "
                            "-ex 'break -probe-stap julia:user' -ex run -ex continue "
                            "-ex 'printf \"%%s=%%d\\n\", $_probe_arg0, $_probe_arg1' "
                            "--args " RUN TEST_SOURCE_DIR "/examples/markers.jl");
    test_assert_contains(out, "record=3\n");
}
END_TEST
