#include "hooks/julia/self_test/trial.h"

#include "hooks/julia/host.h"
#include "hooks/julia/self_test/answers.h"
#include "hooks/julia/self_test/child.h"
#include "jl_timing/bytes.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define GROUPS_VARIABLE "JL_TIMING_SELF_TEST_GROUPS"

/* The child's paths are relative, since its lists of paths have no quoting. */
#define STUB_LINK "./stub.so"
#define OUTPUT_FILE "output"
#define PROFILE_FILE "profile"
static const char *const report_files[] = {"report", "report of the worker"};

typedef struct report {
    uint64_t key;
    trial_result result;
} report;

static bool write_file(int folder, const char *name, const void *content, size_t size) {
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd < 0)
        return false;
    bool written = write(fd, content, size) == (ssize_t)size;
    return close(fd) == 0 && written;
}

/* ---- In the child -------------------------------------------------------------------------- */

static bool is_child;
static group_set installed;

bool trial_join(group_set *groups) {
    const char *text = secure_getenv(GROUPS_VARIABLE);
    if (!(is_child = text != NULL))
        return false;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    *groups = installed = (group_set)strtoul(text, NULL, 10) & ALL_GROUPS;
    return true;
}

void trial_report(void) {
    if (!is_child)
        return;
    static identity self;
    identity_find(&self);
    report own = {self.key, answers_check(installed, host_is_worker())};
    write_file(AT_FDCWD, report_files[host_is_worker()], &own, sizeof own);
}

/* ---- In the parent ------------------------------------------------------------------------- */

enum { OUTPUT_BYTES = 4096 };

typedef struct trials {
    const identity *julia;
    const char *path;
    int folder;
    unsigned limit_ms;
    char plain_output[OUTPUT_BYTES]; /* without any hooks */
} trials;

/* Returns how much it read. The file is removed, so that no later trial finds it. */
static size_t take_file(const trials *all, const char *name, void *content, size_t room) {
    int fd = openat(all->folder, name, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    ssize_t size = read(fd, content, room);
    close(fd);
    unlinkat(all->folder, name, 0);
    return size > 0 ? (size_t)size : 0;
}

static bool is_passed_on(const char *variable) {
    static const char *const prefixes[] = {
        "JULIA_", "JL_TIMING_", "LD_PRELOAD=", "OPENBLAS_NUM_THREADS=", "ENABLE_JITPROFILING="};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(variable, prefixes[i], strlen(prefixes[i])) == 0)
            return false;
    return true;
}

/* Julia writes only to its first depot. A custom system image may need to read the user's. */
static void describe_depots(char *text, size_t room) {
    const char *depots = getenv("JULIA_DEPOT_PATH"), *home = getenv("HOME");
    bool is_default = !depots && home;
    snprintf(text, room, "JULIA_DEPOT_PATH=depot:%s%s",
             is_default ? home
             : depots   ? depots
                        : "",
             is_default ? "/.julia:" : "");
}

static child_end run_julia(const trials *all, group_set groups) {
    char wanted[64], depots[PATH_MAX], image[PATH_MAX + 16];
    snprintf(wanted, sizeof wanted, GROUPS_VARIABLE "=%u", groups);
    snprintf(image, sizeof image, "--sysimage=%s", all->julia->image);
    describe_depots(depots, sizeof depots);
    const char *const own[] = {wanted,
                               depots,
                               "LD_PRELOAD=" STUB_LINK,
                               "JL_TIMING_PROFILE=" PROFILE_FILE "%p",
                               "OPENBLAS_NUM_THREADS=1",
                               NULL};
    jlt_buffer environment = {0};
    for (char **each = environ; each && *each; each++)
        if (is_passed_on(*each))
            jlt_put_bytes(&environment, (const void *)each, sizeof *each);
    jlt_put_bytes(&environment, (const void *)own, sizeof own);

    bool precompiles = !groups || groups & GROUP(IMAGES);
    const char *const command[] = {all->julia->program,
                                   "--startup-file=no",
                                   *all->julia->image ? image : "--history-file=no",
                                   SCRIPT_FILE,
                                   precompiles ? "precompile" : NULL,
                                   NULL};
    child_end end = environment.failed ? (child_end){.error = ENOMEM}
                                       : child_run(command, JLT_ITEMS(environment, char *),
                                                   all->path, OUTPUT_FILE, all->limit_ms);
    free(environment.data);
    return end;
}

