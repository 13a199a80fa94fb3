/*
 * Tells jlt record when each process starts and ends. A process speaks for itself as it is loaded
 * and as it exits. Its parent's exec, spawn and wait calls cover the rest: static programs, and
 * those that are killed or leave by _exit.
 */
#include "hooks/preload/step_events.h"

#include <dlfcn.h>
#include <spawn.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

#define EACH_WRAPPED(X)                                                                            \
    X(execve) X(execv) X(execvp) X(posix_spawn) X(posix_spawnp) X(wait4) X(waitid) X(prctl)

#define DECLARE(name) static __typeof__(name) *next_##name;
EACH_WRAPPED(DECLARE)

/* The constructor of another library may call us before our own has run. */
#define NEXT(name) (next_##name ? next_##name : (__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* glibc passes the program's arguments. dlsym is not safe later, after vfork or in a handler. */
__attribute__((constructor)) static void start(int count, char **words) {
#define RESOLVE(name) next_##name = NEXT(name);
    EACH_WRAPPED(RESOLVE)
    jlt_step_events_open();
    if (count > 0)
        jlt_step_runs(words);
}

__attribute__((destructor)) static void finish(void) {
    jlt_step_exits();
}

static int after_exec(int result) {
    jlt_step_exec_failed();
    return result;
}

EXPORTED int execve(const char *path, char *const argv[], char *const envp[]) {
    jlt_step_runs(argv);
    return after_exec(NEXT(execve)(path, argv, envp));
}

EXPORTED int execv(const char *path, char *const argv[]) {
    jlt_step_runs(argv);
    return after_exec(NEXT(execv)(path, argv));
}

EXPORTED int execvp(const char *file, char *const argv[]) {
    jlt_step_runs(argv);
    return after_exec(NEXT(execvp)(file, argv));
}

static int spawn(__typeof__(posix_spawn) *next, pid_t *pid, const char *program,
                 const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes,
                 char *const argv[], char *const envp[]) {
    pid_t own = 0;
    pid = pid ? pid : &own;
    uint64_t date = jlt_step_date();
    int error = next(pid, program, actions, attributes, argv, envp);
    if (!error)
        jlt_step_spawned(*pid, date, argv);
    return error;
}

EXPORTED int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attrp, char *const argv[], char *const envp[]) {
    return spawn(NEXT(posix_spawn), pid, path, actions, attrp, argv, envp);
}

EXPORTED int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
                          const posix_spawnattr_t *attrp, char *const argv[], char *const envp[]) {
    return spawn(NEXT(posix_spawnp), pid, file, actions, attrp, argv, envp);
}

/* In glibc too, wait, waitpid and wait3 are this one call. */
static pid_t await_child(pid_t pid, int *status, int options, struct rusage *usage) {
    int own_status = 0;
    struct rusage own_usage;
    status = status ? status : &own_status;
    usage = usage ? usage : &own_usage;
    pid_t child = NEXT(wait4)(pid, status, options, usage);
    if (child > 0 && (WIFEXITED(*status) || WIFSIGNALED(*status)))
        jlt_step_reaped(child, *status, usage);
    return child;
}

EXPORTED pid_t wait(int *stat_loc) {
    return await_child(-1, stat_loc, 0, NULL);
}

EXPORTED pid_t waitpid(pid_t pid, int *stat_loc, int options) {
    return await_child(pid, stat_loc, options, NULL);
}

EXPORTED pid_t wait3(int *stat_loc, int options, struct rusage *usage) {
    return await_child(-1, stat_loc, options, usage);
}

EXPORTED pid_t wait4(pid_t pid, int *stat_loc, int options, struct rusage *usage) {
    return await_child(pid, stat_loc, options, usage);
}

EXPORTED int waitid(idtype_t idtype, id_t id, siginfo_t *infop, int options) {
    int result = NEXT(waitid)(idtype, id, infop, options);
    if (result != 0 || !infop || infop->si_pid <= 0 || (options & WNOWAIT))
        return result;
    if (infop->si_code == CLD_EXITED)
        jlt_step_reaped(infop->si_pid, W_EXITCODE(infop->si_status, 0), NULL);
    else if (infop->si_code == CLD_KILLED || infop->si_code == CLD_DUMPED)
        jlt_step_reaped(infop->si_pid, infop->si_status, NULL);
    return result;
}

/* Any program makes one of these two calls before it installs a seccomp filter, unless it is root.
 */
EXPORTED int prctl(int option, ...) {
    unsigned long values[4];
    va_list arguments;
    va_start(arguments, option);
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        values[i] = va_arg(arguments, unsigned long);
    va_end(arguments);
    if (option == PR_SET_SECCOMP || option == PR_SET_NO_NEW_PRIVS)
        jlt_step_events_close();
    return NEXT(prctl)(option, values[0], values[1], values[2], values[3]);
}
