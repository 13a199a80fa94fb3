/* The page says what jlt report and jlt why say. page_report.js compares them. */
#include "export/fixture.h"

static void compare(const char *scenario, const char *inputs) {
    const char *command =
        browser_command("page_report.js", test_format("%s " TEST_JLT " %s", scenario, inputs));
    test_output(EXPORT "html -o t.html %s", inputs);
    test_output("%s", command);
}

TIMING_TEST(the_page_of_julia_has_the_figures_of_the_report) {
    test_output("cat >s.jl <<'EOF'\n"
                "weight(x) = 1\n"
                "@noinline total(v) = sum(weight, v)\n"
                "outer(v) = string(total(v))\n"
                "outer([1, 2])\n"
                "weight(x::Int) = 2\n"
                "outer([1, 2])\n"
                "@noinline twice(x) = 2x\n"
                "twice(1)\n"
                "@noinline twice(x) = x + x\n"
                "twice(1)\n"
                "@noinline power(::Val{N}) where N = ntuple(identity, Val(N))\n"
                "function every()\n"
                "    for n in 1:12 power(Val(n)) end\n"
                "end\n"
                "every()\n"
                "EOF");
    test_output(TEST_JLT " record --profile t.jlt -- %s --startup-file=no s.jl 2>&1",
                test_julia_path(false));
    compare("julia", "t.jlt");
}

TIMING_TEST(the_page_of_a_build_has_the_figures_of_the_report) {
    test_need_program("clang++");
    test_need_program("make");
    test_output("echo '#include <vector>' >lib.h && for f in a b; do "
                "echo '#include \"lib.h\"\nvoid '$f'(std::vector<int> &v) { v.push_back(1); }' "
                ">$f.cpp; done && MAKEFLAGS= " TEST_JLT
                " record --profile t.jlt -- make CXX=clang++ CXXFLAGS=-O1 a.o b.o 2>&1");
    compare("build", "t.jlt");
}

TEST(the_page_of_traces_has_the_figures_of_the_report) {
    compare("traces", TEST_SOURCE_DIR "/test/import/fixtures");
}
