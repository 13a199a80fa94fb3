/* What the timed calls and `jlt opt` put in a profile beside the spans. */
#include "pipeline/fixture.h"
#include "support/profile.h"

#define VERSION test_output(TEST_LLVM_BINDIR "/llvm-config --version")

#define TWICE(linkage, name)                                                                       \
    "define " linkage " i32 @" name "(i32 %x) {\n"                                                 \
    "  %same = add i32 %x, 0\n"                                                                    \
    "  %twice = add i32 %same, %same\n"                                                            \
    "  ret i32 %twice\n"                                                                           \
    "}\n"

/* The helper is inlined and deleted. The two constructors demangle alike. */
static const char program[] = "define i32 @main(i32 %x) {\n"
                              "  %y = call i32 @helper(i32 %x)\n"
                              "  %z = call i32 @elsewhere(i32 %y)\n"
                              "  ret i32 %z\n"
                              "}\n"
                              "declare i32 @elsewhere(i32)\n" TWICE("internal", "helper")
                                  TWICE("", "_ZN1AC1Ei") TWICE("", "_ZN1AC2Ei");

TIMING_TEST(opt_records_llvm_and_the_size_of_each_function) {
    test_write_file("in.ll", program);
    test_output(OPT "--profile t.jlt in.ll");
    ck_assert_str_eq(test_profile_facts("t.jlt", "llvm"), VERSION);
    ck_assert_str_eq(test_profile_facts("t.jlt", "pipeline"), "default<O2>\n");
    ck_assert_str_eq(test_profile_sizes("t.jlt"),
                     "[module in.ll]: 12 -> 7\nmain: 3 -> 3\nhelper: 3 -> 0\nA::A(int): 6 -> 4\n");
}
END_TEST

TIMING_TEST(a_module_of_one_function_has_both_sizes) {
    test_write_file("in.ll", TWICE("", "only"));
    test_output(OPT "--passes instsimplify --profile t.jlt in.ll");
    ck_assert_str_eq(test_profile_facts("t.jlt", "pipeline"), "instsimplify\n");
    ck_assert_str_eq(test_profile_sizes("t.jlt"), "[module in.ll]: 3 -> 2\nonly: 3 -> 2\n");
}
END_TEST

TIMING_TEST(refused_input_still_has_its_facts) {
    test_write_file("in.ll", "oops");
    ck_assert_int_eq(test_run(OPT "-O1 --profile t.jlt in.ll").status, 1);
    ck_assert_str_eq(test_profile_facts("t.jlt", "llvm"), VERSION);
    ck_assert_str_eq(test_profile_facts("t.jlt", "pipeline"), "default<O1>\n");
    ck_assert_str_eq(test_profile_sizes("t.jlt"), "[module in.ll]: ?\n");
}
END_TEST

TIMING_TEST(a_host_that_changes_two_lines_gets_facts_and_sizes) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    unit u = unit_parse(TWICE("", "only"));
    unit_optimise(&u, "instsimplify");
    unit_emit(&u);
    unit_free(&u);
    ck_assert_int_eq(jlt_finish(), 0);
    ck_assert_str_eq(test_profile_facts("t.jlt", "llvm"), VERSION);
    ck_assert_str_eq(test_profile_sizes("t.jlt"), "only: 3 -> 2\n");
}
END_TEST

TIMING_TEST(several_pipelines_make_one_compile_of_a_named_instance) {
    static const char *const pipelines[] = {"instsimplify", "default<O2>", "instsimplify"};
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    jlt_subject subject = jlt_subject_intern("f(Int32)", "f", NULL, 0);
    unit u = unit_parse(program);
    {
        JL_TIMING_ON(COMPILE, compile, subject);
        for (size_t i = 0; i < sizeof pipelines / sizeof *pipelines; i++)
            ck_assert(
                !jlt_llvm_run_passes_as(subject, u.module, pipelines[i], u.machine, u.options));
    }
    unit_free(&u);
    ck_assert_int_eq(jlt_finish(), 0);
    ck_assert_str_eq(test_profile_facts("t.jlt", "pipeline"), "instsimplify\ndefault<O2>\n");
    ck_assert_str_eq(test_profile_sizes("t.jlt"), "f(Int32): 12 -> 7\n");
}
END_TEST
