#include "support/test.h"

/* Lines so long that nothing wraps, and no bold or underline. */
#define RENDER "groff -k -man -Tutf8 -P-cbou -rLL=1000n "
#define PAGE "'" TEST_BUILD_DIR "/gen/jlt.1'"

static void assert_no_warnings(const char *page) {
    test_result result = test_run("groff -k -man -Tutf8 -ww -z %s", page);
    ck_assert_str_eq(result.err, "");
    ck_assert_int_eq(result.status, 0);
}

TEST(the_page_renders_without_warnings) {
    test_need_program("groff");
    assert_no_warnings(PAGE);
}

TEST(the_page_holds_the_options_of_every_command) {
    test_need_program("groff");
    test_output(RENDER PAGE " | tr -s ' \\n' ' ' >page");
    test_output("for each in $('" TEST_JLT "' --help | awk '/^  [a-z]/ { print $1 }'); do "
                "'" TEST_JLT "' $each --help | sed -e 's/^usage://' -e 3d -e '/^$/d'; "
                "done | tr -s ' ' >lines");
    test_assert_contains(test_read_file("lines"), "--csv PATH");
    ck_assert_str_eq(test_output("while read -r line; do grep -qF -e \"$line\" page || "
                                 "echo \"$line\"; done <lines"),
                     "");
}

TEST(the_page_names_every_variable_of_the_header) {
    test_output("grep -o 'JL_TIMING_[A-Z_]*=' '" TEST_SOURCE_DIR
                "/src/jl_timing/jl_timing.h' >all");
    ck_assert_str_eq(
        test_output("for each in $(cat all); do grep -q $each " PAGE " || echo $each; done"), "");
}

TEST(help_text_that_looks_like_roff_stays_text) {
    test_need_program("groff");
    test_write_file("help", "usage: jlt odd [--x]\n\nsummary\n\n"
                            "  --x 'A'  \\fB \"b\" `c` ^~\n"
                            "           .so more\n"
                            ".TH not a title\n");
    test_write_file("jlt",
                    "#!/bin/sh\n"
                    "case $1 in odd) cat help ;; --help) echo '  odd' ;; *) echo 1 ;; esac\n");
    test_output("chmod +x jlt && '" TEST_SOURCE_DIR "/scripts/man-page' ./jlt '" TEST_SOURCE_DIR
                "/packaging/jlt.1.in' >page");
    assert_no_warnings("page");
    test_assert_contains(
        test_output(RENDER "page | tr -s ' \\n' ' '"),
        "jlt odd [--x] Summary. --x 'A' \\fB \"b\" `c` ^~ .so more .TH not a title");
}
