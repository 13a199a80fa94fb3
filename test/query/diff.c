#include "query/fixture.h"

#include <stdlib.h>
#include <string.h>

/* Change, old, new, status and name of each row. */
static char *rows(const char *arguments) {
    return test_output(JLT "diff --format csv %s >out && tail -n +2 out | cut -d, -f1-3,5,7",
                       arguments);
}

/* Among the rows that rows() last gave. */
static long count_rows(const char *condition) {
    return strtol(test_output("tail -n +2 out | awk -F, '%s' | wc -l", condition), NULL, 10);
}

static int status_of(const char *arguments) {
    return test_run(JLT "diff %s", arguments).status;
}

TIMING_TEST(rows_rank_by_absolute_change) {
    RECORD("old", {"same()", 900}, {"up()", 10}, {"down()", 100}, {"gone()", 50});
    RECORD("new", {"same()", 900}, {"up()", 30}, {"down()", 20}, {"come()", 60});
    ck_assert_str_eq(rows("old new"), "-80,100,20,faster,down()\n"
                                      "60,0,60,added,come()\n"
                                      "-50,50,0,removed,gone()\n"
                                      "20,10,30,slower,up()\n"
                                      "0,900,900,same,same()\n");
    const char *text = test_output(JLT "diff old new --top 1 | tr -s ' '");
    test_assert_contains(text, "+30 ns +3.1% 960 ns 990 ns (4 more)\n");
    test_assert_contains(text, "1 added (60 ns), 1 removed (50 ns)");
    test_assert_contains(text, "cannot tell change from noise");
}

TIMING_TEST(every_grouping_and_metric) {
    RECORD("old", {"f(A)", 10}, {"f(A)", 5, "GVN"});
    RECORD("new", {"f(A)", 10}, {"f(B)", 20}, {"f(A)", 6, "GVN"}, {"f(B)", 2, "GVN"});
    ck_assert_str_eq(rows("--by method old new"), "23,15,38,slower,f\n");
    ck_assert_str_eq(rows("--by subsystem old new"),
                     "20,10,30,slower,COMPILE\n3,5,8,slower,LLVM_OPT\n");
    test_assert_contains(test_output(JLT "diff --by pass old new"), "GVN (LLVM_OPT)");
    ck_assert_str_eq(rows("--by cell old new"), "20,0,20,added,f(B)\n2,0,2,added,f(B)\n"
                                                "1,5,6,slower,f(A)\n0,10,10,same,f(A)\n");
    ck_assert_str_eq(rows("--by method --metric compiles old new"), "1,1,2,more,f\n");
    ck_assert_str_eq(rows("--by method --metric spans old new"), "2,2,4,more,f\n");
}

TIMING_TEST(closures_and_shifted_lines_pair_in_order) {
    RECORD("old", {"#7#8()", 100}, {"#9#10()", 200}, {"top", 10, .file = "/a/s.jl", .line = 4},
           {"top", 20, .file = "/a/s.jl", .line = 9});
    RECORD("new", {"#9#10()", 104}, {"#11#12()", 203}, {"top", 12, .file = "/b/s.jl", .line = 9},
           {"top", 21, .file = "/b/s.jl", .line = 14});
    ck_assert_str_eq(rows("old new"), "4,100,104,slower,#9#10()\n3,200,203,slower,#11#12()\n"
                                      "2,10,12,slower,top\n1,20,21,slower,top\n");
    test_assert_contains(test_output(JLT "diff old new"), "top at s.jl:14\n");
}

static span statement(const char *file, int line, uint64_t ns) {
    return (span){test_format("[source %s:%d]", basename(file), line),
                  ns,
                  "lower",
                  file,
                  line,
                  .subsystem = "LOWERING",
                  .method = test_format("[source %s]", basename(file))};
}

static span cause(const char *name, const char *file, int line, uint64_t ns) {
    return (span){name, ns, "dispatch", file, line, .subsystem = "COMPILE"};
}

TIMING_TEST(statements_and_calls_that_moved_keep_their_rows) {
    RECORD("old", statement("/a/s.jl", 4, 100), statement("/a/s.jl", 9, 200),
           cause("[call in #1#2()]", "/a/s.jl", 5, 10), cause("[call in #1#2()]", "/a/s.jl", 6, 10),
           cause("[definition f(var\"#1#2\") in P]", "/a/s.jl", 2, 1));
    RECORD("new", statement("/b/s.jl", 1, 7), statement("/b/s.jl", 9, 100),
           statement("/b/s.jl", 14, 200), cause("[call in #3#4()]", "/b/s.jl", 10, 15),
           cause("[definition f(var\"#3#4\") in P]", "/b/s.jl", 7, 1));
    ck_assert_str_eq(rows("old new"), "7,300,307,slower,[source s.jl]\n"
                                      "-5,20,15,faster,[call in #3#4()]\n"
                                      "0,1,1,same,\"[definition f(var\"\"#3#4\"\") in P]\"\n");
    ck_assert_str_eq(rows("--by cell old new"), rows("old new"));
}

