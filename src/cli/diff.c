#include "analysis/compare/check.h"
#include "analysis/compare/diff_view.h"
#include "analysis/gaps.h"
#include "analysis/runs.h"
#include "cli/cli.h"
#include "cli/inputs.h"
#include "profile/identity.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { DEFAULT_TOP = 20 };

typedef struct request {
    jlt_scope by;
    jlt_diff_metric metric;
    jlt_diff_view view;
    const char *threshold, *least;
    char **paths[2];
    int counts[2];
} request;

static bool parse_limit(const request *r, const char *option, const char *text,
                        jlt_quantity *limit) {
    bool time = r->metric == JLT_DIFF_TIME;
    const char *fault = jlt_quantity_parse(text, limit);
    if (!fault && limit->unit != JLT_UNIT_SHARE &&
        limit->unit != (time ? JLT_UNIT_TIME : JLT_UNIT_COUNT))
        fault = time ? "give a percentage or a time, such as 10% or 50ms"
                     : "give a percentage or a count";
    if (fault)
        cli_usage_error("%s %s: %s", option, text, fault);
    return !fault;
}

static bool parse_limits(request *r) {
    jlt_diff_view *view = &r->view;
    if (!r->threshold)
        return !r->least || !cli_usage_error("--min-change needs --threshold");
    view->has_threshold = true;
    if (!parse_limit(r, "--threshold", r->threshold, &view->threshold))
        return false;
    /* Some row of a few microseconds doubles in every run. */
    bool jitters = view->threshold.unit == JLT_UNIT_SHARE && r->metric == JLT_DIFF_TIME;
    return parse_limit(r, "--min-change", r->least ?: jitters ? "1%" : "0%", &view->least);
}

/* Returns what is wrong with it, or NULL. */
static const char *take_option(request *r, int option) {
    static const char *const metrics[] = {
        [JLT_DIFF_TIME] = "time", [JLT_DIFF_COMPILES] = "compiles", [JLT_DIFF_SPANS] = "spans"};
    jlt_quantity top;
    switch (option) {
    case 'b':
        for (r->by = JLT_SCOPE_CELL; r->by <= JLT_SCOPE_SUBSYSTEM; r->by++)
            if (r->by != JLT_SCOPE_FILE && strcmp(optarg, jlt_scope_words[r->by][0]) == 0)
                return NULL;
        return "--by is instance, method, package, pass, subsystem or cell";
    case 'm':
        for (r->metric = JLT_DIFF_TIME; r->metric <= JLT_DIFF_SPANS; r->metric++)
            if (strcmp(optarg, metrics[r->metric]) == 0)
                return NULL;
        return "--metric is time, compiles or spans";
    case 'n':
        if (jlt_quantity_parse(optarg, &top) || top.unit != JLT_UNIT_COUNT || !top.amount)
            return "--top is a number from 1";
        r->view.top = top.amount;
        return NULL;
    case 'f':
        return jlt_format_parse(optarg, &r->view.format) ? NULL : "--format is text, csv or json";
    default:
        *(option == 't' ? &r->threshold : &r->least) = optarg;
        return NULL;
    }
}

/* --vs divides the operands, so they are taken in order and gathered in `operands`. */
static int parse_arguments(int argc, char **argv, char **operands, request *r) {
    static const struct option options[] = {{"by", required_argument, NULL, 'b'},
                                            {"metric", required_argument, NULL, 'm'},
                                            {"top", required_argument, NULL, 'n'},
                                            {"format", required_argument, NULL, 'f'},
                                            {"threshold", required_argument, NULL, 't'},
                                            {"min-change", required_argument, NULL, 'l'},
                                            {"vs", no_argument, NULL, 'v'},
                                            {0}};
    int count = 0, split = -1;
    for (bool only_operands = false; optind < argc;) {
        int before = optind;
        int option = only_operands ? -1 : cli_next_option(argc, argv, "+", options);
        const char *fault = NULL;
        if (option == -1 && optind > before)
            only_operands = true;
        else if (option == -1)
            operands[count++] = argv[optind++];
        else if (option != 'v')
            fault = take_option(r, option);
        else if (split >= 0)
            fault = "give --vs once";
        else
            split = count;
        if (fault)
            return cli_usage_error("%s", fault);
    }
    if (split < 0 && count == 2)
        split = 1;
    if (split < 1 || split == count)
        return cli_usage_error("give OLD and NEW, or several runs of each with --vs between them");
    r->paths[JLT_OLD] = operands;
    r->paths[JLT_NEW] = operands + split;
    r->counts[JLT_OLD] = split;
    r->counts[JLT_NEW] = count - split;
    if (!r->view.top)
        r->view.top = r->view.format == JLT_FORMAT_TEXT ? DEFAULT_TOP : SIZE_MAX;
    return parse_limits(r) ? CLI_OK : CLI_USAGE;
}

