#include "analysis/build/paths.h"
#include "analysis/report/report.h"
#include "views/build_scene.h"

#include <pthread.h>

#define SYSTEM "/usr/include/c++/12/"

typedef struct source {
    const char *root;
    bool through_table;
    uint64_t own_ms;
} source;

/* config.h takes 33 ms: 1 of its own, 2 in <regex> and 30 in what that includes. */
static void include_config(const char *root) {
    jlt_block config = build_include(test_format("%s/include/config.h", root));
    scene_wait(MS);
    jlt_block regex = build_include(SYSTEM "regex");
    scene_wait(2 * MS);
    build_parse(SYSTEM "bits/regex.h", 30 * MS);
    jlt_block_end(regex);
    jlt_block_end(config);
}

/* The front end takes 33 + 12 ms, and 4 more through table.h. The back end takes 14 + own_ms. */
static void compile_source(const void *argument) {
    const source *of = argument;
    if (of->through_table) {
        jlt_block table = build_include(test_format("%s/include/table.h", of->root));
        scene_wait(4 * MS);
        include_config(of->root);
        jlt_block_end(table);
    } else {
        include_config(of->root);
    }
    jlt_block outer = build_open("INSTANTIATION", "InstantiateFunction", "add<int>");
    scene_wait(2 * MS);
    jlt_block link = build_open("INSTANTIATION", "InstantiateFunction", "link<int>");
    jlt_block list = build_open("INSTANTIATION", "InstantiateClass", "list<2>");
    scene_wait(6 * MS);
    build_spend("INSTANTIATION", "InstantiateClass", "list<1>", 4 * MS);
    jlt_block_end(list);
    jlt_block_end(link);
    jlt_block_end(outer);
    build_spend("LLVM_OPT", "SROAPass", "wrapper(int)", 10 * MS);
    build_spend("LLVM_OPT", "GVNPass", "add<int>(int)", 3 * MS);
    build_spend("LLVM_EMIT", "ISel", "add<int>(int)", MS + of->own_ms * MS);
}

/* a.cpp takes 163 ms, b.cpp 63 ms and c.cpp 59 ms. */
static void record_project(const char *folder, const char *root) {
    const char *directory = test_format("%s/build", root);
    build_run(folder, "clang", directory, "../src/a.cpp", compile_source,
              &(source){root, true, 100});
    build_run(folder, "clang", test_format("%s/src/net", root), "b.cpp", compile_source,
              &(source){root, true, 0});
    build_run(folder, "clang", directory, test_format("%s/src/c.cpp", root), compile_source,
              &(source){root, false, 0});
}

/* The rows as tuples of those keys, with times in milliseconds. */
static char *rows(const char *command, const char *table, const char *keys) {
    return scene_json(command,
                      test_format("[tuple(r[k] // 10**6 if k.endswith('_ns') and r[k] else "
                                  "r[k] for k in '%s'.split()) for r in d%s]",
                                  keys, table));
}

static void include_a_costlier_system_header(const void *root) {
    include_config(root);
    build_parse(SYSTEM "format", 50 * MS);
}

TIMING_TEST(a_header_is_not_called_the_costliest_beside_a_costlier_one) {
    build_run("runs", "clang", "/p", "a.cpp", include_a_costlier_system_header, "/p");
    const char *text = scene_words(TEST_JLT " report runs");
    test_assert_contains(text, "The project's costliest header is include/config.h: 33.0 ms");
    test_assert_contains(text, "50.0 ms <format>");
}

static void compile_in_inline_namespace(const void *back_ms) {
    build_spend("INSTANTIATION", "InstantiateFunction", "lib::twice",
                *(const int *)back_ms == 1 ? 2 * MS : MS);
    build_spend("LLVM_OPT", "GVNPass", "lib::v2::twice(int)", *(const int *)back_ms * MS);
}

TIMING_TEST(a_file_pays_for_a_method_under_both_of_its_names) {
    build_run("b", "clang", "/app", "a.cpp", compile_in_inline_namespace, &(int){1});
    build_run("b", "clang", "/app", "b.cpp", compile_in_inline_namespace, &(int){50});
    ck_assert_str_eq(rows(REPORT "--by method b", "[:1]", "method file_1 file_1_ns file_2_ns"),
                     "[('lib::twice', 'b.cpp', 51, 3)]");
}

