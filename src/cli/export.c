#include "analysis/calls/calls.h"
#include "analysis/commands.h"
#include "analysis/export/chrome.h"
#include "analysis/export/stacks.h"
#include "analysis/runs.h"
#include "analysis/sql/database.h"
#include "analysis/terminal_guard.h"
#include "cli/cli.h"
#include "cli/export_precompile.h"
#include "cli/inputs.h"
#include "cli/output.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

typedef struct export_format {
    const char *name;
    jlt_content content;
    bool binary;
    const char *needs; /* what it cannot do without, and a CSV lacks */
    /* Precompile statements have neither writer, nor has the Chrome trace, which is written while
     * the files are read. */
    int (*write_figures)(const jlt_dataset *dataset, FILE *out);
    jlt_tree_writer *write_tree;
    bool is_page; /* which has the tree, and all that the report has */
} export_format;

static int write_csv(const jlt_dataset *dataset, FILE *out) {
    return jlt_csv_write(&dataset->figures, out);
}

static const export_format formats[] = {
    {"csv", JLT_CONTENT_CSV, .write_figures = write_csv},
    {"chrome", JLT_CONTENT_CHROME, .needs = "single spans or nesting"},
    {"folded", .needs = "nesting", .write_tree = jlt_folded_write},
    {"pprof", JLT_CONTENT_GZIP, .binary = true, .needs = "nesting", .write_tree = jlt_pprof_write},
    {"sqlite", JLT_CONTENT_SQLITE, .binary = true, .write_figures = jlt_sqlite_export},
    {"html", .is_page = true},
    {"precompile", .content = JLT_CONTENT_PRECOMPILE},
    {0},
};

typedef struct export_job {
    const export_format *format;
    const char *output;              /* NULL for standard output */
    const jlt_call_measure *measure; /* NULL for the main one */
    const char *package;             /* NULL for all */
    bool whole_commands;
    FILE *out;
    jlt_view view; /* only the page has more of it than the dataset */
    jlt_call_tree *tree;
    jlt_bars *bars;
    jlt_chrome *chrome;
} export_job;

static void note_lack(const export_job *job, const jlt_run *run) {
    if (run->kind == JLT_INPUT_CSV && job->tree)
        jlt_runs_print_about(run->path, stderr,
                             "a CSV has no nesting or histograms, so the page lacks them");
    if (run->profile.past_limit && (job->tree || job->chrome))
        jlt_runs_print_about(
            run->path, stderr, "the profile passed its size limit, so its later spans are %s",
            job->tree ? "under " JLT_UNKNOWN_FRAME_NAME : "missing from the trace");
}

static int check_runs(const export_job *job) {
    for (size_t i = 0; i < job->view.dataset->run_count; i++) {
        const jlt_run *run = &job->view.dataset->runs[i];
        if (run->kind == JLT_INPUT_CSV && job->format->needs)
            return cli_error("%s: a CSV has no %s, which --format %s needs; record with --profile",
                             run->path, job->format->needs, job->format->name);
        if (i == 0 || run->file != run[-1].file || !run[-1].profile.past_limit)
            note_lack(job, run);
    }
    if (job->measure && job->measure > &jlt_call_measures[jlt_call_main_value(job->view.dataset)])
        return cli_error(JLT_CALLS_LACKING);
    return CLI_OK;
}

static int write_output(export_job *job) {
    if (job->format->write_figures)
        return job->format->write_figures(job->view.dataset, job->out);
    if (!job->tree)
        return jlt_chrome_finish(job->chrome);
    uint32_t count;
    const jlt_call_node *nodes = jlt_call_tree_finish(job->tree, &count);
    if (nodes && job->format->is_page)
        return jlt_view_roll_up(&job->view, NULL, false)
                   ? jlt_html_write(&job->view, job->bars, nodes, count, job->out)
                   : ENOMEM;
    if (nodes && job->measure)
        return jlt_folded_write_value(job->view.dataset, nodes, count,
                                      (jlt_call_value)(job->measure - jlt_call_measures), job->out);
    return nodes ? job->format->write_tree(job->view.dataset, nodes, count, job->out) : ENOMEM;
}

