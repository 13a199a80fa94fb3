/* Folders, pipes, and what the command says of them. */
#include "import/importing.h"

#include <string.h>

TEST(a_build_folder_merges_its_traces_and_counts_the_rest) {
    test_output("mkdir -p b/x b/.git && cp " FIXTURES "clang19.json b/a.json && cp " FIXTURES
                "clang9.json b/x/c.JSON && cp b/a.json b/.git && ln -s a.json b/link.json && "
                "ln -s .. b/x/loop && ln -s nowhere b/dead.json && mkfifo b/fifo.json && "
                "echo '[{\"file\":\"a.c\"}]' >b/compile_commands.json && echo a,b >b/data.csv && "
                "echo '{ // settings' >b/x/settings.json && echo ELF >b/a.o");
    test_result result = test_run(CSV_OF "b");
    ck_assert_int_eq(result.status, 0);
    test_assert_contains(result.out, "two(int),two,,0,COMPILE,compile,2,");
    test_assert_contains(result.err, "skipped 3 files that are no clang traces or timing CSVs: "
                                     "b/compile_commands.json");
    test_assert_contains(result.err, "skipped 1 file that repeats another input: b/link.json");
}
END_TEST

TEST(a_cut_trace_in_a_folder_is_an_error) {
    test_output("mkdir b && head -c 300 " FIXTURES "clang19.json >'b/\033a.json'");
    test_result result = test_run(CSV_OF "b");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "a.json: the JSON is cut short at offset 300");
    ck_assert(!strchr(result.err, '\033'));
}
END_TEST

TEST(a_folder_without_inputs_is_an_error) {
    test_output("mkdir b && echo {} >b/a.json");
    test_assert_contains(import_error("b"), "no profile, timing CSV or clang trace (1 other");
}
END_TEST

TEST(a_run_counts_once_beside_its_csv) {
    test_output("mkdir b && cp " SAMPLE_PROFILE " b/run.prof && " CSV_OF
                "b >all && cp all b/a.csv");
    test_result result = test_run(CSV_OF "b");
    ck_assert_str_eq(result.out, test_read_file("all"));
    test_assert_contains(result.err, "repeats another input: b/a.csv");
    ck_assert_str_eq(test_output(CSV_OF "b/*"), test_read_file("all"));

    test_output("head -n 2 all >b/a.csv");
    result = test_run(CSV_OF "b");
    ck_assert_str_ne(result.out, test_read_file("all"));
    test_assert_contains(result.err, "b/a.csv: merged as a run of its own");
}
END_TEST

TEST(an_export_into_the_folder_is_not_counted_and_replaces_no_input) {
    test_output("cp -r " FIXTURES " b && " TEST_JLT " export --format csv -o b/all.csv b");
    ck_assert_str_eq(import_as_csv("b"), test_read_file("b/all.csv"));
    test_result result = test_run(TEST_JLT " export --format csv -o b/clang9.json b");
    ck_assert_int_eq(result.status, 1);
    test_output("cmp b/clang9.json " FIXTURES "clang9.json");
}
END_TEST

LOOP_TEST(each_kind_comes_through_a_pipe, 3) {
    const char *paths[] = {SAMPLE_PROFILE, FIXTURES "clang22.json",
                           TEST_SOURCE_DIR "/test/recorder/fixtures/sample.csv"};
    const char *expected = import_as_csv(paths[_i]);
    ck_assert_str_eq(test_output("cat %s | " CSV_OF "-", paths[_i]), expected);
}
END_TEST

static void see_progress(uint64_t bytes_read, uint64_t bytes_found, void *context) {
    uint64_t *last = context;
    ck_assert(bytes_read > *last && bytes_read <= bytes_found);
    *last = bytes_read;
}

TEST(progress_rises_to_the_size_of_the_inputs) {
    uint64_t last = 0;
    jlt_dataset *dataset = jlt_dataset_create();
    dataset->progress = see_progress;
    dataset->progress_context = &last;
    ck_assert(jlt_dataset_add(dataset, FIXTURES));
    ck_assert_uint_eq(last, strtoull(test_output("cat " FIXTURES "* | wc -c"), NULL, 10));
    jlt_dataset_free(dataset);
}
END_TEST

/* Progress shows after half a second, which the wait for the first input takes. */
TEST(a_terminal_sees_progress_through_all_the_named_files) {
    test_need_program("script");
    test_output("mkfifo slow; { cat " FIXTURES
                "clang19.json; printf '%%3000000s' ''; } | tee a.json >b.json");
    const char *text =
        test_output("{ sleep 0.6; cat " FIXTURES "clang19.json; } >slow &"
                    "script -qec '" TEST_JLT " report slow a.json b.json' /dev/null");
    test_assert_contains(text, "\rReading:   0% of 6 MB");
}
END_TEST
