#include "hooks/julia/self_test/self_test.h"

#include "hooks/julia/frames.h"
#include "hooks/julia/host.h"
#include "hooks/julia/self_test/cache.h"
#include "hooks/julia/self_test/trial.h"
#include "hooks/julia/startup.h"
#include "jl_timing/guest.h"

#include <ftw.h>
#include <sys/stat.h>

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *place) {
    (void)file, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_folder(const char *path) {
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* Under the lock the folder has a fixed name, so that a test which was cut short leaves no trace.
 */
static void run_test(const identity *julia, cache_entry *entry, bool is_locked, verdicts *result) {
    char folder[PATH_MAX + 32];
    snprintf(folder, sizeof folder, "%s.work", entry->path);
    if (is_locked)
        remove_folder(folder);
    /* Julia cannot precompile in a folder with a colon in its path. */
    if (!is_locked || strchr(folder, ':') || mkdir(folder, S_IRWXU) != 0) {
        snprintf(folder, sizeof folder, "%s/jl_timing-XXXXXX", cache_temporary_folder());
        if (!mkdtemp(folder))
            *folder = '\0';
    }
    if (trials_run(julia, folder, result))
        cache_write(entry, result);
    remove_folder(folder);
}

/* False if the result was there at once. */
static bool find_verdicts(verdicts *result) {
    static identity julia;
    static cache_entry entry;
    identity_find(&julia);
    cache_open(&entry, julia.key);
    if (cache_read(&entry, result))
        return false;
    JLT_QUIET_IO();
    bool is_locked = cache_lock(&entry);
    if (!cache_read(&entry, result))
        run_test(&julia, &entry, is_locked, result);
    cache_close(&entry);
    return true;
}

/* The span is moved back to the start of the process, so that Julia's start-up stays in one piece.
 */
static void charge(uint64_t began, uint64_t *loaded_at) {
    enum { LONGEST_LAUNCH_NS = 1000 * 1000 * 1000 };
    uint64_t now = jlt_now(), spent = now - began, age = startup_time_since(*loaded_at);
    uint64_t start = age < now && age < spent + LONGEST_LAUNCH_NS ? now - age : began;
    jlt_block_end_at(jlt_block_begin_at(ZONE(JLT_SUBSYSTEM_OVERHEAD, "self-test"),
                                        jlt_subject_intern("[jl_timing]", NULL, NULL, 0), start),
                     start + spent);
    *loaded_at += *loaded_at ? spent : 0;
}

/* A build such as 1.12.0-DEV may lie anywhere between two releases. */
static bool is_in_table(const julia_release *release) {
    return release->major == 1 && release->minor == release->hooks->minor &&
           !strstr(release->text, "-DEV");
}

static void note_version(const julia_release *release) {
    bool is_guess = !is_in_table(release);
    jlt_fact_add(JLT_FACT_HOOKS, is_guess ? JLT_HOOKS_GUESSED : JLT_HOOKS_READ);
    if (is_guess)
        host_note("Julia %s is not a version that jl_timing knows, so the hooks for 1.%d are a "
                  "guess. " VERSIONS_STANDING,
                  release->text, release->hooks->minor);
    else if (!cpu_has_run_julia)
        host_note("The hooks for Julia %s have not been run on this CPU by jl_timing's tests.",
                  release->text);
    else
        host_note(
            "The hooks for Julia %s have not been run by jl_timing's tests. " VERSIONS_STANDING,
            release->text);
}

/* The names of the groups, with commas between. */
static const char *list(group_set groups, char *text, size_t room) {
    size_t used = 0;
    for (jlt_group_id group = 0; group < JLT_GROUP_COUNT && used < room; group++)
        if (groups & 1U << group)
            used += (size_t)snprintf(text + used, room - used, "%s%s", used ? ", " : "",
                                     jlt_group_name(group));
    return text;
}

static void note_verdicts(const verdicts *result) {
    char text[384];
    if (result->kept == ALL_GROUPS)
        host_note("A self-test in a child Julia passed every group of hooks.");
    else if (result->kept)
        host_note("A self-test in a child Julia passed these hooks: %s.",
                  list(result->kept, text, sizeof text));
    group_set noted = result->kept;
    for (jlt_group_id group = 0; group < JLT_GROUP_COUNT; group++) {
        if (result->kept & 1U << group)
            continue;
        const char *cause = result->causes[group];
        snprintf(text, sizeof text, "%s: %s", jlt_group_name(group), cause);
        jlt_fact_add(JLT_FACT_SELF_TEST, text);
        jlt_fact_add(JLT_FACT_NOT_COVERED, jlt_group_name(group));
        group_set alike = 0;
        for (jlt_group_id other = group; other < JLT_GROUP_COUNT; other++)
            alike |= strcmp(result->causes[other], cause) == 0 ? 1U << other & ~noted : 0;
        if (alike)
            host_note("Not covered: %s. In the self-test, %s.", list(alike, text, sizeof text),
                      cause);
        noted |= alike;
    }
}

static group_set choose(const julia_release *release, uint64_t *loaded_at) {
    group_set groups;
    if (trial_join(&groups))
        return groups;
    if (is_in_table(release) && release->hooks->was_run && cpu_has_run_julia)
        return ALL_GROUPS;
    static verdicts result;
    uint64_t began = jlt_now();
    if (find_verdicts(&result) && result.kept)
        charge(began, loaded_at);
    note_version(release);
    note_verdicts(&result);
    return result.kept;
}

group_set self_test_choose(const julia_release *release, uint64_t *loaded_at) {
    int saved_errno = errno;
    group_set groups = choose(release, loaded_at);
    errno = saved_errno;
    /* Only with that group have the others been tried in a worker. */
    return host_is_worker() && !(groups & GROUP(IMAGES)) ? 0 : groups;
}

void self_test_finish(void) {
    trial_report();
}
