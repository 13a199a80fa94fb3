/* Trying out a program that may hang, crash, flood its output or leave processes behind. */
#ifndef JLT_LAUNCH_TRIAL_H
#define JLT_LAUNCH_TRIAL_H

#include "launch/scratch_folder.h"

#include <signal.h>

typedef struct jlt_trial_result {
    bool timed_out;
    int status;        /* the exit status, or 128 + N after signal N */
    char output[4096]; /* the start of stdout and stderr together */
} jlt_trial_result;

typedef struct jlt_trial {
    jlt_scratch_folder folder; /* the working folder and TMPDIR of each run */
    double seconds;            /* the limit of each run */
    /* Runs cannot open a network socket. Neither can they gain privileges, as by setuid. */
    bool offline;
    jlt_trial_result last;
    sigset_t mask; /* private */
} jlt_trial;

/*
 * Makes the folder, or fails with the cause in folder.error. Until the trial is closed, a signal
 * that would end this process first ends the run and removes the folder.
 */
bool jlt_trial_open(jlt_trial *trial, double seconds);
void jlt_trial_close(jlt_trial *trial);

/*
 * These set `last`, and are true if the status is 0. A run has no input and no terminal, and none
 * of its processes outlives it. The function runs in a child, and returns the status.
 */
bool jlt_trial_run(jlt_trial *trial, const char *const *command);
bool jlt_trial_call(jlt_trial *trial, int (*function)(void *context), void *context);

/* The path of a file in the folder. */
void jlt_trial_path(const jlt_trial *trial, const char *name, char path[PATH_MAX]);

#endif
