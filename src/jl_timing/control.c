#include "jl_timing/control.h"

#include "jl_timing/block.h"
#include "jl_timing/clock.h"
#include "jl_timing/code_log.h"
#include "jl_timing/collect.h"
#include "jl_timing/flusher.h"
#include "jl_timing/output.h"
#include "jl_timing/overwrite.h"
#include "jl_timing/own_figures.h"
#include "jl_timing/perf_files.h"
#include "jl_timing/probes.h"
#include "jl_timing/process.h"
#include "jl_timing/registry.h"
#include "jl_timing/routine.h"
#include "jl_timing/routine_save.h"
#include "jl_timing/window.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

atomic_bool jlt_recording;
jlt_hot_state jlt_hot = {.semaphores = jlt_open_gate,
                         .zone_flags = (const uint8_t *)jlt_zone_table};

/* Taken before the registry's lock, and never together with a thread's or the collector's. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct destination {
    char *pattern;
    bool inherited; /* a parent process chose it, and may write there itself */
    uint64_t chosen_at, set_id;
} csv, profile;
static bool profile_created, any_thread;
static pid_t owner;

bool jlt_is_shadowed(void) {
    return jlt_hot.zone_flags != (const uint8_t *)jlt_zone_table;
}

static uint32_t due_mode(void) {
    return !jlt_recording ? JLT_MODE_OFF : jlt_clock_is_cycles() ? JLT_MODE_INLINE : JLT_MODE_CALL;
}

/* A signal handler may start or stop, so it takes no lock. The last one has seen every change. */
void jlt_control_update_mode(void) {
    if (jlt_is_shadowed())
        return;
    uint32_t mode;
    do {
        mode = due_mode();
        __atomic_store_n(&jlt_hot.mode, mode, __ATOMIC_SEQ_CST);
    } while (mode != due_mode());
}

static void set_recording(bool on) {
    if (jlt_is_shadowed()) {
        jlt_drop(JLT_LOSS_SHADOWED, 1);
        return;
    }
    jlt_recording = on;
    jlt_control_update_mode();
}

void jlt_start(void) {
    if (JLT_COMPILED_IN)
        set_recording(true);
}

void jlt_stop(void) {
    set_recording(false);
}

static int create_profile(void) {
    profile_created = true;
    jlt_facts_gather();
    jlt_registry_lock();
    jlt_profile_plan plan = {.pattern = profile.pattern,
                             .apart = profile.inherited,
                             .since = profile.chosen_at,
                             .role = profile.inherited ? JLT_ROLE_MEMBER : JLT_ROLE_PROCESS,
                             .set_id = profile.set_id};
    int error = jlt_profile_create(plan, &jlt_registry);
    jlt_registry_unlock();
    return error;
}

void jlt_control_thread_starts(void) {
    pthread_mutex_lock(&lock);
    if (profile.pattern && !profile_created)
        create_profile();
    any_thread = true;
    pthread_mutex_unlock(&lock);
}

static int report(const char *path, int error) {
    if (error)
        jlt_warn("cannot write %s: %s", path, strerror(error));
    return error;
}

static int protect(const char *path) {
    const char *victim = jlt_overwrite_victim(path, JLT_CONTENT_CSV);
    if (victim)
        jlt_warn(JLT_OVERWRITE_REFUSAL, path, victim);
    return victim ? EEXIST : 0;
}

static int set_pattern(struct destination *to, const char *path) {
    free(to->pattern);
    *to = (struct destination){.pattern = path ? jlt_pattern_anchor(path) : NULL};
    if (to->pattern) {
        to->chosen_at = jlt_date_now();
        to->set_id = jlt_random_id();
        jlt_start();
    }
    return path && !to->pattern ? report(path, ENOMEM) : 0;
}

int jlt_csv_set_path(const char *path) {
    JLT_ENTER_OR_RETURN(EDEADLK);
    JLT_QUIET_IO();
    char *expanded = path ? jlt_pattern_expand(path, false) : NULL;
    int error = path ? report(path, expanded ? jlt_output_check(expanded) : ENOMEM) : 0;
    error = expanded && !error ? protect(expanded) : error;
    free(expanded);
    if (error)
        return error;
    pthread_mutex_lock(&lock);
    error = set_pattern(&csv, path);
    pthread_mutex_unlock(&lock);
    return error;
}

int jlt_profile_set_path(const char *path) {
    JLT_ENTER_OR_RETURN(EDEADLK);
    pthread_mutex_lock(&lock);
    if (!any_thread)
        jlt_profile_close();
    int error = any_thread ? EBUSY : set_pattern(&profile, path);
    if (error == EBUSY)
        jlt_warn("the profile's path must be set before the first block");
    else if (profile.pattern)
        error = create_profile();
    pthread_mutex_unlock(&lock);
    return error;
}

/* What only the profile lost is in the CSV. */
static jlt_buffer list_missing(int signal) {
    jlt_buffer missing = {0};
    if (signal)
        jlt_put_string(&missing, jlt_signal_describe(signal).text);
    uint64_t counts[JLT_LOSS_KINDS];
    jlt_drop_counts(counts);
    for (jlt_loss loss = 0; loss < JLT_LOSS_KINDS; loss++)
        if (counts[loss] && loss != JLT_LOSS_PROFILE)
            jlt_put_string(&missing, jlt_loss_describe(loss, counts[loss]).text);
    return missing;
}

