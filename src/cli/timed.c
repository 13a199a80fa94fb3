#include "cli/timed.h"

#include "analysis/report/stuck.h"
#include "analysis/summary.h"
#include "cli/interrupt.h"
#include "cli/llvm.h"
#include "jl_timing/output.h"
#include "jl_timing/own_figures.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int cli_timed_option(cli_timed *timed, int option, const char *value) {
    switch (option) {
    case 'O':
        if (value[0] < '0' || value[0] > '3' || value[1])
            return cli_usage_error("-O%s is no level: give -O0, -O1, -O2 or -O3", value);
        timed->job.level = value[0] - '0';
        break;
    case CLI_PASSES:
        timed->job.passes = value;
        break;
    case CLI_CSV:
        timed->csv = value;
        break;
    case CLI_PROFILE:
        timed->profile = value;
        break;
    case CLI_QUIET:
        timed->quiet = true;
        break;
    case CLI_NO_TIMING:
        timed->job.no_timing = true;
        break;
    default:
        return cli_usage_error("unknown option");
    }
    if (value && !*value && (option == CLI_CSV || option == CLI_PROFILE))
        return cli_usage_error("the path is empty");
    return CLI_OK;
}

static const char *path_from(const char *option, const char *variable) {
    const char *path = option ? option : getenv(variable);
    return path && *path ? path : NULL;
}

const char *cli_timed_profile(const cli_timed *timed) {
    return path_from(timed->profile, "JL_TIMING_PROFILE");
}

static bool is_same_file(const char *first, const char *second) {
    struct stat a, b;
    if (!first || !second || strcmp(first, "-") == 0 || strcmp(second, "-") == 0)
        return false;
    if (stat(first, &a) != 0 || stat(second, &b) != 0)
        return strcmp(first, second) == 0;
    return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static int check_files_differ(const char *input, const char *const written[], size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_same_file(input, written[i]))
            return cli_error("%s: refusing to overwrite the input", input);
        for (size_t j = 0; j < i; j++)
            if (is_same_file(written[j], written[i]))
                return cli_error("%s: the output, the CSV and the profile need a file each",
                                 written[i]);
    }
    return CLI_OK;
}

static int print_summary(void) {
    int error = jlt_summary_print(jlt_figures_borrow(), stderr);
    jlt_figures_give_back();
    return error ? cli_error("out of memory for the summary") : CLI_OK;
}

/* A handler takes no context. */
static const cli_timed *running;

/* It leaves stdout alone, which the interrupted thread may be writing. */
static void end_by_signal(int signal) {
    jlt_buffer blocks = jlt_open_blocks_list();
    jlt_run run = {
        .profile = {.process = {.pid = (uint64_t)getpid(), .has_status = true, .status = signal},
                    .end = jlt_now(),
                    .open_blocks = (jlt_open_block *)blocks.data,
                    .open_block_count = blocks.size / sizeof(jlt_open_block)}};
    jlt_finish_by_signal(signal);
    const jlt_names *names = jlt_figures_borrow()->names;
    jlt_figures_give_back();
    if (isatty(STDERR_FILENO))
        fputc('\n', stderr); /* after ^C */
    if (running->report_interrupted) {
        running->report_interrupted();
    } else {
        jlt_printer printer = {.out = stderr};
        jlt_stuck_say(names, &run, 1, &printer);
        if (!running->quiet) {
            print_summary();
            jlt_printer_table(&printer, NULL,
                              jlt_open_blocks_grid(names, &run, 1, JLT_OPEN_BLOCK_ROWS));
        }
        fprintf(stderr, "jlt: %s\n", jlt_signal_describe(signal).text);
    }
    free(blocks.data);
}

static int protect(const char *pattern, jlt_content content) {
    char *path = pattern ? jlt_pattern_expand(pattern, false) : NULL;
    int status = cli_protect(path, content);
    free(path);
    return status;
}

int cli_timed_begin(cli_timed *timed) {
    jlt_plugin_job *job = &timed->job;
    if (timed->job.no_timing && (timed->csv || timed->profile))
        return cli_usage_error("--no-timing leaves nothing to write to --csv or --profile");
    const char *csv = path_from(timed->csv, "JL_TIMING_CSV");
    const char *profile = cli_timed_profile(timed);
    int status = check_files_differ(job->input, (const char *[]){job->output, csv, profile}, 3);
    if (status == CLI_OK)
        status = cli_protect(job->output,
                             job->emit == JLT_EMIT_OBJ ? JLT_CONTENT_OBJECT : JLT_CONTENT_IR);
    const char *why;
    if (status == CLI_OK && !(timed->plugin = cli_llvm_load(&why)))
        status = cli_error("%s", why);
    job->error = cli_error;
    job->end_early = cli_timed_end;
    running = timed;
    if (status != CLI_OK || timed->job.no_timing)
        return status;
    if (protect(csv, JLT_CONTENT_CSV) != CLI_OK || protect(profile, JLT_CONTENT_PROFILE) != CLI_OK)
        return CLI_ERROR;
    jlt_start();
    if (!jlt_is_timing() && (timed->csv || timed->profile))
        return cli_error("this build has no timing (WITH_TIMING=0), so there is nothing to write");
    if (jlt_csv_set_path(csv) != 0 || jlt_profile_set_path(profile) != 0) {
        jlt_csv_set_path(NULL);
        return CLI_ERROR;
    }
    if (jlt_is_timing())
        cli_interrupt_catch(end_by_signal);
    return CLI_OK;
}

int cli_timed_end(int status) {
    fflush(stdout);
    cli_interrupt_release();
    bool recorded = !running->job.no_timing && jlt_is_timing();
    int error = jlt_finish();
    if (status == CLI_OK && recorded && !running->quiet)
        status = print_summary();
    return status == CLI_OK && (error || jlt_dropped()) ? CLI_ERROR : status;
}
