#include "analysis/text_table.h"
#include "cli/cli.h"
#include "jl_timing/jl_timing.h"
#include "launch/errors.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cli_command *const commands[] = {
    &cli_run,   &cli_opt,  &cli_record, &cli_trace,  &cli_report,   &cli_hist,   &cli_why,
    &cli_query, &cli_diff, &cli_check,  &cli_export, &cli_annotate, &cli_doctor, NULL,
};

static const cli_command *running;

__attribute__((format(printf, 1, 0))) static void print_error(const char *format, va_list args) {
    fflush(stdout);
    fputs("jlt: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
}

int cli_error(const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_error(format, args);
    va_end(args);
    return CLI_ERROR;
}

int cli_error_text(const char *message) {
    fflush(stdout);
    fputs("jlt: ", stderr);
    jlt_text_print(message, INT_MAX, stderr);
    fputc('\n', stderr);
    return CLI_ERROR;
}

int cli_protect(const char *path, jlt_content content) {
    const char *victim = path ? jlt_overwrite_victim(path, content) : NULL;
    return victim ? cli_error(JLT_OVERWRITE_REFUSAL, path, victim) : CLI_OK;
}

int cli_usage_error(const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_error(format, args);
    va_end(args);
    if (running)
        fprintf(stderr, "usage: jlt %s %s\n", running->name, running->usage);
    else
        fputs("Try 'jlt --help'.\n", stderr);
    return CLI_USAGE;
}

static int print_help(FILE *out) {
    if (running) {
        fprintf(out, "usage: jlt %s %s\n\n%s\n\n%s", running->name, running->usage,
                running->summary, running->help);
        return CLI_OK;
    }
    fputs("usage: jlt COMMAND [OPTION...]\n\n"
          "Shows what a compiler was doing while you waited, why, and what to change.\n\n",
          out);
    for (const cli_command *const *each = commands; *each; each++)
        fprintf(out, "  %-9s %s\n", (*each)->name, (*each)->summary);
    fputs("\n'jlt COMMAND --help' lists a command's options; 'jlt --version' gives the versions.\n",
          out);
    return CLI_OK;
}

/* Leaves the files of JL_TIMING_CSV and JL_TIMING_PROFILE alone: they may be this run's input. */
static void record_nothing(void) {
    jlt_csv_set_path(NULL);
    jlt_profile_set_path(NULL);
    jlt_stop();
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

int cli_next_option(int argc, char **argv, const char *letters, const struct option *options) {
    /* A colon first makes getopt silent, and tells a missing value from an unknown option. */
    char spec[64];
    bool ordered = *letters == '+';
    snprintf(spec, sizeof spec, "%s:%s", ordered ? "+" : "", letters + ordered);
    int option = getopt_long(argc, argv, spec, options, NULL);
    if (option != '?' && option != ':')
        return option;
    const char *word = argv[optind - 1];
    if (option == ':')
        exit(cli_usage_error("%s needs a value", word));
    if (asks_for_help(word))
        exit(print_help(stdout));
    if (optopt > 0 && optopt < 128 && strncmp(word, "--", 2) != 0)
        exit(cli_usage_error("unknown option -%c", optopt));
    exit(cli_usage_error("unknown option %s", word));
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return CLI_USAGE;
    }
    if (asks_for_help(argv[1]) || strcmp(argv[1], "help") == 0)
        return print_help(stdout);
    if (strcmp(argv[1], "--version") == 0) {
        puts("jlt " JLT_VERSION " (" JLT_LLVM_VERSION ")");
        return CLI_OK;
    }
    for (const cli_command *const *each = commands; *each; each++)
        if (strcmp(argv[1], (*each)->name) == 0)
            return (running = *each)->run(argc - 1, argv + 1);
    return cli_usage_error("unknown command '%s'", argv[1]);
}

int main(int argc, char **argv) {
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ); /* summaries are padded one character at a time */
    record_nothing();
    jlt_launch_set_reporter(cli_error_text);
    int status = dispatch(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == CLI_OK)
        return cli_error("cannot write the output: %s", strerror(errno));
    return status;
}
