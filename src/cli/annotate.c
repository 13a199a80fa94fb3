/* jlt annotate: a perf recording by symbol, library, line and instruction. */
#include "annotate/views.h"
#include "cli/cli.h"
#include "cli/inputs.h"
#include "cli/llvm.h"
#include "cli/view.h"

#include <string.h>

enum { USUAL_ROWS = 15, USUAL_LISTINGS = 3 };
enum {
    OPTION_BY = 256,
    OPTION_DISASM_TOP,
    OPTION_MATCH,
    OPTION_WHOLE,
    OPTION_EVENT,
    OPTION_PROFILE
};

typedef enum table { ALL_TABLES, KIND, LIBRARY, SYMBOL, LINE, INSTRUCTION, INSTANCE, TABLES } table;

typedef struct request {
    cli_view view; /* for --top and --format */
    table by;
    bool dot;
    jlt_listing_options listing;
    const char *path, *event;
    char *profile;
} request;

static int parse_by(request *r, const char *value) {
    static const char *const names[TABLES] = {"",     "kind",        "library", "symbol",
                                              "line", "instruction", "instance"};
    for (r->by = KIND; r->by < TABLES; r->by++)
        if (strcmp(value, names[r->by]) == 0)
            return CLI_OK;
    return cli_usage_error("--by takes kind, library, symbol, line, instruction or instance");
}

static int parse_option(request *r, int option, char *value) {
    switch (option) {
    case CLI_VIEW_FORMAT:
        r->dot = strcmp(value, "dot") == 0;
        return r->dot || jlt_format_parse(value, &r->view.printer.format)
                   ? CLI_OK
                   : cli_usage_error("--format takes text, csv, json or dot");
    case OPTION_BY:
        return parse_by(r, value);
    case OPTION_DISASM_TOP:
        r->listing.top = strcmp(value, "all") == 0 ? SIZE_MAX : strtoul(value, NULL, 10);
        return strcmp(value, "all") == 0 || (*value && !value[strspn(value, "0123456789")])
                   ? CLI_OK
                   : cli_usage_error("--disasm-top takes a number, or 'all'");
    case OPTION_MATCH:
        r->listing.match = value;
        return CLI_OK;
    case OPTION_WHOLE:
        r->listing.whole = true;
        return CLI_OK;
    case OPTION_EVENT:
        r->event = value;
        return CLI_OK;
    case OPTION_PROFILE:
        r->profile = value;
        return CLI_OK;
    default:
        return cli_view_option(&r->view, option, value);
    }
}

static int parse(request *r, int argc, char **argv) {
    static const struct option known[] = {
        {"top", required_argument, NULL, CLI_VIEW_TOP},
        {"format", required_argument, NULL, CLI_VIEW_FORMAT},
        {"by", required_argument, NULL, OPTION_BY},
        {"disasm-top", required_argument, NULL, OPTION_DISASM_TOP},
        {"match", required_argument, NULL, OPTION_MATCH},
        {"whole", no_argument, NULL, OPTION_WHOLE},
        {"event", required_argument, NULL, OPTION_EVENT},
        {"profile", required_argument, NULL, OPTION_PROFILE},
        {0}};
    for (int option; (option = cli_next_option(argc, argv, "", known)) != -1;)
        if (parse_option(r, option, optarg) != CLI_OK)
            return CLI_USAGE;
    r->path = argv[optind];
    if (argc - optind != 1)
        return cli_usage_error("give one recording, such as perf.data");
    if (r->by == INSTANCE && !r->profile)
        return cli_usage_error("--by instance needs the compile times: give --profile");
    return r->by && r->dot ? cli_usage_error("--by does not go with --format dot") : CLI_OK;
}

static jlt_grid *grid_of(const request *r, const jlt_samples *samples, const jlt_dataset *compiles,
                         table by, size_t top, jlt_printer *printer) {
    switch (by) {
    case KIND:
        return jlt_kinds_grid(samples);
    case LIBRARY:
        return jlt_libraries_grid(samples, top);
    case LINE:
        return jlt_lines_grid(samples, top);
    case INSTRUCTION:
        return jlt_instructions_grid(samples, r->listing, printer);
    case INSTANCE:
        return jlt_payoff_grid(samples, &compiles->figures, top);
    default:
        return jlt_symbols_grid(samples, top);
    }
}