TIMING_TEST(each_file_has_its_front_end_and_back_end) {
    record_project("b", "/home/me/app");
    ck_assert_str_eq(
        rows(REPORT "--by file b", "", "file total_ns front_end_ns back_end_ns parsing_ns"),
        "[('src/a.cpp', 163, 49, 114, 37), ('src/net/b.cpp', 63, 49, 14, 37), "
        "('src/c.cpp', 59, 45, 14, 33)]");
    ck_assert_str_eq(rows(REPORT "--by file --top 1 b", "", "file total_ns back_end_ns count"),
                     "[('src/a.cpp', 163, 114, 1), ('[other]', 122, 28, 2)]");
}

TIMING_TEST(matching_a_file_gives_all_its_time_and_no_other) {
    record_project("b", "/home/me/app");
    test_assert_contains(scene_words(REPORT "--match net/b.cpp b"),
                         "285 ms in timed blocks Only src/net/b.cpp: 63.0 ms (22.1%).");
    ck_assert_str_eq(rows(REPORT "--by subsystem --match a.cpp b", "", "subsystem self_ns"),
                     "[('LLVM_EMIT', 101), ('PARSING', 37), ('LLVM_OPT', 13), "
                     "('INSTANTIATION', 12), ('COMPILE', 0)]");
    ck_assert_str_eq(
        rows(REPORT "--by header --match c.cpp b", "", "header with_callees_ns inclusions"),
        "[('include/config.h', 33, 1), ('<regex>', 32, 1), ('<bits/regex.h>', 30, 1)]");
    ck_assert_str_eq(rows(REPORT "--by file --match src/net/ b", "", "file"),
                     "[('src/net/b.cpp',)]");
}

TIMING_TEST(matching_an_instance_or_a_pass_gives_the_files_that_pay) {
    record_project("b", "/home/me/app");
    ck_assert_str_eq(rows(REPORT "--by file --match 'add<' b", "", "file front_end_ns back_end_ns"),
                     "[('src/a.cpp', 2, 104), ('src/c.cpp', 2, 4), ('src/net/b.cpp', 2, 4)]");
    ck_assert_str_eq(rows(REPORT "--by file --match GVN b", "", "total_ns"), "[(3,), (3,), (3,)]");
}

TIMING_TEST(the_projects_own_headers_come_first) {
    record_project("b", "/opt/app");
    ck_assert_str_eq(
        rows(REPORT "--by header b", "",
             "header origin with_callees_ns self_ns inclusions from_sources heaviest_include"),
        "[('include/config.h', 'project', 99, 3, 3, 1, '<regex>'), "
        "('include/table.h', 'project', 74, 8, 2, 2, 'include/config.h'), "
        "('<regex>', 'system', 96, 6, 3, 0, '<bits/regex.h>'), "
        "('<bits/regex.h>', 'indirect', 90, 90, 3, 0, None)]");
}

TIMING_LOOP_TEST(why_gives_each_chain_its_count_and_time, 3) {
    const char *names[] = {"'<regex>'", "12/regex", "'[header " SYSTEM "regex]'"};
    record_project("b", "/home/me/app");
    ck_assert_str_eq(
        rows(test_format(WHY "%s b", names[_i]), "['include_chains']", "chain count total_ns"),
        "[('include/table.h > include/config.h', 2, 64), ('include/config.h', 1, 32)]");
    test_assert_contains(
        scene_words(WHY "config.h b"),
        "Parsed 3 times, which takes 99.0 ms (34.7%) with its includes, and 3.00 ms without.");
}

static void include_wrapper(const void *unused) {
    (void)unused;
    jlt_block wrapper = build_include(SYSTEM "stdlib.h");
    scene_wait(MS);
    build_parse("/usr/include/stdlib.h", 5 * MS);
    jlt_block_end(wrapper);
}

TIMING_TEST(a_header_that_wraps_its_namesake_counts_once) {
    build_run("b", "clang", "/app", "a.c", include_wrapper, NULL);
    ck_assert_str_eq(
        rows(REPORT "--by header b", "", "header with_callees_ns self_ns inclusions files"),
        "[('<stdlib.h>', 6, 6, 1, 1)]");
}

