/* Runs bpftrace beside the target, and sees both to their end. */
#include "launch/trace/parts.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_BYTES = 65536 };
#define CATCH_UP_SECONDS 1.0
#define SIGNAL_AGAIN_SECONDS 2.0

/* What bpftrace is doing. Only TRACING has no time limit. */
typedef enum phase {
    ATTACHING,
    TRACING,
    ENDING,   /* the target has ended, which bpftrace sees for itself */
    STOPPING, /* we want it to end */
    GONE,
} phase;

/* One of bpftrace's streams, cut into lines. */
typedef struct stream {
    int fd; /* -1 after its end */
    size_t used;
    char text[READ_BYTES + 1];
} stream;

typedef struct session {
    const jlt_tracer_request *request;
    jlt_tracer_target *target;
    trace_bpftrace bpftrace;
    trace_messages messages;
    trace_output *output;
    pid_t tracer, command; /* the command is 0 once reaped */
    int tracer_status, command_status;
    int gate, signals, loss_counter;
    int pidfd; /* of a process that was already running, or -1 */
    phase phase;
    trace_timer in_phase;
    double signalled_at; /* in this phase, or 0 */
    bool attached, failed;
    int interrupted_by; /* the last signal that asked for an end */
    stream out, err;
} session;

static void enter(session *s, phase next) {
    s->phase = next;
    s->in_phase = trace_timer_start();
    s->signalled_at = 0;
}

static void begin_tracing(session *s) {
    enter(s, TRACING);
    s->attached = true;
    s->loss_counter = trace_counter_open(s->tracer);
    trace_output_begin(s->output);
    if (s->gate >= 0)
        trace_release(s->gate);
    else
        fprintf(stderr, "jlt: tracing process %d; Ctrl-C ends it\n", s->target->pid);
}

static void take_line(session *s, const stream *from, const char *line, size_t length) {
    if (from == &s->err)
        trace_messages_stderr(&s->messages, line, length);
    else if ((length = trace_messages_stdout(&s->messages, line, length)) && s->attached)
        trace_output_line(s->output, line, length);
    if (s->phase == ATTACHING && s->messages.attached)
        begin_tracing(s);
}

/* Reads up to `most` bytes, and returns how many. With none, the stream ends. */
static size_t read_lines(session *s, stream *from, size_t most) {
    size_t room = READ_BYTES - from->used;
    ssize_t got = most ? read(from->fd, from->text + from->used, most < room ? most : room) : 0;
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
        take_line(s, from, line, (size_t)(next - line));
        *next = kept;
        line = next;
    }
    from->used = (size_t)(end - line);
    memmove(from->text, line, from->used);
    return got > 0 ? (size_t)got : 0;
}

static size_t unread(const stream *from) {
    int bytes = 0;
    return from->fd >= 0 && ioctl(from->fd, FIONREAD, &bytes) == 0 ? (size_t)bytes : 0;
}

/* All that bpftrace wrote is in the pipe by now. A child of its own may keep that open for good. */
static void drain(session *s) {
    for (size_t left = unread(&s->err); s->err.fd >= 0;)
        left -= read_lines(s, &s->err, left);
    for (size_t left = unread(&s->out); s->out.fd >= 0;)
        left -= read_lines(s, &s->out, left);
    trace_messages_end(&s->messages);
}

static void kill_tracer(session *s) {
    enter(s, GONE);
    trace_child_kill(s->tracer);
    drain(s);
}

static bool target_has_ended(session *s) {
    int how;
    if (s->command && waitpid(s->command, &how, WNOHANG) > 0) {
        s->command = 0;
        s->command_status = WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
    }
    if (s->target->command)
        return !s->command;
    if (s->pidfd >= 0)
        return poll(&(struct pollfd){s->pidfd, POLLIN, 0}, 1, 0) > 0;
    return kill(s->target->pid, 0) != 0 && errno == ESRCH;
}

static void check_processes(session *s) {
    if (s->phase != GONE && trace_child_reap(s->tracer, &s->tracer_status)) {
        drain(s);
        /* Only a user's script ends by itself. */
        if (s->phase == TRACING && s->request->script && !s->tracer_status && !target_has_ended(s))
            s->failed =
                jlt_launch_error("the result is incomplete: bpftrace ended before the process did");
        enter(s, GONE);
    }
    if (target_has_ended(s) && s->phase == TRACING)
        enter(s, ENDING);
}

