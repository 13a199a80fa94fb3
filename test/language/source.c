/* Files as editors save them, files that are not programs, and the limits. */
#include "codegen/syntax/syntax.h"
#include "language/language.h"

static test_result run_text(const char *text) {
    test_write_file("p.jl", text);
    return test_run(RUN " p.jl");
}

static void assert_fails(test_result result, const char *message) {
    test_assert_contains(result.err, message);
    ck_assert_int_eq(result.status, 1);
}

TEST(byte_order_mark_crlf_and_tabs_change_nothing) {
    test_result result =
        run_text("\xef\xbb\xbf"
                 "function f(x)\r\n\tx +\r\n\t\t1 # one\r\nend\r\nprint(f(1), \"a\r\nb\")");
    ck_assert_str_eq(result.out, "2a\nb");
    ck_assert_int_eq(result.status, 0);
}
END_TEST

TEST(empty_file_runs) {
    test_result result = run_text("");
    ck_assert_str_eq(result.err, "");
    ck_assert_int_eq(result.status, 0);
}
END_TEST

TEST(what_c_prints_into_a_file_comes_last_as_in_julia) {
    ck_assert_str_eq(run_text("println(1); ccall(:puts, Cint, (Cstring,), \"2\"); println(3)").out,
                     "1\n3\n2\n");
}
END_TEST

TEST(digits_of_a_programs_own_integer_are_refused) {
    test_assert_contains(run_text("struct N <: Integer end; string(N())").err,
                         "unsupported: the digits of a N");
    test_assert_contains(run_text("struct N <: Signed end; print(N())").err,
                         "unsupported: the digits of a N");
}
END_TEST

TEST(error_shows_the_line_and_a_caret) {
    ck_assert_str_eq(run_text("x = 1\r\n\tprint(\"é\033\", y)\r\n").err,
                     "jlt: p.jl:2:14: UndefVarError: `y` not defined in `Main`\n"
                     "     print(\"é?\", y)\n"
                     "                 ^\n");
}
END_TEST

TEST(invalid_utf8_is_refused_with_its_place) {
    assert_fails(run_text("x = 1\n# caf\xe9\n"), "p.jl:2:6: ParseError: invalid UTF-8");
}
END_TEST

TEST(lone_carriage_return_does_not_hide_the_program_in_a_comment) {
    assert_fails(run_text("# one\rprint(1)\r"), "p.jl:1:6: ParseError: a lone carriage return");
}
END_TEST

TEST(unreadable_and_endless_files_are_named) {
    assert_fails(test_run(RUN " none.jl"), "none.jl: No such file");
    assert_fails(test_run(RUN " ."), ".: Is a directory");
    assert_fails(test_run(RUN " /dev/zero"), "/dev/zero: larger than the limit");
}
END_TEST

TEST(failed_output_is_an_error) {
    test_write_file("p.jl", "println(1)");
    assert_fails(test_run(RUN " p.jl >/dev/full"), "cannot write the output");
}
END_TEST

/* Each gives 1 when repeated around "1". */
static const char *const nestings[][2] = {
    {"(", ")"},           {"+(", ")"},        {"", " - 0"}, {"1^", ""},    {"true && ", ""},
    {"false ? 0 : ", ""}, {"begin ", " end"}, {"x = ", ""}, {"abs(", ")"},
};

static test_result run_nested(const char *const *pair, int depth) {
    FILE *file = create_program("p.jl");
    (void)fputs("f() = ", file);
    for (int i = 0; i <= 2 * depth; i++)
        (void)fputs(i == depth ? "1" : pair[i > depth], file);
    (void)fputs("\nprint(f())", file);
    ck_assert_int_eq(fclose(file), 0);
    return test_run(RUN " -O0 p.jl");
}

LOOP_TEST(nesting_has_a_limit, sizeof nestings / sizeof *nestings) {
    ck_assert_str_eq(run_nested(nestings[_i], JLT_MAX_NESTING / 2 - 5).out, "1");
    assert_fails(run_nested(nestings[_i], 100000), "unsupported: code nested more than 1000 deep");
}
END_TEST

TEST(long_chain_of_calls_runs) {
    FILE *file = create_program("p.jl");
    for (int i = 0; i < 300; i++)
        (void)fprintf(file, "@noinline f%d(x) = f%d(x) + 1\n", i, i + 1);
    (void)fputs("f300(x) = x\nprint(f0(0))", file);
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_str_eq(test_output(RUN " -O0 p.jl"), "300");
}
END_TEST

TEST(long_literal_compiles) {
    FILE *file = create_program("p.jl");
    (void)fputs("f() = [", file);
    for (int i = 1; i <= 50000; i++)
        (void)fprintf(file, "%d, ", -i);
    (void)fputs("]\nprint(f()[50000])", file);
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_str_eq(test_output(RUN " p.jl"), "-50000");
}
END_TEST

TEST(method_size_has_a_limit) {
    FILE *file = create_program("p.jl");
    (void)fputs("function f(c)\n", file);
    for (int i = 0; i < 4000; i++)
        (void)fprintf(file, "v%d = c ? 1 : 2\n", i);
    (void)fputs("end\nf(true)", file);
    ck_assert_int_eq(fclose(file), 0);
    assert_fails(test_run(RUN " p.jl"), "p.jl:1:1: unsupported: code with 4001 variables");
}
END_TEST

TEST(damaged_programs_never_crash) {
    static const char marks[] = "()[]{},;:=+-^!?\"#@$. \n1x";
    uint64_t seed = 5;
    for (int i = 0; i < 60; i++) {
        char *text = test_read_file(PROGRAMS "/dispatch_most_specific.jl");
        text[test_random(&seed) % (size_t)(strchr(text, '#') - text)] =
            marks[test_random(&seed) % (sizeof marks - 1)];
        test_result result = run_text(text);
        ck_assert_msg(result.status == 0 ||
                          (result.status == 1 && strstr(result.err, "jlt: p.jl:")),
                      "status %d for\n%s\n%s", result.status, text, result.err);
    }
}
END_TEST