TIMING_TEST(source_files_of_one_name_stay_apart) {
    RECORD("old", statement("/a/src/util.jl", 4, 100), statement("/depot/P/x1/src/util.jl", 4, 50));
    RECORD("new", statement("/z/src/util.jl", 6, 70), statement("/depot/P/x1/src/util.jl", 4, 51));
    ck_assert_str_eq(rows("old new"),
                     "-30,100,70,faster,[source util.jl]\n1,50,51,slower,[source util.jl]\n");
    test_assert_contains(test_output(JLT "diff old new"), "[source util.jl] at P/x1/src/util.jl\n");
}

TIMING_TEST(a_package_has_its_instances_and_its_loading) {
    RECORD("old", {"Base.push!(Heap)", 100, .package = "Heaps"},
           {"Base.sum()", 10, .package = "Base"},
           {"[package Heaps]", 20, "image", .subsystem = "LOADING", .package = "Heaps"},
           {"[other]", 3, "GVN"});
    RECORD("new", {"Base.sum()", 11, .package = "Base"},
           {"[package Heaps]", 30, "image", .subsystem = "LOADING", .package = "Heaps"},
           {"[other]", 3, "GVN"});
    ck_assert_str_eq(rows("--by package old new"),
                     "-90,120,30,faster,Heaps\n1,10,11,slower,Base\n0,3,3,same,\n");
    test_assert_contains(test_read_file("out"), ",over_threshold,package,old_name,alike\n");
    test_assert_contains(test_output(JLT "diff --by package old new"), "[no package]\n");
    ck_assert_str_eq(rows("--by package --metric compiles old new"),
                     "-1,1,0,fewer,Heaps\n0,1,1,same,Base\n");
    RECORD("plain", {"f()", 1});
    assert_fails(1, "diff --by package old plain", "plain names no packages");
    assert_fails(2, "diff --by header old new", "--by is");
}

TIMING_TEST(waiting_is_no_change) {
    RECORD("old", {"f()", 10});
    RECORD("new", {"f()", 10}, {"f()", 500, "lock", .subsystem = "WAITING"},
           {"g()", 500, "idle", .subsystem = "WAITING"});
    ck_assert_str_eq(rows("--threshold 1% old new"), "0,10,10,same,f()\n");
    ck_assert_str_eq(rows("--by subsystem old new"), "0,10,10,same,COMPILE\n");
}

TIMING_TEST(closures_that_cannot_be_paired_are_summed) {
    RECORD("old", {"#1#2()", 100}, {"#3#4()", 200});
    RECORD("new", {"#1#2()", 7}, {"#3#4()", 100}, {"#5#6()", 200});
    ck_assert_str_eq(rows("old new"), "7,300,307,slower,#*#*()\n");
    test_assert_contains(test_output(JLT "diff old new"), "(sum of 3 alike)");
}

TIMING_TEST(equal_hashes_pair_first) {
    RECORD("old", {"f::h1111111111111111", 10}, {"f::h2222222222222222", 200});
    RECORD("new", {"f::h2222222222222222", 202}, {"f::h3333333333333333", 11});
    ck_assert_str_eq(rows("old new"), "2,200,202,slower,f::h2222222222222222\n"
                                      "1,10,11,slower,f::h3333333333333333\n");
}

TIMING_TEST(a_threshold_gives_status_3) {
    RECORD("old", {"big()", 100 * MS}, {"f()", 10 * MS}, {"tiny()", 10});
    RECORD("new", {"big()", 100 * MS}, {"f()", 12 * MS}, {"tiny()", 90});
    ck_assert_int_eq(status_of("old new"), 0);
    ck_assert_int_eq(status_of("old new --threshold 19.9%"), 3);
    ck_assert_int_eq(status_of("old new --threshold 20%"), 0);
    ck_assert_int_eq(status_of("old new --threshold 20% --min-change 50ns"), 3);
    ck_assert_int_eq(status_of("old new --threshold 1.9ms --format json"), 3);
    ck_assert_int_eq(status_of("old new --threshold 2.1ms"), 0);
    ck_assert_int_eq(status_of("new old --threshold 0%"), 0);
}

TIMING_TEST(many_small_changes_break_the_threshold_through_the_total) {
    RECORD("old", {"f()", 100}, {"g()", 100});
    RECORD("new", {"f()", 130}, {"g()", 130});
    test_result result = test_run(JLT "diff old new --threshold 50ns");
    test_assert_contains(result.out, "slower !  (total)");
    ck_assert_int_eq(result.status, 3);
}

