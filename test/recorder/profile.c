/* Writing a profile and reading it back. */
#include "jl_timing/profile_format.h"
#include "recorder/fixture.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIXTURES TEST_SOURCE_DIR "/test/recorder/fixtures"

static const uint64_t limits[] = {UINT64_MAX, 20000, 300, 0};

TIMING_LOOP_TEST(a_replay_gives_the_live_csv, 16) {
    jlt_profile_set_limit(limits[_i % 4]);
    subject("interned before the file exists");
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    ck_assert_int_eq(jlt_csv_set_path("t.csv"), 0);
    start_with_fake_clock();
    uint64_t seed = _i;
    for (int round = 0; round < 4; round++) {
        JL_TIMING_ON(COMPILE, compile, subject("f()"));
        random_work(&seed, 3000);
        if (round == _i / 4 - 1)
            jlt_reset();
        jlt_subsystem_enable("COMPILE", round % 2);
        figures(NULL, NULL);
    }
    jlt_snapshot *live = jlt_snapshot_take();
    ck_assert_int_eq(jlt_finish(), 0);
    assert_replay_equals("t.jlt", "t.csv");
    loaded *file = load("t.jlt");
    ck_assert_int_eq(file->profile.state, JLT_PROFILE_FINISHED);
    ck_assert_int_eq(file->profile.past_limit, _i % 4 != 0);
    ck_assert_int_eq(jlt_snapshot_counter(&file->figures, "bytes"),
                     jlt_snapshot_counter(live, "bytes"));
    ck_assert_uint_eq(jlt_snapshot_select(&file->figures, NULL, NULL, "a")->total_ns,
                      jlt_snapshot_select(live, NULL, NULL, "a")->total_ns);
    jlt_snapshot_free(live);
    unload(file);
}

TIMING_TEST(past_the_limit_more_spans_take_no_more_room) {
    jlt_profile_set_limit(10000);
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    start_with_fake_clock();
    for (int i = 0; i < 300000; i++) {
        JL_TIMING(TEST, hot);
        spend(7);
    }
    ck_assert_int_eq(jlt_finish(), 0);
    struct stat info;
    ck_assert(stat("t.jlt", &info) == 0 && info.st_size < 15000);
    loaded *file = load("t.jlt");
    ck_assert_uint_eq(count_in(file, NULL, "hot"), 300000);
    unload(file);
}

static const char *fact(const loaded *file, const char *key) {
    for (size_t i = 0; i < file->profile.fact_count; i++)
        if (strcmp(file->profile.facts[i]->fact.key, key) == 0)
            return file->profile.facts[i]->fact.value;
    return "";
}

static const char *instance(const loaded *file, jlt_subject id) {
    return jlt_name_get(&file->names.of[JLT_SUBJECTS], id)->subject.instance;
}

/* What `recorder_host sample` records, which is also how each version's fixture was made. */
static void assert_holds_the_sample(const char *path) {
    assert_replay_equals(path, FIXTURES "/sample.csv");
    loaded *file = load(path);
    const jlt_profile *profile = &file->profile;
    test_assert_contains(fact(file, "command"), "recorder_host sample");
    ck_assert_str_eq(fact(file, "clock"), "injected");
    ck_assert_str_ne(fact(file, "cpu"), "");
    ck_assert_str_eq(fact(file, "pipeline"), "default<O2>");
    ck_assert_int_eq(jlt_snapshot_counter(&file->figures, "code bytes"), 96);

    ck_assert_uint_eq(profile->thread_count, 2);
    ck_assert_str_eq(profile->threads[0].name, "recorder_host");
    ck_assert(profile->threads[0].os_id == profile->process.pid && !profile->threads[0].end);
    ck_assert_str_eq(profile->threads[1].name, "worker");
    ck_assert(profile->threads[1].parent == profile->threads[0].id && profile->threads[1].end);

    ck_assert_uint_eq(file->compile_count, 2);
    const jlt_profile_compile *outer = &file->compiles[0], *inner = &file->compiles[1];
    ck_assert_str_eq(instance(file, outer->subject), "f()");
    ck_assert(outer->timed && outer->duration == 1000000035 && !outer->has_cause);
    ck_assert(outer->has_ir_size && outer->ir_before == 40 && outer->ir_after == 12);
    ck_assert_str_eq(instance(file, inner->subject), "g(Int64, Bool)");
    ck_assert_str_eq(instance(file, inner->trigger), "f()");
    ck_assert(inner->duration == 30 && inner->reason == JLT_REASON_INVALIDATED && inner->line == 4);
    ck_assert_str_eq(inner->file, "host.jl");
    ck_assert_str_eq(inner->detail, "h(::Int64)");
    unload(file);
}

TIMING_TEST(a_profile_holds_facts_threads_counters_and_causes) {
    test_leave_out_if_emulated("the main thread has the emulator's name");
    test_output("JL_TIMING_PROFILE=t.jlt " RECORDER_HOST " sample");
    assert_holds_the_sample("t.jlt");
}

LOOP_TEST(every_released_format_version_opens, JLT_PROFILE_VERSION) {
    assert_holds_the_sample(test_format(FIXTURES "/v%d.jlt", _i + 1));
}

