#include "cli/view.h"

#include "cli/cli.h"
#include "cli/inputs.h"

#include <string.h>

int cli_view_option(cli_view *request, int option, const char *value) {
    if (option == CLI_VIEW_FORMAT)
        return jlt_format_parse(value, &request->page.format)
                   ? CLI_OK
                   : cli_usage_error("--format takes text, csv or json");
    bool digits = *value && !value[strspn(value, "0123456789")];
    request->top = strcmp(value, "all") == 0 ? SIZE_MAX : digits ? strtoul(value, NULL, 10) : 0;
    return request->top ? CLI_OK : cli_usage_error("--top takes a number from 1, or 'all'");
}

int cli_view_begin(cli_view *request, int count, char **paths) {
    request->page = (jlt_page){.out = stdout, .format = request->page.format, .aside = stderr};
    if (!jlt_view_open(&request->view))
        return cli_error("out of memory");
    int status = cli_inputs_add(count, paths, request->view.dataset);
    if (status == CLI_OK && !jlt_view_survey(&request->view, request->match, request->zones_first))
        return cli_error("out of memory");
    return status;
}

int cli_view_end(cli_view *request, int status) {
    jlt_view_close(&request->view);
    return jlt_page_end(&request->page) != 0 ? cli_error("out of memory") : status;
}
