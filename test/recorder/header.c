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
    "gcc -x c -std=c99 -Wdeclaration-after-statement", TEST_LLVM_BINDIR "/clang -x c -std=c11",
    "g++ -x c++ -std=c++11", TEST_LLVM_BINDIR "/clang++ -x c++ -std=c++20 -Wold-style-cast"};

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
LLVM_TIMING_LOOP_TEST(several_blocks_share_a_scope_and_a_line, TEST_SANITIZED ? 0 : 16) {
    build(compilers[_i / 4],
          test_format("%s -L" TEST_BUILD_DIR "/lib -Wl,-rpath," TEST_BUILD_DIR "/lib -ljl_timing",
                      modes[_i % 4]));
    ck_assert_str_eq(test_output("JL_TIMING_CSV=- ./host 2>&1 | cut -d, -f6,7 | xargs"),
                     _i < 8 ? "zone,count NDEBUG_LIKE,1 one,1 three,1\n"
                            : "zone,count NDEBUG_LIKE,1 one,1 three,1 thrown,1\n");
}

LLVM_LOOP_TEST(compiled_out_the_macros_need_no_library, 4) {
    build(compilers[_i], "-DJL_TIMING_DISABLE");
    ck_assert_str_eq(test_output("JL_TIMING_CSV=- ./host 2>&1"), "");
}

#ifdef __x86_64__
LLVM_LOOP_TEST(a_function_for_another_processor_may_hold_a_block, 4) {
    test_write_file(
        "host.c", "#include <jl_timing.h>\n"
                  "__attribute__((target(\"arch=haswell\"))) void wide(void) { JL_TIMING(A, a); }\n"
                  "__attribute__((target(\"no-sse\"))) void narrow(void) { JL_TIMING(A, b); }\n");
    test_output("%s -O2 -DJL_TIMING_NO_INLINE -I" TEST_SOURCE_DIR "/src/jl_timing -c host.c",
                compilers[_i]);
    test_assert_contains(test_output("nm -u host.o"), "jlt_site_begin");
}
#endif

/* Hosts that are already built hold these numbers. */
LOOP_TEST(what_is_inlined_into_hosts_keeps_its_layout, JLT_CPU_INLINES_) {
    ck_assert_str_eq(test_format("%zu: %zu %zu %zu %zu %zu", sizeof(jlt_hot_state),
                                 offsetof(jlt_hot_state, rate), offsetof(jlt_hot_state, offset),
                                 offsetof(jlt_hot_state, zone_flags),
                                 offsetof(jlt_hot_state, last_subject),
                                 offsetof(jlt_hot_state, mode)),
                     "40: 8 16 24 32 36");
    ck_assert_str_eq(test_format("%d %d %d", JLT_MODE_INLINE, JLT_MODE_CALL, JLT_MODE_OFF),
                     "0 1 32768");
    ck_assert_str_eq(test_format("%zu: %zu %zu %zu %zu %zu %zu", sizeof(jlt_lane),
                                 offsetof(jlt_lane, limit), offsetof(jlt_lane, published),
                                 offsetof(jlt_lane, time), offsetof(jlt_lane, busy),
                                 offsetof(jlt_lane, depth), offsetof(jlt_lane, inherited)),
                     "48: 8 16 24 32 36 40");
    ck_assert_str_eq(test_format("%d %d %d; %d %d %d %d", JLT_HOT_BUSY, JLT_HOT_ZONE_ON,
                                 JLT_HOT_ZONES, JLT_HOT_END, JLT_HOT_BEGIN, JLT_HOT_BEGIN_ON,
                                 JLT_HOT_TAG_BITS),
                     "1 2 1048576; 1 2 3 3");
}
