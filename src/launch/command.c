#include "launch/command.h"

#include "jl_timing/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 126, NOT_FOUND = 127 };

/* Returns errno from a failed exec. SIGKILL cannot be passed on, so the kernel does that. */
static int become_command(const jlt_command *child, char **command, pid_t parent,
                          const struct sigaction *on_child) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        raise(SIGKILL);
    sigaction(SIGCHLD, on_child, NULL);
    sigprocmask(SIG_SETMASK, &child->mask, NULL);
    execvp(command[0], command);
    return errno;
}

/* Waits for the word to go on. */
static bool is_released(int ends[2]) {
    char word;
    close(ends[0]);
    return read(ends[1], &word, 1) == 1;
}

int jlt_command_start(jlt_command *child, char **command, jlt_command_preparer *prepare,
                      void *context) {
    *child = (jlt_command){0};
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &child->mask);
    /* While SIGCHLD is ignored, the kernel discards the command's status. */
    struct sigaction on_child;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &on_child);

    int ends[2], error;
    child->signals = signalfd(-1, &all, SFD_CLOEXEC | SFD_NONBLOCK);
    if (child->signals < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return jlt_launch_error("cannot start %s: %s", command[0], strerror(errno));
    pid_t parent = getpid();
    child->pid = fork();
    if (child->pid == 0) {
        if (!is_released(ends))
            _exit(CANNOT_RUN);
        error = become_command(child, command, parent, &on_child);
        _exit(write(ends[1], &error, sizeof error) < 0 ? CANNOT_RUN : NOT_FOUND);
    }
    error = child->pid < 0 ? errno : 0;
    close(ends[1]);
    if (!error && prepare && prepare(child->pid, context) != JLT_LAUNCH_OK) {
        close(ends[0]);
        waitpid(child->pid, NULL, 0);
        return JLT_LAUNCH_FAILED;
    }
    child->began = jlt_date_now();
    send(ends[0], "", 1, MSG_NOSIGNAL);
    if (!error && read(ends[0], &error, sizeof error) == sizeof error)
        waitpid(child->pid, NULL, 0);
    close(ends[0]);
    if (!error)
        return JLT_LAUNCH_OK;
    bool searched = error == ENOENT && !strchr(command[0], '/');
    jlt_launch_error("cannot run %s: %s", command[0],
                     searched ? "command not found" : strerror(error));
    return error == ENOENT ? NOT_FOUND : CANNOT_RUN;
}

/* Has the signal's default effect on jlt, whatever jlt has blocked or ignores. */
static void suffer(int number) {
    sigset_t one, mask;
    sigemptyset(&one);
    sigaddset(&one, number);
    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &one, &mask);
    sigprocmask(SIG_SETMASK, &mask, NULL);
}

/*
 * The terminal signals the whole process group, so the command has those already; but a hang-up
 * goes to a session's leader alone. What the command sends is not sent back.
 */
static bool is_for_command(const jlt_command *child, const struct signalfd_siginfo *info) {
    if (info->ssi_code == SI_KERNEL)
        return info->ssi_signo == SIGALRM ||
               ((info->ssi_signo == SIGHUP || info->ssi_signo == SIGCONT) && getsid(0) == getpid());
    pid_t sender = (pid_t)info->ssi_pid;
    return info->ssi_code <= 0 && sender != child->pid && sender != getpid();
}

/* Stopping would discard a SIGCONT that is waiting to be passed on. */
static void stop_too(int number) {
    sigset_t pending;
    if (sigpending(&pending) == 0 && !sigismember(&pending, SIGCONT))
        suffer(number);
}

/* A process that has ended still has its own CPU time, until it is waited for. */
static bool has_news(jlt_command *child) {
    siginfo_t news = {0};
    waitid(P_PID, (id_t)child->pid, &news, WEXITED | WSTOPPED | WCONTINUED | WNOHANG | WNOWAIT);
    if (news.si_pid) {
        child->ended = jlt_date_now();
        child->usage = jlt_process_usage_of(child->pid);
    }
    return news.si_pid;
}

/*
 * A shell sees a job stop only when jlt does. A SIGSTOP is copied only after Ctrl-Z: otherwise,
 * whoever sent it to the command will wake only the command.
 */
static bool is_running(jlt_command *child) {
    while (has_news(child) &&
           waitpid(child->pid, &child->status, WNOHANG | WUNTRACED | WCONTINUED) > 0) {
        if (WIFEXITED(child->status) || WIFSIGNALED(child->status))
            return false;
        child->stopped = WIFSTOPPED(child->status) && WSTOPSIG(child->status) == SIGSTOP;
        if (WIFSTOPPED(child->status) && !child->stopped)
            stop_too(WSTOPSIG(child->status));
    }
    if (child->stopped && child->asked_to_stop)
        stop_too(SIGTSTP);
    return true;
}

bool jlt_command_wait(jlt_command *child, int ms) {
    poll(&(struct pollfd){child->signals, POLLIN, 0}, 1, ms);
    for (struct signalfd_siginfo info; read(child->signals, &info, sizeof info) == sizeof info;) {
        if (is_for_command(child, &info))
            kill(child->pid, (int)info.ssi_signo);
        if (info.ssi_signo == SIGTSTP || info.ssi_signo == SIGCONT)
            child->asked_to_stop = info.ssi_signo == SIGTSTP;
    }
    return is_running(child);
}

/* A closed stderr must not replace the command's status, so SIGPIPE stays blocked. */
void jlt_command_release_signals(jlt_command *child) {
    for (struct signalfd_siginfo info; read(child->signals, &info, sizeof info) > 0;)
        ;
    close(child->signals);
    sigaddset(&child->mask, SIGPIPE);
    sigprocmask(SIG_SETMASK, &child->mask, NULL);
}

int jlt_command_pass_on_status(const jlt_command *child) {
    if (WIFEXITED(child->status))
        return WEXITSTATUS(child->status);
    /* A core file of jlt's would replace the command's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_DUMPABLE, 0);
    suffer(WTERMSIG(child->status));
    return 128 + WTERMSIG(child->status);
}
