#include "views/scene.h"

static void compile(const char *instance, jlt_reason reason, const char *trigger) {
    jlt_block block = scene_open("COMPILE", "compile", instance);
    jlt_compile_set_cause(scene_subject(instance), reason, NULL,
                          trigger ? scene_subject(trigger) : JLT_NO_SUBJECT, "top.jl", 9);
    jlt_compile_set_ir_size(scene_subject(instance), 1200, 34);
    scene_spend("LLVM_OPT", "GVNPass", instance, 3 * MS);
    jlt_block_end(block);
}

/* As stock Julia does it: inference nests, and the trigger is the entry point. */
static void record_calls(void) {
    scene_begin();
    jlt_block entry = scene_open("INFERENCE", "infer", "Main.entry()");
    scene_open("INFERENCE", "infer", "Main.inlined(Int64)");
    scene_spend("INFERENCE", "infer", "Main.leaf(Int64, Bool)", MS);
    jlt_block_end(entry);
    compile("Main.leaf(Int64, Bool)", JLT_REASON_FIRST_CALL, "Main.entry()");
    compile("Main.entry()", JLT_REASON_DISPATCH, NULL);
    compile("Main.leaf(Float64)", JLT_REASON_DISPATCH, "Main.leaf(Int64, Bool)");
    compile("Main.reentry()", JLT_REASON_DISPATCH, "Main.reentry()");
    scene_end();
}

static const char *chain_of(const char *name) {
    return scene_json(test_format(WHY "'%s' p.jlt", name),
                      "' > '.join(r['instance'] for r in d['chain'])");
}

TIMING_TEST(the_chain_follows_triggers_and_nesting) {
    record_calls();
    ck_assert_str_eq(chain_of("Main.leaf(Float64)"), "Main.entry() > Main.inlined(Int64) > "
                                                     "Main.leaf(Int64, Bool) > Main.leaf(Float64)");
    ck_assert_str_eq(chain_of("inlined"), "Main.entry() > Main.inlined(Int64)");
    ck_assert_str_eq(chain_of("reentry"), "Main.reentry()");
}

TIMING_TEST(it_gives_the_reason_then_phases_and_passes) {
    record_calls();
    const char *text = scene_words(WHY "'leaf(Int64, Bool)' p.jlt");
    test_assert_contains(text, "Defined at src/model.jl:7. Takes 4.00 ms (30.8%). One of 2 ");
    test_assert_contains(text, "Compiled in 3.00 ms. Reason: first call, needed by Main.entry(), "
                               "at top.jl:9. IR: 1,200 instructions, 34 after optimisation.");
    test_assert_contains(text, "Its phases 3.00 ms 75.0% 1 LLVM_OPT 1.00 ms 25.0% 1 INFERENCE");
    test_assert_contains(text, "Its passes 3.00 ms 75.0% 1 GVNPass (LLVM_OPT)");
    test_assert_contains(scene_words(WHY "inlined p.jlt"), "no compile of its own");
}

/* The compiles of the leaves lie in their entry point, and not in the caller that needed them. */
static void record_entry_point(const char *name, const char *leaf, int leaves) {
    jlt_block entry = scene_open("INFERENCE", "infer", test_format("%s()", name));
    jlt_block middle = scene_open("INFERENCE", "infer", test_format("middle(%s)", name));
    scene_wait(MS);
    for (int i = 0; i < leaves; i++)
        scene_spend("INFERENCE", "infer", test_format("%s(%d)", leaf, i), MS);
    scene_spend("GC", "collect", "[collections]", MS);
    jlt_block_end(middle);
    for (int i = 0; i < leaves; i++)
        compile(test_format("%s(%d)", leaf, i), JLT_REASON_FIRST_CALL, NULL);
    jlt_block_end(entry);
}

TIMING_TEST(what_an_entry_point_pulls_in_is_named_at_any_depth) {
    scene_begin();
    record_entry_point("first", "print", 7);
    record_entry_point("second", "solve", 6);
    record_entry_point("minor", "add", 1);
    scene_end();
    ck_assert_str_eq(
        scene_json(WHY "'first()' p.jlt",
                   "[(r['method'], r['instances'], r['self_ns']) for r in d['pulled_in']]"),
        "[('print', 7, 28000000), ('middle', 1, 1000000)]");
    ck_assert_str_eq(scene_json(WHY "'print(0)' p.jlt", "d['pulled_in']"), "[]");
    const char *text = scene_words(REPORT "p.jlt");
    test_assert_contains(text,
                         "first() (model.jl:7) pulls in the most: 29.0 ms (46.8%) with its "
                         "callees. The costliest of them is print: 28.0 ms in 7 specialisations. "
                         "* second() (model.jl:7) takes 25.0 ms (40.3%) with its callees. The "
                         "costliest of them is solve: 24.0 ms in 6 specialisations. self ");
}

TIMING_TEST(a_csv_has_phases_but_no_chain) {
    record_calls();
    const char *text = scene_words(WHY "Bool p.csv");
    test_assert_contains(text, "Its phases 3.00 ms");
    test_assert_contains(text, "no nesting, causes");
    ck_assert_ptr_null(strstr(text, "Chain"));
}

TIMING_TEST(names_are_forgiving) {
    record_calls();
    const char *ways[] = {"leaf(int64,bool)", "leaf(::Int64, ::Bool)", "Main.le...Bool)", "bool"};
    for (int i = 0; i < 4; i++)
        ck_assert_str_eq(test_output(WHY "'%s' p.jlt | head -1", ways[i]),
                         "Main.leaf(Int64, Bool)\n");
    ck_assert_str_eq(test_output(WHY "entry p.jlt | head -1"), "Main.entry()\n");
}

TIMING_TEST(an_unclear_name_gets_candidates) {
    record_calls();
    test_result result = test_run(WHY "leaf p.jlt");
    ck_assert_int_eq(result.status, 1);
    ck_assert_str_eq(result.out, "");
    test_assert_contains(result.err, "fits 2 instances");
    test_assert_contains(result.err, "4.00 ms  Main.leaf(Int64, Bool)\n    3.00 ms  Main.leaf(F");
    result = test_run(WHY "inlnied p.jlt");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "nearest:\n       0 ns  Main.inlined(Int64)\n");
    test_assert_contains(test_run(WHY "zzzzzz p.jlt").err, "'jlt report --by instance' lists them");
}

TIMING_TEST(a_long_chain_keeps_both_ends) {
    scene_begin();
    jlt_block first = scene_open("A", "a", "f(0)");
    for (int i = 1; i < 1000; i++)
        scene_open("A", "a", test_format("f(%d)", i));
    scene_wait(MS);
    jlt_block_end(first);
    scene_end();
    test_assert_contains(scene_words(WHY "'f(999)' p.jlt"),
                         "f(9) model.jl:7 (980 more) 1.00 ms f(990) ");
}
