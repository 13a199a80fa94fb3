/*
 * perf attaches to the command's process just before its exec, and does not start it. So the
 * command's status, signals and terminal are as without --perf.
 */
#include "launch/perf_record.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

int jlt_perf_record_prepare(jlt_perf_record *perf, const char *folder) {
    char real[PATH_MAX], *formats;
    snprintf(perf->path, sizeof perf->path, "%s/.", folder);
    if (access(perf->path, W_OK | X_OK) != 0 || !realpath(folder, real) ||
        setenv("JITDUMPDIR", real, 1) != 0)
        return jlt_launch_error("cannot keep perf's files in %s: %s", folder, strerror(errno));
    snprintf(perf->path, sizeof perf->path, "%s/perf.data", real);
    const char *asked = getenv("JL_TIMING_PERF");
    if (asprintf(&formats, "jitdump%s%s", asked ? "," : "", asked ? asked : "") < 0)
        return jlt_launch_error("out of memory");
    /* The second has stock Julia write a jitdump of its own. */
    bool set =
        setenv("JL_TIMING_PERF", formats, 1) == 0 && setenv("ENABLE_JITPROFILING", "1", 0) == 0;
    free(formats);
    return set ? JLT_LAUNCH_OK : jlt_launch_error("out of memory");
}

/* perf answers a command only once it is recording. If it fails, the line closes. */
static bool await_recording(int line) {
    char answer[8];
    return send(line, "enable\n", 7, MSG_NOSIGNAL) == 7 && read(line, answer, sizeof answer) > 0;
}

int jlt_perf_record_attach(pid_t pid, void *context) {
    jlt_perf_record *perf = context;
    char target[32];
    snprintf(target, sizeof target, "--pid=%d", pid);
    /* perf's own fallback still asks for the kernel's call chains, which some kernels refuse. */
    long level;
    bool user_only = geteuid() != 0 && jlt_perf_paranoia(&level) && level >= 2;
    const char *words[] = {"record",
                           "--event=cpu-clock",
                           "--freq=2000",
                           "--clockid=1",
                           "--call-graph=fp",
                           "--no-buildid",
                           "--no-bpf-event",
                           "--no-buildid-cache",
                           "--control=fd:0,1",
                           "--output",
                           perf->path,
                           target,
                           user_only ? "--all-user" : NULL, /* or the list ends here */
                           "--user-callchains",
                           NULL};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return jlt_launch_error("cannot start perf: %s", strerror(errno));
    bool started = jlt_perf_tool_start(&perf->tool, words, ends[1], ends[1]);
    close(ends[1]);
    /* With stderr closed, the socket could have its number and receive jlt's messages. */
    perf->line = fcntl(ends[0], F_DUPFD_CLOEXEC, 3);
    close(ends[0]);
    if ((perf->running = started && await_recording(perf->line)))
        return JLT_LAUNCH_OK;
    close(perf->line);
    if (started && jlt_perf_tool_finish(&perf->tool, SIGINT))
        return jlt_launch_error("perf ended before it recorded anything");
    return jlt_launch_error("%s", perf->tool.error);
}

int jlt_perf_record_stop(jlt_perf_record *perf) {
    if (!perf->running)
        return JLT_LAUNCH_OK;
    perf->running = false;
    bool succeeded = jlt_perf_tool_finish(&perf->tool, SIGINT);
    close(perf->line);
    return succeeded ? JLT_LAUNCH_OK : jlt_launch_error("%s", perf->tool.error);
}