static void stop_tracer(session *s) {
    if (s->phase == ATTACHING)
        kill_tracer(s);
    else if (s->phase == TRACING || s->phase == ENDING)
        enter(s, STOPPING);
}

static void take_signal(session *s) {
    struct signalfd_siginfo info;
    if (read(s->signals, &info, sizeof info) != sizeof info || info.ssi_signo == SIGPIPE ||
        info.ssi_signo == SIGCHLD)
        return;
    s->interrupted_by = (int)info.ssi_signo;
    if (s->attached && s->command) {
        /* The terminal's keys have reached the command already. */
        if (info.ssi_code != SI_KERNEL || info.ssi_signo == SIGHUP)
            kill(s->command, s->interrupted_by);
    } else if (s->phase == STOPPING && trace_timer_read(&s->in_phase) > SIGNAL_AGAIN_SECONDS) {
        /* Any sooner, and it may be the first one over again, as passed on by sudo. */
        kill_tracer(s);
        s->failed =
            jlt_launch_error("the result is incomplete: a second signal had bpftrace killed");
    } else {
        stop_tracer(s);
    }
}

/*
 * A signal makes bpftrace drop the events that it has not printed, so it first gets a moment to
 * fall quiet. One that interrupts a write to a full pipe would cost all further output. It is
 * SIGTERM because a second SIGINT would end bpftrace in the middle of printing.
 */
static void signal_tracer(session *s, double waited, bool quiet) {
    bool due =
        s->signalled_at > 0
            ? s->bpftrace.misses_signals && quiet && waited > s->signalled_at + SIGNAL_AGAIN_SECONDS
            : quiet || waited > CATCH_UP_SECONDS || waited > s->request->exit_timeout / 2;
    if (due && unread(&s->out) < PIPE_BUF && unread(&s->err) < PIPE_BUF) {
        kill(s->tracer, SIGTERM);
        s->signalled_at = waited;
    }
}

static void check_time(session *s, bool quiet) {
    double waited = trace_timer_read(&s->in_phase);
    double limit = s->phase == ATTACHING ? s->request->attach_timeout : s->request->exit_timeout;
    if (s->phase == TRACING || s->phase == GONE)
        return;
    if (waited <= limit) {
        if (s->phase == STOPPING)
            signal_tracer(s, waited, quiet);
    } else if (s->phase == ATTACHING) {
        kill_tracer(s);
        s->failed =
            jlt_launch_error("bpftrace did not attach within %g s; see --attach-timeout", limit);
    } else if (s->phase == ENDING) {
        enter(s, STOPPING); /* it may still print its maps */
        s->failed =
            jlt_launch_error("the result may be incomplete: bpftrace did not exit within %g s of "
                             "the process; see --exit-timeout",
                             limit);
    } else {
        kill_tracer(s);
        s->failed =
            jlt_launch_error("the result is incomplete: bpftrace was killed, as it did not exit "
                             "within %g s of being asked; see --exit-timeout",
                             limit);
    }
}

/* Waits for at most a tick, and deals with whatever has happened. */
static void step(session *s) {
    /* While bpftrace is on the clock, a slow reader must not hold it up. */
    bool hold_up = s->phase == TRACING && trace_output_is_full(s->output);
    enum { OUT, ERR, SIGNALS, READER, COUNT };
    struct pollfd events[COUNT] = {[OUT] = {hold_up ? -1 : s->out.fd, POLLIN, 0},
                                   [ERR] = {s->err.fd, POLLIN, 0},
                                   [SIGNALS] = {s->signals, POLLIN, 0},
                                   [READER] = {trace_output_waits_for(s->output), POLLOUT, 0}};
    bool quiet = poll(events, COUNT, TRACE_TICK_MS) == 0;
    if (events[SIGNALS].revents)
        take_signal(s);
    if (events[ERR].revents && s->err.fd >= 0)
        read_lines(s, &s->err, READ_BYTES);
    /* Output must not overtake the line on stderr that says that the probes are attached. */
    if (events[OUT].revents && s->out.fd >= 0 && (s->attached || !unread(&s->err)))
        read_lines(s, &s->out, READ_BYTES);
    if (!trace_output_send(s->output))
        stop_tracer(s);
    check_processes(s);
    check_time(s, quiet);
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
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC);
}

