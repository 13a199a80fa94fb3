#include "views/scene.h"

static char *long_name(const char *middle) {
    return test_format("Main.long(%0200d, %s, %0200d)", 1, middle, 2);
}

static void record_names(void) {
    scene_begin();
    scene_spend("LLVM_OPT", "GVNPass", "Main.leaf(Int64)", 9 * MS);
    scene_spend("LLVM_OPT", "GVNPass", "Main.leaf(Bool)", 2 * MS);
    scene_spend("LLVM_EMIT", "Greedy", "Main.leaf(Bool)", 3 * MS);
    scene_spend("LLVM_EMIT", "Greedy", "Main.leaf(Int64)", MS);
    scene_spend("LLVM_EMIT", "pipeline", "Main.tab\t(Int64...)", 2 * MS);
    scene_spend("LLVM_OPT", "GVNPass", long_name("A"), 2 * MS);
    scene_spend("LLVM_OPT", "GVNPass", long_name("B"), MS);
    scene_spend("PARSING", "Source", "[header a.h]", MS);
    scene_spend("PARSING", "Source", "[header data.h]", MS);
    scene_end();
}

static const struct {
    const char *printed, *instance;
} names[] = {
    {"Main.leaf", "Main.leaf(Int64)"},
    {"Greedy", "Main.leaf(Bool)"},
    {"Greedy (LLVM_EMIT)", "Main.leaf(Bool)"},
    {"LLVM_OPT", "Main.leaf(Int64)"},
    {"GVNPass on Main.leaf(Bool)", "Main.leaf(Bool)"},
    {"LLVM_EMIT pipeline on Main.tab\\x09(In...4...)", "Main.tab\\x09(Int64...)"},
    {"Main.tab\\x09(Int64...)", "Main.tab\\x09(Int64...)"},
    {"Main.long(000...0002)", "01, A, 00"},
    {"a.h", "[header a.h]"},
    {"model.jl:7", "Main.leaf(Int64)"},
};

TIMING_LOOP_TEST(why_takes_any_name_that_a_report_prints, sizeof names / sizeof *names) {
    record_names();
    test_assert_contains(test_output(WHY "'%s' p.jlt 2>/dev/null | head -1", names[_i].printed),
                         names[_i].instance);
}
END_TEST

TIMING_TEST(why_says_that_it_chose_among_instances) {
    record_names();
    test_result result = test_run(WHY "Main.leaf p.jlt");
    ck_assert_int_eq(result.status, 0);
    test_assert_contains(result.err, "stands for 2 instances");
    test_assert_contains(result.err, "5.00 ms  Main.leaf(Bool)\n");
}
END_TEST

TIMING_TEST(a_profile_loses_its_inline_namespaces_as_a_trace_does) {
    scene_begin();
    scene_spend("INSTANTIATION", "InstantiateFunction", "lib::twice", MS);
    scene_spend("LLVM_OPT", "GVNPass", "lib::v2::twice(int)", MS);
    scene_spend("LLVM_OPT", "GVNPass", "lib::v2::other(int)", MS);
    scene_end();
    const char *report = test_output(REPORT "--by method p.jlt");
    test_assert_contains(report, "lib::other");
    ck_assert_ptr_null(strstr(report, "v2"));
}
END_TEST
