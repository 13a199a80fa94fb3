/* jlt run: compile and run a Julia program. */
#include "cli/timed.h"
#include "cli/view.h"
#include "jl_timing/profile_file.h"

#include <limits.h>
#include <unistd.h>

/* The report after a signal takes no context. */
static cli_timed timed = CLI_TIMED_DEFAULTS;

static int run_timed(void) {
    int status = cli_timed_begin(&timed);
    return status != CLI_OK ? status : cli_timed_end(timed.plugin->run(&timed.job));
}

static FILE *nameless;

/* Starts a profile that has no name, so that no ending can leave it behind. */
static int begin_nameless(void) {
    static char pattern[2 * PATH_MAX];
    char file[PATH_MAX];
    const char *folder = getenv("TMPDIR");
    (void)snprintf(file, sizeof file, "%s/jlt-XXXXXX", folder && *folder ? folder : P_tmpdir);
    int fd = mkstemp(file);
    if (fd < 0)
        return cli_error("cannot create %s: %s", file, strerror(errno));
    close(fd);
    for (size_t from = 0, to = 0; (pattern[to++] = file[from]); from++)
        if (file[from] == '%')
            pattern[to++] = '%';
    timed.profile = pattern;
    int status = cli_timed_begin(&timed);
    /* The recorder has put a file of its own in that one's place. */
    if (status == CLI_OK && !(nameless = fopen(file, "rbe")))
        status = cli_error("cannot read %s: %s", file, strerror(errno));
    jlt_profile_head head;
    char *tail = nameless && jlt_profile_head_read(fileno(nameless), &head)
                     ? jlt_tail_path(file, head.id)
                     : NULL;
    if (tail)
        unlink(tail);
    free(tail);
    unlink(file);
    return status;
}

static int report_nameless(void) {
    cli_view request = {.printer = {.out = stderr, .aside = stderr}};
    jlt_view *view = &request.view;
    int status = CLI_OK;
    if (!nameless || !jlt_view_open(view))
        status = cli_error("out of memory");
    else if (!jlt_dataset_add_open(view->dataset, nameless, timed.job.input))
        status = cli_error("cannot read the profile: %s", view->dataset->error);
    else if (!jlt_view_roll_up(view, NULL, false))
        status = cli_error("out of memory for the report");
    else
        jlt_report_print(view, &(jlt_report_options){.by = JLT_BY_INSTANCE, .input_is_gone = true},
                         &request.printer);
    return cli_view_end(&request, status);
}

static void report_interrupted(void) {
    report_nameless();
}

/* The counts live only in a profile. If the user keeps none, a report takes the summary's place. */
static int run_and_report(void) {
    timed.quiet = true;
    timed.report_interrupted = report_interrupted;
    int status = begin_nameless();
    if (status == CLI_OK)
        status = cli_timed_end(timed.plugin->run(&timed.job));
    return status == CLI_OK ? report_nameless() : status;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {
        CLI_TIMED_OPTIONS, {"instrument", no_argument, NULL, CLI_TIMED_END}, {0}};
    for (int option; (option = cli_next_option(argc, argv, CLI_TIMED_LETTERS, options)) != -1;) {
        timed.job.instrument |= option == CLI_TIMED_END;
        int status = option == CLI_TIMED_END ? CLI_OK : cli_timed_option(&timed, option, optarg);
        if (status != CLI_OK)
            return status;
    }
    if (argc - optind != 1)
        return cli_usage_error("name one program");
    if (timed.job.instrument && timed.job.no_timing)
        return cli_usage_error("--no-timing leaves --instrument nothing to record with");
    timed.job.input = argv[optind];
    return timed.job.instrument && !cli_timed_profile(&timed) && !timed.quiet ? run_and_report()
                                                                              : run_timed();
}

const cli_command cli_run = {
    .name = "run",
    .summary = "Compile, time and run a program in a subset of Julia, on the built-in JIT",
    .usage = "[OPTIONS] PROGRAM.jl",
    .help = CLI_TIMED_HELP "  --instrument    count every call and allocation, into the profile\n"
                           "\n"
                           "For the whole language, use 'jlt record -- julia PROGRAM.jl'.\n",
    .run = run,
};
