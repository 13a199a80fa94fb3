/* A mock of Julia's libraries, for versions and builds that the hooks do not fit. */
#include "julia/stock.h"

static test_result record_release(int minor, const char *suffix, const char *llvm,
                                  const char *more) {
    test_write_file("llvm.c", "void LLVMGetValueName2(void) {}\n");
    test_write_file("codegen.c",
                    test_format("#include <stdio.h>\n"
                                "int ijl_ver_major(void) { return 1; }\n"
                                "int ijl_ver_minor(void) { return %d; }\n"
                                "const char *ijl_ver_string(void) { return \"1.%d.0%s\"; }\n"
                                "void jl_init_codegen(void) { puts(\"ready\"); }\n",
                                minor, minor, suffix));
    test_write_file("main.c", "void jl_init_codegen(void);\n"
                              "int main(void) { jl_init_codegen(); return 5; }\n");
    test_output("gcc -shared -fPIC llvm.c -o %s && "
                "gcc -shared -fPIC codegen.c -Wl,--no-as-needed $PWD/%s -o libjulia-codegen.so && "
                "gcc main.c $PWD/libjulia-codegen.so %s -o julia",
                llvm, llvm, more);
    test_result result = test_run("XDG_CACHE_HOME=$PWD/cache " RECORD "-- ./julia");
    ck_assert_int_eq(result.status, 5);
    ck_assert_str_eq(result.out, "ready\n");
    test_assert_contains(result.err, "nothing was recorded");
    return result;
}

static test_result record_mock(int minor, const char *llvm, const char *more) {
    return record_release(minor, "", llvm, more);
}

TIMING_TEST(a_nightly_build_is_not_taken_for_its_release) {
    const char *said = record_release(12, "-DEV.5", "libLLVM.so.18.1jl", "").err;
    test_assert_contains(said, "so the hooks for 1.12 are a guess");
    test_assert_contains(said, "In the self-test, it could not be tried");
}

TIMING_TEST(unknown_versions_are_named_and_julia_runs) {
    const char *said = record_mock(99, "libLLVM-77jl.so", "").err;
    test_assert_contains(said, "Julia 1.99.0 is not a version that jl_timing knows");
    test_assert_contains(said, "LLVM 77 is not a version that jl_timing knows");
}

/* The mock ignores the self-test's script, and fails. */
TIMING_LOOP_TEST(a_version_that_was_only_read_gets_no_hooks_without_a_self_test, 2) {
    int minor = _i ? 13 : 11;
    const char *said = record_mock(minor, _i ? "libLLVM.so.20.1jl" : "libLLVM-16jl.so", "").err;
    test_assert_contains(said, test_format("The hooks for Julia 1.%d.0 have not been run", minor));
    test_assert_contains(said, "for 1.11 and 1.13 only the source was read");
    test_assert_contains(said, "Not covered: collections and Julia's total, inference, codegen, ");
    test_assert_contains(said, "it could not be tried: Julia failed with status 5");
    ck_assert_ptr_null(strstr(said, "to hook"));
    /* That is not remembered, and leaves only the lock. */
    ck_assert_str_eq(test_output("ls -A cache/jl_timing | sed 's/.*[.]//'"), "lock\n");
}

TIMING_TEST(missing_hooks_are_named_and_julia_runs) {
    const char *said = record_mock(12, "libLLVM.so.18.1jl", "").err;
    test_assert_contains(said, "Not covered: inference");
    test_assert_contains(said, "jl_emit_codeinst_to_jit");
    test_assert_contains(said, "Not covered: LLVM's passes");
    test_assert_contains(said, "Not covered: collections");
}

/* The first is as Julia's are. The others load a global at once, loop, and start with a jump. */
TIMING_TEST(an_entry_is_patched_only_if_it_is_as_expected) {
    test_write_file("runtime.s", ".macro function name\n.globl \\name\n.type \\name, @function\n"
                                 "\\name:\n.endm\n"
                                 ".macro end name\nret\n.size \\name, . - \\name\n.endm\n"
                                 "function ijl_invoke\n"
                                 "push %rbp; mov %rsp, %rbp; mov $7, %eax; pop %rbp\n"
                                 "end ijl_invoke\n"
                                 "function ijl_method_def\n"
                                 "mov eight(%rip), %eax\n"
                                 "end ijl_method_def\n"
                                 "function ijl_switch\n"
                                 "mov %edi, %eax; 1: sub $1, %eax; cmp $9, %eax; jg 1b\n"
                                 "end ijl_switch\n"
                                 "function _jl_mutex_wait\n"
                                 "jmp 1f; nop; nop; nop; nop; 1: mov $10, %eax\n"
                                 "end _jl_mutex_wait\n"
                                 "eight: .long 8\n"
                                 ".section .note.GNU-stack\n");
    test_write_file(
        "calls.c",
        "#include <stdio.h>\n"
        "int ijl_invoke(int), ijl_method_def(int), ijl_switch(int), _jl_mutex_wait(int);\n"
        "__attribute__((destructor)) static void call(void) {\n"
        "    int (*all[])(int) = {ijl_invoke, ijl_method_def, ijl_switch, _jl_mutex_wait};\n"
        "    for (int i = 0; i < 4; i++)\n"
        "        fprintf(stderr, \"%d:%02x \", all[i](12), *(unsigned char *)all[i]);\n"
        "}\n");
    test_output("gcc -shared runtime.s -o libjulia-internal.so");
    const char *said =
        record_mock(12, "libLLVM.so.18.1jl", "-fPIC calls.c ./libjulia-internal.so").err;
    test_assert_contains(said, "7:e9 8:8b 9:89 10:eb ");
    test_assert_contains(said,
                         "Not covered: defining methods. In this build of Julia, "
                         "jl_method_def does not start with the instructions that we expect.");
    test_assert_contains(said, "jl_switch does not start");
    test_assert_contains(said, "_jl_mutex_wait does not start");
    ck_assert_ptr_null(strstr(said, "jl_invoke"));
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
    ck_assert_ptr_null(strstr(maps, "libjl_timing_hooks.so"));
    ck_assert_str_eq(test_output("ls -A | grep -c 'csv\\|jlt' || true"), "0\n");
}
