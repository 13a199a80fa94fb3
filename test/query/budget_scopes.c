/* Budgets on what a recording of Julia holds: packages, files, recompiles and waiting. */
#include "query/fixture.h"

#define HEAP .file = "/depot/Heaps/x7Qa2/src/heap.jl", .package = "Heaps"
#define MODEL .file = "/home/App/src/model.jl", .package = "App"

/* 100 ms of work and 900 ms of waiting. */
static void record_sample(void) {
    RECORD("a.jlt", {"Base.push!(Heap, Int64)", 10 * MS, HEAP},
           {"Base.push!(Heap, Int64)", 5 * MS, HEAP}, {"Base.push!(Heap, Bool)", 4 * MS, HEAP},
           {"Base.push!(Heap, Bool)", 600 * MS, "lock", HEAP, .subsystem = "WAITING"},
           {"Base.sum(Tuple)", 3 * MS, .file = "reduce.jl", .package = "Base"},
           {"App.run()", 8 * MS, MODEL},
           {"[package Heaps]", 20 * MS, "image", .subsystem = "LOADING", .package = "Heaps"},
           {"[package Ready]", 1 * MS, "image", .subsystem = "LOADING", .package = "Ready"},
           {"[source model.jl:4]", 17 * MS, "lower", MODEL, .line = 4, .subsystem = "LOWERING",
            .method = "[source model.jl]"},
           {"[call in App.run()]", 1 * MS, "dispatch", MODEL, .subsystem = "COMPILE"},
           {"[definition App.f() in App]", 1 * MS, "invalidation", MODEL, .subsystem = "COMPILE"},
           {"[start-up]", 30 * MS, "start", .subsystem = "STARTUP"},
           {"[start-up]", 300 * MS, "idle", .subsystem = "WAITING"});
}

static test_result check(const char *budget, const char *arguments) {
    test_write_file("budget", budget);
    return test_run(JLT "check budget %s", arguments);
}

static void assert_kept(const char *budget, const char *arguments) {
    test_result result = check(budget, arguments);
    ck_assert_msg(result.status == 0, "%s\n%s%s", budget, result.out, result.err);
}

static void assert_refused(const char *budget, const char *arguments, const char *cause) {
    test_result result = check(budget, arguments);
    test_assert_contains(result.err, cause);
    ck_assert_int_eq(result.status, 1);
}

TIMING_TEST(packages_and_files_have_their_exact_figures) {
    record_sample();
    assert_kept("time package Heaps == 39 ms\n"
                "share package App == 27%\n"
                "time all packages * == 70 ms\n"
                "compiles package Heaps == 3\n"
                "compiles package Base == 1\n"
                "compiles package Ready < 1\n"
                "compiles package Absent == 0\n"
                "specialisations package Heaps == 2\n"
                "specialisations file model.jl == 1\n"
                "spans package Heaps == 4\n"
                "time file heap.jl == 19 ms\n"
                "time file src/model.jl == 27 ms\n"
                "time file /home/*/model.jl == 27 ms\n"
                "time all files src/*.jl == 46 ms\n"
                "time all files *.jl == 49 ms\n",
                "a.jlt");
    assert_refused("time file odel.jl <= 1 s", "a.jlt", "no file matches 'odel.jl'");
    assert_refused("time file App* <= 1 s", "a.jlt", "no file matches");
    assert_refused("time package Heap <= 1 s", "a.jlt", "no package matches 'Heap'");
    ck_assert_str_eq(
        check("recompiles package * <= 0\ntime file *.jl < 20 ms", "a.jlt --format csv").out,
        "line,status,measure,figure,relation,limit,unit,kind,pattern,name\n"
        "1,broken,recompiles,1,<=,0,count,package,*,Heaps\n"
        "2,broken,time,27000000,<,20000000,ns,file,*.jl,/home/App/src/model.jl\n");
}

TIMING_TEST(other_subjects_are_no_instances) {
    record_sample();
    assert_kept("max all == 15 ms\n"
                "p0 all == 3 ms\n"
                "max package Heaps == 15 ms\n"
                "median file model.jl == 8 ms\n"
                "max package * <= 15 ms\n"
                "specialisations all == 4\n"
                "compiles all == 5\n"
                "compiles instance * >= 1\n"
                "time instance * <= 15 ms\n"
                "time all methods *App* == 8 ms\n"
                "max instance [package Heaps] == 20 ms\n"
                "time method [source model.jl] == 17 ms\n",
                "a.jlt");
}

TIMING_TEST(a_recompile_repeats_a_compile_of_the_same_process) {
    record_sample();
    RECORD("b.jlt", {"App.run()", 8 * MS, MODEL});
    assert_kept("recompiles all == 1\n"
                "recompiles instance Base.push!(Heap, Int64) == 1\n"
                "recompiles method Base.push! == 1\n"
                "recompiles file heap.jl == 1\n"
                "recompiles package App == 0\n"
                "compiles package App == 2\n",
                "a.jlt b.jlt");
}

TIMING_TEST(waiting_counts_only_where_it_is_named) {
    record_sample();
    assert_kept("time all == 100 ms\n"
                "time all subsystems * == 100 ms\n"
                "time pass * <= 30 ms\n"
                "share pass * <= 30%\n"
                "share subsystem STARTUP == 30%\n"
                "time instance Base.push!(Heap, Bool) == 4 ms\n"
                "time subsystem WAITING == 900 ms\n"
                "max pass lock == 600 ms\n",
                "a.jlt");
    assert_refused("share subsystem WAITING <= 1%", "a.jlt", "has no share");
    assert_refused("share pass lock <= 1%", "a.jlt", "has no share");
    RECORD("b.jlt", {"f()", 5});
    assert_kept("time subsystem WAITING <= 1 s\np99 subsystem WAITING <= 1 s", "b.jlt");
}

TIMING_TEST(an_input_that_cannot_tell_keeps_no_limit) {
    record_sample();
    RECORD("plain.jlt", {"f()", 5});
    test_output(JLT "export --format csv -o plain.csv plain.jlt");
    assert_refused("recompiles all == 0", "plain.csv", "plain.csv is a CSV");
    assert_refused("recompiles all == 0", TEST_SOURCE_DIR "/test/import/fixtures/clang19.json",
                   "is a clang trace");
    assert_refused("compiles package Ready == 0", "plain.jlt", "names no packages");
    assert_refused("compiles package Ready == 0", "a.jlt plain.csv", "plain.csv is a CSV");
    assert_refused("compiles file a.jl == 0", "plain.jlt", "names no source files");
}

TIMING_TEST(a_julia_that_compiled_nothing_keeps_limits_that_ask_for_none) {
    RECORD("a.jlt",
           {"[start-up]", 5, "start", .subsystem = "STARTUP", .fact = {"julia", "1.12.0"}});
    assert_kept("recompiles all == 0\ncompiles package Ready == 0\nrecompiles file a.jl == 0",
                "a.jlt");
}
