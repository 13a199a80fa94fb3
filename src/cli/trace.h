/*
 * The parts of `jlt trace`. Functions that return int return an exit status, and have printed the
 * cause if the failure is their own.
 */
#ifndef JLT_CLI_TRACE_H
#define JLT_CLI_TRACE_H

#include "cli/cli.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/types.h>

static inline bool trace_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* ---- trace_scripts.c: what to run ---------------------------------------------------------- */

typedef struct trace_script {
    const char *name;
    const char *parameter; /* the name of its optional number, or NULL */
    const char *summary;
    const char *text;
    bool csv; /* its maps go through trace_csv_write */
} trace_script;

/* A shipped script, or NULL. */
const trace_script *trace_script_find(const char *name);
void trace_script_list(FILE *out);

/* ---- trace_target.c: what to run it on ----------------------------------------------------- */

typedef struct trace_target {
    pid_t pid;
    char **command;         /* NULL for a process that was already running */
    char program[PATH_MAX]; /* the command's executable */
    char probes[PATH_MAX];  /* the ELF file whose probes the command will fire */
    char **environment;     /* the command's */
} trace_target;

/* Checks that the process exists and has the probes. */
int trace_target_of_process(trace_target *target, pid_t pid);

/* Works out how to start the command. `probes` names the file with the probes, or is NULL. */
int trace_target_of_command(trace_target *target, char **command, const char *probes);

/* ---- trace_hold.c: starting the command ---------------------------------------------------- */

/*
 * Forks the process that will become the command, and sets target->pid. It waits, in a state that
 * lets `bpftrace -p` attach to target->probes, until trace_release is called on *gate. Closing
 * *gate instead ends it. The caller reaps it if target->pid was set.
 */
int trace_hold(trace_target *target, bool stdout_to_stderr, int *gate);
void trace_release(int gate);

/* ---- trace_output.c: what bpftrace prints -------------------------------------------------- */

typedef struct trace_output trace_output;

/* `script` is NULL for a user's file, `path` for stdout. Returns NULL after printing the cause. */
trace_output *trace_output_open(const trace_script *script, const char *path);

/* The probes are attached. An existing file is emptied only now. */
void trace_output_begin(trace_output *output);

/* Takes a line of bpftrace's, with a NUL after it. Returns false once nothing can be written. */
bool trace_output_line(trace_output *output, const char *line, size_t length);

/* Completes and frees the output. It fails if anything was lost. */
int trace_output_close(trace_output *output);

/* ---- trace_csv.c --------------------------------------------------------------------------- */

/* Turns the maps that longest.bt printed into CSV. */
int trace_csv_write(const char *maps, FILE *out);

/* ---- trace_session.c ----------------------------------------------------------------------- */

typedef struct trace_request {
    const trace_script *script; /* NULL for a user's file */
    const char *file;
    char **parameters;
    int parameter_count;
    const char *output; /* NULL for stdout */
} trace_request;

/* Traces until the target or the script ends. A command's failure becomes the exit status. */
int trace_session_run(const trace_request *request, trace_target *target);

#endif
