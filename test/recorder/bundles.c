/* Names and notes that are stored through a mapping of the profile, once there are many. */
#include "jl_timing/profile_format.h"
#include "recorder/fixture.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* It holds compile(0) to compile(FIXTURE_COMPILES - 1). */
#define FIXTURE TEST_SOURCE_DIR "/test/recorder/fixtures/v1-bundles.jlt"
enum { FIXTURE_COMPILES = 150 };

static void compile(int number, int padding) {
    char *name = test_format("f%d(%*s)", number, padding, "");
    JL_TIMING_ON(COMPILE, compile, subject(name));
    jlt_compile_set_cause(0, JLT_REASON_DISPATCH, NULL, JLT_NO_SUBJECT, "host.jl", number);
    jlt_compile_set_ir_size(0, number + 1, number);
    spend(10);
}

static void assert_compiles(loaded *file, int first, int end) {
    ck_assert_uint_eq(file->compile_count, end - first);
    for (int number = first; number < end; number++) {
        const jlt_profile_compile *each = &file->compiles[number - first];
        const jlt_name *name = jlt_name_get(&file->names.of[JLT_SUBJECTS], each->subject);
        ck_assert_int_eq(strtol(name->subject.instance + 1, NULL, 10), number);
        ck_assert(each->duration == 10 && each->line == number);
        ck_assert_uint_eq(each->ir_before, number + 1);
    }
    unload(file);
}

static void start_profile(void) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    start_with_fake_clock();
}

static off_t size_of(const char *path) {
    struct stat info;
    ck_assert_int_eq(stat(path, &info), 0);
    return info.st_size;
}

TIMING_LOOP_TEST(notes_of_any_size_keep_their_order_and_a_reset_drops_the_earlier_ones,
                 TEST_SEEDS(20)) {
    uint64_t seed = _i;
    int reset_at = (int)(test_random(&seed) % 1500);
    start_profile();
    for (int number = 0; number < 2000; number++) {
        if (number == reset_at)
            jlt_reset();
        uint64_t longest = test_random(&seed) % 100 ? 200 : 100000;
        compile(number, (int)(test_random(&seed) % longest));
    }
    assert_compiles(load("t.jlt"), reset_at, 2000);
    ck_assert_int_eq(jlt_finish(), 0);
    assert_compiles(load("t.jlt"), reset_at, 2000);
}

TIMING_TEST(few_notes_need_a_write_of_their_own) {
    start_profile();
    int writes = 0;
    for (int number = 0; number < 5000; number++) {
        off_t before = number ? size_of("t.jlt") : 0;
        compile(number, 0);
        writes += size_of("t.jlt") != before;
    }
    ck_assert_int_lt(writes, 250);
}

TIMING_TEST(a_forked_child_leaves_its_parent_s_bundle_alone) {
    start_profile();
    for (int number = 0; number < 500; number++)
        compile(number, 0);
    pid_t child = fork();
    for (int number = 500; number < (child ? 600 : 1000); number++)
        compile(number, 0);
    if (child == 0)
        _exit(0);
    ck_assert_int_eq(wait_for(child), 0);
    assert_compiles(load("t.jlt"), 0, 600);
    assert_compiles(load(test_format("t.%d.jlt", child)), 500, 1000);
}

TEST(a_stored_profile_with_a_bundle_opens) {
    assert_compiles(load(FIXTURE), 0, FIXTURE_COMPILES);
}

/* Opens a copy of the fixture, at the first record in its bundle. */
static FILE *open_copy_at_bundle(void) {
    test_output("cp " FIXTURE " t.jlt && chmod u+w t.jlt");
    FILE *file = fopen("t.jlt", "r+b");
    if (!file)
        abort();
    jlt_record_header record = {.length = sizeof(jlt_profile_header)};
    while (record.type != JLT_RECORD_BUNDLE)
        if (fseek(file, record.length, SEEK_CUR) != 0 ||
            fread(&record, sizeof record, 1, file) != 1)
            abort();
    return file;
}

TEST(a_cut_bundle_gives_the_notes_before_the_cut) {
    FILE *copy = open_copy_at_bundle();
    long start = ftell(copy);
    fclose(copy);
    size_t most = 0, last = SIZE_MAX;
    for (long size = start + 400; size >= start; size--) {
        ck_assert_int_eq(truncate("t.jlt", size), 0);
        loaded *file = load("t.jlt");
        ck_assert_uint_eq(file->profile.cut_at, start - sizeof(jlt_record_header));
        ck_assert_uint_le(file->compile_count, last);
        last = file->compile_count;
        most = most ? most : last;
        unload(file);
    }
    ck_assert_uint_ge(most, last + 4);
}

static const jlt_record_header strangers[] = {
    {8, JLT_RECORD_BUNDLE}, {8, JLT_RECORD_END}, {7, JLT_RECORD_NAME}, {1 << 20, JLT_RECORD_NAME}};

LOOP_TEST(a_record_that_does_not_belong_in_a_bundle_is_refused,
          sizeof strangers / sizeof *strangers) {
    FILE *copy = open_copy_at_bundle();
    long start = ftell(copy);
    ck_assert(fseek(copy, start, SEEK_SET) == 0 &&
              fwrite(&strangers[_i], sizeof *strangers, 1, copy) == 1);
    fclose(copy);
    loaded *file = try_load("t.jlt");
    ck_assert(!file->whole);
    test_assert_contains(file->error, test_format("offset %ld: a record does not belong", start));
    unload(file);
}