TIMING_TEST(templates_count_recursion_once_and_put_mere_links_last) {
    record_project("b", "/home/me/app");
    ck_assert_str_eq(
        rows(REPORT "--by template b", "",
             "template total_ns direct_ns self_ns count instances mean_ns repeated_ns files"),
        "[('add', 36, 36, 6, 3, 1, 12, 4, 3), ('list', 30, 0, 30, 6, 2, 5, 20, 3), "
        "('link', 30, 0, 0, 3, 1, 10, 0, 3)]");
    ck_assert_str_eq(rows(REPORT "--by template --sort self b", "", "template"),
                     "[('list',), ('add',), ('link',)]");
}

TIMING_TEST(methods_have_no_headers_and_flag_their_waste) {
    record_project("b", "/home/me/app");
    ck_assert_str_eq(
        rows(REPORT "--by method --top 3 b", "",
             "method self_ns compiles discarded_ns file_1 file_1_ns"),
        "[('add', 118, 3, 0, 'src/a.cpp', 106), ('list', 30, 6, 0, 'src/a.cpp', 10), "
        "('wrapper', 30, 3, 30, 'src/a.cpp', 10), ('[other]', 0, 3, None, None, None), "
        "('[outside]', 107, None, None, None, None)]");
    test_assert_contains(scene_words(REPORT "--by method b"), "[R] [D] wrapper");
}

static void optimise(const void *emitted) {
    build_spend("LLVM_OPT", "GVNPass", "kept()", 5 * MS);
    build_spend("LLVM_OPT", "GVNPass", "inlined()", 2 * MS);
    if (emitted)
        build_spend("LLVM_EMIT", "ISel", emitted, MS);
}

TIMING_TEST(with_lto_only_the_linker_can_tell_what_is_thrown_away) {
    build_run("b", "clang", "/app", "a.cpp", optimise, NULL);
    ck_assert_str_eq(rows(REPORT "b", "['discarded']", "method"), "[]");
    build_run("b", "lld", "/app", "app", optimise, "kept() (.llvm.123)");
    ck_assert_str_eq(rows(REPORT "b", "['discarded']", "method self_ns"), "[('inlined', 4)]");
}

static void *optimise_codegen_unit(void *unused) {
    jlt_block root = jlt_block_begin_named("LLVM_OPT", "pipeline", build_module("words.1a-cgu.0"));
    build_spend("LLVM_OPT", "GVNPass", "words::count", 50 * MS);
    jlt_block_end(root);
    return unused;
}

static void compile_crate(const void *name) {
    jlt_block root = jlt_block_begin_named("FRONTEND", "rustc", build_module(name));
    scene_wait(20 * MS);
    jlt_block waiting = jlt_block_begin_named("WAITING", "LLVM", JLT_NO_SUBJECT);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, optimise_codegen_unit, NULL), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    jlt_block_end(waiting);
    jlt_block_end(root);
}

TIMING_TEST(a_crate_has_all_its_threads_but_not_their_waiting) {
    build_run("b", "rustc", "/app", "words", compile_crate, "words");
    build_run("b", "rustc", "/app", "zeal", compile_crate, "zeal");
    ck_assert_str_eq(rows(REPORT "--by file b", "", "file total_ns front_end_ns back_end_ns"),
                     "[('words', 70, 20, 50), ('zeal', 70, 20, 50)]");
    test_assert_contains(scene_words(REPORT "--match words b"), "Only words: 70.0 ms (50.0%)");
    test_assert_contains(scene_words(REPORT "b"),
                         "The slowest crate is words: 70.0 ms (50.0%), of which 50.0 ms is in the "
                         "back end. Try fewer generic instances");
}

TIMING_TEST(each_finding_of_the_summary_ends_with_what_to_try) {
    record_project("b", "/home/me/app");
    jlt_view view;
    ck_assert(jlt_view_open(&view) &&
              jlt_dataset_add_all(view.dataset, (char *[]){test_format("b")}, 1) &&
              jlt_view_roll_up(&view, NULL, false));
    jlt_printer printer = {.out = fopen("summary", "w"), .aside = stderr};
    ck_assert_ptr_nonnull(printer.out);
    jlt_report_print_build(&view, &printer);
    ck_assert_int_eq(fclose(printer.out), 0);
    jlt_view_close(&view);
    const char *text = scene_words("cat summary");
    test_assert_contains(
        text, "The costliest header is include/config.h: 99.0 ms (34.7%) with its includes, "
              "in 3 files. Try moving its include of <regex> (96.0 ms) to");
    test_assert_contains(text, "Instantiating add takes 36.0 ms (12.6%)");
    test_assert_contains(text, "LLVM spends 30.0 ms (10.5%) on functions that get no machine code");
    test_assert_contains(text, "163 ms 57.2% 49.0 ms 114 ms src/a.cpp");
    ck_assert_str_eq(test_output("grep -c '^  \\* ' summary"),
                     test_output("grep -ow Try summary | grep -c ."));
}

