/* Comments for pull requests, as GitHub's own renderer reads them. */
#include "query/fixture.h"

#include <string.h>

#define MARKDOWN " --format markdown "

/* The rendered comment, through rendered.py: it fails if a name has become more than text. */
static char *rendered(const char *arguments, int status) {
    test_need_program("cmark-gfm");
    test_need_program("python3");
    test_result result = test_run(JLT "%s" MARKDOWN ">comment.md", arguments);
    ck_assert_msg(result.status == status, "status %d: %s", result.status, result.err);
    return test_output("cmark-gfm --unsafe -e table -e autolink -e strikethrough -e tasklist -e "
                       "footnotes comment.md | python3 " TEST_SOURCE_DIR "/test/query/rendered.py");
}

static void assert_starts(const char *text, const char *start) {
    ck_assert_msg(strncmp(text, start, strlen(start)) == 0, "%.1000s", text);
}

TIMING_TEST(a_diff_opens_with_its_verdict_and_keeps_its_status) {
    RECORD("old.jlt", {"f()", 100 * MS}, {"g()", 50 * MS});
    RECORD("new.jlt", {"f()", 160 * MS}, {"h()", 5 * MS});
    ck_assert_str_eq(rendered("diff old.jlt new.jlt --threshold 20ms", 3),
                     "h4: Compile time rose by 15.0 ms (+10.0%), from 150 ms to 165 ms\n"
                     "p: 1 figure grew by more than the threshold of 20ms (!).\n"
                     "p: With one run on a side, jlt cannot tell change from noise.\n"
                     "tr: \tchange\t%\told\tnew\tstatus\tinstance\n"
                     "tr: \t+60.0 ms\t+60.0%\t100 ms\t160 ms\tslower !\tf()\n"
                     "tr: \t-50.0 ms\t\t50.0 ms\t\tremoved\tg()\n"
                     "tr: \t+5.00 ms\t\t\t5.00 ms\tadded\th()\n"
                     "tr: \t+15.0 ms\t+10.0%\t150 ms\t165 ms\tslower\t(total)\n"
                     "p: 3 rows: 1 added (5.00 ms), 1 removed (50.0 ms).\n");
    assert_starts(rendered("diff new.jlt old.jlt --threshold 1s", 0),
                  "h4: Compile time fell by 15.0 ms (-9.1%), from 165 ms to 150 ms\n"
                  "p: No figure grew by more than the threshold of 1s.\n");
    assert_starts(rendered("diff old.jlt old.jlt", 0), "h4: Compile time is the same: 150 ms\n");
    RECORD("old2.jlt", {"f()", 190 * MS});
    RECORD("new2.jlt", {"f()", 195 * MS});
    assert_starts(rendered("diff old.jlt old2.jlt --vs new.jlt new2.jlt", 0),
                  "h4: Compile time is within noise (+5.9%), from 170 ms to 180 ms\ntr:");
}

TIMING_TEST(a_check_has_what_is_broken_before_what_is_kept) {
    RECORD("t.jlt", {"f()", 100 * MS}, {"g()", 50 * MS});
    test_write_file("budget", "time all <= 1 s\ntime instance f() <= 10 ms\n");
    ck_assert_str_eq(rendered("check -v budget t.jlt", 3),
                     "h4: Compile-time budget: 1 of 2 limits broken\n"
                     "tr: \tline\tstatus\tmeasure\tfigure\tlimit\tof\n"
                     "tr: \t2\tbroken\ttime\t100 ms\t<= 10.0 ms\tinstance f()\n"
                     "summary: Figures within their limits\n"
                     "tr: \tline\tstatus\tmeasure\tfigure\tlimit\tof\n"
                     "tr: \t1\tkept\ttime\t150 ms\t<= 1.00 s\tall instances *\n");
    test_write_file("budget", "time all <= 1 s\n");
    ck_assert_str_eq(rendered("check budget t.jlt", 0),
                     "h4: Compile-time budget: 1 of 1 limit kept\n");
    test_write_file("budget", "time instance @nobody <= 1 s\n");
    char *text = rendered("check budget t.jlt", 1);
    assert_starts(text, "h4: Compile-time budget: no verdict\np: [!WARNING]\nli: budget:1: ");
    test_assert_contains(text, "@nobody");
}

