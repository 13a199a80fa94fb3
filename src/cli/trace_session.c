/* Runs bpftrace beside the target, and sees both to their end. */
#include "cli/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* With this variable set, bpftrace prints its name on stderr once every probe is attached. */
#define ATTACHED "__BPFTRACE_NOTIFY_PROBES_ATTACHED"

enum { READ_BYTES = 65536, STOP_AGAIN_MS = 500, NOT_STARTED = 127 };

/*
 * Strings live on the 512-byte BPF stack. 200 is the most that bpftrace allows, and what longest.bt
 * counts on. A user's script that holds several strings at once gets the first length that fits.
 */
static const char *const string_lengths[] = {"200", "120", "64", NULL};

/* One of bpftrace's streams, cut into lines. */
typedef struct stream {
    int fd; /* -1 after its end */
    size_t used;
    char text[READ_BYTES + 1];
} stream;

typedef struct session {
    trace_target *target;
    trace_output *output;
    pid_t tracer, command; /* 0 once reaped */
    int tracer_status, command_status;
    int gate;
    const char *const *string_length; /* NULL if the user has set it */
    bool strings_too_long;
    bool attached, stopping;
    int cancelled_by; /* a signal that came before the probes were attached */
    stream out, err;
} session;

static void set_tracer_environment(const session *s) {
    setenv(ATTACHED, "1", 1);
    if (s->string_length)
        setenv("BPFTRACE_STRLEN", *s->string_length, 1);
    setenv("BPFTRACE_MAP_KEYS_MAX", "262144", 0);
    setenv("BPFTRACE_PERF_RB_PAGES", "512", 0);
    unsetenv("LD_PRELOAD"); /* meant for the command */
}

static _Noreturn void exec_tracer(const session *s, const trace_request *request, int out,
                                  int err) {
    /* In a group of its own it misses Ctrl-C, and so outlasts a command that handles that. */
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    set_tracer_environment(s);

    char pid_text[16];
    snprintf(pid_text, sizeof pid_text, "%d", s->target->pid);
    const char *fixed[] = {"bpftrace", "-q", "-B", "line", "-p", pid_text};
    size_t count = sizeof fixed / sizeof *fixed;
    const char **arguments = calloc(count + 5 + (size_t)request->parameter_count, sizeof *fixed);
    if (arguments) {
        memcpy(arguments, fixed, sizeof fixed);
        if (request->script) {
            arguments[count++] = "-k";
            arguments[count++] = "-e";
            arguments[count++] = request->script->text;
        }
        arguments[count++] = "--";
        if (request->file)
            arguments[count++] = request->file;
        for (int i = 0; i < request->parameter_count; i++)
            arguments[count++] = request->parameters[i];
        execvp(arguments[0], (char **)arguments);
    }
    if (errno == ENOENT)
        cli_error("bpftrace is not installed, or not on PATH (Debian: apt install bpftrace)");
    else
        cli_error("cannot run bpftrace: %s", strerror(errno));
    _exit(NOT_STARTED);
}

static int start_tracer(session *s, const trace_request *request) {
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    pid_t child = pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0)
        exec_tracer(s, request, out[1], err[1]);
    int status = child > 0 ? CLI_OK : cli_error("cannot run bpftrace: %s", strerror(errno));
    close(out[1]);
    close(err[1]);
    s->out.fd = out[0];
    s->err.fd = err[0];
    s->tracer = child > 0 ? child : 0;
    return status;
}

/*
 * bpftrace misses a signal that comes while it is busy, so this may be repeated. That is safe with
 * SIGTERM only: a second SIGINT would end it in the middle of printing.
 */
static void stop_tracer(session *s) {
    s->stopping = true;
    if (s->tracer)
        kill(s->tracer, s->attached ? SIGTERM : SIGKILL);
}

static void take_output(session *s, const char *line, size_t length) {
    if (!trace_output_line(s->output, line, length) && !s->stopping)
        stop_tracer(s);
}

/* bpftrace says these in most containers, and traces correctly all the same. */
static bool is_noise(const char *line) {
    return strstr(line, "couldn't set RLIMIT_MEMLOCK") ||
           strstr(line, "/tracing/uprobe_events): No such file") ||
           trace_starts_with(line, "ERROR: failed to detach probe");
}

static void take_message(session *s, const char *line, size_t length) {
    if (!s->attached && s->string_length && s->string_length[1] && strstr(line, "BPF stack limit"))
        s->strings_too_long = true;
    if (strcmp(line, ATTACHED "\n") != 0) {
        if (!is_noise(line) && !s->strings_too_long)
            fwrite(line, 1, length, stderr);
    } else if (!s->cancelled_by) {
        s->attached = true;
        trace_output_begin(s->output);
        if (s->gate >= 0)
            trace_release(s->gate);
        else
            fprintf(stderr, "jlt: tracing process %d; Ctrl-C ends it\n", s->target->pid);
    }
}

