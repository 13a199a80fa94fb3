#include "pipeline/fatal_error.h"

#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { STACK_BYTES = 1 << 20, SECONDS_TO_SPEAK = 60 };

static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
enum { CRASHES = sizeof crashes / sizeof *crashes };

static struct sigaction usual[CRASHES];
static stack_t usual_stack;
static int (*speaker)(const char *cause);

static void give_up(int number) {
    (void)number;
    _exit(1);
}

/* The heap may be damaged by now. Trying costs nothing, since the figures are otherwise lost. */
static void die(const char *cause) {
    static volatile sig_atomic_t dying;
    if (dying)
        _exit(1);
    dying = 1;
    signal(SIGALRM, give_up);
    alarm(SECONDS_TO_SPEAK);
    _exit(speaker(cause));
}

static void crash(int number, siginfo_t *info, void *context) {
    (void)context;
    if (info->si_code <= 0 && info->si_pid != getpid()) {
        signal(number, SIG_DFL);
        raise(number);
    }
    char cause[80];
    snprintf(cause, sizeof cause, "LLVM crashed (%s)", strsignal(number));
    die(cause);
}

void jlt_fatal_error_install(int (*speak)(const char *cause)) {
    /* Deeply nested IR overflows the real stack. */
    static char spare[STACK_BYTES];
    speaker = speak;
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, &usual_stack);
    struct sigaction action = {.sa_sigaction = crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (int i = 0; i < CRASHES; i++)
        sigaction(crashes[i], &action, &usual[i]);
    LLVMInstallFatalErrorHandler(die);
}

void jlt_fatal_error_spare_crashes(void) {
    for (int i = 0; i < CRASHES; i++)
        sigaction(crashes[i], &usual[i], NULL);
    sigaltstack(&usual_stack, NULL);
}

void jlt_fatal_error_remove(void) {
    LLVMResetFatalErrorHandler();
    jlt_fatal_error_spare_crashes();
}
