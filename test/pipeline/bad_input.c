/* Whatever `jlt opt` is given, it says what is wrong and loses nothing. */
#include "pipeline/fixture.h"

#include <signal.h>
#include <string.h>

#define VALID "define i32 @f() {\n  ret i32 1\n}\n"

static void assert_refused(const char *arguments, const char *cause) {
    test_write_file("out.o", "earlier");
    test_result result = test_run(OPT CSV "-o out.o %s in.ll", arguments);
    ck_assert_msg(result.status == 1, "status %d: %.2000s", result.status, result.err);
    test_assert_contains(result.err, "jlt: in.ll");
    test_assert_contains(result.err, cause);
    ck_assert_str_eq(test_read_file("out.o"), "earlier");
    if (TEST_TIMING_)
        test_assert_contains(test_read_file("t.csv"), ",COMPILE,compile,1,");
}

static const struct {
    const char *ir, *arguments, *cause;
} cases[] = {
    {"", "", "empty"},
    {"\xef\xbb\xbf", "", "empty"},
    {"\xff\xfe;", "", "UTF-16"},
    {"\177ELF", "", "machine code"},
    {"int main() {}\n", "", "in.ll:1:1: error: expected top-level entity"},
    {"oops \033[2J \xc2\x9b \xc3\xa9\n", "", "oops ?[2J ? \xc3\xa9\n"},
    {"BC\xc0\xde and no more", "", "bitcode is cut short"},
    {"\x1f\x8b\x08", "", "compressed"},
    {"\3757zXZ", "", "compressed"},
    {"!<arch>\n", "", "this is an archive"},
    {"define i32 @f() { %x = add i32 %x, 1\n ret i32 %x }", "", "invalid IR: Only PHI nodes"},
    /* With debug info, LLVM's reader runs the verifier itself and treats a failure as fatal. */
    {"define i32 @f() { %x = add i32 %x, 1\n ret i32 %x }\n"
     "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n",
     "", "cannot read IR: Broken module"},
    {VALID, "--passes nonsense", "unknown pass name 'nonsense'"},
    {VALID, "--passes 'function('", "invalid pipeline"},
    {VALID, "--passes trigger-crash-module", "cannot optimise: LLVM crashed"},
    {"target triple = \"z80-unknown-none\"\n" VALID, "", "target 'z80-unknown-none' is not built"},
    {"target triple = \"nvptx64\"\n" VALID, "", "can't emit a file of this type"},
    {"target triple = \"x86_64-linux-gnu\"\ndeclare i32 @llvm.amdgcn.workitem.id.x()\n"
     "define i32 @f() { %x = call i32 @llvm.amdgcn.workitem.id.x()\n ret i32 %x }",
     "", "cannot generate code: Cannot select"},
    {"define void @f() { call void asm \"no_opcode\", \"\"()\n ret void }", "", "no_opcode"},
    {"define void @f() gc \"absent\" { ret void }", "", "unsupported GC: absent"},
};

LOOP_TEST(bad_ir_is_refused_with_its_cause, sizeof cases / sizeof *cases) {
    test_write_file("in.ll", cases[_i].ir);
    assert_refused(cases[_i].arguments, cases[_i].cause);
}
END_TEST

TEST(a_missing_file_and_a_folder_are_refused) {
    assert_refused("", "No such file");
    test_output("mkdir in.ll");
    assert_refused("", "s a directory");
}
END_TEST

TEST(ir_that_overflows_the_stack_is_refused) {
    char *ir = test_format("@g = global %*s", 2000000, "");
    memset(strchr(ir, 'l') + strlen("lobal "), '{', 2000000);
    test_write_file("in.ll", ir);
    assert_refused("", "cannot read IR: LLVM crashed");
}
END_TEST

TEST(a_huge_line_is_not_quoted_whole) {
    test_write_file("in.ll", test_format("oops%*s", 1000000, "!"));
    assert_refused("", "in.ll:1:1");
    ck_assert_uint_lt(strlen(test_run(OPT "in.ll").err), 5000);
}
END_TEST

TEST(a_bom_and_crlf_change_nothing) {
    test_write_file("in.ll", VALID);
    test_output(OPT "-o clean.o in.ll");
    test_write_file("in.ll", "\xef\xbb\xbf; saved on Windows\r\n"
                             "define i32 @f() {\r\n  ret i32 1\r\n}\r\n");
    test_output(OPT "-o windows.o in.ll && cmp clean.o windows.o");
}
END_TEST

static const char *const overwrites[] = {"-o in.ll", "-o ./link", "-o twin", "--csv in.ll",
                                         "--profile in.ll"};

LOOP_TEST(the_input_is_never_overwritten, sizeof overwrites / sizeof *overwrites) {
    test_write_file("in.ll", VALID);
    test_result result =
        test_run("ln -s in.ll link && ln in.ll twin && " OPT "%s in.ll", overwrites[_i]);
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "overwrite the input");
    ck_assert_str_eq(test_read_file("in.ll"), VALID);
}
END_TEST

/* The profile then shows where the compile was. The pipe keeps jlt waiting inside its block. */
TIMING_TEST(a_signal_from_outside_is_not_called_a_crash_of_llvm) {
    test_result result = test_run("ulimit -c 0; mkfifo in.ll; " OPT "--profile t.jlt in.ll & "
                                  "exec 3>in.ll; kill -ABRT $!; wait $!");
    ck_assert_int_eq(result.status, 128 + SIGABRT);
    ck_assert_ptr_null(strstr(result.err, "LLVM crashed"));
    test_assert_contains(test_output(TEST_JLT " report t.jlt"), "[module in.ll]");
}
END_TEST

TEST(a_failed_write_leaves_the_old_output_whole) {
    test_write_file("in.ll", "@big = global [100000 x i8] zeroinitializer, section \".data\"\n");
    test_write_file("out.o", "earlier");
    test_result result = test_run("ulimit -f 8; " OPT "-o out.o in.ll");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "cannot write out.o: File too large");
    ck_assert_str_eq(test_read_file("out.o"), "earlier");
    ck_assert_str_eq(test_output("LC_ALL=C ls -A"), ".err\n.out\nin.ll\nout.o\n");

    result = test_run(OPT "-o absent/out.o in.ll");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "cannot write absent/out.o: No such file");
}
END_TEST

TEST(links_and_pipes_stay_what_they_are) {
    test_write_file("in.ll", VALID);
    test_output("touch real && ln -s real link && " OPT "-o link in.ll && test -L link");
    test_output("mkfifo pipe && { cat pipe >piped & } && " OPT "-o pipe in.ll && wait && "
                "test -p pipe && test -s real && cmp piped real");
}
END_TEST

static const char *const misuses[] = {"", "a.ll b.ll", "--emit exe in.ll", "-O7 in.ll",
                                      "--emit none -o out in.ll"};

LOOP_TEST(wrong_usage_gives_status_2, sizeof misuses / sizeof *misuses) {
    ck_assert_int_eq(test_run(OPT "%s", misuses[_i]).status, 2);
}
END_TEST
