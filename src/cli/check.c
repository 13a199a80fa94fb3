#include "analysis/comment.h"
#include "analysis/compare/check_view.h"
#include "analysis/gaps.h"
#include "analysis/runs.h"
#include "cli/cli.h"
#include "cli/inputs.h"

#include <limits.h>
#include <string.h>

typedef struct verdict {
    const char *path;
    jlt_format format;
    bool verbose;
    jlt_comment *comment; /* for Markdown */
    FILE *notes;
    jlt_grid *grid, *kept; /* a comment has what is kept apart from the rest */
    size_t broken;
    const jlt_limit *last_broken;
} verdict;

static int budget_error(const verdict *v, const char *path, int line, const char *cause) {
    char place[PATH_MAX + 16];
    snprintf(place, sizeof place, "%s:%d", path, line);
    fflush(stdout);
    jlt_runs_print_about(line ? place : path, v->notes, "%s", cause);
    return CLI_ERROR;
}

static void note_finding(const jlt_finding *finding, void *context) {
    verdict *v = context;
    if (!finding->holds || v->verbose)
        jlt_findings_add(finding->holds && v->comment ? v->kept : v->grid, finding);
    if (!finding->holds && v->last_broken != finding->limit) {
        v->last_broken = finding->limit;
        v->broken++;
    }
}

/* `limits` is 0 where there is no verdict. It takes the grids. */
static int add_to_comment(verdict *v, size_t limits) {
    char headline[96] = "Compile-time budget: no verdict";
    if (limits)
        snprintf(headline, sizeof headline, "Compile-time budget: %zu of %zu limit%s %s",
                 v->broken ? v->broken : limits, limits, limits == 1 ? "" : "s",
                 v->broken ? "broken" : "kept");
    jlt_comment_paragraph(v->comment, "", headline);
    jlt_comment_table(v->comment, v->grid);
    jlt_comment_folded_table(v->comment, "Figures within their limits", v->kept);
    v->grid = v->kept = NULL;
    return v->broken ? CLI_OVER_LIMIT : CLI_OK;
}

static int print_verdict(verdict *v, size_t limits) {
    if (v->comment)
        return add_to_comment(v, limits);
    bool text = v->format == JLT_FORMAT_TEXT, has_table = !text || v->verbose || v->broken;
    int error = has_table ? jlt_grid_print(v->grid, v->format, stdout) : 0;
    if (error)
        return cli_error("%s", strerror(error));
    if (text && limits)
        printf("%s%zu of %zu limit%s %s\n", has_table ? "\n" : "", v->broken ? v->broken : limits,
               limits, limits == 1 ? "" : "s", v->broken ? "broken" : "kept");
    return v->broken ? CLI_OVER_LIMIT : CLI_OK;
}

static const jlt_gap *first_loss(const jlt_dataset *dataset) {
    const jlt_gap *gap = jlt_gaps_list(dataset, &(size_t){0});
    while (!gap->is_loss)
        gap++;
    return gap;
}

/* Every line is tried, so that one run shows all that is wrong. */
static int apply(const jlt_budget *budget, const jlt_dataset *dataset, jlt_checker *checker,
                 verdict *v) {
    if (!jlt_checker_prepare(checker))
        return cli_error("%s", strerror(ENOMEM));
    v->grid = jlt_findings_create();
    v->kept = v->comment ? jlt_findings_create() : NULL;
    bool failed = false;
    for (const jlt_limit *limit = budget->limits; limit < budget->limits + budget->count; limit++) {
        const char *cause = jlt_checker_apply(checker, limit, note_finding, v);
        if (cause)
            failed = budget_error(v, v->path, limit->line, cause);
    }
    /* What is missing could break any limit. */
    bool whole = jlt_dataset_is_whole(dataset);
    int status = print_verdict(v, failed || !whole ? 0 : budget->count);
    if (!whole)
        failed = budget_error(v, first_loss(dataset)->path, 0, "a budget needs the whole profile");
    jlt_grid_free(v->grid);
    return failed ? CLI_ERROR : status;
}

static int apply_to_files(const jlt_budget *budget, int count, char **paths, verdict *v) {
    jlt_dataset *dataset = jlt_dataset_create();
    jlt_checker *checker = dataset ? jlt_checker_create(dataset) : NULL;
    if (!checker) {
        jlt_dataset_free(dataset);
        return cli_error("%s", strerror(ENOMEM));
    }
    int status = cli_inputs_read(count, paths, dataset);
    if (status == CLI_OK) {
        jlt_runs_print_caveats(dataset, v->notes);
        status = cli_inputs_need_timings(dataset, v->notes);
    }
    if (status == CLI_OK)
        status = apply(budget, dataset, checker, v);
    jlt_checker_free(checker);
    jlt_dataset_free(dataset);
    return status;
}

static int check_files(int argc, char **argv) {
    static const struct option options[] = {
        {"format", required_argument, NULL, 'f'}, {"verbose", no_argument, NULL, 'v'}, {0}};
    verdict v = {.format = JLT_FORMAT_TEXT, .notes = stderr};
    bool markdown = false;
    for (int option; (option = cli_next_option(argc, argv, "v", options)) != -1;) {
        if (option == 'v')
            v.verbose = true;
        else if (!jlt_format_parse_readable(optarg, &v.format, &markdown))
            return cli_usage_error("--format is text, csv, json or markdown");
    }
    if (argc - optind < 2)
        return cli_usage_error("give a budget and the files to check");
    v.path = argv[optind];
    if (markdown && !(v.comment = jlt_comment_create(JLT_COMMENT_LIMIT, stderr)))
        return cli_error("%s", strerror(ENOMEM));
    if (markdown)
        v.notes = jlt_comment_notes(v.comment);
    jlt_budget budget;
    int status = jlt_budget_read(&budget, v.path)
                     ? apply_to_files(&budget, argc - optind - 1, argv + optind + 1, &v)
                     : budget_error(&v, v.path, budget.error_line, budget.error);
    jlt_budget_free(&budget);
    if (v.comment && jlt_comment_end(v.comment, stdout) != 0)
        return cli_error("%s", strerror(ENOMEM));
    return status;
}

const cli_command cli_check = {
    .name = "check",
    .summary = "Hold timings to the limits in a budget file",
    .usage = "[--verbose] [--format F] BUDGET FILE...",
    .help = "  -v, --verbose   show the figures of limits that are kept too\n"
            "  --format F      text (default), csv, json, or markdown for a pull request\n"
            "\n"
            "The status is 3 if a limit is broken. A budget has one on each line:\n"
            "  time             all                       <= 2 s\n"
            "  share            subsystem LLVM_OPT        <= 40%\n"
            "  p99              pass InstCombinePass      <= 5 ms\n"
            "  compiles         instance Main.f(Int64)    == 1\n"
            "  specialisations  method Main.*             <= 8\n"
            "  recompiles       package MyPackage         == 0\n"
            "  time             file src/model.jl         <= 300 ms\n"
            "  spans            all passes Loop*          <= 5000\n",
    .run = check_files,
};