static void read_lines(session *s, stream *from, void (*take)(session *, const char *, size_t)) {
    ssize_t got = read(from->fd, from->text + from->used, READ_BYTES - from->used);
    if (got > 0) {
        from->used += (size_t)got;
    } else {
        close(from->fd);
        from->fd = -1;
    }
    char *line = from->text, *end = line + from->used;
    while (line < end) {
        char *newline = memchr(line, '\n', (size_t)(end - line));
        if (!newline && got > 0 && end - line < READ_BYTES)
            break;
        char *next = newline ? newline + 1 : end, kept = *next;
        *next = '\0';
        take(s, line, (size_t)(next - line));
        *next = kept;
        line = next;
    }
    from->used = (size_t)(end - line);
    memmove(from->text, line, from->used);
}

static void reap(pid_t *child, int *status, int options) {
    int how;
    if (!*child || waitpid(*child, &how, options) <= 0)
        return;
    *child = 0;
    *status = WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
}

static void take_signal(session *s, int signals) {
    struct signalfd_siginfo info;
    if (read(signals, &info, sizeof info) != sizeof info || info.ssi_signo == SIGPIPE)
        return;
    if (info.ssi_signo == SIGCHLD) {
        reap(&s->tracer, &s->tracer_status, WNOHANG);
        reap(&s->command, &s->command_status, WNOHANG);
    } else if (!s->attached) {
        s->cancelled_by = (int)info.ssi_signo;
        stop_tracer(s);
    } else if (!s->command) {
        stop_tracer(s);
    } else if (info.ssi_code != SI_KERNEL || info.ssi_signo == SIGHUP) {
        /* The terminal's keys have reached the command already. bpftrace ends when it does. */
        kill(s->command, (int)info.ssi_signo);
    }
}

static void supervise(session *s, int signals) {
    while (s->tracer || s->err.fd >= 0 || (s->attached && (s->out.fd >= 0 || s->command))) {
        struct pollfd events[] = {{s->err.fd, POLLIN, 0},
                                  {s->attached ? s->out.fd : -1, POLLIN, 0},
                                  {signals, POLLIN, 0}};
        if (poll(events, 3, s->stopping ? STOP_AGAIN_MS : -1) == 0)
            stop_tracer(s);
        if (events[0].revents)
            read_lines(s, &s->err, take_message);
        if (events[1].revents)
            read_lines(s, &s->out, take_output);
        if (events[2].revents)
            take_signal(s, signals);
    }
}

/* Signals arrive through the result. One that we were told to ignore, as by nohup, stays so. */
static int watch_signals(void) {
    static const int watched[] = {SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof watched / sizeof *watched; i++)
        sigaddset(&set, watched[i]);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN)
        sigdelset(&set, SIGHUP);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC);
}

static int tracer_outcome(const session *s) {
    if (s->cancelled_by)
        return 128 + s->cancelled_by;
    if (s->attached)
        return s->tracer_status ? cli_error("bpftrace failed with status %d", s->tracer_status)
                                : CLI_OK;
    if (s->tracer_status == NOT_STARTED)
        return CLI_ERROR;
    return cli_error("bpftrace did not attach%s",
                     geteuid() == 0 ? "" : ": tracing needs root, so try sudo");
}

static int trace(session *s, const trace_request *request) {
    int signals = watch_signals();
    if (signals < 0)
        return cli_error("cannot watch for signals: %s", strerror(errno));
    int status = start_tracer(s, request);
    while (status == CLI_OK) {
        supervise(s, signals);
        if (!s->strings_too_long || s->cancelled_by)
            break;
        s->strings_too_long = false;
        fprintf(stderr, "jlt: the script overflows the BPF stack; trying BPFTRACE_STRLEN=%s\n",
                *++s->string_length);
        close(s->out.fd);
        status = start_tracer(s, request);
    }
    close(signals);
    return status == CLI_OK ? tracer_outcome(s) : status;
}

int trace_session_run(const trace_request *request, trace_target *target) {
    session s = {.target = target, .gate = -1};
    if (request->script || !getenv("BPFTRACE_STRLEN"))
        s.string_length = string_lengths;
    s.output = trace_output_open(request->script, request->output);
    if (!s.output)
        return CLI_ERROR;

    int status = CLI_OK;
    if (target->command) {
        /* A CSV on stdout must have it to itself. */
        bool divert = request->script && request->script->csv && !request->output;
        status = trace_hold(target, divert, &s.gate);
        s.command = target->pid;
    }
    if (status == CLI_OK)
        status = trace(&s, request);
    if (s.gate >= 0)
        close(s.gate);
    reap(&s.command, &s.command_status, 0);

    int written = trace_output_close(s.output);
    if (s.attached && s.command_status)
        return s.command_status;
    return status != CLI_OK ? status : written;
}