__attribute__((format(printf, 2, 3))) static trial_result failure(bool is_void, const char *format,
                                                                  ...) {
    trial_result result = {.outcome = is_void ? TRIAL_VOID : TRIAL_BROKEN};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.cause, sizeof result.cause, format, arguments);
    va_end(arguments);
    return result;
}

static trial_result judge_end(child_end end) {
    if (end.error)
        return failure(true, "julia cannot be started: %s", strerror(end.error));
    if (end.timed_out)
        return failure(false, "Julia hung");
    if (!WIFSIGNALED(end.status))
        return failure(false, "Julia failed with status %d", WEXITSTATUS(end.status));
    int signal = WTERMSIG(end.status);
    bool from_outside = signal == SIGKILL || signal == SIGTERM || signal == SIGINT ||
                        signal == SIGHUP || signal == SIGXCPU || signal == SIGXFSZ;
    return failure(from_outside, "Julia %s (%s)", from_outside ? "was ended" : "crashed",
                   strsignal(signal));
}

/* A custom system image may print something first. */
static const char *of_script(const char *output) {
    const char *start = strstr(output, "self-test\n");
    return start ? start : "";
}

static trial_result run_trial(group_set groups, void *context) {
    enum { SPARE_MS = 10 * 1000, TIMES_SLOWER = 10 };
    trials *all = context;
    child_end end = run_julia(all, groups);
    char output[OUTPUT_BYTES] = "";
    report script, worker;
    take_file(all, OUTPUT_FILE, output, sizeof output - 1);
    bool has_script = take_file(all, report_files[0], &script, sizeof script) == sizeof script;
    bool has_worker = take_file(all, report_files[1], &worker, sizeof worker) == sizeof worker;
    if (end.error || end.timed_out || end.status)
        return judge_end(end);
    if (!has_script || (groups & GROUP(IMAGES) && !has_worker))
        return failure(false, "Julia ended without a result");
    if (script.key != all->julia->key)
        return failure(true, "the child was another Julia");
    if (!groups) {
        memcpy(all->plain_output, output, sizeof output);
        all->limit_ms = SPARE_MS + TIMES_SLOWER * end.ms;
    }
    if (strcmp(of_script(output), of_script(all->plain_output)) != 0)
        return failure(false, "the program's output changed");
    if (!(groups & GROUP(IMAGES)) || script.result.outcome != TRIAL_FINISHED)
        return script.result;
    if (worker.result.outcome != TRIAL_FINISHED)
        return worker.result;
    /* The worker's answers depend on other groups, and count once all of those are right. */
    return script.result.answers.kept == groups ? worker.result : script.result;
}

static trial_result refuse(group_set groups, void *error) {
    (void)groups;
    return failure(true, "its files cannot be written: %s", strerror(*(int *)error));
}

bool trials_run(const identity *julia, const char *folder, verdicts *result) {
    enum { FIRST_LIMIT_MS = 120 * 1000 };
    trials all = {julia, folder, open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC), FIRST_LIMIT_MS,
                  ""};
    bool ready = all.folder >= 0 &&
                 write_file(all.folder, SCRIPT_FILE, answers_script, strlen(answers_script)) &&
                 write_file(all.folder, PACKAGE_FILE, answers_package, strlen(answers_package)) &&
                 symlinkat(julia->stub, all.folder, STUB_LINK) == 0;
    int error = errno;
    bool decided =
        ready ? search_groups(run_trial, &all, result) : search_groups(refuse, &error, result);
    if (all.folder >= 0)
        close(all.folder);
    return decided;
}
