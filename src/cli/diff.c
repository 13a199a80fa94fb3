#include "analysis/comment.h"
#include "analysis/export/diff_page.h"
#include "analysis/tee.h"
#include "analysis/terminal_guard.h"
#include "cli/cli.h"
#include "cli/diff_inputs.h"
#include "cli/output.h"

#include <signal.h>
#include <string.h>

enum { DEFAULT_TOP = 20 };

typedef struct request {
    cli_diff_inputs in;
    jlt_diff_view view;
    bool markdown, html;
    const char *threshold, *least;
    const char *output; /* NULL for standard output */
} request;

static bool parse_limit(const request *r, const char *option, const char *text,
                        jlt_quantity *limit) {
    bool time = r->in.comparison.metric == JLT_DIFF_TIME;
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
    bool jitters = view->threshold.unit == JLT_UNIT_SHARE && r->in.comparison.metric == JLT_DIFF_TIME;
    return parse_limit(r, "--min-change", r->least ?: jitters ? "1%" : "0%", &view->least);
}

/* Returns what is wrong with it, or NULL. */
static const char *take_option(request *r, int option) {
    static const char *const metrics[] = {
        [JLT_DIFF_TIME] = "time", [JLT_DIFF_COMPILES] = "compiles", [JLT_DIFF_SPANS] = "spans"};
    jlt_comparison *c = &r->in.comparison;
    jlt_quantity top = {JLT_UNIT_COUNT, SIZE_MAX};
    switch (option) {
    case 'b':
        for (c->by = JLT_SCOPE_CELL; c->by <= JLT_SCOPE_SUBSYSTEM; c->by++)
            if (strcmp(optarg, jlt_scope_words[c->by][0]) == 0)
                return NULL;
        return "--by is instance, method, package, file, pass, subsystem or cell";
    case 'm':
        for (c->metric = JLT_DIFF_TIME; c->metric <= JLT_DIFF_SPANS; c->metric++)
            if (strcmp(optarg, metrics[c->metric]) == 0)
                return NULL;
        return "--metric is time, compiles or spans";
    case 'n':
        if (strcmp(optarg, "all") != 0 &&
            (jlt_quantity_parse(optarg, &top) || top.unit != JLT_UNIT_COUNT || !top.amount))
            return "--top is a number from 1, or 'all'";
        r->view.top = top.amount;
        return NULL;
    case 'f':
        r->html = strcmp(optarg, "html") == 0;
        return jlt_format_parse_readable(r->html ? "text" : optarg, &r->view.format, &r->markdown)
                   ? NULL
                   : "--format is text, csv, json, markdown or html";
    case 'o':
        r->output = strcmp(optarg, "-") == 0 ? NULL : optarg;
        return NULL;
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
                                            {"output", required_argument, NULL, 'o'},
                                            {"vs", no_argument, NULL, 'v'},
                                            {0}};
    int count = 0, split = -1;
    for (bool only_operands = false; optind < argc;) {
        int before = optind;
        int option = only_operands ? -1 : cli_next_option(argc, argv, "+o:", options);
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
    r->in.paths[JLT_OLD] = operands;
    r->in.paths[JLT_NEW] = operands + split;
    r->in.counts[JLT_OLD] = split;
    r->in.counts[JLT_NEW] = count - split;
    if (!r->view.top && !r->html)
        r->view.top = r->view.format == JLT_FORMAT_TEXT ? DEFAULT_TOP : SIZE_MAX;
    return parse_limits(r) ? CLI_OK : CLI_USAGE;
}

static const jlt_diff_result *result_of(const request *r) {
    return r->in.comparison.results[r->in.comparison.by];
}

static void print_caveats(const request *r, FILE *out) {
    const jlt_diff_result *result = result_of(r);
    if (result->runs[JLT_OLD] > 1 && result->runs[JLT_NEW] > 1)
        return;
    for (jlt_side side = JLT_OLD; side <= JLT_NEW; side++)
        if (result->runs[side] == 1 && r->in.files[side] > 1)
            fprintf(out, "The %zu %s files were added up as one run.\n", r->in.files[side],
                    side == JLT_OLD ? "old" : "new");
    fputs("With one run on a side, jlt cannot tell change from noise.\n", out);
    if (!r->markdown && !r->html)
        fputs("Give several runs of each:\n  jlt diff OLD1 OLD2 OLD3 --vs NEW1 NEW2 NEW3\n", out);
}

static void print_over(const request *r, FILE *out) {
    size_t over = jlt_diff_count_over(result_of(r), &r->view);
    if (over)
        fprintf(out, "%zu %s by more than the threshold of %s%s.\n", over,
                over == 1 ? "figure grew" : "figures grew", r->threshold,
                r->view.format == JLT_FORMAT_TEXT ? " (!)" : "");
}

#define INCOMPLETE "An input is incomplete, so these changes may not be real.\n"

static bool print_table(const request *r, FILE *out) {
    bool text = r->view.format == JLT_FORMAT_TEXT;
    jlt_grid *grid = jlt_diff_grid(result_of(r), &r->view);
    bool whole = jlt_grid_print(grid, r->view.format, out) == 0;
    jlt_grid_free(grid);
    if (!whole)
        return false;
    if (text) {
        fputc('\n', out);
        jlt_diff_print_counts(result_of(r), out);
    }
    fflush(out);
    print_caveats(r, text ? out : stderr);
    print_over(r, text ? out : stderr);
    fputs(text && !r->in.whole && !r->threshold ? INCOMPLETE : "", out);
    return true;
}

/* The lines that a comment and a page open with. NULL when out of memory. */
static char *verdict_of(const request *r, jlt_tee *scratch) {
    FILE *out = scratch->stream;
    jlt_diff_print_verdict(result_of(r), out);
    fputs(r->in.whole ? "\n" : "\n" INCOMPLETE, out);
    print_over(r, out);
    if (r->threshold && r->in.whole && !jlt_diff_count_over(result_of(r), &r->view))
        fprintf(out, "No figure grew by more than the threshold of %s.\n", r->threshold);
    print_caveats(r, out);
    return jlt_tee_take(scratch);
}

static bool fill_comment(const request *r, jlt_comment *comment, jlt_tee *scratch) {
    char *verdict = verdict_of(r, scratch), *rest = verdict;
    for (const char *line; (line = jlt_tee_next_note(&rest));)
        jlt_comment_paragraph(comment, "", line);
    jlt_comment_table(comment, jlt_diff_grid(result_of(r), &r->view));
    jlt_diff_print_counts(result_of(r), scratch->stream);
    char *counts = rest = jlt_tee_take(scratch);
    for (const char *line; (line = jlt_tee_next_note(&rest));)
        jlt_comment_paragraph(comment, "", line);
    bool whole = verdict && counts;
    free(verdict);
    free(counts);
    return whole;
}

static int write_comment(request *r, jlt_tee *scratch, FILE *out) {
    jlt_comment *comment =
        jlt_comment_create(r->view.top == SIZE_MAX ? SIZE_MAX : JLT_COMMENT_LIMIT, stderr);
    if (!comment)
        return cli_error("%s", strerror(ENOMEM));
    r->in.notes = jlt_comment_notes(comment);
    int status = cli_diff_read(&r->in);
    bool whole = status != CLI_OK || fill_comment(r, comment, scratch);
    whole &= jlt_comment_end(comment, out) == 0;
    return whole ? status : cli_error("%s", strerror(ENOMEM));
}

static int write_page(request *r, jlt_tee *scratch, FILE *out) {
    jlt_tee notes;
    if (!jlt_tee_open(&notes, stderr))
        return cli_error("%s", strerror(ENOMEM));
    r->in.notes = notes.stream;
    r->in.comparison.every_view = true;
    int status = cli_diff_read(&r->in);
    if (status == CLI_OK) {
        jlt_diff_page page = {&r->in.comparison, &r->view, verdict_of(r, scratch),
                              jlt_tee_take(&notes)};
        FILE *guard = jlt_terminal_guard_open(out);
        if (!page.verdict || !page.notes || !guard || !jlt_diff_page_write(&page, guard))
            status = cli_error("%s", strerror(ENOMEM));
        jlt_terminal_guard_close(guard, out);
        free(page.verdict);
        free(page.notes);
    }
    jlt_tee_close(&notes);
    return status;
}

static int write_comparison(request *r, FILE *out) {
    if (!r->markdown && !r->html) {
        int status = cli_diff_read(&r->in);
        return status != CLI_OK || print_table(r, out) ? status : cli_error("%s", strerror(ENOMEM));
    }
    jlt_tee scratch;
    if (!jlt_tee_open(&scratch, NULL))
        return cli_error("%s", strerror(ENOMEM));
    int status = (r->html ? write_page : write_comment)(r, &scratch, out);
    jlt_tee_close(&scratch);
    return status;
}

static int write_file(request *r) {
    signal(SIGXFSZ, SIG_IGN); /* past a file size limit, let the write fail and say so */
    jlt_output output;
    int status = cli_output_open(&output, r->output, JLT_CONTENT_OTHER,
                                 r->in.counts[JLT_OLD] + r->in.counts[JLT_NEW], r->in.paths[JLT_OLD]);
    return status == CLI_OK ? cli_output_close(&output, r->output, write_comparison(r, output.stream))
                            : status;
}

static int judge(const request *r) {
    if (!r->in.whole && r->threshold)
        return cli_error("a threshold needs whole runs, and an input is incomplete");
    return jlt_diff_count_over(result_of(r), &r->view) ? CLI_OVER_LIMIT : CLI_OK;
}

static int diff_files(int argc, char **argv) {
    request r = {.in = {.comparison.by = JLT_SCOPE_INSTANCE, .notes = stderr}};
    char **operands = calloc((size_t)argc, sizeof *operands);
    if (!operands)
        return cli_error("%s", strerror(ENOMEM));
    int status = parse_arguments(argc, argv, operands, &r);
    if (status == CLI_OK)
        status = r.output ? write_file(&r) : write_comparison(&r, stdout);
    if (status == CLI_OK)
        status = judge(&r);
    jlt_comparison_clear(&r.in.comparison);
    free(operands);
    return status;
}

const cli_command cli_diff = {
    .name = "diff",
    .summary = "Compare runs, and tell change from noise",
    .usage = "[OPTION...] (OLD NEW | OLD... --vs NEW...)",
    .help = "  --by KIND       instance (default), method, package, file, pass, subsystem, cell\n"
            "  --metric M      time (self time, the default), compiles or spans\n"
            "  --top N         how many rows, or 'all' (default: 20 in text and markdown)\n"
            "  --threshold T   exit 3 if a row or the total grew by more than T: 10% or 50ms\n"
            "  --min-change T  the threshold ignores rows that grew by less: a time, or a share\n"
            "                  of the old total (default: 1% beside a percentage of time)\n"
            "  --format F      text (default), csv, json, markdown for a pull request, or html\n"
            "                  for one offline page with every KIND and a flame graph\n"
            "  -o OUT          the file to write (default: standard output)\n"
            "\n"
            "Each OLD and NEW is one run: a file, or a folder whose files are added up.\n",
    .run = diff_files,
};