static int convert(export_job *job, int count, char **paths) {
    if (job->format->content == JLT_CONTENT_PRECOMPILE)
        return cli_export_precompile(count, paths, job->package, job->out);
    bool ready = job->format->is_page ? jlt_view_open(&job->view)
                                      : (job->view.dataset = jlt_dataset_create()) != NULL;
    if (ready && (job->format->write_tree || job->format->is_page))
        ready = (job->tree = jlt_call_tree_create(job->view.dataset));
    else if (ready && !job->format->write_figures)
        ready = (job->chrome = jlt_chrome_create(job->view.dataset, job->out));
    if (ready && job->format->is_page)
        ready = (job->bars = jlt_bars_attach(job->view.dataset, JLT_PAGE_TIMELINE_BARS));
    if (!ready) {
        jlt_call_tree_free(job->tree);
        jlt_view_close(&job->view);
        return cli_error("out of memory");
    }
    int status = cli_inputs_add(count, paths, job->view.dataset);
    if (status == CLI_OK)
        status = check_runs(job);
    if (status == CLI_OK && !job->whole_commands && !jlt_commands_shorten(job->view.dataset))
        status = cli_error("out of memory");
    int error = status == CLI_OK ? write_output(job) : 0;
    if (error == ENODATA && job->chrome)
        status = cli_error("%s: there are no spans to draw", count == 1 ? *paths : "the inputs");
    else if (error)
        status = cli_output_error(job->output, error);
    jlt_chrome_free(job->chrome);
    jlt_bars_free(job->bars);
    jlt_call_tree_free(job->tree);
    jlt_view_close(&job->view);
    return status;
}

static int convert_to_file(export_job *job, int count, char **paths) {
    jlt_output output;
    if (cli_output_open(&output, job->output, job->format->content, count, paths) != CLI_OK)
        return CLI_ERROR;
    job->out = output.stream;
    return cli_output_close(&output, job->output, convert(job, count, paths));
}

static int convert_to_stdout(export_job *job, int count, char **paths) {
    if (job->format->binary && isatty(STDOUT_FILENO))
        return cli_usage_error("--format %s is binary: give -o OUT", job->format->name);
    job->out = jlt_terminal_guard_open(stdout);
    int status = job->out ? convert(job, count, paths) : cli_error("out of memory");
    jlt_terminal_guard_close(job->out, stdout);
    return status;
}

static int set_measure(export_job *job, const char *name) {
    if (job->format->write_tree != jlt_folded_write)
        return cli_usage_error("--measure is only for --format folded");
    for (int value = 0; value < JLT_CALL_VALUES; value++)
        if (strcmp(name, jlt_call_measures[value].name) == 0)
            job->measure = &jlt_call_measures[value];
    return job->measure ? CLI_OK
                        : cli_usage_error("--measure takes time, spans, run_time, entries, "
                                          "alloc_objects or alloc_space");
}

static int export_files(int argc, char **argv) {
    static const struct option options[] = {
        {"format", required_argument, NULL, 'f'},   {"output", required_argument, NULL, 'o'},
        {"measure", required_argument, NULL, 'm'},  {"package", required_argument, NULL, 'p'},
        {"whole-commands", no_argument, NULL, 'w'}, {0}};
    signal(SIGXFSZ, SIG_IGN); /* past a file size limit, let the write fail and say so */
    const char *name = "", *output = "-", *measure = NULL, *package = NULL;
    bool whole_commands = false;
    for (int option; (option = cli_next_option(argc, argv, "o:", options)) != -1;) {
        if (option == 'w')
            whole_commands = true;
        else if (option == 'p')
            package = optarg;
        else
            *(option == 'f' ? &name : option == 'm' ? &measure : &output) = optarg;
    }
    export_job job = {formats, .output = strcmp(output, "-") == 0 ? NULL : output,
                      .package = package, .whole_commands = whole_commands};
    while (job.format->name && strcmp(job.format->name, name) != 0)
        job.format++;
    if (!job.format->name)
        return *name ? cli_usage_error("unknown format '%s': --format takes html, chrome, folded, "
                                       "pprof, sqlite, csv or precompile",
                                       name)
                     : cli_usage_error("give a --format");
    if (package && job.format->content != JLT_CONTENT_PRECOMPILE)
        return cli_usage_error("--package is only for --format precompile");
    int status = measure ? set_measure(&job, measure) : CLI_OK;
    if (status != CLI_OK)
        return status;
    return (job.output ? convert_to_file : convert_to_stdout)(&job, argc - optind, argv + optind);
}

const cli_command cli_export = {
    .name = "export",
    .summary = "Write a page to look at, or a file for another tool",
    .usage = "--format csv|chrome|folded|pprof|sqlite|html|precompile [-o OUT] FILE...",
    .help = "  --format html    one offline page: findings, tables, timeline, flame graph\n"
            "  --format chrome  a timeline for Perfetto and speedscope\n"
            "  --format folded  stacks with their nanoseconds, for flame graph tools\n"
            "  --format pprof   a profile for pprof\n"
            "  --format sqlite  a database with the tables of jlt query\n"
            "  --format csv     the timing CSV\n"
            "  --format precompile\n"
            "                   precompile statements for Julia, costliest first\n"
            "  --package NAME   only the statements for this package, to include in its module\n"
            "  --measure KIND   what folded stacks add up: time or spans of the timed blocks; of\n"
            "                   an instrumented run: run_time (its default), entries,\n"
            "                   alloc_objects or alloc_space\n"
            "  --whole-commands\n"
            "                   keep every argument of the recorded commands; by default only\n"
            "                   the program and its input files are kept\n"
            "  -o OUT           the file to write (default: standard output)\n",
    .run = export_files,
};
