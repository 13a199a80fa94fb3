/* The package's own tests, and what they cannot do from inside one plain Julia. */
#include "repl/package.h"

#include <stdlib.h>
#include <string.h>

const char *package_julia(int which) {
    const char *julia = test_julia_path(which);
    setenv("JL_TIMING_JLT", TEST_JLT, 1);
    setenv("JULIA_LOAD_PATH", TEST_SOURCE_DIR "/julia:@stdlib", 1);
    setenv("JULIA_DEPOT_PATH", TEST_BUILD_DIR "/test/repl-depot:", 1);
    return test_format("'%s' --startup-file=no", julia);
}

char *package_rows(const char *profile, const char *query) {
    return strchr(test_output(TEST_JLT " query --format csv \"%s\" %s", query, profile), '\n') + 1;
}

static char *compiled_in(const char *profile) {
    return package_rows(profile, "SELECT instance FROM compiles ORDER BY instance");
}

TIMING_LOOP_TEST(its_own_tests_pass, 2) {
    test_result run =
        test_run("%s -t2 " TEST_SOURCE_DIR "/julia/JLTiming/test/runtests.jl", package_julia(_i));
    ck_assert_msg(run.status == 0, "%.3000s%.800s", run.out, run.err);
    test_assert_contains(run.out, "Test Summary:");
}

static const char two_windows[] = "using JLTiming\n"
                                  "for f in (:first_f, :outside, :second_f, :failing)\n"
                                  "    @eval $f(x) = x + 1\n"
                                  "end\n"
                                  "a = @record first_f(1)\n"
                                  "outside(1)\n"
                                  "try @record error(string(failing(1))) catch end\n"
                                  "b = @record second_f(1)\n"
                                  "c = @record second_f(1)\n"
                                  "write(\"a.jlt\", a.profile)\n"
                                  "write(\"b.jlt\", b.profile)\n"
                                  "write(\"c.jlt\", c.profile)\n";

static void assert_windows_are_apart(void) {
    ck_assert_str_eq(compiled_in("a.jlt"), "Main.first_f(Int64)\n");
    ck_assert_str_eq(compiled_in("b.jlt"), "Main.second_f(Int64)\n");
    ck_assert_str_eq(package_rows("b.jlt", "SELECT DISTINCT method FROM timings WHERE "
                                           "instance NOT LIKE '[%'"),
                     "Main.second_f\n");
    ck_assert_str_eq(package_rows("c.jlt", "SELECT * FROM timings WHERE subsystem <> 'GC'"), "");
}

TIMING_LOOP_TEST(under_jlt_record_both_recordings_are_whole, 2) {
    test_write_file("s.jl", test_format("%s@test_no_compiles second_f(1)\n", two_windows));
    test_result run =
        test_run(TEST_JLT " record --quiet --profile p.jlt -- %s s.jl", package_julia(_i));
    ck_assert_msg(run.status == 0, "%s", run.err);
    assert_windows_are_apart();
    ck_assert_str_eq(package_rows("p.jlt",
                                  "SELECT method FROM compiles WHERE file LIKE '%s.jl' "
                                  "AND method LIKE 'Main.%' AND line = 3 ORDER BY start_ns"),
                     "Main.first_f\nMain.outside\nMain.failing\nMain.second_f\n");
    ck_assert_str_eq(package_rows("p.jlt", "SELECT * FROM missing"), "");
    const char *sum = "SELECT sum(count), sum(self_ns) FROM timings WHERE method = 'Main.second_f'";
    ck_assert_str_eq(package_rows("b.jlt", sum), package_rows("p.jlt", sum));
}

/* The package then has no machine code from an image. Pkg.test gives the last two. */
TIMING_LOOP_TEST(its_own_compiles_are_in_no_result, 2) {
    test_write_file("s.jl", two_windows);
    test_output("%s --compiled-modules=no --pkgimages=no --check-bounds=yes "
                "--code-coverage=coverage.info s.jl",
                package_julia(_i));
    assert_windows_are_apart();
}

TIMING_LOOP_TEST(it_attaches_while_another_thread_compiles, 2) {
    test_write_file("s.jl", "using JLTiming\n"
                            "const rounds = Threads.Atomic{Int}(0)\n"
                            "const stop = Threads.Atomic{Bool}(false)\n"
                            "busy(::Val{N}, x) where N = x + N\n"
                            "worker = Threads.@spawn while !stop[]\n"
                            "    Base.invokelatest(busy, Val(rounds[]), 1)\n"
                            "    rounds[] += 1\n"
                            "    yield()\n"
                            "end\n"
                            "await(n) = (n += rounds[]; while rounds[] < n sleep(0.001) end)\n"
                            "await(2)\n"
                            "for i in 1:10\n"
                            "    write(\"$i.jlt\", (@record await(3)).profile)\n"
                            "end\n"
                            "stop[] = true\n"
                            "wait(worker)\n");
    test_output("%s -t2 s.jl", package_julia(_i));
    for (int i = 1; i <= 10; i++)
        ck_assert_str_eq(
            package_rows(test_format("%d.jlt", i),
                         "SELECT count(*) >= 2, (SELECT count(*) FROM missing), (SELECT count(*) "
                         "FROM facts WHERE key = 'not covered') FROM compiles "
                         "WHERE method = 'Main.busy' AND ir_after > 0"),
            "1,0,0\n");
}

/* The signal waits for a safepoint, and the next one comes after the expression. */
TIMING_TEST(ctrl_c_in_a_call_of_c_ends_the_recording) {
    test_write_file("s.jl", "using JLTiming\n"
                            "Base.exit_on_sigint(false)\n"
                            "in_c() = (ccall(:kill, Cint, (Cint, Cint), getpid(), 2);\n"
                            "          ccall(:usleep, Cint, (Cuint,), 200_000))\n"
                            "f() = (@record in_c(); sleep(10))\n"
                            "try f() catch e println(typeof(e)) end\n"
                            "println((@record 1).value)\n");
    ck_assert_str_eq(test_output("%s s.jl", package_julia(1)), "InterruptException\n1\n");
}

TIMING_TEST(a_count_of_0_does_not_pass_if_some_work_goes_untimed) {
    test_write_file("s.jl", "using JLTiming\nf(x) = x + 1\n@test_no_recompiles f(1)\n");
    test_result run = test_run("JL_TIMING_SUBSYSTEMS=-INFERENCE %s s.jl", package_julia(1));
    ck_assert_int_eq(run.status, 1);
    test_assert_contains(run.out, "cannot count the recompiles");
    test_assert_contains(run.out, "switched off: INFERENCE");
}

/* Without code generation, no hook on it can fire. */
TIMING_TEST(a_hook_that_stays_silent_is_reported) {
    test_write_file("s.jl", "using JLTiming\nwrite(\"a.jlt\", (@record 1).profile)\n");
    test_output("%s --compile=min s.jl", package_julia(1));
    test_assert_contains(test_output(TEST_JLT " report a.jlt"), "Not covered: codegen.");
    test_write_file("budget", "compiles all == 0\n");
    ck_assert_int_eq(test_run(TEST_JLT " check budget a.jlt").status, 1);
}
