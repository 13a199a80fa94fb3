/* A program that was built with a released header runs on today's shared libraries. */
#include "support/test.h"

/* The examples and the public headers of that release. */
#define RELEASE TEST_SOURCE_DIR "/test/packaging/released-0.1.0.tar.gz"
#define LIB TEST_BUILD_DIR "/lib"
#define LINK " -L'" LIB "' -Wl,-rpath,'" LIB "' -ljl_timing"

/* Optimised, so that the old header's blocks are inlined. */
static void build_and_run(const char *name, const char *flags) {
    test_output("tar -xzf " RELEASE " && " TEST_CC
                " -O2 -fno-sanitize=all -I. -c %1$s.c %2$s && " TEST_CC " %1$s.o -o %1$s %2$s" LINK
                " && JL_TIMING_CSV=t.csv JL_TIMING_PROFILE=t.jlt ./%1$s >out && " TEST_JLT
                " export --format csv t.jlt | cmp - t.csv",
                name, flags);
}

TIMING_TEST(the_released_host_example_runs) {
    build_and_run("host", "");
    test_assert_contains(test_read_file("out"), "COMPILE/compile on square to be 2, and it is 2");
    test_output("grep '^square(Int),.*,COMPILE,compile,1,' t.csv");
}

LLVM_TIMING_TEST(the_released_jit_example_runs) {
    build_and_run("jit", "-w -ljl_timing_llvm $(" TEST_LLVM_BINDIR
                         "/llvm-config --cflags --ldflags --link-shared --libs)");
    test_assert_contains(test_read_file("out"), "3^8 = 6561");
    test_output("grep '^power<8>,.*,LLVM_EMIT,Greedy Register Allocator,' t.csv");
}
