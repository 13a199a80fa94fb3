/* jlt opt: time LLVM on one file of IR. */
#include "cli/timed.h"

#include <string.h>

static int choose_output_kind(jlt_plugin_job *job, const char *name) {
    static const char *const names[JLT_EMIT_KINDS] = {"obj", "bc", "ll", "none"};
    for (job->emit = JLT_EMIT_OBJ; job->emit < JLT_EMIT_KINDS; job->emit++)
        if (strcmp(name, names[job->emit]) == 0)
            return CLI_OK;
    return cli_usage_error("--emit takes obj, bc, ll or none, not '%s'", name);
}

static int run_opt(int argc, char **argv) {
    enum { EMIT = CLI_TIMED_END };
    static const struct option options[] = {CLI_TIMED_OPTIONS,
                                            {"emit", required_argument, NULL, EMIT},
                                            {"output", required_argument, NULL, 'o'},
                                            {0}};
    cli_timed timed = CLI_TIMED_DEFAULTS;
    jlt_plugin_job *job = &timed.job;
    for (int option;
         (option = cli_next_option(argc, argv, CLI_TIMED_LETTERS "o:", options)) >= 0;) {
        int status = CLI_OK;
        if (option == 'o')
            job->output = optarg;
        else if (option == EMIT)
            status = choose_output_kind(job, optarg);
        else
            status = cli_timed_option(&timed, option, optarg);
        if (status != CLI_OK)
            return status;
    }
    if (argc - optind != 1)
        return cli_usage_error("opt takes one input file");
    job->input = argv[optind];
    if (job->output && job->emit == JLT_EMIT_NONE)
        return cli_usage_error("--emit none leaves nothing to write to %s", job->output);
    int status = cli_timed_begin(&timed);
    return status != CLI_OK ? status : cli_timed_end(timed.plugin->opt(job));
}

const cli_command cli_opt = {
    .name = "opt",
    .summary = "Time LLVM's passes on a file of IR or bitcode",
    .usage = "[-O0..3] [--passes P] [--emit obj|bc|ll|none] [-o OUT] INPUT",
    .help =
        CLI_TIMED_HELP "  --emit KIND     obj (default), bc, ll, or none to stop after the passes\n"
                       "  -o OUT          keep the result; - is stdout\n",
    .run = run_opt,
};
