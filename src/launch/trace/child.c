/* Starts and ends the programs that jlt runs for itself, without ever waiting for good. */
#include "launch/trace/parts.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { CAPTURE_BYTES = 1 << 20 };
#define KILL_SECONDS 5.0

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

trace_timer trace_timer_start(void) {
    return (trace_timer){.last_read = now()};
}

/* A wait reads its timer at every tick, so a gap of over a second means that jlt did not run. */
double trace_timer_read(trace_timer *timer) {
    double gap = now() - timer->last_read;
    timer->last_read += gap;
    return timer->seconds += gap < 1 ? gap : 1;
}

static bool is_program(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && access(path, X_OK) == 0;
}

bool trace_child_find(const char *name, char program[PATH_MAX]) {
    if (strchr(name, '/')) {
        snprintf(program, PATH_MAX, "%s", name);
        return is_program(name);
    }
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/bin:/usr/bin";; folder++) {
        const char *end = strchrnul(folder, ':');
        int length = (int)(end - folder);
        snprintf(program, PATH_MAX, "%.*s/%s", length ? length : 1, length ? folder : ".", name);
        if (is_program(program))
            return true;
        folder = end;
        if (!*folder)
            return false;
    }
}

static void close_if_open(int fd) {
    if (fd >= 0)
        close(fd);
}

pid_t trace_child_fork(int *out, int *err) {
    int outs[2] = {-1, -1}, errs[2] = {-1, -1};
    pid_t parent = getpid();
    pid_t child =
        pipe2(outs, O_CLOEXEC) == 0 && (!err || pipe2(errs, O_CLOEXEC) == 0) ? fork() : -1;
    int error = errno;
    /* In a group of its own it misses Ctrl-C. Both sides set that, as either may run first. */
    if (child >= 0)
        setpgid(child, child);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent)
            _exit(JLT_LAUNCH_FAILED);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        dup2(outs[1], STDOUT_FILENO);
        if (err)
            dup2(errs[1], STDERR_FILENO);
        return 0;
    }
    close_if_open(outs[1]);
    close_if_open(errs[1]);
    if (child < 0) {
        close_if_open(outs[0]);
        close_if_open(errs[0]);
    } else {
        *out = outs[0];
        if (err)
            *err = errs[0];
    }
    errno = error;
    return child;
}

bool trace_child_reap(pid_t child, int *status) {
    /* Until the child is reaped, no other group can take its id. */
    siginfo_t info = {0};
    if (waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || !info.si_pid)
        return false;
    kill(-child, SIGKILL);
    waitpid(child, NULL, 0);
    *status = info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
    return true;
}

void trace_child_kill(pid_t child) {
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    int status;
    for (trace_timer timer = trace_timer_start(); !trace_child_reap(child, &status); usleep(1000))
        if (trace_timer_read(&timer) > KILL_SECONDS) {
            jlt_launch_error("warning: process %d is stuck in the kernel, and outlives SIGKILL",
                             child);
            return;
        }
}

/* Reads until the child has ended and its pipe is empty. Returns false if time runs out. */
static bool collect(pid_t child, int out, double timeout, char *text) {
    struct pollfd readable = {out, POLLIN, 0};
    trace_timer timer = trace_timer_start();
    size_t used = 0;
    int status;
    for (bool ended = false;;) {
        ended = ended || trace_child_reap(child, &status);
        if (poll(&readable, 1, ended ? 0 : 2) > 0) {
            ssize_t got = read(out, text + used, CAPTURE_BYTES - used);
            if (got > 0)
                used += (size_t)got;
            else
                readable.fd = -1;
        } else if (ended) {
            return true;
        }
        if (!ended && trace_timer_read(&timer) > timeout)
            return false;
    }
}

int trace_child_capture(char *const *arguments, char *const *environment, double timeout,
                        char **text) {
    int out;
    pid_t child = trace_child_fork(&out, NULL);
    if (child < 0)
        return errno;
    if (child == 0) {
        execvpe(arguments[0], arguments, environment);
        _exit(jlt_launch_error("cannot run %s: %s", arguments[0], strerror(errno)));
    }
    *text = calloc(1, CAPTURE_BYTES + 1);
    int error = !*text ? ENOMEM : collect(child, out, timeout, *text) ? 0 : ETIMEDOUT;
    close(out);
    if (error) {
        trace_child_kill(child);
        free(*text);
        *text = NULL;
    }
    return error;
}
