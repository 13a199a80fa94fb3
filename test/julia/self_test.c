/* The self-test in real Julias. A build of the hooks with another table makes it run on any. */
#include "julia/stock.h"

#include "jl_timing/julia_groups.h"
#include "launch/julia_check.h"

#include <unistd.h>

/* The hooks are built without sanitizers, so there these would only repeat. */
#define SLOW_LOOP_TEST(name, count) TIMING_LOOP_TEST(name, TEST_SANITIZED ? 0 : (count))
#define SLOW_TEST(name) SLOW_LOOP_TEST(name, 1)

static void set_path(const char *variable, const char *name) {
    char *folder = getcwd(NULL, 0);
    setenv(variable, test_format("%s/%s", folder, name), 1);
    free(folder);
}

/* A copy of jlt whose hooks have the tests' table, in a folder that LD_PRELOAD cannot name. */
#define WRONG_JLT "'a b/bin/jlt'"
static void install_wrong_hooks(const char *cache) {
    test_output("mkdir -p 'a b/bin' 'a b/lib/jl_timing' && cp " TEST_JLT " 'a b/bin' && "
                "cd 'a b/lib/jl_timing' && cp " TEST_BUILD_DIR "/lib/jl_timing/*_preload.so . && "
                "cp " TEST_BUILD_DIR "/test/wrong_hooks.so libjl_timing_hooks.so");
    set_path("XDG_CACHE_HOME", cache);
    set_path("ATTACH_LOG", "attached");
    test_write_file("s.jl", "@noinline f(x) = x + 1\nprintln(f(1))\n");
}

static void assert_attached(const char *count) {
    ck_assert_str_eq(test_output("wc -l <attached | tr -d '\\n'"), count);
}

/* With a group left out, a 0 proves nothing. */
static void assert_budget_fails(const char *cause) {
    test_write_file("budget", "compiles method Main.g <= 0\n");
    test_result result = test_run(TEST_JLT " check budget p.jlt 2>&1 | tr -s ' \\n' ' '");
    test_assert_contains(result.out, cause);
    ck_assert_int_ne(test_run(TEST_JLT " check budget p.jlt").status, 0);
}

SLOW_LOOP_TEST(every_group_passes_where_the_hooks_are_known_to_work, 2) {
    install_wrong_hooks(_i ? "the: cache" : "the cache");
    set_path("JULIA_DEPOT_PATH", "depot");
    test_output("mkdir -p depot/config && echo 'touch(\"'$PWD'/ran\")' >depot/config/startup.jl");
    const char *julia = stock_julia(_i);
    ck_assert_str_eq(test_output(WRONG_JLT " record --quiet --profile p.jlt -- "
                                           "sh -c \"%s s.jl & %s s.jl; wait\"",
                                 julia, julia),
                     "2\n2\n");
    /* Those two, and only one test: a child and its worker, without and with hooks. */
    assert_attached("6");
    test_assert_contains(stock_words("report"), "passed every group of hooks");
    ck_assert_str_eq(test_output("find depot ran -type f 2>/dev/null; ls -A the*/* | wc -l"),
                     "depot/config/startup.jl\n2\n");

    stock_load("p.jlt");
    ck_assert_uint_eq(stock_figures("Main.f(Int64)", "COMPILE", "compile").count, 2);
    ck_assert_uint_eq(stock_figures(NULL, "STARTUP", "start-up").count, 2);
    ck_assert_ptr_null(strstr(stock_subjects(), "SelfTest"));
    jlt_row test = stock_figures(NULL, "OVERHEAD", "self-test");
    ck_assert_uint_eq(test.count, 2);
    ck_assert_uint_gt(test.self_ns, stock_figures(NULL, "STARTUP", "start-up").total_ns);

    test_output(WRONG_JLT " record --quiet --profile p.jlt -- %s s.jl", julia);
    assert_attached("7");
    test_assert_contains(stock_words("report"), "passed every group of hooks");
    stock_load("p.jlt");
    ck_assert_uint_eq(stock_figures(NULL, "OVERHEAD", "self-test").count, 0);
}

