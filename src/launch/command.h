/* Runs a command so that whoever started jlt seems to deal with the command itself. */
#ifndef JLT_LAUNCH_COMMAND_H
#define JLT_LAUNCH_COMMAND_H

#include "jl_timing/process.h"
#include "launch/errors.h"

#include <signal.h>

typedef struct jlt_command {
    pid_t pid;
    int status;              /* as from waitpid */
    uint64_t began, ended;   /* dates */
    jlt_process_usage usage; /* at its end */
    int signals;
    bool stopped;       /* by SIGSTOP */
    bool asked_to_stop; /* SIGTSTP has come, and no SIGCONT since */
    sigset_t mask;      /* what jlt was started with */
} jlt_command;

/*
 * Starts the command in jlt's environment and process group. From here on, signals to jlt are held
 * for the command. The result is 126 or 127 if it cannot be run. If there is a `prepare`, the
 * process waits for it before the exec, and ends if it fails.
 */
typedef int jlt_command_preparer(pid_t pid, void *context);
int jlt_command_start(jlt_command *child, char **command, jlt_command_preparer *prepare,
                      void *context);

/* Passes signals on. Returns false as soon as the command ends, or true after at most `ms`. */
bool jlt_command_wait(jlt_command *child, int ms);

/* Lets signals act on jlt again. */
void jlt_command_release_signals(jlt_command *child);

/* The command's exit status. If a signal ended the command, it ends jlt too. */
int jlt_command_pass_on_status(const jlt_command *child);

#endif