static void print(const request *r, const jlt_samples *samples, const jlt_dataset *compiles,
                  jlt_printer *printer) {
    static const char *const keys[] = {
        [KIND] = "kinds", [LIBRARY] = "libraries", [SYMBOL] = "symbols", [LINE] = "lines"};
    bool text = printer->format == JLT_FORMAT_TEXT;
    size_t top = r->view.top ? r->view.top : text ? USUAL_ROWS : SIZE_MAX;
    jlt_samples_say_total(samples, printer);
    if (text && r->by == INSTRUCTION) {
        jlt_listing_print(samples, r->listing, printer);
        return;
    }
    if (r->by || printer->format == JLT_FORMAT_CSV) {
        jlt_printer_table(printer, NULL, grid_of(r, samples, compiles, r->by, top, printer));
        return;
    }
    for (table by = KIND; by <= LINE; by++)
        jlt_printer_table(printer, keys[by], grid_of(r, samples, compiles, by, top, printer));
    if (r->profile)
        jlt_payoff_print(samples, &compiles->figures, top, printer);
    if (text)
        jlt_listing_print(samples, r->listing, printer);
    else
        jlt_printer_table(printer, "instructions",
                          jlt_instructions_grid(samples, r->listing, printer));
}

static int answer(const request *r, const jlt_samples *samples, const jlt_dataset *compiles) {
    if (!samples->count && samples->other_event)
        return cli_error("%s has no samples of %s, but some of %s", r->path, samples->event,
                         jlt_phrase_name(samples->other_event).text);
    if (!samples->count)
        return cli_error("%s has no samples; record for longer, or with a higher -F", r->path);
    if (r->dot && !samples->has_chains)
        return cli_error("%s has no call chains; record again with 'perf record -g'", r->path);
    if (r->profile && !samples->timed)
        return cli_error("%s counts %s, which is no time; record again with -e cpu-clock", r->path,
                         jlt_phrase_name(samples->event).text);
    const char *why;
    if (r->by == INSTRUCTION && !cli_llvm_load(&why))
        return cli_error("--by instruction: %s", why);
    /* A graph is for a program, so its notes go aside as those of a CSV do. */
    jlt_printer printer = {
        .out = stdout, .format = r->dot ? JLT_FORMAT_CSV : r->view.printer.format, .aside = stderr};
    if (r->dot)
        jlt_call_graph_write(samples, r->view.top == SIZE_MAX, stdout);
    else
        print(r, samples, compiles, &printer);
    jlt_samples_note_gaps(samples, &printer);
    jlt_samples_note_shift(samples, &printer);
    return jlt_printer_end(&printer) == 0 ? CLI_OK : cli_error("out of memory");
}

static int annotate(int argc, char **argv) {
    request r = {.listing = {.top = USUAL_LISTINGS, .load = cli_llvm_load}};
    int status = parse(&r, argc, argv);
    if (status != CLI_OK)
        return status;
    jlt_dataset *compiles = jlt_dataset_create();
    if (!compiles)
        return cli_error("out of memory");
    jlt_samples samples = {0};
    if (r.profile)
        status = cli_inputs_add(1, &r.profile, compiles);
    if (status == CLI_OK)
        status = jlt_samples_read(r.path, r.event, &samples) ? answer(&r, &samples, compiles)
                                                             : cli_error_text(samples.error);
    jlt_samples_clear(&samples);
    jlt_dataset_free(compiles);
    return status;
}

const cli_command cli_annotate = {
    .name = "annotate",
    .summary = "Show perf's samples by symbol, library, line and instruction",
    .usage = "[OPTION...] PERF.DATA",
    .help = "Record with: JL_TIMING_PERF=jitdump perf record -k 1 -e cpu-clock COMMAND\n"
            "\n"
            "  --disasm-top N  symbols to disassemble (default 3), or 'all'\n"
            "  --match TEXT    disassemble only symbols whose name contains TEXT\n"
            "  --whole         keep the long runs of instructions that have no samples\n"
            "  --profile FILE  put the compile times of this run beside the run times\n"
            "  --by TABLE      one table: kind, library, symbol, line, instruction or instance\n"
            "  --top N         rows in each table, or 'all'\n"
            "  --event NAME    the event to count, if several were recorded\n"
            "  --format FORM   text (default), csv, json, or dot for the call graph\n",
    .run = annotate,
};