static int run_tracer(session *s) {
    s->messages = (trace_messages){.request = s->request, .bpftrace = &s->bpftrace};
    s->tracer = trace_child_fork(&s->out.fd, &s->err.fd);
    if (s->tracer < 0)
        return jlt_launch_error("cannot run bpftrace: %s", strerror(errno));
    if (s->tracer == 0)
        trace_bpftrace_exec(&s->bpftrace, s->request, s->target->pid);
    for (enter(s, ATTACHING); s->phase != GONE;)
        step(s);
    return s->failed ? JLT_LAUNCH_FAILED : JLT_LAUNCH_OK;
}

/* A pager may take its time, until the user asks for an end. */
static int finish(session *s) {
    while (s->attached && s->command)
        step(s);
    int status = trace_output_end(s->output);
    for (trace_timer timer = trace_timer_start(); trace_output_waits_for(s->output) >= 0;) {
        step(s);
        if (s->interrupted_by && trace_timer_read(&timer) > s->request->exit_timeout)
            break;
    }
    s->messages.events_lost |= trace_counter_close(s->loss_counter);
    s->messages.events_lost |= trace_output_lacks_lines(s->output);
    return trace_messages_outcome(&s->messages) != JLT_LAUNCH_OK ? JLT_LAUNCH_FAILED : status;
}

static int trace(session *s) {
    s->signals = watch_signals();
    if (s->signals < 0)
        return jlt_launch_error("cannot watch for signals: %s", strerror(errno));
    int status = run_tracer(s);
    while (status == JLT_LAUNCH_OK && !s->attached && s->messages.strings_too_long &&
           !s->interrupted_by) {
        s->bpftrace.string_length = trace_bpftrace_shorter_strings(&s->bpftrace);
        fprintf(stderr, "jlt: the script overflows the BPF stack; trying BPFTRACE_MAX_STRLEN=%d\n",
                s->bpftrace.string_length);
        status = run_tracer(s);
    }
    if (s->attached) {
        if (s->tracer_status)
            status = jlt_launch_error("bpftrace failed with status %d", s->tracer_status);
        if (finish(s) != JLT_LAUNCH_OK)
            status = JLT_LAUNCH_FAILED;
    } else if (s->interrupted_by) {
        status = 128 + s->interrupted_by;
    } else if (status == JLT_LAUNCH_OK) {
        status = jlt_launch_error("bpftrace did not attach%s",
                                  geteuid() == 0 ? "" : ": tracing needs root, so try sudo");
    }
    close(s->signals);
    return status;
}

int jlt_tracer_session_run(const jlt_tracer_request *request, jlt_tracer_target *target) {
    session s = {.request = request, .target = target, .gate = -1, .pidfd = -1};
    s.output = trace_output_open(request->script, request->output);
    if (!s.output)
        return JLT_LAUNCH_FAILED;

    int status = JLT_LAUNCH_OK;
    if (target->command) {
        /* A CSV on stdout must have it to itself. */
        bool divert =
            request->script && request->script->format == JLT_TRACER_CSV && !request->output;
        status = trace_hold(target, divert, &s.gate);
        s.command = target->pid;
    } else {
        s.pidfd = (int)syscall(SYS_pidfd_open, target->pid, 0);
    }
    if (status == JLT_LAUNCH_OK)
        status = trace_bpftrace_find(&s.bpftrace, request);
    if (status == JLT_LAUNCH_OK)
        status = trace(&s);
    /* A command that is still here was never released. Were it stopped, it would miss the gate. */
    if (s.command)
        trace_child_kill(s.command);
    if (s.gate >= 0)
        close(s.gate);
    if (s.pidfd >= 0)
        close(s.pidfd);

    int written = trace_output_close(s.output);
    if (s.attached && s.command_status)
        return s.command_status;
    return status != JLT_LAUNCH_OK ? status : written;
}
