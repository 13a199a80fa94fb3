#include "views/scene.h"

/* Ten instances of f at 2 ms, each with a callee at 6 ms and a collection; then h at 10 ms. */
static void record_family(void) {
    scene_begin();
    for (int i = 0; i < 10; i++) {
        jlt_block f = scene_open("INFERENCE", "infer", test_format("M.f(Val{%d})", i));
        scene_wait(2 * MS);
        scene_spend("LLVM_OPT", "GVNPass", test_format("M.g(Val{%d})", i), 6 * MS);
        scene_spend("GC", "during compile", "[collections]", MS);
        jlt_block_end(f);
    }
    scene_spend("LLVM_OPT", "SROAPass", "M.h()", 10 * MS);
    scene_end();
}

TIMING_TEST(the_first_lines_name_the_method_that_pulls_in_the_time) {
    record_family();
    test_assert_contains(scene_words(REPORT "p.jlt | head -5"),
                         "p.jlt: 100 ms in timed blocks, 21 instances of 3 methods * M.f "
                         "(model.jl:7) has 10 specialisations. With the callees that they pull in, "
                         "they take 80.0 ms (80.0%).");
}

TIMING_TEST(every_ranking_sums_to_the_whole) {
    record_family();
    ck_assert_str_eq(scene_json(REPORT "--top 1 p.jlt",
                                "{sum(r['self_ns'] for r in d[k]) for k in "
                                "('methods', 'subsystems', 'instances', 'passes', 'cells')}"),
                     "{100000000}");
    const char *groups[] = {"instance", "method", "pass", "subsystem", "cell"};
    for (int i = 0; i < 5; i++)
        ck_assert_str_eq(scene_json(test_format(REPORT "--by %s --top 2 p.jlt", groups[i]),
                                    "len(d), sum(r['self_ns'] for r in d)"),
                         "3 100000000");
}

TIMING_TEST(the_csv_of_methods_is_exact) {
    record_family();
    ck_assert_str_eq(test_output(REPORT "--by method --sort total --top 2 --format csv p.jlt"),
                     "self_ns,share,with_callees_ns,instances,count,method,file,line\n"
                     "20000000,0.200000,80000000,10,10,M.f,src/model.jl,7\n"
                     "60000000,0.600000,60000000,10,10,M.g,src/model.jl,7\n"
                     "20000000,0.200000,,2,11,[other],,\n");
}

TIMING_TEST(match_tries_instances_then_zones_then_files) {
    record_family();
    test_assert_contains(scene_words(REPORT "--by pass --match m.G p.jlt"),
                         "Only instances that contain 'm.G': 60.0 ms (60.0%)");
    ck_assert_str_eq(scene_json(REPORT "--by instance --match sroa p.jlt",
                                "[(r['instance'], r['with_callees_ns']) for r in d]"),
                     "[('M.h()', None)]");
    test_assert_contains(scene_words(REPORT "--match model.jl p.jlt"), "Only files");
    test_assert_contains(scene_words(REPORT "--match nothing p.jlt"),
                         "No instance, zone or file contains 'nothing'.");
}

TIMING_TEST(match_on_a_file_has_its_instances_as_well_as_its_statements) {
    scene_begin();
    scene_spend("LOWERING", "lower", "[source model.jl:7]", MS);
    scene_spend("LLVM_OPT", "ModelPass", "M.f()", 3 * MS);
    scene_end();
    test_assert_contains(scene_words(REPORT "--match model.jl p.jlt"),
                         "Only files that contain 'model.jl': 4.00 ms");
    test_assert_contains(scene_words(REPORT "--match model.jl:7 p.jlt"),
                         "Only instances that contain 'model.jl:7': 1.00 ms");
    test_assert_contains(scene_words(REPORT "--match model p.jlt"),
                         "Only zones that contain 'model': 3.00 ms");
}

TIMING_TEST(a_csv_gives_the_same_sums_and_says_what_it_lacks) {
    record_family();
    ck_assert_str_eq(test_output(REPORT "--by cell --format csv p.csv"),
                     test_output(REPORT "--by cell --format csv p.jlt"));
    const char *text = scene_words(REPORT "p.csv");
    test_assert_contains(text, "M.g (model.jl:7) has 10 specialisations. They take 60.0 ms");
    test_assert_contains(text, "p.csv is a CSV, which has no nesting");
    ck_assert_ptr_null(strstr(text, "with callees"));
    test_assert_contains(test_run(REPORT "--format json p.csv").err, "has no nesting");
    ck_assert_int_eq(test_run(REPORT "--sort total p.csv").status, 1);
}

TIMING_TEST(what_several_files_repeat_is_priced) {
    record_family();
    test_assert_contains(scene_words("cp p.jlt q.jlt && " REPORT "p.jlt q.jlt"),
                         "Compiling 21 instances again in other files takes 90.0 ms (45.0%). The "
                         "costliest is M.h(), in 2 files.");
}

static void compile(const char *instance, uint64_t size, uint64_t ns) {
    jlt_block block = scene_open("COMPILE", "compile", instance);
    jlt_compile_set_ir_size(scene_subject(instance), size / 2, size);
    scene_spend("LLVM_OPT", "GVNPass", instance, ns);
    jlt_block_end(block);
}