TIMING_TEST(checkouts_merge_by_path_within_the_project) {
    record_project("b", "/home/me/app");
    record_project("b", "/ci/work/7/checkout");
    ck_assert_str_eq(rows(REPORT "--by file b", "", "file total_ns count"),
                     "[('src/a.cpp', 326, 2), ('src/net/b.cpp', 126, 2), ('src/c.cpp', 118, 2)]");
    ck_assert_str_eq(
        rows(REPORT "--by header --top 1 b", "[:1]", "header with_callees_ns inclusions"),
        "[('include/config.h', 198, 6)]");
}

static void wait_for(const void *ns) {
    scene_wait(*(const uint64_t *)ns);
}

TIMING_TEST(diff_pairs_namesakes_by_their_path_within_the_project) {
    build_run("old", "clang", "/a", "/home/me/app/net/util.c", wait_for, &(uint64_t){10 * MS});
    build_run("old", "clang", "/a", "/home/me/app/ui/util.c", wait_for, &(uint64_t){50 * MS});
    build_run("new", "clang", "/a", "/ci/7/net/util.c", wait_for, &(uint64_t){40 * MS});
    build_run("new", "clang", "/a", "/ci/7/ui/util.c", wait_for, &(uint64_t){30 * MS});
    const char *text = scene_words(TEST_JLT " diff --by instance old new");
    test_assert_contains(text, "10.0 ms 40.0 ms");
    test_assert_contains(text, "50.0 ms 30.0 ms");
}

static void optimise_one(const void *instance) {
    build_spend("LLVM_OPT", "GVNPass", instance, 6 * MS);
}

TIMING_TEST(neither_a_link_nor_a_second_run_is_another_file) {
    build_run("b", "clang", "/app", "a.cpp", optimise_one, "f(int)");
    build_run("b", "lld", "/app", "app", optimise_one, "f(int)");
    const char *keys = "compiles files repeated_ns";
    ck_assert_str_eq(rows(REPORT "--by method b", "", keys), "[(1, 1, 0)]");
    ck_assert_str_eq(rows(REPORT "b", "['repeated']", "instance"), "[]");
    build_run("b", "clang", "/app", "b.cpp", optimise_one, "f(int)");
    ck_assert_str_eq(rows(REPORT "--by method b", "", keys), "[(2, 2, 6)]");
    build_run("b", "clang", "/app", "a.cpp", optimise_one, "f(int)");
    ck_assert_str_eq(rows(REPORT "--by method b", "", "compiles files"), "[(3, 2)]");
}

TIMING_LOOP_TEST(namesakes_are_no_repeats, 5) {
    const char *names[] = {"main", "helper", "helper (.cold)", "ns::(anonymous namespace)::f(int)",
                           "build_script_build::main"};
    for (int i = 0; i < 3; i++)
        build_run("b", "clang", "/app", test_format("%d.c", i), optimise_one, names[_i]);
    ck_assert_str_eq(rows(REPORT "--by method b", "", "files repeated_ns"), "[(3, 0)]");
    ck_assert_str_eq(rows(REPORT "b", "['repeated']", "instance"), "[]");
}

TIMING_TEST(why_gives_all_of_a_unit_and_none_of_its_namesake) {
    build_run("b", "clang", "/app/d1", "util.c", optimise_one, "f");
    build_run("b", "clang", "/app/d2", "util.c", optimise_one, "g");
    build_run("b", "clang", "/app/d1", "util.cpp", optimise_one, "g");
    build_run("b", "lld", "/app", "app", optimise_one, "g");
    build_run("b", "lld", "/app", "f", optimise_one, "g");
    test_assert_contains(scene_words(WHY "d1/util.c b"), "util.c Takes 6.00 ms (20.0%).");
    ck_assert_str_eq(rows(WHY "app b", "['files']", "file total_ns"), "[('/app/app', 6)]");
    test_assert_contains(scene_words(WHY "f b"), "Chain: each needed the next");
    ck_assert_ptr_null(strstr(scene_words(WHY "'[module util.cpp]' b"), "Reason"));
}

