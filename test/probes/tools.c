/* Tracing stock compilers, which get their probes from the hooks. */
#include "probes/tracing.h"

LOOP_TEST(a_tracer_sees_the_functions_of_clang_and_rustc,
          (TEST_TIMING_ & JLT_WITH_DTRACE) ? 2 : 0) {
    static const char *const commands[] = {"clang++-22 -c a.cpp", "rustc --crate-type lib a.rs"};
    need_bpftrace();
    test_need_program(_i ? "rustc" : "clang++-22");
    test_write_file("a.cpp", "int wanted(int x) { return x + 1; }\n");
    test_write_file("a.rs", "#[inline(never)] pub fn wanted(x: i32) -> i32 { x + 1 }\n");
    test_assert_contains(test_output(TRACE " instances -- %s", commands[_i]),
                         _i ? "a::wanted" : "wanted(int)");
}
