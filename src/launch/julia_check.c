/* The hooks say what they decided in the facts of their profile, so this records an empty run. */
#include "launch/julia_check.h"

#include "jl_timing/clock.h"
#include "jl_timing/julia_groups.h"
#include "jl_timing/known_names.h"
#include "jl_timing/supervisor.h"
#include "launch/preload.h"
#include "launch/scratch_folder.h"
#include "profile/profile.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127 };

__attribute__((format(printf, 2, 3))) static bool fail(jlt_julia_check *check, const char *format,
                                                       ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(check->error, sizeof check->error, format, arguments);
    va_end(arguments);
    return false;
}

/* The alarm outlasts the exec, and is longer than any self-test. */
static _Noreturn void become_julia(const char *julia, const char *stub, const char *pattern) {
    enum { LIMIT_S = 600 };
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(LIMIT_S);
    int nothing = open("/dev/null", O_RDWR);
    for (int stream = 0; nothing >= 0 && stream < 3; stream++)
        dup2(nothing, stream);
    unsetenv("JL_TIMING_CSV");
    unsetenv(JLT_FOLDER_VARIABLE);
    if (setenv("JL_TIMING_PROFILE", pattern, 1) == 0 && jlt_preload_add(stub) == JLT_LAUNCH_OK)
        execlp(julia, julia, "--startup-file=no", "-e", "nothing", NULL);
    _exit(CANNOT_RUN);
}

static bool run_julia(const char *julia, const char *stub, const char *folder,
                      jlt_julia_check *check) {
    char *pattern = jlt_pattern_in(folder, "%p.jlt");
    signal(SIGCHLD, SIG_DFL);
    pid_t pid = pattern ? fork() : -1;
    if (pid == 0)
        become_julia(julia, stub, pattern);
    free(pattern);
    if (pid < 0)
        return fail(check, "it cannot be started: %s", strerror(errno));
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        ;
    if (WIFSIGNALED(status))
        return fail(check, "it was ended by a signal: %s", strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) == CANNOT_RUN)
        return fail(check, "it cannot be started");
    return status == 0 || fail(check, "it failed with status %d", WEXITSTATUS(status));
}

/* What is no group's name gets a row of its own. The first cause counts. */
static void note_failure(jlt_julia_check *check, const char *name, size_t length,
                         const char *cause) {
    jlt_julia_group *group = check->groups, *end = group + check->group_count;
    while (group < end && !(strlen(group->name) == length && !memcmp(group->name, name, length)))
        group++;
    if (group == check->groups + JLT_JULIA_MOST_GROUPS || (group < end && !group->works))
        return;
    check->group_count += group == end;
    group->works = false;
    snprintf(group->name, sizeof group->name, "%.*s", (int)length, name);
    snprintf(group->cause, sizeof group->cause, "%s", cause);
}

static void take_fact(jlt_julia_check *check, const char *key, const char *value) {
    const char *colon = strstr(value, ": ");
    if (strcmp(key, JLT_FACT_JULIA) == 0)
        snprintf(check->release, sizeof check->release, "%s", value);
    else if (strcmp(key, JLT_FACT_LLVM) == 0)
        check->llvm = (int)strtol(value, NULL, 10);
    else if (strcmp(key, JLT_FACT_HOOKS) == 0)
        check->standing = strcmp(value, JLT_HOOKS_READ) == 0 ? JLT_JULIA_READ : JLT_JULIA_GUESSED;
    else if (strcmp(key, JLT_FACT_SELF_TEST) == 0 && colon)
        note_failure(check, value, (size_t)(colon - value), colon + 2);
    else if (strcmp(key, JLT_FACT_NOT_COVERED) == 0)
        note_failure(check, value, strlen(value), "the hooks do not fit this build of Julia");
}

static jlt_profile *only_process(void *profile) {
    jlt_profile_free(profile);
    return memset(profile, 0, sizeof(jlt_profile));
}

static void read_facts(const char *path, jlt_julia_check *check) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return;
    jlt_names names = {0};
    jlt_table table = {0};
    jlt_profile profile = {0};
    jlt_profile_sink sink = {
        .names = &names, .table = &table, .next = only_process, .owner = &profile};
    jlt_profile_extras extras;
    if (jlt_profile_read(file, path, &sink, &extras))
        for (size_t i = 0; i < profile.fact_count; i++)
            take_fact(check, profile.facts[i]->fact.key, profile.facts[i]->fact.value);
    jlt_profile_extras_free(&extras);
    jlt_profile_free(&profile);
    jlt_table_clear(&table);
    jlt_names_free(&names);
    fclose(file);
}

/* A wrapper may have started other hosts too. */
static bool read_profiles(const char *folder, jlt_julia_check *check) {
    DIR *files = opendir(folder);
    for (const struct dirent *each; files && !*check->release && (each = readdir(files));) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, each->d_name);
        *check = (jlt_julia_check){.group_count = JLT_GROUP_COUNT};
        for (jlt_group_id id = 0; id < JLT_GROUP_COUNT; id++) {
            snprintf(check->groups[id].name, sizeof check->groups[id].name, "%s",
                     jlt_group_name(id));
            check->groups[id].works = true;
        }
        if (*each->d_name != '.')
            read_facts(path, check);
    }
    if (files)
        closedir(files);
    if (*check->release)
        return true;
    *check = (jlt_julia_check){0};
    return fail(check, "the hooks did not get into it: it is no Julia with libjulia-codegen, or a "
                       "wrapper drops LD_PRELOAD");
}

bool jlt_julia_check_run(const char *julia, jlt_julia_check *check) {
    *check = (jlt_julia_check){0};
    char stub[PATH_MAX];
    if (!jlt_library_path(JLT_PRELOAD_STUB, stub))
        return fail(check, "cannot read %.160s: %s", stub, strerror(errno));
    jlt_scratch_folder folder;
    if (!jlt_scratch_folder_make(&folder, NULL, jlt_date_now()))
        return fail(check, "%.255s", folder.error);
    bool done =
        run_julia(julia, stub, folder.profiles, check) && read_profiles(folder.profiles, check);
    jlt_scratch_folder_remove(&folder);
    return done;
}
