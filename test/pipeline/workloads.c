/* `jlt opt` on what clang and rustc produce, checked against opt and llc. */
#include "pipeline/fixture.h"

#include <llvm/Config/llvm-config.h>
#include <stdlib.h>
#include <string.h>

#define WORKLOADS TEST_SOURCE_DIR "/test/workloads"

/*
 * "COUNT NAME" for each zone of the subsystems in t.csv. Names hold commas, so the zone is found
 * between the subsystem and the eight numbers that end a row.
 */
static void count_zones(const char *subsystems, const char *output) {
    test_output(
        "tr -d '\\r' <t.csv | sed -nE 's/.*,(%s),\"?([^\"]*)\"?,([0-9]+)(,[0-9]+){7}$/\\3\\t"
        "\\2/p' | awk -F '\\t' '$2 != \"pipeline\" { n[$2] += $1 } "
        "END { for (z in n) print n[z], z }' | sort >%s",
        subsystems, output);
}

static void assert_counts(const char *subsystems, const char *command, const char *some_pass) {
    count_zones(subsystems, "ours");
    test_output("%s | sort | uniq -c | sed 's/^ *//' | sort >theirs", command);
    test_assert_contains(test_read_file("theirs"), some_pass);
    test_output("diff ours theirs >&2");
}

/* Leaves in.o and t.csv. */
static void check_against_opt(const char *level) {
    test_output(OPT CSV "-%s -o in.o in.bc", level);
    test_output(OPT "-%s --no-timing -o plain.o in.bc && cmp in.o plain.o", level);
    if (TEST_TIMING_)
        assert_counts("LLVM_OPT|LLVM_ANALYSIS",
                      test_format(TEST_LLVM_BINDIR
                                  "/opt -passes='default<%s>' -debug-pass-manager -disable-output "
                                  "in.bc 2>&1 | sed -nE '/^ *Running (pass|analysis): /"
                                  "{ s/^[^:]*: //; s/ on .*//; p; }'",
                                  level),
                      " AnnotationRemarksPass\n");
}

static void assert_in_csv(const char *part) {
    if (TEST_TIMING_)
        test_assert_contains(test_read_file("t.csv"), part);
}

TEST(regex_matches_opt_and_runs) {
    test_output(CLANG "++" UNOPTIMISED "-c " WORKLOADS "/regex.cpp -o in.bc");
    check_against_opt("O2");
    test_write_file("main.cpp", "#include <string>\nint matches(const std::string &);\n"
                                "int main() { return matches(\"a.c\") + 2 * matches(\"a+\"); }\n");
    ck_assert_int_eq(test_run(CLANG "++ main.cpp in.o && ./a.out").status, 1);
    assert_in_csv(",std::__detail::_Compiler::_M_quantifier,");
    ck_assert_str_eq(test_run("grep -E '^\"?_Z' t.csv").out, "");
}
END_TEST

LOOP_TEST(words_matches_opt_or_is_too_new, 2) {
    test_need_program("rustc");
    test_output("rustc -O -C no-prepopulate-passes %s --emit=llvm-bc " WORKLOADS
                "/words.rs -o in.bc",
                _i ? "-C symbol-mangling-version=v0" : "");
    long major = strtol(test_output("rustc -vV | sed -n 's/^LLVM version: //p'"), NULL, 10);
    test_result result = test_run(OPT "--passes verify --emit none in.bc");
    if (major > LLVM_VERSION_MAJOR && result.status != 0) {
        ck_assert_int_eq(result.status, 1);
        test_assert_contains(result.err, "in.bc");
        test_assert_contains(result.err, test_format("from a newer LLVM (%ld)", major));
        return;
    }
    check_against_opt("O2");
    assert_in_csv(",words::main,");
    assert_in_csv(",core::ptr::drop_in_");
    ck_assert_str_eq(test_run("grep -E '^\"?_[ZR]' t.csv").out, "");
}
END_TEST

static void build_small_program(void) {
    test_write_file("small.c", "#include <stdio.h>\n"
                               "static int base;\n"
                               "__attribute__((constructor)) static void set(void) {\n"
                               "    base = puts(\"first\") > 0; }\n"
                               "int cubes(int n) { int s = 0;\n"
                               "    while (n) for (int i = n--; i; i /= 2) s += i * i * i;\n"
                               "    return s; }\n"
                               "int main(void) { printf(\"%d\\n\", cubes(base + 1)); }\n");
    test_output(CLANG UNOPTIMISED "-g -c small.c -o in.bc");
}

LOOP_TEST(each_level_matches_opt_and_runs, 4) {
    build_small_program();
    check_against_opt(test_format("O%d", _i));
    ck_assert_str_eq(test_output(CLANG " in.o && ./a.out"), "first\n10\n");
    assert_in_csv("\ncubes,cubes,small.c,5,LLVM_EMIT,");
    assert_in_csv("\n[module in.bc],[module in.bc],,0,COMPILE,compile,1,");
    assert_in_csv("\n[module in.bc],[module in.bc],,0,PARSING,read,1,");
}
END_TEST

/* AMDGPU's back end has managers for the call graph and for regions too. */
static const char *const triples[] = {"x86_64-linux-gnu", "aarch64-linux-gnu", "amdgcn-amd-amdhsa"};

TIMING_LOOP_TEST(back_end_counts_match_llc, sizeof triples / sizeof *triples) {
    test_write_file("in.ll", test_format("target triple = \"%s\"\n"
                                         "define void @fill(ptr %%p, i64 %%n) {\n"
                                         "entry: br label %%loop\n"
                                         "loop: %%i = phi i64 [0, %%entry], [%%next, %%loop]\n"
                                         "  %%at = getelementptr i64, ptr %%p, i64 %%i\n"
                                         "  store i64 %%i, ptr %%at\n"
                                         "  %%next = add i64 %%i, 1\n"
                                         "  %%more = icmp slt i64 %%next, %%n\n"
                                         "  br i1 %%more, label %%loop, label %%done\n"
                                         "done: ret void }\n"
                                         "define void @nothing() { ret void }\n",
                                         triples[_i]));
    test_output(OPT CSV "--passes verify -o in.o in.ll");
    test_output(OPT "--passes verify --no-timing -o plain.o in.ll && cmp in.o plain.o");
    assert_counts("LLVM_EMIT",
                  TEST_LLVM_BINDIR "/llc -O2 -relocation-model=pic -filetype=obj -disable-verify "
                                   "-debug-pass=Executions in.ll -o llc.o 2>&1 | "
                                   "sed -nE \"s/.*Executing Pass '(.*)' on .*/\\1/p\" | "
                                   "grep -v 'Pass Manager$'",
                  "1 Loop Strength Reduction\n");
}
END_TEST

TEST(text_and_bitcode_output_can_be_read_again) {
    build_small_program();
    test_output(OPT "--emit ll -o - in.bc | " OPT "--emit bc -o again.bc -");
    ck_assert_str_eq(test_output(CLANG " again.bc && ./a.out"), "first\n10\n");
}
END_TEST
