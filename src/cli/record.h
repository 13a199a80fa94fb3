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
#include "launch/collector.h"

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
    int status;              /* as from waitpid */
    uint64_t began, ended;   /* dates */
    jlt_process_usage usage; /* at its end */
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

/* Passes signals on. Returns false as soon as the command ends, or true after at most `ms`. */
bool record_child_wait(record_child *child, int ms);

/* Lets signals act on jlt again. */
void record_child_release_signals(record_child *child);

/* The command's exit status. If a signal ended the command, it ends jlt too. */
int record_child_pass_on_status(const record_child *child);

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

/* `profiles` are strings: the files that the user gets. */
int record_report(const record_request *request, const jlt_buffer *profiles,
                  const jlt_dataset *dataset);

#endif
