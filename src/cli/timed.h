/* The options and the ending that `run` and `opt` share. */
#ifndef JLT_CLI_TIMED_H
#define JLT_CLI_TIMED_H

#include "cli/cli.h"
#include "llvm_plugin/plugin.h"

typedef struct cli_timed {
    jlt_plugin_job job;
    const jlt_plugin *plugin; /* set by cli_timed_begin */
    const char *csv, *profile;
    bool quiet;
    void (*report_interrupted)(void); /* if set, it takes the place of the summary after a signal */
} cli_timed;

#define CLI_TIMED_DEFAULTS {.job.level = 2}

/* A command's own long options take values from CLI_TIMED_END up. */
enum { CLI_PASSES = 256, CLI_CSV, CLI_PROFILE, CLI_QUIET, CLI_NO_TIMING, CLI_TIMED_END };
#define CLI_TIMED_LETTERS "O:"
#define CLI_TIMED_OPTIONS                                                                          \
    {"passes", required_argument, NULL, CLI_PASSES}, {"csv", required_argument, NULL, CLI_CSV},    \
        {"profile", required_argument, NULL, CLI_PROFILE},                                         \
        {"quiet", no_argument, NULL, CLI_QUIET}, {                                                 \
        "no-timing", no_argument, NULL, CLI_NO_TIMING                                              \
    }
#define CLI_TIMED_HELP                                                                             \
    "  -O0 .. -O3      optimisation level (default -O2)\n"                                         \
    "  --passes P      a pipeline as for `opt -passes`, in place of default<On>\n"                 \
    "  --csv PATH      write the timings as CSV; - is stderr\n"                                    \
    "  --profile PATH  keep a profile, which survives a crash\n"                                   \
    "  --quiet         print no summary\n"                                                         \
    "  --no-timing     install no hook at all\n"

/* The path of --profile or of JL_TIMING_PROFILE, or NULL. */
const char *cli_timed_profile(const cli_timed *timed);

/* Each returns an exit status, and has printed the cause if that is not CLI_OK. */

/* Takes one of the options above, as cli_next_option returned it. */
int cli_timed_option(cli_timed *timed, int option, const char *value);

/*
 * Loads LLVM and starts recording. It fails before any work is done if a file cannot be created, or
 * would replace the job's input, its output, the other file or a file of another kind. From then on
 * Ctrl-C and SIGTERM give the results so far, so `timed` must last.
 */
int cli_timed_begin(cli_timed *timed);

/* Writes the files and, if `status` is CLI_OK, the summary. A failure in `status` is kept. */
int cli_timed_end(int status);

#endif
