/* The parts of the self-test that need no Julia: the table, the search, the cache and the child. */
#include "hooks/julia/self_test/cache.h"
#include "hooks/julia/self_test/child.h"
#include "hooks/julia/versions.h"
#include "jl_timing/output.h"
#include "support/test.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(an_unknown_version_gets_the_nearest_hooks) {
    static const int cases[][4] = {{0, 20, 10, 1}, {1, 9, 10, 1},  {1, 10, 10, 1}, {1, 11, 11, 0},
                                   {1, 12, 12, 1}, {1, 13, 13, 0}, {1, 14, 13, 0}, {2, 0, 13, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const julia_version *version = version_of_julia(cases[i][0], cases[i][1]);
        ck_assert_int_eq(version->minor, cases[i][2]);
        ck_assert_int_eq(version->was_run, cases[i][3]);
    }
}

/* ---- The search ---------------------------------------------------------------------------- */

typedef struct faults {
    group_set break_julia, answer_wrongly;
    group_set break_together;
    int void_at, trials;
    group_set last;
} faults;

static trial_result pretend(group_set groups, void *context) {
    faults *julia = context;
    julia->last = groups;
    for (jlt_group_id group = 0; group < JLT_GROUP_COUNT; group++)
        ck_assert(!(groups & 1U << group) || !(group_needs(group) & ~groups));
    if (++julia->trials == julia->void_at)
        return (trial_result){TRIAL_VOID, "killed", {0}};
    if (groups & julia->break_julia ||
        (julia->break_together && !(julia->break_together & ~groups)))
        return (trial_result){TRIAL_BROKEN, "hung", {0}};
    trial_result result = {.answers.kept = groups & ~julia->answer_wrongly};
    for (jlt_group_id group = 0; group < JLT_GROUP_COUNT; group++)
        strcpy(result.answers.causes[group], "wrong");
    return result;
}

static group_set some_groups(uint64_t *seed) {
    group_set groups = ALL_GROUPS;
    for (int i = 0; i < 3; i++)
        groups &= (group_set)test_random(seed);
    return groups;
}

TEST(exactly_the_faulty_groups_and_those_that_need_them_are_left_out) {
    uint64_t seed = 19;
    for (int round = 0; round < 500; round++) {
        faults julia = {.break_julia = some_groups(&seed)};
        julia.answer_wrongly = some_groups(&seed) & ~julia.break_julia;
        verdicts result;
        ck_assert(search_groups(pretend, &julia, &result));
        group_set sound = ALL_GROUPS & ~julia.break_julia & ~julia.answer_wrongly;
        for (jlt_group_id group = 0; group < JLT_GROUP_COUNT; group++) {
            if (group_needs(group) & ~sound)
                sound &= ~(1U << group);
            else if (!(sound & 1U << group))
                ck_assert_str_eq(result.causes[group],
                                 julia.break_julia & 1U << group ? "hung" : "wrong");
        }
        ck_assert_uint_eq(result.kept, sound);
        ck_assert_uint_eq(julia.last, sound ? sound : julia.last);
        ck_assert_int_le(julia.trials, 3 + 5 * __builtin_popcount(julia.break_julia));
    }
}

TEST(of_two_groups_that_crash_only_together_one_is_kept) {
    faults julia = {.break_together = GROUP(INFERENCE) | GROUP(LOADING)};
    verdicts result;
    ck_assert(search_groups(pretend, &julia, &result));
    ck_assert_uint_eq(result.kept, ALL_GROUPS & ~GROUP(LOADING));
}

LOOP_TEST(a_child_that_is_killed_decides_nothing, 4) {
    faults julia = {.break_julia = GROUP(CALLERS), .void_at = _i + 1};
    verdicts result;
    ck_assert(!search_groups(pretend, &julia, &result));
    ck_assert_uint_eq(result.kept, 0);
    ck_assert_str_eq(result.causes[JLT_GROUP_CODEGEN], "it could not be tried: killed");
}

/* ---- The cache ----------------------------------------------------------------------------- */

static const verdicts sample = {.kept = GROUP(CODEGEN), .causes = {"hung"}};

