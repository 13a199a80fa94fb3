/* The stub and the hooks as they are installed, in stand-ins for clang, lld and Julia. */
#include "hooks/cpu/cpu.h"
#include "hooks/julia/groups.h"
#include "support/test.h"

#include <stdlib.h>

#define STAND_IN TEST_SOURCE_DIR "/test/cpu/stand_in/"
#define PRIVATE_LIB TEST_BUILD_DIR "/lib/jl_timing"
#define CC TEST_CC " -fno-sanitize=all -O1 -fPIC -Wl,--no-as-needed,-rpath,\"$PWD\" -L. "

/* It links the stub, since LD_PRELOAD would also reach an emulator. */
static const char *run(const char *program, const char *library) {
    test_write_file("main.c", test_format("void work_as(const char *);\n"
                                          "int main(void) { work_as(\"%s\"); }\n",
                                          program));
    test_output(CC "-shared " STAND_IN "llvm.c -o libLLVM.so && " CC "-shared " STAND_IN
                   "user.c -o lib%2$s.so -lLLVM && " CC "main.c -o %1$s -L" PRIVATE_LIB
                   " -Wl,-rpath," PRIVATE_LIB " -ljl_timing_preload -l%2$s -lLLVM",
                program, library);
    return test_output("JL_TIMING_CSV=t.csv JL_TIMING_PROFILE=t.jlt " TEST_EMULATOR "./%s",
                       program);
}

static void assert_row(const char *instance, const char *subsystem_and_zone) {
    test_output("grep -F '%s' t.csv | grep -F ',%s,1,' || { cat t.csv >&2; false; }", instance,
                subsystem_and_zone);
}

#define HOST_TEST(name) TIMING_LOOP_TEST(name, !cpu_lacks_hooks)

HOST_TEST(clangs_details_and_passes_are_recorded) {
    ck_assert_str_eq(run("clang", "clang-cpp"), "1 deleted\n");
    assert_row("twice<int>", "INSTANTIATION,InstantiateFunction");
    assert_row("square(int)", "LLVM_OPT,SROAPass");
}

HOST_TEST(llds_hooked_method_still_returns_its_object) {
    ck_assert_str_eq(run("lld", "lld"), "lld analysed unit with room for 4\n");
    assert_row("square(int)", "LLVM_OPT,SROAPass");
}

/* The stand-in can run no script, so it poses as the self-test's child, which gets its hooks. */
HOST_TEST(julias_hooked_back_end_still_returns_its_object) {
    setenv("JL_TIMING_SELF_TEST_GROUPS", test_format("%u", ALL_GROUPS), 1);
    ck_assert_str_eq(run("julia", "julia-codegen"), "started\nthe JIT compiled unit\n");
    assert_row("[module unit]", "LLVM_OPT,SROAPass");
    test_output("grep -F '[module unit]' t.csv | grep ,LLVM_EMIT,");
    test_output("grep -q 'Not covered: defining methods.*jl_method_def is missing' t.jlt");
}

TIMING_LOOP_TEST(without_hooks_for_the_cpu_a_host_runs_and_its_profile_says_so, !!cpu_lacks_hooks) {
    ck_assert_str_eq(run("clang", "clang-cpp"), "0 deleted\n");
    test_assert_contains(test_output(TEST_JLT " report t.jlt 2>&1 | xargs"),
                         "no hooks for this CPU");
    ck_assert_str_eq(run("julia", "julia-codegen"), "started\nthe JIT compiled unit\n");
    test_output("grep -q 'the hooks need x86-64 or AArch64' t*.jlt");
}
