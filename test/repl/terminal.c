#include "repl/package.h"

TIMING_LOOP_TEST(a_session_at_the_prompt, 2) {
    test_need_program("python3");
    test_write_file("lines", "using JLTiming\n"
                             "leaf(x) = x + 1; f(x) = 2leaf(x);\n"
                             "r = @record f(1)\n"
                             "@record throw(InterruptException())\n"
                             "leaf(x::Int) = x + 2;\n"
                             "why((@record f(1)), f)\n"
                             "total = 0; @record for i in 1:3 total += i end;\n"
                             "println(\"total \", total, \", value \", r.value)\n");
    char *screen = test_output("python3 " TEST_SOURCE_DIR "/test/repl/session.py %s -q "
                               "--history-file=no --color=no <lines >screen && "
                               "tr -s ' \\n' ' ' <screen",
                               package_julia(_i));
    test_assert_contains(screen, "of wall time");
    test_assert_contains(screen, "Main.f(Int64) (REPL[2]:1)");
    test_assert_contains(screen, "ERROR: InterruptException");
    test_assert_contains(screen, "invalidated by Main.leaf(Int64) in Main at REPL[5]:1");
    test_assert_contains(screen, "total 6, value 4");
}
