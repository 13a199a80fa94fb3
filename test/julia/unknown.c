/* A mock of Julia's libraries, for versions and builds that the hooks do not fit. */
#include "julia/stock.h"

static test_result record_mock(int minor, const char *llvm) {
    test_write_file("llvm.c", "void LLVMGetValueName2(void) {}\n");
    test_write_file("codegen.c",
                    test_format("#include <stdio.h>\n"
                                "int ijl_ver_major(void) { return 1; }\n"
                                "int ijl_ver_minor(void) { return %d; }\n"
                                "const char *ijl_ver_string(void) { return \"1.%d.0\"; }\n"
                                "void jl_init_codegen(void) { puts(\"ready\"); }\n",
                                minor, minor));
    test_write_file("main.c", "void jl_init_codegen(void);\n"
                              "int main(void) { jl_init_codegen(); return 5; }\n");
    test_output("gcc -shared -fPIC llvm.c -o %s && "
                "gcc -shared -fPIC codegen.c -Wl,--no-as-needed ./%s -o libjulia-codegen.so && "
                "gcc main.c ./libjulia-codegen.so -o julia",
                llvm, llvm);
    test_result result = test_run(RECORD "-- ./julia");
    ck_assert_int_eq(result.status, 5);
    ck_assert_str_eq(result.out, "ready\n");
    test_assert_contains(result.err, "nothing was recorded");
    return result;
}

TIMING_TEST(unknown_versions_are_named_and_julia_runs) {
    const char *said = record_mock(99, "libLLVM-77jl.so").err;
    test_assert_contains(said, "Julia 1.99.0 is not a version that jl_timing knows");
    test_assert_contains(said, "LLVM 77 is not a version that jl_timing knows");
}

TIMING_TEST(missing_hooks_are_named_and_julia_runs) {
    const char *said = record_mock(12, "libLLVM.so.18.1jl").err;
    test_assert_contains(said, "Not covered: inference");
    test_assert_contains(said, "jl_emit_codeinst_to_jit");
    test_assert_contains(said, "Not covered: LLVM's passes");
    test_assert_contains(said, "Not covered: collections");
}

/* Julia compiles a macro without inferring it. */
TIMING_TEST(a_hook_that_never_fires_is_named) {
    test_result result = test_run(RECORD "-- %s -e 'macro m(x) end; @m 1'", stock_julia(CURRENT));
    ck_assert_int_eq(result.status, 0);
    test_assert_contains(result.err, "The hook for inference never fired");
    ck_assert_ptr_null(strstr(result.err, "The hook for codegen"));
}

TIMING_TEST(other_programs_load_nothing_and_write_nothing) {
    const char *maps =
        test_output("JL_TIMING_CSV=t.csv JL_TIMING_PROFILE=p.jlt LD_PRELOAD=" TEST_BUILD_DIR
                    "/lib/jl_timing/libjl_timing_preload.so cat /proc/self/maps");
    test_assert_contains(maps, "libjl_timing_preload.so");
    ck_assert_ptr_null(strstr(maps, "libjl_timing_julia.so"));
    ck_assert_str_eq(test_output("ls -A | grep -c 'csv\\|jlt' || true"), "0\n");
}
