/*
 * The parts of `jlt record`. Functions that return int return an exit status, and have printed the
 * cause of a failure.
 */
#ifndef JLT_CLI_RECORD_H
#define JLT_CLI_RECORD_H

#include "analysis/dataset.h"
#include "annotate/perf_tool.h"
#include "annotate/samples.h"
#include "cli/cli.h"

#include <limits.h>
#include <signal.h>
#include <sys/types.h>

/* ---- record_preload.c: getting into stock Julia -------------------------------------------- */

#define RECORD_STUB "libjl_timing_preload.so"
#define RECORD_JULIA_LIBRARY "libjl_timing_julia.so"

/* Where one of the two is installed. Returns false, with errno set, if it cannot be read there. */
bool record_library_path(const char *name, char path[PATH_MAX]);

/* Adds the stub to LD_PRELOAD in this process's environment. */
int record_preload_add(const char *stub);

/* ---- record_child.c: running the command --------------------------------------------------- */

typedef struct record_child {
    pid_t pid;
    int status; /* as from waitpid */
    int signals;
    bool stopped;       /* by SIGSTOP */
    bool asked_to_stop; /* SIGTSTP has come, and no SIGCONT since */
    sigset_t mask;      /* what jlt was started with */
} record_child;

/*
 * Starts the command in jlt's environment and process group. From here on, signals to jlt are held
 * for the command. The result is 126 or 127 if it cannot be run. If there is a `prepare`, the
 * process waits for it before the exec, and ends if it fails.
 */
typedef int record_preparer(pid_t pid, void *context);
int record_child_start(record_child *child, char **command, record_preparer *prepare,
                       void *context);

/*
 * Passes signals on until the command ends, which gives false. Returns true earlier if `fd` can be
 * read or, with an `fd` of -1, after a moment.
 */
bool record_child_wait(record_child *child, int fd);

/* Lets signals act on jlt again. */
void record_child_release_signals(record_child *child);

/* The command's exit status. If a signal ended the command, it ends jlt too. */
int record_child_pass_on_status(const record_child *child);

/* ---- record_files.c: a profile for each process -------------------------------------------- */

typedef struct record_file {
    pid_t pid;
    char *path; /* where to read it */
    char *name; /* where the user finds it; NULL if it is not kept */
    bool unreadable;
} record_file;

typedef struct record_files {
    char folder[PATH_MAX];
    const char *pattern;  /* the user's profile path, or NULL */
    char outer[PATH_MAX]; /* the pattern of a `jlt record` around this one, or empty */
    record_file *list;
    size_t count;
    bool failed;      /* a profile could not be kept */
    int news;         /* readable when a profile may have appeared; or -1 */
    pid_t sweeper;    /* finishes the job if jlt is killed */
    int sweeper_line; /* tells it the process id of each profile taken */
} record_files;

/* The path that a pattern gives for a process, which the caller frees. NULL when out of memory. */
char *record_path_for(const char *pattern, pid_t pid);

/* Is this pattern the one that a `jlt record` gives its command? */
bool record_pattern_is_private(const char *pattern);

/* Makes the private folder, and points JL_TIMING_PROFILE at it. */
int record_files_open(record_files *files, const char *pattern);

/* Takes the profiles that have appeared, and puts them where the user asked. */
void record_files_collect(record_files *files);

/* Merges the profiles, leaving out and reporting any that is unreadable. NULL if out of memory. */
jlt_dataset *record_files_load(record_files *files);

/* Removes the private folder. The list stays until record_files_free. */
void record_files_close(record_files *files);
void record_files_free(record_files *files);

/* ---- record_perf.c: sampling the command with perf ----------------------------------------- */

/* All zero at first. The owner clears the samples. */
typedef struct record_perf {
    char path[PATH_MAX + 16];
    jlt_perf_tool tool;
    int line; /* perf's commands and answers */
    bool running, has_samples;
    jlt_samples samples;
} record_perf;

/* Asks the command's hosts for jitdumps, in the folder where the recording will be. */
int record_perf_prepare(record_perf *perf, const char *folder);

/* A record_preparer, whose context is the record_perf. */
int record_perf_attach(pid_t pid, void *context);

/* Does nothing unless perf is running. */
int record_perf_stop(record_perf *perf);

int record_perf_read(record_perf *perf);

/* `kept_in` is the folder as the user named it, or NULL. */
int record_perf_report(const record_perf *perf, const jlt_dataset *dataset, const char *kept_in);

/* ---- record_report.c: what is said at the end ---------------------------------------------- */

typedef struct record_request {
    char **command;
    const char *csv, *profile; /* patterns, or NULL */
    const char *dump_ir, *match;
    const char *perf_dir;
    bool quiet, perf;
} record_request;

int record_report(const record_request *request, const record_files *files, jlt_dataset *dataset);

#endif
