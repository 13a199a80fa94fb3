/*
 * This file makes bare system calls and copies its own bytes. The functions of libc may be
 * cancellation points, or belong to a sanitizer that would take our memory for the program's.
 */
#include "hooks/preload/step_events.h"

#include "jl_timing/step_log_format.h"
#include "jl_timing/supervisor.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* A program that can install a seccomp filter may be killed for a call that it did not foresee. */
extern int seccomp_load(void *filter) __attribute__((weak, visibility("default")));

/* A copy, since programs change their environment. It is empty when nothing is to be logged. */
static char log_path[PATH_MAX];

static void restore_errno(const int *saved) {
    errno = *saved;
}
#define KEEP_ERRNO() const int saved_errno __attribute__((cleanup(restore_errno))) = errno

/* Returns the end of the copy, which is cut at `end` and has no zero byte. */
static char *copy_text(char *to, const char *end, const volatile char *text) {
    while (to < end && *text)
        *to++ = *text++;
    return to;
}

void jlt_step_events_open(void) {
    const char *folder = secure_getenv(JLT_FOLDER_VARIABLE), *end = log_path + PATH_MAX - 1;
    if (!folder || *folder != '/' || seccomp_load)
        return;
    if (copy_text(copy_text(log_path, end, folder), end, JLT_STEP_LOG_NAME) == end)
        *log_path = '\0';
}

void jlt_step_events_close(void) {
    *log_path = '\0';
}

static uint64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    syscall(SYS_clock_gettime, clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t jlt_step_date(void) {
    KEEP_ERRNO();
    return *log_path ? read_clock(CLOCK_REALTIME) : 0;
}

/* A write past `ulimit -f` raises SIGXFSZ. The margin is for what others append meanwhile. */
static bool has_room(long fd) {
    enum { MARGIN = 16 << 20 };
    struct rlimit limit = {0};
    syscall(SYS_prlimit64, 0, RLIMIT_FSIZE, NULL, &limit);
    return limit.rlim_cur == RLIM_INFINITY ||
           (rlim_t)syscall(SYS_lseek, fd, 0L, SEEK_END) + MARGIN < limit.rlim_cur;
}

/* One write keeps the event whole among those of other processes. */
static void append(const jlt_step_event *event) {
    long fd = syscall(SYS_openat, AT_FDCWD, log_path,
                      O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return;
    if (has_room(fd))
        syscall(SYS_write, fd, event, (size_t)event->size);
    syscall(SYS_close, fd);
}

/* `child` is 0 for an event about the caller. */
static void describe(jlt_step_event *event, jlt_step_event_kind kind, pid_t child) {
    event->size = sizeof *event;
    event->kind = kind;
    event->pid = (uint32_t)(child ? child : syscall(SYS_getpid));
    event->parent_pid = (uint32_t)syscall(child ? SYS_getpid : SYS_getppid);
    event->date = read_clock(CLOCK_REALTIME);
}

/* The stack may be a small one, and a static buffer would be shared by threads. */
static void log_program(pid_t child, uint64_t date, char *const words[]) {
    KEEP_ERRNO();
    if (!*log_path || !words)
        return;
    jlt_step_event *event =
        (jlt_step_event *)syscall(SYS_mmap, NULL, (size_t)JLT_STEP_EVENT_MOST_BYTES,
                                  PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);
    if (event == MAP_FAILED)
        return;
    describe(event, JLT_STEP_RUNS, child);
    event->date = date ? date : event->date;
    char *at = (char *)(event + 1), *end = (char *)event + JLT_STEP_EVENT_MOST_BYTES - 1;
    long folder_size = syscall(SYS_getcwd, at, (size_t)PATH_MAX);
    at += folder_size > 0 ? folder_size : 1;
    for (; *words && at < end; words++)
        at = copy_text(at, end, *words) + 1;
    event->size = ((uint32_t)(at - (char *)event) + 7) & ~7U;
    append(event);
    syscall(SYS_munmap, event, (size_t)JLT_STEP_EVENT_MOST_BYTES);
}

void jlt_step_runs(char *const words[]) {
    log_program(0, 0, words);
}

void jlt_step_spawned(pid_t child, uint64_t date, char *const words[]) {
    log_program(child, date, words);
}

void jlt_step_exec_failed(void) {
    KEEP_ERRNO();
    if (!*log_path)
        return;
    jlt_step_event event = {0};
    describe(&event, JLT_STEP_EXEC_FAILED, 0);
    append(&event);
}

/* The number after the first `label` in a file of /proc, or 0. */
static uint64_t read_figure(const char *path, const char *label) {
    char text[1536];
    long fd = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    long size = syscall(SYS_read, fd, text, sizeof text), at = 0;
    syscall(SYS_close, fd);
    for (const char *wanted = label; at < size && *wanted; at++)
        wanted = text[at] == *wanted ? wanted + 1 : label;
    while (at < size && (text[at] == ' ' || text[at] == '\t'))
        at++;
    uint64_t figure = 0;
    for (; at < size && text[at] >= '0' && text[at] <= '9'; at++)
        figure = 10 * figure + (uint64_t)(text[at] - '0');
    return at < size ? figure : 0;
}

void jlt_step_exits(void) {
    KEEP_ERRNO();
    if (!*log_path)
        return;
    jlt_step_event event = {0};
    event.peak_bytes = 1024 * read_figure("/proc/self/status", "VmHWM:");
    event.core_wait_ns = read_figure("/proc/self/schedstat", " ");
    event.cpu_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    describe(&event, JLT_STEP_EXITS, 0);
    append(&event);
}

static uint64_t ns_of(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

void jlt_step_reaped(pid_t child, int status, const struct rusage *usage) {
    KEEP_ERRNO();
    if (!*log_path)
        return;
    jlt_step_event event = {.status = (uint16_t)status};
    describe(&event, JLT_STEP_REAPED, child);
    if (usage) {
        event.cpu_ns = ns_of(usage->ru_utime) + ns_of(usage->ru_stime);
        event.peak_bytes = 1024 * (uint64_t)usage->ru_maxrss;
    }
    append(&event);
}