static void instantiate_and_optimise(const void *unused) {
    (void)unused;
    jlt_block outer = build_open("INSTANTIATION", "InstantiateFunction", "push<int>");
    scene_wait(MS);
    build_spend("INSTANTIATION", "InstantiateClass", "list<1>", 30 * MS);
    jlt_block_end(outer);
    build_spend("LLVM_OPT", "GVNPass", "push<int>(int)", 5 * MS);
}

TIMING_TEST(why_picks_the_costliest_instance_with_its_callees) {
    build_run("b", "clang", "/app", "a.cpp", instantiate_and_optimise, NULL);
    test_assert_contains(scene_words(WHY "push b"), "31.0 ms with its callees");
}

TIMING_TEST(a_budget_holds_a_unit_to_its_whole_time) {
    record_project("b", "/home/me/app");
    test_write_file("budget", "time file src/a.cpp == 163 ms\ntime file b.cpp == 63 ms\n"
                              "time all files * == 285 ms\ntime file include/config.h == 3 ms\n"
                              "compiles file c.cpp == 1\n");
    test_assert_contains(scene_words(TEST_JLT " check budget b"), "5 of 5 limits kept");
}

static void precompile(const void *unused) {
    (void)unused;
    build_parse("/app/pch.h", 50 * MS);
}

TIMING_TEST(a_precompiled_header_is_not_advised_for_one) {
    build_run("b", "clang", "/app", "cmake_pch.hxx.cxx", precompile, NULL);
    build_run("b", "clang", "/app", "a.cpp", optimise_one, "f()");
    const char *text = scene_words(REPORT "b");
    test_assert_contains(text, "Try keeping in the precompiled header only");
    ck_assert_ptr_null(strstr(text, "a precompiled header"));
}

TIMING_TEST(the_legend_has_only_the_marks_of_the_rows_shown) {
    record_project("b", "/home/me/app");
    ck_assert_ptr_null(strstr(scene_words(REPORT "--by method --top 1 b"), "[D]"));
    test_assert_contains(scene_words(REPORT "--by method b"), "[D] Mostly optimised");
}

TIMING_TEST(other_inputs_have_no_tables_of_a_build) {
    scene_begin();
    scene_spend("A", "a", "f()", MS);
    scene_end();
    test_result result = test_run(REPORT "--by header p.jlt");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "needs a recording of a build");
    ck_assert_str_eq(scene_json(REPORT "p.jlt", "d['headers']"), "[]");
}

TEST(real_traces_sum_to_the_whole_by_file_and_by_method) {
    const char *command = REPORT "--top all " TEST_SOURCE_DIR "/test/import/fixtures/clang*.json";
    ck_assert_str_eq(scene_json(command,
                                "len({sum(r['self_ns'] for r in d['subsystems']), "
                                "sum(r['total_ns'] for r in d['files']), "
                                "sum(r['front_end_ns'] + r['back_end_ns'] for r in d['files'])})"),
                     "1");
}

TEST(paths_are_resolved_and_system_headers_named_as_they_are_included) {
    static const char *const cases[][3] = {
        {"/p/build", "../src/./a.h", "/p/src/a.h"},
        {"", "../../a//b/../c.h", "../../a/c.h"},
        {"/p", "/usr/bin/../include/c++/v1/sys/x.h", "<sys/x.h>"},
        {"/p", "/usr/include/x86_64-linux-gnu/c++/12/bits/c++config.h", "<bits/c++config.h>"},
        {"/p", "/conda/lib/gcc/x/16/include/c++/vector", "<vector>"},
        {"/p", "/conda/lib/gcc/x/16/include/c++/bits/move.h", "<bits/move.h>"},
        {"/p", "/conda/include/c++/x86_64-conda-linux-gnu/bits/os.h", "<bits/os.h>"},
        {"/p", "C:\\Program Files\\VC\\include\\vector", "<vector>"},
        {"/p", "/opt/qt/include/QtCore/qobject.h", "<QtCore/qobject.h>"},
        {"/p", "/opt/app/include/own.h", "/opt/app/include/own.h"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char *path = jlt_path_resolve(cases[i][0], cases[i][1]);
        char *name = jlt_path_is_system(path, "/opt/app/src/") ? jlt_path_include_name(path) : NULL;
        ck_assert_str_eq(name ? name : path, cases[i][2]);
        free(name);
        free(path);
    }
}
