/* jlt diff --by file, and its -o. */
#include "query/fixture.h"

static void write_trace(const char *path, const char *source, int ms) {
    test_write_file(path,
                    test_format("{\"traceEvents\":["
                                "{\"pid\":1,\"tid\":1,\"ph\":\"X\",\"ts\":1,\"dur\":500,\"name\":"
                                "\"Source\",\"args\":{\"detail\":\"a.h\"}},"
                                "{\"pid\":1,\"tid\":1,\"ph\":\"X\",\"ts\":600,\"dur\":100,\"name\":"
                                "\"OptModule\",\"args\":{\"detail\":\"%s\"}},"
                                "{\"pid\":1,\"tid\":1,\"ph\":\"X\",\"ts\":0,\"dur\":%d,\"name\":"
                                "\"ExecuteCompiler\"}]}",
                                source, 1000 * ms));
}

#define BY_FILE JLT "diff --by file --format csv %s | cut -d, -f1-3,7"

TEST(a_builds_files_have_all_their_time_and_pair_across_checkouts) {
    test_output("mkdir old new");
    write_trace("old/1.json", "/base/lib/util.cpp", 10);
    write_trace("old/2.json", "/base/test/util.cpp", 20);
    write_trace("old/3.json", "/base/gone.cpp", 3);
    write_trace("new/1.json", "/head/test/util.cpp", 15);
    write_trace("new/2.json", "/head/lib/util.cpp", 40);
    ck_assert_str_eq(test_output(BY_FILE, "old new"),
                     "change_ns,old_ns,new_ns,file\n"
                     "30000000,10000000,40000000,/head/lib/util.cpp\n"
                     "-5000000,20000000,15000000,/head/test/util.cpp\n"
                     "-3000000,3000000,0,/base/gone.cpp\n");
}

TIMING_TEST(elsewhere_a_file_has_what_it_defines) {
    RECORD("old.jlt", {"f()", 10, .file = "/x/a.jl"}, {"g()", 5, .file = "/x/a.jl"}, {"h()", 1});
    RECORD("new.jlt", {"f()", 30, .file = "/y/a.jl"}, {"h()", 3});
    ck_assert_str_eq(test_output(BY_FILE, "old.jlt new.jlt"),
                     "change_ns,old_ns,new_ns,file\n15,15,30,/y/a.jl\n2,1,3,\n");
    test_assert_contains(test_output(JLT "diff --by file old.jlt new.jlt"), "[no file]");
    RECORD("none.jlt", {"f()", 10});
    assert_fails(1, "diff --by file old.jlt none.jlt", "none.jlt names no source files");
}

TIMING_TEST(the_output_is_replaced_only_by_a_whole_comparison) {
    RECORD("old.jlt", {"f()", MS});
    RECORD("new.jlt", {"f()", 9 * MS});
    RECORD("other.jlt", {"f()", MS});
    test_write_file("out", "before");
    assert_fails(1, "diff --format html -o out old.jlt absent.jlt", "absent.jlt");
    ck_assert_str_eq(test_read_file("out"), "before");
    assert_fails(1, "diff --format html -o new.jlt old.jlt new.jlt", "overwrite the input");
    assert_fails(1, "diff --format html -o other.jlt old.jlt new.jlt", "other.jlt");
    assert_fails(1, "diff -o absent/out old.jlt new.jlt", "cannot write absent/out");
    const char *formats[] = {"text", "csv", "json", "markdown", "html"};
    for (int i = 0; i < 5; i++) {
        char *command =
            test_format(JLT "diff --threshold 1%% old.jlt new.jlt --format %s", formats[i]);
        test_result result = test_run("%s -o out", command);
        ck_assert_int_eq(result.status, 3);
        ck_assert_str_eq(result.out, "");
        test_output("%s | cmp - out", command);
    }
}