static int write_csv(const jlt_snapshot *sums, const char *pattern, bool apart, int signal) {
    JLT_QUIET_IO();
    char *path = jlt_pattern_expand(pattern, apart);
    jlt_snapshot figures = *sums;
    figures.missing = list_missing(signal);
    int error = path ? protect(path) : report(pattern, ENOMEM);
    if (path && !error)
        error = report(path, jlt_csv_write_file(&figures, path));
    free(figures.missing.data);
    free(path);
    return error;
}

int jlt_csv_dump(const char *path) {
    JLT_ENTER_OR_RETURN(EDEADLK);
    int error = path ? write_csv(jlt_collect_begin(JLT_COLLECT_ONLY), path, false, 0) : EINVAL;
    if (path)
        jlt_collect_end();
    return error;
}

int jlt_finish(void) {
    return jlt_finish_by_signal(0);
}

int jlt_finish_by_signal(int signal) {
    jlt_thread_recover();
    JLT_ENTER_OR_RETURN(EDEADLK);
    jlt_routines_finish();
    jlt_blocks_end_all();
    jlt_stop();
    jlt_subsystems_warn_unknown();
    jlt_code_log_finish();

    pthread_mutex_lock(&lock);
    if (profile.pattern && !profile_created && !profile.inherited)
        create_profile();
    struct destination last_csv = csv;
    bool csv_wanted = csv.pattern && (any_thread || !csv.inherited);
    csv.pattern = NULL;
    set_pattern(&profile, NULL);
    pthread_mutex_unlock(&lock);

    jlt_flusher_stop();
    jlt_routines_save();
    jlt_profile_write_ending(signal);
    const jlt_snapshot *sums = jlt_collect_begin(JLT_COLLECT_AT_END);
    int profile_error = jlt_profile_close();
    int csv_error = csv_wanted ? write_csv(sums, last_csv.pattern, last_csv.inherited, signal) : 0;
    jlt_collect_end();
    free(last_csv.pattern);
    return profile_error ? profile_error : csv_error;
}

/* A child keeps the names, the paths and the code, so those must be whole when it is made. */
static JLT_THREAD_LOCAL bool locked_for_fork;

static void before_fork(void) {
    locked_for_fork = jlt_busy != JLT_INSIDE;
    if (locked_for_fork) {
        pthread_mutex_lock(&lock);
        jlt_registry_lock();
        jlt_code_log_lock();
    }
}

static void after_fork(void) {
    if (locked_for_fork) {
        jlt_code_log_unlock();
        jlt_registry_unlock();
        pthread_mutex_unlock(&lock);
    }
}

static void after_fork_in_child(void) {
    after_fork();
    /* A signal handler that interrupted the recorder has forked; it can only exec or _exit. */
    if (jlt_busy)
        return;
    JLT_ENTER();
    owner = getpid();
    csv.inherited = profile.inherited = true;
    profile_created = any_thread = false;
    jlt_process_note_fork();
    jlt_drop_forget();
    jlt_flusher_forget();
    jlt_profile_forget();
    jlt_window_forget();
    jlt_code_log_forget();
    jlt_collect_forget();
    jlt_threads_forget();
    jlt_routines_forget();
}

static const char *variable(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static void read_limit(const char *text) {
    static const char units[] = "kKmMgG";
    char *rest;
    uint64_t number = strtoull(text, &rest, 10);
    const char *unit = *rest ? strchr(units, *rest) : NULL;
    unsigned shift = unit ? 10 * (unsigned)((unit - units) / 2 + 1) : 0;
    rest += unit != NULL;
    bool valid = *text >= '0' && *text <= '9' && number < UINT64_MAX >> shift &&
                 (!*rest || strcasecmp(rest, "B") == 0 || (unit && strcasecmp(rest, "iB") == 0));
    if (valid)
        jlt_profile_set_limit(number << shift);
    else
        jlt_warn("JL_TIMING_PROFILE_LIMIT=%s is ignored: give a whole size such as 64M", text);
}

/* The priority puts these two outside the host's own constructors and destructors. */
__attribute__((constructor(101))) static void load(void) {
    if (jlt_is_shadowed())
        return;
    JLT_ENTER();
    owner = getpid();
    jlt_stop();
    __atomic_store_n(&jlt_hot.semaphores, jlt_probes_gate(), __ATOMIC_RELEASE);
    jlt_threads_load();
    pthread_atfork(before_fork, after_fork, after_fork_in_child);
    const char *value;
    if ((value = variable("JL_TIMING_SUBSYSTEMS")))
        jlt_subsystems_edit(value);
    if ((value = variable("JL_TIMING_PROFILE_LIMIT")))
        read_limit(value);
    if ((value = variable("JL_TIMING_PERF")))
        jlt_perf_configure(value, variable("JITDUMPDIR"));
    set_pattern(&csv, variable("JL_TIMING_CSV"));
    set_pattern(&profile, variable("JL_TIMING_PROFILE"));
    /* A plug-in may be loaded long after the start. */
    enum { LONGEST_LAUNCH_NS = 100 * 1000 * 1000 };
    uint64_t launch = profile.pattern ? jlt_process_launch_date() : 0;
    if (profile.chosen_at - launch < LONGEST_LAUNCH_NS)
        profile.chosen_at = launch;
}

__attribute__((destructor(101))) static void unload(void) {
    /* A child of vfork or clone has run no fork handler, and still holds the parent's state. */
    if (getpid() != owner)
        return;
    jlt_finish();
    jlt_threads_unload();
}