/* A glob names STEM.PID.EXT beside STEM.EXT, which stands for the whole of its run. */
static bool is_no_run(char **paths, int count, const char *path) {
    char *first;
    jlt_kinship kinship = jlt_profile_kinship(path, &first);
    bool found = false;
    for (int i = 0; first && kinship != JLT_KIN_RIVAL && !found && i < count; i++)
        found = strcmp(paths[i], first) == 0;
    if (found && kinship == JLT_KIN_LEFTOVER)
        jlt_runs_print_about(path, stderr, "skipped: an earlier run left it");
    free(first);
    return found;
}

/* A run that is given twice would pass for two that agree. */
static int refuse_repeats(char **paths, int count) {
    struct stat *files = calloc((size_t)count + 1, sizeof *files);
    int status = files ? CLI_OK : cli_error("%s", strerror(ENOMEM));
    for (int i = 0; files && i < count; i++) {
        if (stat(paths[i], &files[i]) != 0)
            continue;
        for (int j = 0; status == CLI_OK && j < i; j++)
            if (files[j].st_ino == files[i].st_ino && files[j].st_dev == files[i].st_dev)
                status = cli_usage_error("%s is given twice on one side", paths[i]);
    }
    free(files);
    return status;
}

typedef struct inputs {
    size_t files[2];
    bool whole;
} inputs;

/* A build that stopped at an error would pass for a fast one. */
static void note_failure(const jlt_dataset *dataset) {
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++) {
        const jlt_profile_process *process = &run->profile.process;
        if (run->is_command && process->has_status && WIFEXITED(process->status) && process->status)
            jlt_runs_print_about(
                run->path, stderr,
                "its command failed with status %d, and so may have done less work",
                WEXITSTATUS(process->status));
    }
}

static int add_run(jlt_diff *diff, const request *r, jlt_side side, int index, jlt_dataset *dataset,
                   inputs *read) {
    char *path = r->paths[side][index];
    int status = cli_inputs_add(1, &path, dataset);
    if (status != CLI_OK || !dataset->file_count)
        return status;
    read->files[side] += dataset->file_count;
    read->whole &= jlt_dataset_is_whole(dataset);
    note_failure(dataset);
    if (cli_inputs_need_timings(dataset) != CLI_OK)
        return CLI_ERROR;
    char why[160];
    if (r->metric == JLT_DIFF_COMPILES && !jlt_dataset_counts_compiles(dataset))
        return cli_error("%s has no COMPILE spans, so it does not count compiles", path);
    if (r->by == JLT_SCOPE_PACKAGE && !jlt_dataset_knows_packages(dataset))
        return cli_error("%s names no packages: they need a profile of stock Julia", path);
    if (!dataset->figures.table.used && jlt_dataset_has_blind_spot(dataset, NULL, why, sizeof why))
        return cli_error("%s holds no timings to compare: %s", path, why);
    return jlt_diff_add(diff, side, (uint32_t)index, dataset) ? CLI_OK
                                                              : cli_error("%s", strerror(ENOMEM));
}

