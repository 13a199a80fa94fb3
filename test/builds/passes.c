/* What is timed in clang, rustc and lld, against their own accounts of it. */
#include "builds/build.h"

#include <signal.h>

static void assert_ir_passes_equal_the_log(void) {
    static const char *const passes[] = {"InstCombinePass", "SimplifyCFGPass", "LICMPass",
                                         "GlobalOptPass"};
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++) {
        long theirs = build_number(test_format("grep -c 'Running pass: %s on' log", passes[i]));
        ck_assert_int_gt(theirs, 0);
        ck_assert_int_eq(build_count("LLVM_OPT", passes[i]), theirs);
    }
    ck_assert_int_eq(build_count("LLVM_ANALYSIS", "DominatorTreeAnalysis"),
                     build_number("grep -c 'Running analysis: DominatorTreeAnalysis on' log"));
}

static void assert_back_end_passes_equal_the_log(void) {
    static const char *const passes[] = {"Greedy Register Allocator", "Live Interval Analysis",
                                         "Pre-ISel Intrinsic Lowering", "X86 Assembly Printer"};
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++) {
        long theirs = build_number(test_format("grep -c \"Executing Pass '%s'\" log", passes[i]));
        ck_assert_int_gt(theirs, 0);
        ck_assert_int_eq(build_count("LLVM_EMIT", passes[i]), theirs);
    }
}

TIMING_LOOP_TEST(clangs_passes_are_counted_as_llvm_logs_them, CLANGS) {
    build_write_sources();
    test_output(RECORD "%s -O2 -c a.cpp -Xclang -fdebug-pass-manager -mllvm -debug-pass=Executions "
                       ">log 2>&1",
                build_clang(_i));
    assert_ir_passes_equal_the_log();
    assert_back_end_passes_equal_the_log();
    ck_assert_str_eq(
        build_sql("SELECT instance, method, count FROM timings WHERE instance LIKE '%twice%' "
                  "AND zone = 'X86 Assembly Printer' ORDER BY 1"),
        "double twice<double>(double),twice,1\nint twice<int>(int),twice,1\n");
    ck_assert_str_eq(
        build_sql("SELECT value FROM facts WHERE key IN ('compiler', 'unit', 'note') ORDER BY key"),
        "clang\na.cpp\n");
}

/* The user's own trace is written in the same run, and has every event. */
TIMING_LOOP_TEST(clangs_front_end_has_the_rows_of_its_own_trace, CLANGS) {
    build_write_sources();
    test_output(RECORD "%s -c a.cpp -include vector -ftime-trace -ftime-trace-granularity=0",
                build_clang(_i));
    const char *query =
        "SELECT method, zone, sum(count) FROM timings WHERE instance NOT LIKE '[module%' AND "
        "(zone LIKE 'Instantiate%' OR zone IN ('Source', 'CodeGen Function')) "
        "GROUP BY 1, 2 ORDER BY 1, 2";
    char *live = build_sql(query);
    test_assert_contains(live, "[header inner.h],Source,1\n");
    test_assert_contains(live, "twice,InstantiateFunction,2\n");
    test_write_file("live", live);
    test_output("mv a.json p.jlt");
    test_write_file("traced", build_sql(query));
    test_output("sort -o live live && sort traced | diff live - >&2");
}

TIMING_TEST(deep_templates_constraints_and_inline_namespaces_leave_one_method) {
    test_write_file(
        "a.cpp", "namespace lib { inline namespace v2 {\n"
                 "template <class T> struct Box { int get() const { return 1; } };\n"
                 "template <class T> concept Small = sizeof(T) < 9;\n"
                 "template <Small T> int size(T) requires Small<T *> { return 2; }\n"
                 "} }\n"
                 "int f() { return lib::Box<lib::Box<lib::Box<int>>>().get() + lib::size(1); }\n");
    test_output(RECORD "%s -std=c++20 -c a.cpp", build_clang(CLANGS - 1));
    ck_assert_str_eq(
        build_sql("SELECT method, count(*) FROM timings WHERE instance != 'f()' AND zone IN "
                  "('InstantiateFunction', 'X86 Assembly Printer') GROUP BY 1 ORDER BY 1"),
        "lib::Box::get,2\nlib::size,2\n");
}

