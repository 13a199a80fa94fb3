#include "jl_timing/guest.h"

#include "jl_timing/jl_timing.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Hosts name it only in assembly, which link-time optimisation does not see. */
__attribute__((used)) JLT_THREAD_LOCAL jlt_lane jlt_own_lane;

static const char *const causes[JLT_LOSS_KINDS] = {
    [JLT_LOSS_MEMORY] = "out of memory",
    [JLT_LOSS_DEPTH] = "blocks nest more than 4096 deep",
    [JLT_LOSS_REENTRY] = "a signal handler or allocator hook called into the recorder",
    [JLT_LOSS_UNKNOWN_ID] = "an id was used that was never interned",
    [JLT_LOSS_CODE_SIZE] = "a generated function is larger than 1 GiB",
    [JLT_LOSS_SHADOWED] = "a second copy of the library needs -Wl,--exclude-libs,ALL",
    [JLT_LOSS_PROFILE] = "the profile could not be written",
};

static _Atomic uint64_t dropped[JLT_LOSS_KINDS];
static uint64_t *_Atomic mirror;

void jlt_drop(jlt_loss loss, uint64_t count) {
    if (count == 0)
        return;
    uint64_t before = atomic_fetch_add(&dropped[loss], count), *copy = mirror;
    if (copy)
        __atomic_fetch_add(&copy[loss], count, __ATOMIC_RELAXED);
    if (!before && loss != JLT_LOSS_PROFILE)
        jlt_warn("%s; some timings are dropped", causes[loss]);
}

void jlt_drop_forget(void) {
    mirror = NULL;
    for (int loss = 0; loss < JLT_LOSS_KINDS; loss++)
        dropped[loss] = 0;
}

void jlt_drop_counts(uint64_t counts[JLT_LOSS_KINDS]) {
    for (int loss = 0; loss < JLT_LOSS_KINDS; loss++)
        counts[loss] = dropped[loss];
}

void jlt_drop_mirror(uint64_t *counts) {
    jlt_drop_counts(counts);
    mirror = counts;
}

uint64_t jlt_dropped(void) {
    uint64_t sum = 0;
    for (int loss = 0; loss < JLT_LOSS_KINDS; loss++)
        sum += dropped[loss];
    return sum;
}

jlt_loss_text jlt_loss_describe(jlt_loss loss, uint64_t count) {
    jlt_loss_text said;
    bool known = loss < JLT_LOSS_KINDS;
    snprintf(said.text, sizeof said.text, "the recorder dropped %llu timing%s%s%s",
             (unsigned long long)count, count == 1 ? "" : "s", known ? ": " : "",
             known ? causes[loss] : "");
    return said;
}

jlt_loss_text jlt_signal_describe(int signal) {
    jlt_loss_text said;
    const char *name = sigabbrev_np(signal);
    if (name)
        snprintf(said.text, sizeof said.text, "the run was cut short by SIG%s", name);
    else
        snprintf(said.text, sizeof said.text, "the run was cut short by signal %d", signal);
    return said;
}

/* It bypasses stdio, whose lock the host may hold. */
void jlt_warn(const char *format, ...) {
    JLT_ENTER();
    JLT_QUIET_IO();
    char line[1024] = "jl_timing: ";
    size_t length = strlen(line);
    va_list args;
    va_start(args, format);
    vsnprintf(line + length, sizeof line - length, format, args);
    va_end(args);
    length = strlen(line);
    line[length] = '\n';
    if (write(STDERR_FILENO, line, length + 1) < 0)
        return; /* nowhere left to say so */
}

static const int io_signals[] = {SIGPIPE, SIGXFSZ};

jlt_quiet jlt_quiet_begin(void) {
    jlt_quiet quiet;
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < sizeof io_signals / sizeof *io_signals; i++)
        sigaddset(&blocked, io_signals[i]);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &quiet.cancel_state);
    pthread_sigmask(SIG_BLOCK, &blocked, &quiet.mask);
    return quiet;
}

void jlt_quiet_end(const jlt_quiet *quiet) {
    int saved_errno = errno;
    /* A signal that the host itself blocks may be pending for the host, and stays so. */
    sigset_t ours;
    sigemptyset(&ours);
    for (size_t i = 0; i < sizeof io_signals / sizeof *io_signals; i++)
        if (!sigismember(&quiet->mask, io_signals[i]))
            sigaddset(&ours, io_signals[i]);
    while (sigtimedwait(&ours, NULL, &(struct timespec){0}) > 0)
        ;
    pthread_sigmask(SIG_SETMASK, &quiet->mask, NULL);
    pthread_setcancelstate(quiet->cancel_state, NULL);
    errno = saved_errno;
}