static int add_side(jlt_diff *diff, const request *r, jlt_side side, inputs *read) {
    jlt_map files_read = {0};
    int status = refuse_repeats(r->paths[side], r->counts[side]);
    for (int i = 0; status == CLI_OK && i < r->counts[side]; i++) {
        if (is_no_run(r->paths[side], r->counts[side], r->paths[side][i]))
            continue;
        jlt_dataset *dataset = jlt_dataset_create();
        if (dataset)
            dataset->shared_files = &files_read;
        status =
            dataset ? add_run(diff, r, side, i, dataset, read) : cli_error("%s", strerror(ENOMEM));
        jlt_dataset_free(dataset);
    }
    jlt_map_clear(&files_read);
    return status;
}

static void print_caveats(const jlt_diff_result *result, const size_t files[2], FILE *out) {
    if (result->runs[JLT_OLD] > 1 && result->runs[JLT_NEW] > 1)
        return;
    for (jlt_side side = JLT_OLD; side <= JLT_NEW; side++)
        if (result->runs[side] == 1 && files[side] > 1)
            fprintf(out, "The %zu %s files were added up as one run.\n", files[side],
                    side == JLT_OLD ? "old" : "new");
    fputs("With one run on a side, jlt cannot tell change from noise.\n"
          "Give several runs of each:\n"
          "  jlt diff OLD1 OLD2 OLD3 --vs NEW1 NEW2 NEW3\n",
          out);
}

static int compare(jlt_diff *diff, const request *r) {
    inputs read = {.whole = true};
    int status = add_side(diff, r, JLT_OLD, &read);
    if (status != CLI_OK || (status = add_side(diff, r, JLT_NEW, &read)) != CLI_OK)
        return status;
    const jlt_diff_result *result = jlt_diff_finish(diff);
    if (!result || jlt_diff_print(result, &r->view, stdout) != 0)
        return cli_error("%s", strerror(ENOMEM));
    FILE *notes = r->view.format == JLT_FORMAT_TEXT ? stdout : stderr;
    fflush(stdout);
    print_caveats(result, read.files, notes);
    size_t over = jlt_diff_count_over(result, &r->view);
    if (over)
        fprintf(notes, "%zu %s by more than the threshold of %s%s.\n", over,
                over == 1 ? "figure grew" : "figures grew", r->threshold,
                notes == stdout ? " (!)" : "");
    if (!read.whole && r->threshold)
        return cli_error("a threshold needs whole runs, and an input is incomplete");
    if (!read.whole && notes == stdout)
        puts("An input is incomplete, so these changes may not be real.");
    return over ? CLI_OVER_LIMIT : CLI_OK;
}

static int diff_files(int argc, char **argv) {
    request r = {.by = JLT_SCOPE_INSTANCE};
    char **operands = calloc((size_t)argc, sizeof *operands);
    if (!operands)
        return cli_error("%s", strerror(ENOMEM));
    int status = parse_arguments(argc, argv, operands, &r);
    if (status == CLI_OK) {
        jlt_diff *diff = jlt_diff_create(r.by, r.metric);
        status = diff ? compare(diff, &r) : cli_error("%s", strerror(ENOMEM));
        jlt_diff_free(diff);
    }
    free(operands);
    return status;
}

const cli_command cli_diff = {
    .name = "diff",
    .summary = "Compare runs, and tell change from noise",
    .usage = "[OPTION...] (OLD NEW | OLD... --vs NEW...)",
    .help = "  --by KIND       instance (default), method, package, pass, subsystem or cell\n"
            "  --metric M      time (self time, the default), compiles or spans\n"
            "  --top N         how many rows (default: 20 in text, otherwise all)\n"
            "  --threshold T   exit 3 if a row or the total grew by more than T: 10% or 50ms\n"
            "  --min-change T  the threshold ignores rows that grew by less: a time, or a share\n"
            "                  of the old total (default: 1% beside a percentage of time)\n"
            "  --format F      text (default), csv or json\n"
            "\n"
            "Each OLD and NEW is one run: a file, or a folder whose files are added up.\n",
    .run = diff_files,
};