SLOW_TEST(a_wrong_entry_costs_only_its_own_groups) {
    install_wrong_hooks("cache");
    setenv("WRONG_ENTRY", "crash, answers", 1);
    ck_assert_str_eq(
        test_output(WRONG_JLT " record --quiet --profile p.jlt -- %s s.jl", stock_julia(LTS)),
        "2\n");
    const char *said = stock_words("report");
    test_assert_contains(said, "Not covered: inference. In the self-test, Julia crashed (Segm");
    test_assert_contains(said,
                         "Not covered: lowering and methods. In the self-test, it missed LOW");
    test_assert_contains(said, "Not covered: invalidations. In the self-test, it needs the hooks");
    test_assert_contains(said, "passed these hooks: collections and Julia's total, codegen, LLVM's "
                               "passes, waiting, call sites, parsing and finding packages, loading "
                               "packages, precompile workers.");
    stock_load("p.jlt");
    ck_assert_uint_eq(stock_figures("Main.f(Int64)", "COMPILE", "compile").count, 1);
    ck_assert_uint_eq(stock_figures(NULL, "INFERENCE", "infer").count, 0);
    assert_budget_fails("the hooks did not cover inference");
}

/* Its restore takes no name of a package, where the hooks for 1.10 read one. */
SLOW_TEST(julia_1_9_gets_what_works_of_the_hooks_for_1_10) {
    const char *julia = getenv("JULIA_OLD");
    if (!julia || !*julia)
        test_skip("set JULIA_OLD to the path of Julia 1.9");
    set_path("XDG_CACHE_HOME", "cache");
    jlt_julia_check check;
    ck_assert_msg(jlt_julia_check_run(julia, &check), "%s", check.error);
    ck_assert_int_eq(strncmp(check.release, "1.9.", 4), 0);
    ck_assert_int_eq(check.llvm, 14);
    ck_assert_int_eq(check.standing, JLT_JULIA_GUESSED);
    for (jlt_group_id group = 0; group < JLT_GROUP_COUNT; group++)
        ck_assert_msg(check.groups[group].works == (group < JLT_GROUP_PARSING), "%s: %s",
                      check.groups[group].name, check.groups[group].cause);
    test_assert_contains(check.groups[JLT_GROUP_PARSING].cause, "missed PARSING");

    test_write_file("s.jl", "g(::Real) = 1\n@noinline f(x) = g(x) + x\nf(1)\ng(::Int) = 2\nf(1)\n");
    test_output(RECORD "--quiet --profile p.jlt -- '%s' --startup-file=no s.jl", julia);
    test_assert_contains(stock_words("report"), "so the hooks for 1.10 are a guess");
    stock_load("p.jlt");
    ck_assert_uint_eq(stock_figures("Main.f(Int64)", "COMPILE", "compile").count, 2);
    ck_assert_uint_eq(stock_figures("Main.f(Int64)", "INFERENCE", "infer").count, 2);
    ck_assert_uint_gt(stock_figures("Main.f", "LLVM_OPT", "Early CSE").count, 0);
    ck_assert_uint_eq(stock_figures("Main.f", "LLVM_EMIT", "Early CSE").count, 0);
    ck_assert_uint_eq(stock_figures("[definition Main.g(Int64) in Main]", NULL, NULL).count, 1);
}

SLOW_TEST(a_version_that_was_run_needs_no_test_even_behind_a_wrapper) {
    set_path("XDG_CACHE_HOME", "cache");
    test_write_file("wrapper", test_format("#!/bin/sh\n'%s' \"$@\"\n", test_julia_path(true)));
    test_output("chmod +x wrapper");
    jlt_julia_check check;
    ck_assert_msg(jlt_julia_check_run("./wrapper", &check), "%s", check.error);
    ck_assert_int_eq(check.standing, JLT_JULIA_RUN);
    ck_assert_int_eq(check.llvm, 15);
    ck_assert_uint_eq(check.group_count, JLT_GROUP_COUNT);
    for (size_t i = 0; i < check.group_count; i++)
        ck_assert_msg(check.groups[i].works, "%s", check.groups[i].name);
    ck_assert_int_ne(access("cache", F_OK), 0);
}

TEST(what_is_no_julia_is_named) {
    jlt_julia_check check;
    ck_assert(!jlt_julia_check_run("./missing", &check));
    test_assert_contains(check.error, "cannot be started");
    ck_assert(!jlt_julia_check_run("false", &check));
    test_assert_contains(check.error, "status 1");
    ck_assert(!jlt_julia_check_run("true", &check));
    test_assert_contains(check.error, "the hooks did not get into it");
}
