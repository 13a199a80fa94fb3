/* Ctrl-C and SIGTERM on the commands that are hosts themselves. */
#include "record/recording.h"

#define START "env --default-signal " TEST_JLT

static const int numbers[] = {SIGINT, SIGTERM};

static void interrupt(job running, int number) {
    if (number == SIGINT)
        job_press_ctrl_c(running);
    else
        kill(running.pid, number);
    assert_dies_by(running, number);
}

static void assert_results(int number, const char *row) {
    const char *cause = test_format("the run was cut short by SIG%s", sigabbrev_np(number));
    test_assert_contains(test_read_file("err"), "in timed blocks");
    test_assert_contains(test_read_file("err"), cause);
    test_assert_contains(test_read_file("t.csv"), row);
    assert_is_incomplete("t.csv", cause);
    assert_is_incomplete("p.jlt", cause);
    assert_no_scratch();
}

/* The second pass opens a pipe that nobody reads, and so never ends. */
LLVM_TIMING_LOOP_TEST(opt_gives_the_summary_the_csv_and_the_pass_that_was_running, 2) {
    test_write_file("a.ll", "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n");
    test_output("mkfifo .f.dot");
    job running = job_start(START " opt --csv t.csv --profile p.jlt --passes instcombine,dot-cfg "
                                  "a.ll 2>err");
    await_text("err", "Writing");
    interrupt(running, numbers[_i]);
    assert_results(numbers[_i], ",InstCombinePass,1,");
    test_assert_contains(test_read_file("err"), "Interrupted after");
    test_assert_contains(test_read_file("err"), "CFGPrinterPass on f\n");
    test_assert_contains(test_output(TEST_JLT " report p.jlt | head -n 2 | tr '\\n' ' '"),
                         "CFGPrinterPass on f");
}

LLVM_TIMING_LOOP_TEST(run_gives_the_summary_and_the_csv_of_a_program_that_never_ends, 4) {
    int number = numbers[_i % 2];
    test_write_file(
        "p.jl", "function spin(x)\n    ccall(:creat, Int32, (Cstring, Int32), \"inside\", 384)\n"
                "    while x > 0\n        ccall(:usleep, Int32, (Int32,), 1000)\n    end\nend\n"
                "spin(1)\n");
    job running = job_start(test_format(START " run %s --csv t.csv --profile p.jlt p.jl 2>err",
                                        _i / 2 ? "--instrument" : ""));
    await_success("test -e inside");
    interrupt(running, number);
    assert_results(number, "Main.spin(Int64)");
}
