#include "cli/view.h"

#include "analysis/commands.h"
#include "analysis/gaps.h"
#include "analysis/runs.h"
#include "cli/cli.h"
#include "cli/inputs.h"

#include <string.h>
#include <sys/stat.h>

int cli_view_option(cli_view *request, int option, const char *value) {
    if (option == CLI_VIEW_FORMAT)
        return jlt_format_parse_readable(value, &request->printer.format, &request->markdown)
                   ? CLI_OK
                   : cli_usage_error("--format takes text, csv, json or markdown");
    bool digits = *value && !value[strspn(value, "0123456789")];
    request->top = strcmp(value, "all") == 0 ? SIZE_MAX : digits ? strtoul(value, NULL, 10) : 0;
    return request->top ? CLI_OK : cli_usage_error("--top takes a number from 1, or 'all'");
}

int cli_view_begin(cli_view *request, int count, char **paths) {
    request->printer =
        (jlt_printer){.out = stdout, .format = request->printer.format, .aside = stderr};
    size_t most_bytes = request->top == SIZE_MAX ? SIZE_MAX : JLT_COMMENT_LIMIT;
    if (!jlt_view_open(&request->view) || !jlt_view_expect_match(&request->view, request->match) ||
        (request->unit && !jlt_view_expect_unit(&request->view, request->unit)) ||
        (request->markdown && !jlt_printer_begin_comment(&request->printer, most_bytes)))
        return cli_error("out of memory");
    int status = cli_inputs_read(count, paths, request->view.dataset);
    if (status == CLI_OK && !request->is_report)
        jlt_runs_print_caveats(request->view.dataset, request->printer.aside);
    if (status == CLI_OK && request->markdown && !jlt_commands_shorten(request->view.dataset))
        return cli_error("out of memory");
    if (status == CLI_OK && !jlt_view_roll_up(&request->view, request->match, request->zones_first))
        return cli_error("out of memory");
    return status;
}

static bool is_same_stream(FILE *first, FILE *second) {
    struct stat a, b;
    return fstat(fileno(first), &a) == 0 && fstat(fileno(second), &b) == 0 &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* Text that is saved to a file has parted from stderr. */
static void repeat_losses(const jlt_dataset *dataset, jlt_printer *printer) {
    enum { MOST_LOSSES = 10 };
    if (printer->format != JLT_FORMAT_TEXT || printer->comment ||
        is_same_stream(printer->out, printer->aside))
        return;
    size_t count, shown = 0;
    const jlt_gap *gaps = jlt_gaps_list(dataset, &count);
    for (size_t i = 0; i < count && shown < MOST_LOSSES; i++) {
        if (!gaps[i].is_loss)
            continue;
        if (shown++ == 0)
            jlt_printer_gap(printer);
        jlt_printer_say(printer, "Incomplete: ", "%s: %s", jlt_phrase_name(gaps[i].path).text,
                        gaps[i].text);
    }
}

int cli_view_end(cli_view *request, int status) {
    if (status == CLI_OK)
        repeat_losses(request->view.dataset, &request->printer);
    jlt_view_close(&request->view);
    return jlt_printer_end(&request->printer) != 0 ? cli_error("out of memory") : status;
}