static void note_span(const jlt_span *ended, void *text) {
    const jlt_fold_frame *frame = &ended->stack->frames[ended->stack->depth];
    *(char **)text = test_format("%s%u:%d-%d ", *(char **)text, ended->stack->depth,
                                 (int)frame->start, (int)ended->end);
}

TIMING_TEST(spans_come_back_with_their_nesting) {
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), 0);
    start_with_fake_clock();
    {
        JL_TIMING(TEST, outer);
        span("first", 0, 5);
        spend(1);
        span("second", 0, 0);
    }
    char *text = test_format("%s", "");
    loaded *file = load_with_spans("t.jlt", note_span, (void *)&text);
    ck_assert(file->whole && file->profile.state == JLT_PROFILE_LIVE);
    ck_assert_str_eq(text, "2:1000-1005 2:1006-1006 1:1000-1006 ");
    unload(file);
}

TEST(a_profile_cut_at_any_byte_opens_up_to_the_cut) {
    test_output("cp " FIXTURES "/v1.jlt t.jlt && chmod u+w t.jlt");
    struct stat info;
    ck_assert_int_eq(stat("t.jlt", &info), 0);
    uint64_t sizes_with_spans = 0;
    for (off_t size = info.st_size - 1; size >= 0; size--) {
        ck_assert_int_eq(truncate("t.jlt", size), 0);
        loaded *file = try_load("t.jlt");
        ck_assert_msg(file->whole == (size >= 16), "at %d: %s", (int)size, file->error);
        if (file->whole) {
            ck_assert_int_eq(file->profile.state, JLT_PROFILE_UNFINISHED);
            ck_assert_uint_le(count_in(file, NULL, "compile"), 2);
            sizes_with_spans += count_in(file, NULL, "compile") == 2;
        } else {
            test_assert_contains(file->error, size ? "cut short at offset" : "empty");
        }
        unload(file);
    }
    ck_assert_uint_gt(sizes_with_spans, 100);
}

TEST(records_of_an_unknown_type_are_skipped) {
    test_output("{ head -c 16 " FIXTURES "/v1.jlt; printf '\\4\\0\\0\\0\\347\\3\\0\\0abcd'; "
                "tail -c +17 " FIXTURES "/v1.jlt; } >t.jlt");
    assert_holds_the_sample("t.jlt");
}

static const char *const refusals[][2] = {
    {"printf '\\211JLTPRF\\n\\3\\0\\0\\0\\0\\0\\0\\0'", "t.jlt: the profile has format version 3"},
    {"sed 's/$/\\r/' " FIXTURES "/v1.jlt", "t.jlt: the profile is damaged at offset 0"},
    {"head -c 16 " FIXTURES "/v1.jlt; printf '\\4\\0\\0\\0\\2\\0\\0\\0\\0\\7\\0x'",
     "t.jlt: the profile is damaged at offset 16"},
    {"cat " FIXTURES "/v1.jlt " FIXTURES "/v1.jlt", "another profile starts there"},
    {"true", "t.jlt: the file is empty"},
};

LOOP_TEST(a_bad_file_is_refused_by_name_and_the_output_is_kept,
          sizeof refusals / sizeof *refusals) {
    test_output("{ %s; } >t.jlt; echo precious >out.csv", refusals[_i][0]);
    test_result result = test_run(TEST_JLT " export --format csv -o out.csv t.jlt");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, refusals[_i][1]);
    ck_assert_str_eq(test_read_file("out.csv"), "precious\n");
}

TEST(an_export_never_replaces_its_input) {
    test_output("cp " FIXTURES "/v1.jlt t.jlt && ln -s t.jlt link");
    test_result result = test_run(TEST_JLT " export --format csv -o link t.jlt");
    ck_assert_int_eq(result.status, 1);
    test_assert_contains(result.err, "t.jlt: refusing to overwrite the input");
    test_output("cmp t.jlt " FIXTURES "/v1.jlt");
}

TIMING_TEST(the_path_cannot_change_after_the_first_block) {
    capture_stderr("warnings");
    jlt_start();
    span("z", 0, 0);
    ck_assert_int_eq(jlt_profile_set_path("t.jlt"), EBUSY);
    ck_assert(!jlt_profile_is_open());
}

TIMING_TEST(a_bad_limit_or_a_stream_is_warned_of) {
    test_assert_contains(test_run("JL_TIMING_PROFILE_LIMIT=1.5G " RECORDER_HOST " plain").err,
                         "JL_TIMING_PROFILE_LIMIT=1.5G is ignored");
    test_assert_contains(test_run("JL_TIMING_PROFILE=- " RECORDER_HOST " plain").err,
                         "a profile must be a regular file");
}

TEST(jlt_leaves_alone_the_profile_that_the_variable_names) {
    test_output("cp " FIXTURES
                "/v1.jlt t.jlt && JL_TIMING_PROFILE=t.jlt JL_TIMING_CSV=t.csv " TEST_JLT
                " report t.jlt && cmp t.jlt " FIXTURES "/v1.jlt && test ! -e t.csv");
}
