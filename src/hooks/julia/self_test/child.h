/* Runs a program for a limited time, from inside a host whose state must not change. */
#ifndef JLT_HOOKS_JULIA_SELF_TEST_CHILD_H
#define JLT_HOOKS_JULIA_SELF_TEST_CHILD_H

#include <stdbool.h>

typedef struct child_end {
    int error; /* an errno value if it could not be started */
    bool timed_out;
    int status; /* as from waitpid; 0 if the host ignores SIGCHLD */
    unsigned ms;
} child_end;

/*
 * It runs in `folder` and in a process group of its own, which is killed at the limit. Its output
 * goes to the file `output` there. Time for which the caller is stopped does not count.
 */
child_end child_run(const char *const *command, char *const *environment, const char *folder,
                    const char *output, unsigned limit_ms);

#endif
