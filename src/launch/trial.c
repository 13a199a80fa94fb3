/*
 * Each run has a supervisor between jlt and the program. Orphans fall to it, so it can end all that
 * the program started, and nothing else.
 */
#include "launch/trial.h"

#include "jl_timing/supervisor.h"
#include "launch/trace/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 126, TICK_MS = 2 };
#define GRACE_SECONDS 1.0
#define KILL_SECONDS 5.0

typedef struct run {
    const jlt_trial *trial;
    int (*function)(void *context);
    void *context;
    jlt_trial_result *result; /* shared memory */
} run;

/* Those that the user has jlt ignore, as nohup does, stay ignored. */
static sigset_t ending_signals(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, numbers[i]);
    }
    return set;
}

bool jlt_trial_open(jlt_trial *trial, double seconds) {
    *trial = (jlt_trial){.seconds = seconds};
    sigset_t held = ending_signals();
    sigaddset(&held, SIGCHLD);
    signal(SIGCHLD, SIG_DFL); /* while it is ignored, the kernel discards a child's status */
    sigprocmask(SIG_BLOCK, &held, &trial->mask);
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    char real[PATH_MAX];
    errno = ENAMETOOLONG;
    if (realpath(parent, real) &&
        snprintf(trial->folder.path, PATH_MAX, "%s/jlt-trial-XXXXXX", real) < PATH_MAX - NAME_MAX &&
        mkdtemp(trial->folder.path))
        return true;
    snprintf(trial->folder.error, sizeof trial->folder.error,
             "cannot make a scratch folder in %s: %s; set TMPDIR to another place", parent,
             strerror(errno));
    sigprocmask(SIG_SETMASK, &trial->mask, NULL);
    return false;
}

void jlt_trial_close(jlt_trial *trial) {
    jlt_scratch_folder_remove(&trial->folder);
    sigprocmask(SIG_SETMASK, &trial->mask, NULL);
}

void jlt_trial_path(const jlt_trial *trial, const char *name, char path[PATH_MAX]) {
    if (snprintf(path, PATH_MAX, "%s/%s", trial->folder.path, name) >= PATH_MAX)
        *path = '\0';
}

/* ---- The program's process ----------------------------------------------------------------- */

/* This keeps a launcher from downloading. It is no sandbox, and a kernel may lack it. */
static void refuse_network_sockets(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AF_INET6, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENETDOWN),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

/* The user's own recording, caches and toolchains stay as they are. */
static void set_environment(const char *folder) {
    static const char *const unwanted[] = {
        "JL_TIMING_CSV",     "JL_TIMING_PROFILE", "JL_TIMING_SUBSYSTEMS", "JL_TIMING_PERF",
        "JL_TIMING_DUMP_IR", JLT_FOLDER_VARIABLE, JLT_FILE_VARIABLE,      "ENABLE_JITPROFILING"};
    for (size_t i = 0; i < sizeof unwanted / sizeof *unwanted; i++)
        unsetenv(unwanted[i]);
    setenv("TMPDIR", folder, 1);
    setenv("CCACHE_DIR", folder, 1);
    setenv("CCACHE_DISABLE", "1", 1);
    setenv("RUSTUP_AUTO_INSTALL", "0", 1);
    setenv("DEBUGINFOD_URLS", "", 1);
}

static _Noreturn void become_program(const run *r, int output) {
    setsid();
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    /* With one of jlt's own streams closed, the pipe may have its number. */
    output = fcntl(output, F_DUPFD_CLOEXEC, 3);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    close(STDIN_FILENO);
    if (open("/dev/null", O_RDONLY) != STDIN_FILENO || chdir(r->trial->folder.path) != 0)
        _exit(CANNOT_RUN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    set_environment(r->trial->folder.path);
    if (r->trial->offline)
        refuse_network_sockets();
    int status = r->function(r->context);
    fflush(NULL);
    _exit(status);
}

/* ---- The supervisor ------------------------------------------------------------------------ */

/* Waits a tick for output, and keeps what fits. False if none came. */
static bool take_output(struct pollfd *from, jlt_trial_result *result) {
    char bytes[sizeof result->output];
    if (poll(from, 1, TICK_MS) <= 0)
        return false;
    ssize_t got = read(from->fd, bytes, sizeof bytes);
    if (got <= 0)
        from->fd = -1;
    size_t used = strlen(result->output);
    for (ssize_t i = 0; i < got && used + 1 < sizeof result->output; i++)
        result->output[used++] = (char)(bytes[i] ? bytes[i] : '?');
    return got > 0 && used + 1 < sizeof result->output;
}

/* Sets *program to 0 when that ends. False once no process is left. */
static bool reap(pid_t *program, jlt_trial_result *result) {
    int status;
    pid_t ended;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0)
        if (ended == *program) {
            result->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
            *program = 0;
        }
    return ended == 0;
}

