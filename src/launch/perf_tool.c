#include "launch/perf_tool.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_FOUND = 127, MOST_WORDS = 32, MOST_QUOTED = 400 };

/* With one of the caller's standard streams closed, any of the three may have another's number. */
static _Noreturn void become_perf(const char *const *words, int streams[3], pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    setpgid(0, 0);
    for (int i = 0; i < 3; i++)
        streams[i] = fcntl(streams[i], F_DUPFD_CLOEXEC, 3);
    for (int i = 0; i < 3; i++)
        dup2(streams[i], i);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    const char *command[MOST_WORDS + 2] = {"perf"};
    for (size_t i = 0; words[i] && i < MOST_WORDS; i++)
        command[i + 1] = words[i];
    execvp(command[0], (char **)command);
    int error = errno;
    dprintf(STDERR_FILENO, "%s", strerror(error));
    _exit(error == ENOENT ? NOT_FOUND : 1);
}

bool jlt_perf_tool_start(jlt_perf_tool *tool, const char *const *words, int in, int out) {
    /* While SIGCHLD is ignored, the kernel discards a child's status. */
    signal(SIGCHLD, SIG_DFL);
    *tool = (jlt_perf_tool){.messages = memfd_create("perf", MFD_CLOEXEC)};
    pid_t parent = getpid();
    tool->pid = tool->messages < 0 ? -1 : fork();
    if (tool->pid == 0)
        become_perf(words, (int[]){in, out, tool->messages}, parent);
    if (tool->pid > 0)
        return true;
    snprintf(tool->error, sizeof tool->error, "cannot start perf: %s", strerror(errno));
    if (tool->messages >= 0)
        close(tool->messages);
    return false;
}

/* The start of what perf said, on one line. */
static void read_messages(const jlt_perf_tool *tool, char *text, size_t room) {
    ssize_t size = pread(tool->messages, text, room - 1, 0);
    size_t used = 0;
    for (ssize_t i = 0; i < size; i++) {
        if (!isspace((unsigned char)text[i]))
            text[used++] = text[i];
        else if (used && text[used - 1] != ' ')
            text[used++] = ' ';
    }
    text[used - (used && text[used - 1] == ' ')] = '\0';
}

static void explain(jlt_perf_tool *tool, int status) {
    char said[4096];
    read_messages(tool, said, sizeof said);
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND)
        snprintf(tool->error, sizeof tool->error,
                 "perf is not installed, or not on PATH; on Debian, install linux-perf");
    else if (strstr(said, "perf_event_paranoid") || strstr(said, "No permission to enable"))
        snprintf(tool->error, sizeof tool->error,
                 "perf is not permitted to record. Run 'sysctl kernel.perf_event_paranoid=2' as "
                 "root; a container also needs CAP_PERFMON");
    else if (WIFSIGNALED(status))
        snprintf(tool->error, sizeof tool->error, "perf failed: %s", strsignal(WTERMSIG(status)));
    else
        snprintf(tool->error, sizeof tool->error, "perf failed: %.*s", MOST_QUOTED,
                 *said ? said : "it gave no reason");
}

bool jlt_perf_tool_finish(jlt_perf_tool *tool, int signal) {
    if (signal)
        kill(tool->pid, signal);
    int status = 0;
    while (waitpid(tool->pid, &status, 0) < 0 && errno == EINTR)
        ;
    bool succeeded = status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == signal);
    if (!succeeded)
        explain(tool, status);
    close(tool->messages);
    return succeeded;
}

bool jlt_perf_paranoia(long *level) {
    char text[16];
    FILE *file = fopen("/proc/sys/kernel/perf_event_paranoid", "re");
    bool known = file && fgets(text, sizeof text, file);
    if (file)
        fclose(file);
    *level = known ? strtol(text, NULL, 10) : 0;
    return known;
}