TIMING_LOOP_TEST(a_header_nests_in_the_one_that_includes_it, CLANGS) {
    build_write_sources();
    test_output(RECORD "%s -c a.cpp", build_clang(_i));
    const char *stack =
        test_output(TEST_JLT " export --format folded p.jlt | grep inner.h | head -1");
    const char *outer = strstr(stack, "twice.h]");
    ck_assert_msg(outer && strstr(outer, "inner.h]"), "%s", stack);
}

TIMING_TEST(a_module_that_clang_builds_on_another_thread_counts_once) {
    test_write_file("module.modulemap", "module Slow { header \"slow.h\" }\n");
    test_write_file("slow.h", "constexpr long spin() { long s = 0; for (long i = 0; i < 200000; "
                              "i++) s += i; return s; }\n"
                              "constexpr long sum = spin();\n");
    test_write_file("a.cpp", "#include \"slow.h\"\n");
    test_output(
        RECORD
        "%s -std=c++17 -fmodules -fmodules-cache-path=cache -fconstexpr-steps=9000000 -c a.cpp",
        build_clang(CLANGS - 2));
    ck_assert_str_eq(
        build_sql("SELECT sum(self_ns) <= (SELECT max(wall_ns) FROM runs), max(instance = 'sum') "
                  "FROM timings WHERE subsystem != 'WAITING'"),
        "1,1\n");
}

TIMING_LOOP_TEST(llds_passes_are_counted_in_thin_and_full_lto, 2) {
    build_write_sources();
    test_need_program("ld.lld-22");
    const char *mode = _i ? "full" : "thin";
    test_output("clang++-22 -O2 -flto=%s -c a.cpp && clang++-22 -flto=%s -fuse-ld=lld a.o -o plain",
                mode, mode);
    test_output(RECORD "clang++-22 -flto=%s -fuse-ld=lld a.o -o timed -Wl,--lto-debug-pass-manager "
                       "-Wl,-mllvm,-debug-pass=Executions >log 2>&1 && cmp plain timed",
                mode);
    assert_ir_passes_equal_the_log();
    assert_back_end_passes_equal_the_log();
    ck_assert_str_eq(build_sql("SELECT instance, count FROM timings WHERE zone = 'link'"),
                     "[module timed],1\n");
    ck_assert_str_eq(build_sql("SELECT DISTINCT state FROM runs"), "finished\n");
}

TIMING_TEST(rustcs_passes_are_counted_as_llvm_logs_them) {
    build_write_sources();
    test_need_program("rustc");
    test_output(RECORD
                "rustc -O -Ccodegen-units=1 -Cllvm-args=-debug-pass=Executions main.rs 2>log");
    assert_back_end_passes_equal_the_log();
    ck_assert_str_eq(build_sql("SELECT count(*) FROM compiles WHERE method = 'main::twice'"),
                     "2\n");
    ck_assert_str_eq(build_sql("SELECT count(*) FROM timings WHERE method = 'main::twice' "
                               "AND zone = 'InstCombinePass'"),
                     "2\n");
}

/* The linker's sleep is no work of rustc's. */
TIMING_TEST(rustc_has_one_row_for_its_time_outside_llvm_and_passes_on_all_threads) {
    build_write_sources();
    test_need_program("rustc");
    test_write_file("slow-cc", "#!/bin/sh\nsleep 3; exec cc \"$@\"\n");
    test_output("chmod +x slow-cc && " RECORD
                "rustc -O -Ccodegen-units=4 -Clinker=./slow-cc main.rs");
    ck_assert_str_eq(build_sql("SELECT instance, subsystem, count, self_ns > 2.5e9 FROM timings "
                               "WHERE subsystem IN ('FRONTEND', 'WAITING') ORDER BY 2"),
                     "[module main],FRONTEND,1,0\n[module main],WAITING,1,1\n");
    ck_assert_str_eq(build_sql("SELECT min(thread) > 1 FROM compiles"), "1\n");
}

TIMING_TEST(a_clang_that_is_killed_shows_the_header_that_it_was_in) {
    test_write_file("a.cpp", "#include \"outer.h\"\n");
    test_write_file("outer.h", "#include \"never.h\"\n");
    test_result result =
        test_run("mkfifo never.h && { " RECORD "sh -c 'echo $$ >pid; exec %s -c a.cpp' & "
                 "exec 3>never.h; kill -9 $(cat pid); wait $!; }",
                 build_clang(CLANGS - 1));
    ck_assert_int_eq(result.status, 128 + SIGKILL);
    test_assert_contains(test_run(TEST_JLT " report --format json p.jlt").out, "outer.h]");
}
