/* The public header under each compiler and language. */
#include "recorder/fixture.h"

static const char source[] = "#include <jl_timing.h>\n"
                             "#define NDEBUG_LIKE 1\n"
                             "static int twice(jlt_subject on) {\n"
                             "    JL_TIMING(A, one); JL_TIMING_ON(A, NDEBUG_LIKE, on);\n"
                             "    JL_TIMING(A, three);\n"
                             "#ifdef __cplusplus\n"
                             "    try { JL_TIMING(A, thrown); throw 1; } catch (int) {}\n"
                             "#endif\n"
                             "    return 0;\n"
                             "}\n"
                             "int main(void) { return twice(JLT_NO_SUBJECT); }\n";

static const char *const compilers[] = {
    "gcc -x c -std=c99", TEST_LLVM_BINDIR "/clang -x c -std=c11", "g++ -x c++ -std=c++11",
    TEST_LLVM_BINDIR "/clang++ -x c++ -std=c++20"};

static void build(const char *compiler, const char *flags) {
    test_write_file("host.c", source);
    test_output("%s -Wall -Wextra -Wshadow -Wpedantic -Wconversion -Werror -I" TEST_SOURCE_DIR
                "/src/jl_timing host.c -o host %s",
                compiler, flags);
}

#ifdef __x86_64__
#define INTEL_SYNTAX "-masm=intel"
#else
#define INTEL_SYNTAX ""
#endif

static const char *const modes[] = {"", "-O2", "-O2 -fPIC " INTEL_SYNTAX,
                                    "-O2 -DJL_TIMING_NO_INLINE"};

/* A sanitized library needs a host built the same way. */
TIMING_LOOP_TEST(several_blocks_share_a_scope_and_a_line, TEST_SANITIZED ? 0 : 16) {
    build(compilers[_i / 4],
          test_format("%s -L" TEST_BUILD_DIR "/lib -Wl,-rpath," TEST_BUILD_DIR "/lib -ljl_timing",
                      modes[_i % 4]));
    ck_assert_str_eq(test_output("JL_TIMING_CSV=- ./host 2>&1 | cut -d, -f6,7 | xargs"),
                     _i < 8 ? "zone,count NDEBUG_LIKE,1 one,1 three,1\n"
                            : "zone,count NDEBUG_LIKE,1 one,1 three,1 thrown,1\n");
}

LOOP_TEST(compiled_out_the_macros_need_no_library, 4) {
    build(compilers[_i], "-DJL_TIMING_DISABLE");
    ck_assert_str_eq(test_output("JL_TIMING_CSV=- ./host 2>&1"), "");
}