TIMING_TEST(several_runs_tell_change_from_noise) {
    static const uint64_t wild[2][3] = {{1000, 5000, 3000}, {6000, 2000, 4000}};
    for (uint64_t i = 0; i < 3; i++) {
        RECORD(test_format("old%d", (int)i), {"wild()", wild[0][i]}, {"real()", 1000 + i});
        RECORD(test_format("new%d", (int)i), {"wild()", wild[1][i]}, {"real()", 1100 + i});
    }
    ck_assert_str_eq(rows("old? --vs new?"),
                     "1000,3000,4000,noise,wild()\n100,1001,1101,slower,real()\n");
    const char *text = test_output(JLT "diff old? --vs new? --threshold 20%%");
    test_assert_contains(text, "Means of 3 old and 3 new runs; Welch's t-test");
    ck_assert_ptr_null(strstr(text, "cannot tell"));
    ck_assert_int_eq(status_of("old? --vs new? --threshold 5%"), 3);
    test_assert_contains(test_output(JLT "diff old? --vs new0"), "cannot tell");
}

TIMING_TEST(noise_in_many_rows_is_not_taken_for_change) {
    enum { ROWS = 400, RUNS = 5 };
    uint64_t seed = 3;
    span spans[ROWS];
    for (int run = 0; run < 2 * RUNS; run++) {
        for (int i = 0; i < ROWS; i++)
            spans[i] = (span){test_format("f(Val{%d})", i), 10000 + test_random(&seed) % 2000};
        spans[7].ns += run < RUNS ? 0 : 15000;
        record_spans(test_format("%s%d", run < RUNS ? "old" : "new", run), spans, ROWS);
    }
    rows("old? --vs new?");
    test_assert_contains(test_output("grep slower out"), "f(Val{7})");
    /* A test of each row alone would be fooled about twenty times. */
    ck_assert_int_ge(count_rows("$4 < 0.05"), 12);
    ck_assert_int_le(count_rows("$5 != \"noise\" && $5 != \"same\""), 3);
}

TIMING_TEST(a_folder_is_one_run) {
    test_output("mkdir old new");
    RECORD("old/a.jlt", {"f()", 10});
    RECORD("old/b.jlt", {"f()", 20});
    RECORD("new/a.jlt", {"f()", 35});
    ck_assert_str_eq(rows("old new"), "5,30,35,slower,f()\n");
    test_assert_contains(test_output(JLT "diff old new"), "The 2 old files were added up");
}

TIMING_TEST(a_csv_compares_equal_to_its_profile) {
    RECORD("a.jlt", {"=f()", 10}, {"=f()", 5, "GVN"});
    test_output(JLT "export --format csv -o a.csv a.jlt");
    ck_assert_str_eq(rows("a.jlt a.csv"), "0,15,15,same,'=f()\n");
}

TIMING_TEST(odd_and_long_names_stay_text) {
    RECORD("old", {longest_name(), 10}, {"\033[2J\n", 1});
    RECORD("new", {longest_name(), 30});
    const char *text = test_output(JLT "diff old new");
    test_assert_contains(text, "+200.0%");
    ck_assert_ptr_null(strchr(text, '\033'));
    ck_assert_uint_lt(strlen(text), 1000);
}

TIMING_TEST(wrong_requests_are_refused) {
    RECORD("a", {"f()", 1, "GVN"});
    assert_fails(2, "diff a a a", "--vs");
    assert_fails(2, "diff a --vs", "--vs");
    assert_fails(2, "diff a ./a --vs a", "given twice");
    assert_fails(2, "diff a a --threshold 10", "10% or 50ms");
    assert_fails(2, "diff a a --min-change 1ms", "needs --threshold");
    assert_fails(2, "diff a a --by header", "--by is");
    assert_fails(1, "diff -- a -b", "-b: No such file");
    assert_fails(1, "diff a a --metric compiles", "does not count compiles");
}

static void record_script(const char *julia, const char *name, const char *preamble) {
    test_write_file("script.jl", test_format("%sscale(v; by = 2) = map(x -> by * x, v)\n"
                                             "add = x -> x + 1\n"
                                             "println(scale([1, 2]; by = 3), map(add, [1.5]))\n",
                                             preamble));
    test_output(JLT "record --quiet --profile %s -- '%s' --startup-file=no script.jl", name, julia);
}

TIMING_LOOP_TEST(an_edit_that_renumbers_julias_closures_adds_no_row, 2) {
    const char *julia = test_julia_path(_i);
    record_script(julia, "old", "");
    record_script(julia, "new", "unused(; k = 1) = k\nnever = () -> 1\n\n");
    rows("--by method old new");
    ck_assert_int_ge(count_rows("/Main.#/ && $7 != $8"), 1);
    rows("old new");
    ck_assert_int_eq(count_rows("/#/ && /,(added|removed),/"), 0);
}