TIMING_TEST(a_report_has_findings_first_and_lesser_tables_folded) {
    span spans[10];
    for (int i = 0; i < 10; i++)
        spans[i] = (span){test_format("f(T%d)", i), 10 * MS};
    record_spans("t.jlt", spans, 10);
    char *text = rendered("report t.jlt", 0);
    assert_starts(text, "h4: t.jlt: 100 ms in timed blocks, 10 instances of 1 method\n");
    const char *finding = strstr(text, "has 10 specialisations");
    ck_assert(finding && finding < strstr(text, "tr:"));
    test_assert_contains(text, "summary: Top instances\ntr: \tself\t");
    ck_assert_ptr_null(strstr(text, "summary: Top methods"));
    assert_starts(rendered("why 'f(T3)' t.jlt", 0), "h4: f(T3)\n");
    test_assert_contains(rendered("hist --method f t.jlt", 0), "\tf(T3)");
    assert_fails(2, "report --watch" MARKDOWN "t.jlt", "--watch does not go");
    ck_assert_str_eq(test_run(JLT "report" MARKDOWN "absent.jlt").out, "");
}

TIMING_TEST(what_an_input_lacks_is_in_the_comment_and_on_stderr) {
    RECORD("old.jlt", {"f()", 100 * MS});
    RECORD("cut.jlt", {"f()", 10 * MS}, {"g()", MS, .stays_open = true});
    test_write_file("budget", "time all <= 1 s\n");
    const char *commands[] = {"report cut.jlt", "diff old.jlt cut.jlt", "check budget cut.jlt",
                              "diff old.jlt cut.jlt --threshold 1%"};
    for (int i = 0; i < 4; i++) {
        char *note = test_run(JLT "%s" MARKDOWN, commands[i]).err;
        assert_starts(note, "jlt: cut.jlt: ");
        char *text = rendered(commands[i], i >= 2);
        assert_starts(strchr(text, '\n'), test_format("\np: [!WARNING]\nli: %.*s\n",
                                                      (int)strcspn(note + 5, "\n"), note + 5));
        ck_assert_ptr_null(strstr(text, "No figure grew"));
    }
}

TIMING_TEST(a_comment_has_no_argument_that_may_be_a_secret) {
    test_output(JLT "record --profile t.jlt -- " TEST_BUILD_DIR
                    "/test/hosts/record_host work a ignore --token=secret");
    test_assert_contains(test_output("COLUMNS=1000 " JLT "report t.jlt"), "--token=secret");
    char *comment = test_output("COLUMNS=1000 " JLT "report" MARKDOWN "t.jlt");
    test_assert_contains(comment, "record_host\n");
    ck_assert_ptr_null(strstr(comment, "secret"));
}

TIMING_TEST(a_long_comment_loses_rows_until_it_fits) {
    enum { ROWS = 3000, LIMIT = 65536 };
    static span spans[ROWS];
    for (int i = 0; i < ROWS; i++)
        spans[i] = (span){test_format("function_%d(Vector{Float64})", i), MS};
    record_spans("new.jlt", spans, ROWS);
    RECORD("old.jlt", {"f()", MS});
    test_write_file("budget", "time instance * <= 1 us\n");
    const char *commands[] = {"diff old.jlt new.jlt --threshold 1us", "check budget new.jlt",
                              "report --top 3000 new.jlt"};
    for (int i = 0; i < 3; i++) {
        char *text = rendered(commands[i], i < 2 ? 3 : 0);
        test_assert_contains(text, " rows left out to fit a comment\n");
        size_t size = strlen(test_read_file("comment.md"));
        ck_assert_msg(size > LIMIT / 2 && size <= LIMIT, "%zu bytes", size);
        if (i == 0)
            test_assert_contains(text, "\t(total)\np: 3,001 rows");
    }
    ck_assert_ptr_null(strstr(rendered("diff old.jlt new.jlt --top all", 0), "left out"));
    ck_assert_uint_gt(strlen(test_read_file("comment.md")), LIMIT);
}