static void kill_children(void) {
    FILE *list = fopen("/proc/thread-self/children", "re");
    for (char id[16]; list && fscanf(list, "%15s", id) == 1;)
        kill((pid_t)strtol(id, NULL, 10), SIGKILL);
    if (list)
        fclose(list);
}

static bool is_told_to_stop(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGUSR1);
}

static _Noreturn void supervise(const run *r, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGUSR1);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    int ends[2];
    pid_t program = getppid() == parent && pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (program < 0) {
        snprintf(r->result->output, sizeof r->result->output, "%s", strerror(errno));
        _exit(0);
    }
    if (program == 0)
        become_program(r, ends[1]);
    close(ends[1]);

    /* What the program leaves in the background gets a moment to finish. */
    struct pollfd output = {ends[0], POLLIN, 0};
    trace_timer timer = trace_timer_start();
    for (double limit = r->trial->seconds;
         reap(&program, r->result) && !is_told_to_stop() && trace_timer_read(&timer) < limit;) {
        if (!program && limit > timer.seconds + GRACE_SECONDS)
            limit = timer.seconds + GRACE_SECONDS;
        take_output(&output, r->result);
    }
    r->result->timed_out = program != 0;
    if (program)
        kill(-program, SIGKILL);
    for (timer = trace_timer_start();
         reap(&program, r->result) && trace_timer_read(&timer) < KILL_SECONDS; usleep(1000))
        kill_children();
    while (take_output(&output, r->result))
        ;
    if (getppid() != parent)
        jlt_scratch_folder_remove(&r->trial->folder);
    _exit(0);
}

/* ---- jlt's side ---------------------------------------------------------------------------- */

static void await(jlt_trial *trial, pid_t supervisor) {
    sigset_t awaited = ending_signals();
    sigaddset(&awaited, SIGCHLD);
    while (waitpid(supervisor, NULL, WNOHANG) == 0) {
        int number = sigwaitinfo(&awaited, NULL);
        if (number < 0 || number == SIGCHLD)
            continue;
        kill(supervisor, SIGUSR1);
        waitpid(supervisor, NULL, 0);
        jlt_trial_close(trial);
        raise(number);
        _exit(128 + number);
    }
}

bool jlt_trial_call(jlt_trial *trial, int (*function)(void *context), void *context) {
    trial->last = (jlt_trial_result){.status = CANNOT_RUN};
    jlt_trial_result *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t parent = getpid(), supervisor = -1;
    if (shared != MAP_FAILED) {
        *shared = trial->last;
        fflush(NULL);
        sigset_t stop, mask;
        sigemptyset(&stop);
        sigaddset(&stop, SIGUSR1);
        sigprocmask(SIG_BLOCK, &stop, &mask);
        if ((supervisor = fork()) == 0)
            supervise(&(run){trial, function, context, shared}, parent);
        sigprocmask(SIG_SETMASK, &mask, NULL);
    }
    if (supervisor < 0) {
        snprintf(trial->last.output, sizeof trial->last.output, "%s", strerror(errno));
    } else {
        await(trial, supervisor);
        trial->last = *shared;
    }
    if (shared != MAP_FAILED)
        munmap(shared, sizeof *shared);
    return trial->last.status == 0 && !trial->last.timed_out;
}

static int execute(void *context) {
    char **command = context;
    execvp(command[0], command);
    fprintf(stderr, "cannot run it: %s\n", strerror(errno));
    return CANNOT_RUN;
}

bool jlt_trial_run(jlt_trial *trial, const char *const *command) {
    return jlt_trial_call(trial, execute, (void *)command);
}
