#include "cli/cli.h"
#include "cli/diff_output.h"

#include <string.h>

enum { DEFAULT_TOP = 20 };

static bool parse_limit(const cli_diff_request *r, const char *option, const char *text,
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

static bool parse_limits(cli_diff_request *r) {
    jlt_diff_view *view = &r->view;
    if (!r->threshold)
        return !r->least || !cli_usage_error("--min-change needs --threshold");
    view->has_threshold = true;
    if (!parse_limit(r, "--threshold", r->threshold, &view->threshold))
        return false;
    /* Some row of a few microseconds doubles in every run. */
    bool jitters =
        view->threshold.unit == JLT_UNIT_SHARE && r->in.comparison.metric == JLT_DIFF_TIME;
    return parse_limit(r, "--min-change", r->least ?: jitters ? "1%" : "0%", &view->least);
}

/* Returns what is wrong with it, or NULL. */
static const char *take_option(cli_diff_request *r, int option) {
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
static int parse_arguments(int argc, char **argv, char **operands, cli_diff_request *r) {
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

static int diff_files(int argc, char **argv) {
    cli_diff_request r = {.in = {.comparison.by = JLT_SCOPE_INSTANCE, .notes = stderr}};
    char **operands = calloc((size_t)argc, sizeof *operands);
    if (!operands)
        return cli_error("%s", strerror(ENOMEM));
    int status = parse_arguments(argc, argv, operands, &r);
    if (status == CLI_OK)
        status = cli_diff_answer(&r);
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