/* Each piece, and how a terminal shows it if that differs. */
static const char *const pieces[][2] = {
    {"|"},
    {"\\"},
    {"\\|"},
    {"`"},
    {"``"},
    {"```"},
    {" "},
    {" "},
    {" "},
    {"*"},
    {"**"},
    {"_"},
    {"~~"},
    {"<b>"},
    {"</details>"},
    {"<!--"},
    {"&amp;"},
    {"[a](b)"},
    {"![a](b)"},
    {"[^1]"},
    {"www."},
    {"a.example"},
    {"http://"},
    {"a@b.example"},
    {"@user"},
    {"#123"},
    {"GH-1"},
    {":smile:"},
    {":"},
    {"$x$"},
    {"$"},
    {"deadbeef"},
    {"word"},
    {"1"},
    {"."},
    {"("},
    {")"},
    {"'"},
    {"-"},
    {"+"},
    {"!"},
    {">"},
    {"="},
    {"\u00e9"},
    {"\n", "\\x0a"},
    {"\r", "\\x0d"},
    {"\t", "\\x09"},
    {"\x1b", "\\x1b"},
    {"\u2028", "\\u2028"},
};

static const char *random_name(uint64_t *state, const char **shown) {
    const char *name = *shown = "";
    for (uint64_t left = 1 + test_random(state) % 5; left; left--) {
        const char *const *piece = pieces[test_random(state) % (sizeof pieces / sizeof *pieces)];
        name = test_format("%s%s", name, piece[0]);
        *shown = test_format("%s%s", *shown, piece[1] ?: piece[0]);
    }
    return name;
}

/* A paragraph is rendered with single spaces. */
static char *without_spaces(const char *text) {
    char *kept = test_format("%s", text), *end = kept;
    for (; *text; text++)
        if (*text != ' ')
            *end++ = *text;
    *end = '\0';
    return kept;
}

TIMING_TEST(any_name_stays_text_in_a_cell) {
    enum { NAMES = 1500 };
    static span spans[NAMES];
    static const char *shown[NAMES];
    uint64_t state = 18;
    for (int i = 0; i < NAMES; i++)
        spans[i] = (span){test_format("f%d", i), MS, .method = random_name(&state, &shown[i])};
    record_spans("t.jlt", spans, NAMES);
    char *text = rendered("report --by method --top all t.jlt", 0);
    for (int i = 0; i < NAMES; i++)
        ck_assert_msg(strstr(text, test_format("\t%s\n", shown[i])) ||
                          strstr(text, test_format("\t%s\t", shown[i])),
                      "'%s' is changed", shown[i]);
}

TIMING_LOOP_TEST(any_name_stays_text_in_a_sentence_and_a_block, 6) {
    enum { LINES = 20 };
    uint64_t state = 100 + (uint64_t)_i;
    const char *shown, *name = random_name(&state, &shown), *fact_shown, *line_shown[LINES];
    span spans[10];
    for (int i = 0; i < 10; i++)
        spans[i] = (span){test_format("f%d", i), MS, .method = name, .fact = {"```", "```"}};
    spans[0].fact[1] = random_name(&state, &fact_shown);
    record_spans("t.jlt", spans, 10);
    char *text = without_spaces(rendered("report t.jlt", 0));
    test_assert_contains(text, without_spaces(test_format("\n```:%s\n", fact_shown)));
    if (!strchr(name, '[')) /* which may make it no instance */
        test_assert_contains(text, without_spaces(test_format(":%s has 10 special", shown)));

    /* A note quotes a pattern that matches nothing. */
    char *budget = test_format("%s", "");
    for (int i = 0; i < LINES; i++) {
        do
            name = random_name(&state, &line_shown[i]);
        while (strpbrk(name, "\n\r\t\x1b\\#*<>="));
        budget = test_format("%stime instance x %s x <= 1 s\n", budget, name);
    }
    test_write_file("budget", budget);
    text = without_spaces(rendered("check budget t.jlt", 1));
    for (int i = 0; i < LINES; i++)
        test_assert_contains(text, without_spaces(test_format("x%sx", line_shown[i])));
}
