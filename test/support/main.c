#include "support/test.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 300 };

static Suite *suite;
static char *tally_path;
static char scratch_root[] = "/tmp/jlt-test-XXXXXX";

static void enter_scratch_folder(void) {
    char *folder = test_format("%s/XXXXXX", scratch_root);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
}

void test_register(const TTest *test, int runs) {
    static TCase *current;
    static const char *current_file;
    if (!suite)
        suite = suite_create(program_invocation_short_name);
    if (runs == 0)
        return;
    if (!current || strcmp(current_file, test->file) != 0) {
        const char *base = basename(test->file);
        current_file = test->file;
        current = tcase_create(test_format("%.*s", (int)strcspn(base, "."), base));
        tcase_set_timeout(current, TIMEOUT_SECONDS);
        tcase_add_checked_fixture(current, enter_scratch_folder, NULL);
        suite_add_tcase(suite, current);
    }
    tcase_add_loop_test(current, test, 0, runs);
}

/* A line of the file that `make test` adds up at its end. */
static void add_to_tally(const char *what, const char *detail) {
    FILE *tally = tally_path ? fopen(tally_path, "a") : NULL;
    if (tally) {
        fprintf(tally, "%s %s\n", what, detail);
        fclose(tally);
    }
}

void test_skip(const char *reason) {
    const char *ci = getenv("CI");
    ck_assert_msg(!ci || strcmp(ci, "true") != 0, "would be skipped: %s", reason);
    printf("skipped %s: %s\n", tcase_name(), reason);
    add_to_tally("skipped", reason);
    fflush(stdout);
    _exit(0);
}

void test_leave_out_if_emulated(const char *reason) {
    if (!*TEST_EMULATOR)
        return;
    add_to_tally("skipped", test_format("%s, under an emulator: %s", tcase_name(), reason));
    _exit(0);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info, (void)type, (void)walk;
    return remove(path);
}

int main(void) {
    if (!mkdtemp(scratch_root)) {
        perror(scratch_root);
        return 1;
    }
    /* Some tests run make, whose own tests must not add to it. */
    const char *tally = getenv("TEST_TALLY");
    if (tally && (tally_path = strdup(tally)))
        remove(tally_path);
    unsetenv("TEST_TALLY");
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    char count[16];
    snprintf(count, sizeof count, "%d", srunner_ntests_run(runner));
    add_to_tally("ran", count);
    srunner_free(runner);
    if (failed)
        printf("The tests' files are in %s\n", scratch_root);
    else
        nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed != 0;
}
