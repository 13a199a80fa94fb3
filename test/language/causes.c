/* What `jlt run` puts in a profile beside the spans. */
#include "language/language.h"
#include "support/profile.h"

static char *causes(const char *options, const char *text) {
    test_write_file("p.jl", text);
    test_output(RUN " %s --profile t.jlt p.jl", options);
    return test_profile_causes("t.jlt");
}

TIMING_TEST(facts_are_there_once_even_with_no_compile) {
    static const char *const programs[] = {"", "f(x) = x\nf(1)\nf(2.0)"};
    for (int i = 0; i < 2; i++) {
        causes("-O1", programs[i]);
        ck_assert_str_eq(test_profile_facts("t.jlt", "pipeline"), "default<O1>\n");
        ck_assert_str_eq(test_profile_facts("t.jlt", "llvm"),
                         test_output(TEST_LLVM_BINDIR "/llvm-config --version"));
    }
}
END_TEST

TIMING_TEST(a_known_call_names_its_caller_even_when_that_is_inlined) {
    ck_assert_str_eq(causes("", "@noinline leaf(x) = x\n"
                                "@inline middle(x) = leaf(x)\n"
                                "function top(x)\n"
                                "    y = x + 1\n"
                                "    middle(y)\n"
                                "end\n"
                                "top(1)\n"),
                     "Main.top(Int64): first call from [file p.jl] at p.jl:7\n"
                     "Main.middle(Int64): first call from Main.top(Int64) at p.jl:5\n"
                     "Main.leaf(Int64): first call from Main.middle(Int64) at p.jl:2\n");
}
END_TEST

TIMING_TEST(dispatch_names_the_instance_that_was_running) {
    ck_assert_str_eq(causes("", "g = 1\n"
                                "leaf(x) = x\n"
                                "@noinline reader() = leaf(g)\n"
                                "for i in 1:2\n"
                                "    reader()\n"
                                "    global g = 2.5\n"
                                "end\n"),
                     "Main.top-level scope at line 4: first call from [file p.jl] at p.jl:4\n"
                     "Main.reader(): first call from Main.top-level scope at line 4 at p.jl:5\n"
                     "Main.leaf(Int64): dispatch from Main.reader() at p.jl:3\n"
                     "Main.leaf(Float64): dispatch from Main.reader() at p.jl:3\n");
}
END_TEST

TIMING_TEST(a_recompile_names_the_definition_that_forced_it) {
    ck_assert_str_eq(causes("", "leaf(x) = 1\n"
                                "top(x) = leaf(x)\n"
                                "top(1)\n"
                                "leaf(x::Int64) = 2\n"
                                "top(1)\n"
                                "leaf(1.5)\n"),
                     "Main.top(Int64): first call from [file p.jl] at p.jl:3\n"
                     "Main.leaf(Int64): first call from Main.top(Int64) at p.jl:2\n"
                     "Main.top(Int64): invalidated from [file p.jl] at p.jl:5, "
                     "Main.leaf(::Int64) defined at p.jl:4\n"
                     "Main.leaf(Int64): invalidated from Main.top(Int64) at p.jl:2, "
                     "Main.leaf(::Int64) defined at p.jl:4\n"
                     "Main.leaf(Float64): first call from [file p.jl] at p.jl:6\n");
}
END_TEST

TIMING_TEST(every_compile_has_a_cause_and_a_size) {
    const char *program = test_read_file(PROGRAMS "/specialize.jl");
    ck_assert_ptr_null(strstr(causes("--passes verify,verify", program), "unknown"));
    test_write_file("idle", test_profile_sizes("t.jlt"));
    causes("-O2", program);
    test_write_file("optimised", test_profile_sizes("t.jlt"));
    ck_assert_str_eq(test_output("grep -cE ': ([1-9][0-9]*) -> \\1$' idle"), "14\n");
    ck_assert_str_eq(test_output("sed 's/ -> .*//' idle"),
                     test_output("sed 's/ -> .*//' optimised"));
    test_output("awk '/^Main.square.Int64/ { smaller = $4 > 0 && $4 < $2 } "
                "END { exit !smaller }' optimised");
}
END_TEST
