/* What the libraries offer to a host's linker, and ask of it. */
#include "support/test.h"

static const struct library {
    const char *name, *header, *version;
} libraries[] = {
    {"libjl_timing", "jl_timing/jl_timing*.h", "JL_TIMING_"},
    {"libjl_timing_llvm", "pipeline/jl_timing_llvm.h", "JL_TIMING_LLVM_"},
};

enum { LIBRARIES = 1 + JLT_WITH_LLVM };

#define LIB "'" TEST_BUILD_DIR "'/lib/"

LOOP_TEST(the_exports_are_what_the_header_declares_each_with_a_version, LIBRARIES) {
    const struct library *library = &libraries[_i];
    /* Of the names in a declaration, its own is the first that ( or ; follows. */
    char *declared = test_output("grep -hv '^#' '" TEST_SOURCE_DIR "'/src/%s | tr '\\n' ' ' | "
                                 "grep -oP 'JLT_(HOT_)?API [^(;]*?\\K\\w+(?=[(;])' | sort",
                                 library->header);
    test_assert_contains(declared, "jlt_");
    ck_assert_str_eq(
        test_output("nm -D --defined-only " LIB "%s.so | awk '$2 != \"A\" { print "
                    "sub(/@@%s[0-9.]+$/, \"\", $3) ? $3 : \"unversioned \" $3 }' | sort",
                    library->name, library->version),
        declared);
}

LOOP_TEST(the_soname_carries_the_abi_version, LIBRARIES) {
    test_assert_contains(test_output("readelf -d " LIB "%s.so | grep SONAME", libraries[_i].name),
                         test_format("[%s.so.0]", libraries[_i].name));
}

LOOP_TEST(the_recorder_needs_only_libc, !TEST_SANITIZED) {
    ck_assert_str_eq(test_output("objdump -p " LIB "libjl_timing.so | "
                                 "awk '/NEEDED/ && !/ld-linux/ { print $2 }'"),
                     "libc.so.6\n");
}

/* Visibility does not hide a name from a host that links the archive. */
LOOP_TEST(the_archives_take_no_name_that_a_host_might_use, TEST_SANITIZED ? 0 : LIBRARIES) {
    char *names = test_output("nm -g --defined-only " LIB "%s.a >names && awk '$2 ~ /^[TDBRC]$/ && "
                              "$3 !~ /^(jlt_|julia_.*_semaphore$)/ { print $3 }' names",
                              libraries[_i].name);
    ck_assert_str_eq(names, "");
}

LLVM_TEST(the_llvm_library_holds_no_jit_and_no_ir_reader) {
    test_output("nm -u " LIB "libjl_timing_llvm.a >needs && grep LLVMRunPasses needs");
    ck_assert_str_eq(test_run("grep -E 'LLVMOrc|LLVMParse|LLVMInitialize' needs").out, "");
}