TIMING_TEST(a_cell_is_out_of_line_for_its_size_and_not_for_being_large) {
    scene_begin();
    for (int i = 1; i <= 6; i++)
        compile(test_format("usual%d()", i), 1000ULL * i, MS * i);
    compile("large()", 200000, 200 * MS);
    compile("tiny()", 2, MS);
    compile("odd()", 8000, 80 * MS);
    scene_end();
    const char *rows = "[(r['instance'], r['zone'], r['usual_ns']) for r in d['outliers']]";
    ck_assert_str_eq(scene_json(REPORT "p.jlt", rows), "[('odd()', 'GVNPass', 8000000)]");
    ck_assert_str_eq(scene_json(REPORT "--match odd p.jlt", rows),
                     "[('odd()', 'GVNPass', 8000000)]");
    test_assert_contains(scene_words(REPORT "p.jlt"), "on odd(), where 8.00 ms is usual");
}

TIMING_TEST(a_recompile_is_listed_with_its_cause) {
    scene_begin();
    compile("f()", 10, MS);
    compile("once()", 10, MS);
    jlt_block block = scene_open("COMPILE", "compile", "f()");
    jlt_compile_set_cause(scene_subject("f()"), JLT_REASON_INVALIDATED, "g at a.jl:3", 0, NULL, 0);
    scene_wait(3 * MS);
    jlt_block_end(block);
    scene_end();
    ck_assert_str_eq(scene_json(REPORT "p.jlt", "[list(r.values()) for r in d['recompiled']]"),
                     "[[3000000, 0.6, 1, 'g at a.jl:3', 'f()']]");
}

TIMING_TEST(open_blocks_are_listed_with_the_age_that_the_profile_proves) {
    scene_begin();
    jlt_block block = scene_open("LLVM_OPT", "GVNPass", "slow()");
    /* A copy is what a killed process would have left. */
    const char *report_of_copy = "cp p.jlt q.jlt && " REPORT "q.jlt";
    test_assert_contains(scene_words(report_of_copy),
                         "The profile ends after at least 0 ns in GVNPass on slow(). ");
    scene_spend("LLVM_ANALYSIS", "AAManager", "slow()", 5 * MS);
    const char *text = scene_words(report_of_copy);
    test_assert_contains(text,
                         "at least 5.00 ms in GVNPass on slow(). No ranking counts that time.");
    test_assert_contains(text, "Blocks still open 5.00 ms ");
    jlt_block_end(block);
    scene_end();
}

TIMING_TEST(watch_follows_a_profile_until_it_is_finished) {
    scene_begin();
    jlt_block block = scene_open("LLVM_OPT", "GVNPass", "slow()");
    /* NOLINTNEXTLINE(bugprone-command-processor): tests are written as shell commands */
    FILE *watch = popen(REPORT "--watch p.jlt 2>/dev/null", "r");
    ck_assert_ptr_nonnull(watch);
    char line[256];
    while (fgets(line, sizeof line, watch) && !strstr(line, " in GVNPass on slow()"))
        ;
    ck_assert(!feof(watch));
    scene_wait(42 * MS);
    jlt_block_end(block);
    scene_end();
    bool seen = false;
    while (fgets(line, sizeof line, watch))
        seen |= strstr(line, "42.0 ms in timed blocks") != NULL;
    ck_assert(seen);
    ck_assert_int_eq(pclose(watch), 0);
}

LLVM_TEST(a_clang_build_shows_its_headers_and_its_slowest_file) {
    test_write_file("big.h", "#include <map>\n#include <string>\n");
    test_write_file("a.cpp", "#include \"big.h\"\nstd::map<int, std::string> a;\n");
    test_write_file("b.cpp", "int b;\n");
    test_output(TEST_LLVM_BINDIR "/clang++ -ftime-trace -c a.cpp b.cpp");
    const char *text = scene_words(REPORT "a.json b.json");
    test_assert_contains(text, "The costliest header is big.h: ");
    test_assert_contains(text, "The slowest file is a.cpp: ");
    test_assert_contains(text, "A clang trace has no causes");
    test_assert_contains(scene_words("cp a.json c.json; " REPORT "a.json b.json c.json"),
                         "The slowest file is a.cpp, compiled 2 times: ");
    ck_assert_str_eq(scene_json(WHY "'header big.h' a.json", "[r['instance'] for r in d['chain']]"),
                     "['[module a.cpp]', '[header big.h]']");
}

TIMING_TEST(a_redefined_instance_is_one_specialisation) {
    scene_begin();
    const char *instances[] = {"f(Int)", "f(Int)", "f(Bool)", "f(Int)"};
    for (int i = 0; i < 4; i++) {
        JL_TIMING_ON(COMPILE, compile, jlt_subject_intern(instances[i], "f", "f.jl", i + 1));
        scene_wait(MS);
    }
    scene_end();
    ck_assert_str_eq(scene_json(REPORT "--by method p.jlt", "[r['instances'] for r in d]"), "[2]");
    test_assert_contains(scene_words(WHY "'f(Int)' p.jlt"), "One of 2 specialisations");
}

TEST(wrong_values_are_wrong_usage) {
    const char *commands[] = {"report --by x f",
                              "report --top 0 f",
                              "report --top -1 f",
                              "report --top 3x f",
                              "report --format x f",
                              "report --sort x f",
                              "hist f",
                              "why f"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        ck_assert_int_eq(test_run(TEST_JLT " %s", commands[i]).status, 2);
}