static void set_folder(const char *variable, const char *name) {
    setenv(variable, test_output("printf %%s \"$PWD/%s\"", name), 1);
}

TEST(a_result_is_read_back_only_whole_and_for_its_own_key) {
    set_folder("XDG_CACHE_HOME", "cache");
    cache_entry entry, other;
    verdicts result;
    cache_open(&entry, 1);
    cache_open(&other, 2);
    ck_assert(!cache_read(&entry, &result));
    cache_write(&entry, &sample);
    ck_assert(cache_read(&entry, &result));
    ck_assert_mem_eq(&result, &sample, sizeof sample);
    test_output("cp '%s' '%s'", entry.path, other.path);
    ck_assert(!cache_read(&other, &result));

    uint64_t seed = 7;
    for (int round = 0; round < 200; round++) {
        cache_write(&entry, &sample);
        ck_assert(cache_read(&entry, &result));
        long at = (long)(test_random(&seed) % sizeof sample);
        FILE *file = fopen(entry.path, "r+");
        ck_assert_ptr_nonnull(file);
        fseek(file, at, SEEK_SET);
        int byte = fgetc(file);
        fseek(file, at, SEEK_SET);
        fputc(byte ^ 1 << round % 8, file);
        fclose(file);
        if (round % 4 == 0)
            ck_assert_int_eq(truncate(entry.path, at), 0);
        ck_assert(!cache_read(&entry, &result));
    }
}

TEST(a_cache_that_cannot_be_written_gives_way_to_a_private_folder_or_none) {
    test_write_file("file", "");
    set_folder("XDG_CACHE_HOME", "file");
    set_folder("TMPDIR", "");
    cache_entry entry;
    verdicts result;
    cache_open(&entry, 1);
    cache_write(&entry, &sample);
    ck_assert(cache_read(&entry, &result));
    test_assert_contains(entry.path, test_format("/jl_timing-%u/", geteuid()));

    test_output("chmod o+w jl_timing-*");
    cache_open(&entry, 1);
    ck_assert(!cache_lock(&entry));
    cache_write(&entry, &sample);
    ck_assert(!cache_read(&entry, &result));
    cache_close(&entry);
}

TEST(the_cache_avoids_folders_in_which_another_user_could_swap_it) {
    test_output("mkdir open theirs && chmod 777 open");
    bool has_owner = chown("theirs", geteuid() + 1, (gid_t)-1) == 0;
    set_folder("TMPDIR", "");
    for (int i = 0; i <= has_owner; i++) {
        set_folder("XDG_CACHE_HOME", i ? "theirs" : "open");
        cache_entry entry;
        cache_open(&entry, 1);
        test_assert_contains(entry.path, test_format("/jl_timing-%u/", geteuid()));
    }
    ck_assert_str_eq(test_output("find open theirs -mindepth 1"), "");
    set_folder("TMPDIR", "open");
    ck_assert_str_eq(cache_temporary_folder(), "/tmp");
}

TEST(a_scratch_file_needs_no_name_to_start_from) {
    char *scratch = (char *)"not to be freed";
    ck_assert_int_eq(jlt_scratch_open(".", &scratch), -1);
    ck_assert_ptr_null(scratch);
}

/* ---- The child ----------------------------------------------------------------------------- */

static child_end run_shell(const char *script, unsigned limit_ms) {
    const char *const command[] = {"/bin/sh", "-c", script, NULL};
    return child_run(command, environ, ".", "output", limit_ms);
}

/* The read ends once no process has the pipe open. */
TEST(a_child_that_hangs_is_ended_with_its_own_children) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert(run_shell("sleep 1000 & sleep 1000", 200).timed_out);
    close(ends[1]);
    char byte;
    ck_assert_int_eq(read(ends[0], &byte, 1), 0);
}

TEST(a_child_does_not_inherit_ignored_signals) {
    signal(SIGUSR1, SIG_IGN);
    child_end end = run_shell("echo first; kill -USR1 $$; echo second", 60 * 1000);
    ck_assert(!end.timed_out && WIFSIGNALED(end.status));
    ck_assert_str_eq(test_read_file("output"), "first\n");
}
