/* What the subcommands of jlt share. */
#ifndef JLT_CLI_H
#define JLT_CLI_H

#include "jl_timing/overwrite.h"

#include <getopt.h>
#include <stdbool.h>

enum { CLI_OK = 0, CLI_ERROR = 1, CLI_USAGE = 2, CLI_OVER_LIMIT = 3 };

typedef struct cli_command {
    const char *name;
    const char *summary; /* one line for `jlt --help` */
    const char *usage;   /* what follows "jlt NAME" */
    const char *help;    /* the options, a line each */
    int (*run)(int argc, char **argv);
} cli_command;

extern const cli_command cli_run, cli_opt, cli_record, cli_trace, cli_report, cli_export;
extern const cli_command cli_hist, cli_why, cli_annotate;
extern const cli_command cli_query, cli_diff, cli_check, cli_doctor;

/* Print "jlt: MESSAGE" and return CLI_ERROR, or add the command's usage and return CLI_USAGE. */
int cli_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
int cli_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* As cli_error, for a message that quotes an input: control characters become escapes. */
int cli_error_text(const char *message);

/* Fails, having printed the cause, if the file at `path` is plainly not an old `content`. */
int cli_protect(const char *path, jlt_content content);

/*
 * getopt_long for the running command. It deals with --help and with unknown or incomplete
 * options by exiting. A leading + in `letters` stops at the first operand.
 */
int cli_next_option(int argc, char **argv, const char *letters, const struct option *options);

#endif
