/* Running a bpftrace script on the probes of one process. Functions return an exit status. */
#ifndef JLT_LAUNCH_TRACE_H
#define JLT_LAUNCH_TRACE_H

#include "launch/errors.h"

#include <limits.h>
#include <stdio.h>
#include <sys/types.h>

typedef enum jlt_tracer_format {
    JLT_TRACER_MAPS, /* maps, printed at the end */
    JLT_TRACER_CSV,  /* maps that go through trace_csv_write */
    JLT_TRACER_LIST, /* a line for each event, and at the end their number in @listed */
} jlt_tracer_format;

typedef struct jlt_tracer_script {
    const char *name;
    const char *parameter; /* the name of its optional number, or NULL */
    const char *summary;
    const char *text;
    jlt_tracer_format format;
} jlt_tracer_script;

/* A shipped script, or NULL. */
const jlt_tracer_script *jlt_tracer_script_find(const char *name);
void jlt_tracer_script_list(FILE *out);

typedef struct jlt_tracer_request {
    const jlt_tracer_script *script; /* NULL for a user's file */
    const char *file;
    char **parameters;
    int parameter_count;
    const char *output;                  /* NULL for stdout */
    double attach_timeout, exit_timeout; /* in seconds */
} jlt_tracer_request;

typedef struct jlt_tracer_target {
    pid_t pid;
    char **command;         /* NULL for a process that was already running */
    char program[PATH_MAX]; /* the command's executable */
    char probes[PATH_MAX];  /* the ELF file whose probes the command will fire */
    char **environment;     /* the command's */
} jlt_tracer_target;

/* Checks that the process exists and has the probes. */
int jlt_tracer_target_of_process(jlt_tracer_target *target, pid_t pid);

/*
 * Works out how to start the command, within `timeout` seconds. `probes` names the file with the
 * probes, or is NULL.
 */
int jlt_tracer_target_of_command(jlt_tracer_target *target, char **command, const char *probes,
                                 double timeout);

/* Traces until the target or the script ends. A command's failure becomes the exit status. */
int jlt_tracer_session_run(const jlt_tracer_request *request, jlt_tracer_target *target);

#endif
