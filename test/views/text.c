/* Any name stays text, in every view and format. */
#include "analysis/grid.h"
#include "views/scene.h"

#define ODD "=odd\"</script>;,\n\033[2J\xe2\x80\xae\xe6\xbc\xa2"

static const char *const views[] = {
    REPORT,      REPORT "--by cell ", REPORT "--by method ", WHY "odd...1 ",
    WHY "huge ", HIST "--pass odd ",  HIST "--method odd "};
enum { VIEWS = sizeof views / sizeof *views };

static void record_odd_names(void) {
    scene_begin();
    jlt_block outer = scene_open("COMPILE", "compile", test_format("huge(%0*d)", 1048570, 0));
    for (int i = 0; i < 9; i++) {
        jlt_subject odd = jlt_subject_intern(test_format(ODD "(%d)", i), ODD, ODD, 1);
        jlt_block block = jlt_block_begin_named("COMPILE", "compile", odd);
        jlt_compile_set_cause(odd, JLT_REASON_INVALIDATED, ODD, odd, ODD, 2);
        jlt_block_begin_named("LLVM_OPT", ODD, odd);
        scene_wait(MS);
        jlt_block_end(block);
    }
    scene_wait(MS);
    jlt_block_end(outer);
    scene_end();
}

TIMING_LOOP_TEST(text_fits_the_terminal_and_holds_no_control_character, VIEWS) {
    record_odd_names();
    /* `why` opens with the name at length. */
    char *text =
        test_output("COLUMNS=70 %s p.jlt >out && sed '1d; /^  [a-z_]*: /d' out", views[_i]);
    ck_assert_ptr_null(strchr(test_read_file("out"), '\033'));
    ck_assert_ptr_null(strstr(test_read_file("out"), "\xe2\x80\xae"));
    ck_assert_uint_lt(strlen(test_read_file("out")), 10000);
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        size_t columns = strlen(line);
        for (const char *wide = line; (wide = strchr(wide, '\xe6')); wide++)
            columns--;
        ck_assert_msg(columns <= 70, "too wide: %s", line);
    }
    ck_assert_str_eq(scene_json(test_format("%s p.jlt", views[_i]), "len(d) > 0"), "True");
}

TIMING_TEST(csv_and_json_keep_names_whole) {
    record_odd_names();
    ck_assert_str_eq(scene_json(REPORT "--by instance p.jlt",
                                "max(len(r['instance']) for r in d), ascii(d[0]['method'])"),
                     "1048576 '=odd\"</script>;,\\n\\x1b[2J\\u202e\\u6f22'");
    test_assert_contains(test_output(REPORT "--by method --format csv p.jlt"),
                         ",\"'=odd\"\"</script>;,\n\033[2J");
}

TIMING_TEST(colour_is_for_a_terminal_that_wants_it) {
    test_need_program("script");
    record_odd_names();
    const char *on_terminal = "script -qec '" REPORT "p.jlt' /dev/null";
    test_assert_contains(test_output("NO_COLOR= TERM=xterm %s", on_terminal), "\033[1m");
    ck_assert_ptr_null(strchr(test_output("NO_COLOR=1 TERM=xterm %s", on_terminal), '\033'));
    ck_assert_ptr_null(strchr(test_output("NO_COLOR= TERM=dumb %s", on_terminal), '\033'));
}

static const char *const verbatim[] = {"report --by cell --format csv", "export --format csv",
                                       "query --format csv \"SELECT zone FROM timings\"",
                                       "query --format json \"SELECT zone FROM timings\"",
                                       "export --format chrome"};

TIMING_LOOP_TEST(no_format_sends_a_control_character_to_a_terminal,
                 sizeof verbatim / sizeof *verbatim) {
    test_need_program("script");
    scene_begin();
    scene_spend("A", "\033[2J\xc2\x9b\xc2\xb5s", "f()", MS);
    scene_end();
    const char *text = test_output("script -qec '" TEST_JLT " %s p.jlt' /dev/null", verbatim[_i]);
    ck_assert_ptr_null(strchr(text, '\033'));
    test_assert_contains(text, "[2J\\u009b\xc2\xb5s");
}

TIMING_TEST(a_narrow_terminal_loses_columns_before_it_loses_names) {
    scene_begin();
    scene_spend("A", "a", "Main.a_name_of_some_length()", MS);
    scene_end();
    test_assert_contains(
        scene_words("COLUMNS=60 " REPORT "--by method p.jlt"),
        "share instances Top methods defined at 1.00 ms 100.0% 1 Main.a_na...ngth model");
    test_assert_contains(scene_words("COLUMNS=90 " REPORT "--by method p.jlt"),
                         "1.00 ms 100.0% 1.00 ms 1 Main.a_name_of_some_length model.jl:7");
}

TEST(a_spare_column_of_zeros_goes_before_any_name_is_cut) {
    static const jlt_column columns[] = {{"a", "some"}, {"b", "none"}, {"name", "name"}};
    const char *name = test_format("%050d", 7);
    jlt_grid *grid = jlt_grid_create(columns, 3);
    jlt_grid_spare(grid, 0);
    jlt_grid_spare(grid, 1);
    jlt_grid_count(grid, 1);
    jlt_grid_count(grid, 0);
    jlt_grid_text(grid, name);
    FILE *out = fopen("grid", "w");
    ck_assert_ptr_nonnull(out);
    setenv("COLUMNS", "60", 1);
    ck_assert_int_eq(jlt_grid_print(grid, JLT_FORMAT_TEXT, out), 0);
    fclose(out);
    jlt_grid_free(grid);
    ck_assert_str_eq(test_read_file("grid"), test_format("  some  name\n     1  %s\n", name));
}

static const char *printed(jlt_format format) {
    static const jlt_column columns[] = {{"ns", "change"}, {"name", "name"}, {"only", NULL}};
    jlt_grid *grid = jlt_grid_create(columns, 3);
    jlt_grid_time_change(grid, -1500);
    jlt_grid_text(grid, "-\xff");
    jlt_grid_null(grid);
    FILE *out = fopen("grid", "w");
    ck_assert_ptr_nonnull(out);
    ck_assert_int_eq(jlt_grid_print(grid, format, out), 0);
    fclose(out);
    jlt_grid_free(grid);
    return test_read_file("grid");
}

TEST(a_negative_number_is_no_formula_and_json_is_always_utf8) {
    ck_assert_str_eq(printed(JLT_FORMAT_TEXT), "    change  name\n  -1.50 us  -\\xff\n");
    ck_assert_str_eq(printed(JLT_FORMAT_CSV), "ns,name,only\n-1500,'-\xff,\n");
    ck_assert_str_eq(printed(JLT_FORMAT_JSON),
                     "[\n{\"ns\":-1500,\"name\":\"-\\\\xff\",\"only\":null}\n]\n");
}
