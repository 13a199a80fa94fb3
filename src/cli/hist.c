#include "cli/cli.h"
#include "cli/view.h"

static int hist(int argc, char **argv) {
    static const struct option known[] = {{"pass", required_argument, NULL, 'p'},
                                          {"method", required_argument, NULL, 'm'},
                                          {"top", required_argument, NULL, CLI_VIEW_TOP},
                                          {"format", required_argument, NULL, CLI_VIEW_FORMAT},
                                          {0}};
    cli_view request = {0};
    const char *pass = NULL, *method = NULL;
    for (int option; (option = cli_next_option(argc, argv, "", known)) != -1;) {
        if (option == 'p' || option == 'm')
            *(option == 'p' ? &pass : &method) = optarg;
        else if (cli_view_option(&request, option, optarg) != CLI_OK)
            return CLI_USAGE;
    }
    if (!pass && !method)
        return cli_usage_error("give --pass NAME or --method NAME");
    int status = cli_view_begin(&request, argc - optind, argv + optind);
    if (status == CLI_OK &&
        !jlt_hist_print(&request.view, pass, method, request.top, &request.printer))
        status = CLI_ERROR;
    return cli_view_end(&request, status);
}

const cli_command cli_hist = {
    .name = "hist",
    .summary = "Draw a histogram of a pass's runs or of a method's instances",
    .usage = "(--pass NAME | --method NAME) [OPTION...] FILE...",
    .help = "A part of a name will do if only one name has it.\n"
            "\n"
            "  --pass NAME     the duration of each run of a pass, or of any other zone\n"
            "  --method NAME   the self time of each instance; with --pass, that pass on them\n"
            "  --top N         instances to list, or 'all'\n"
            "  --format FORM   text (default), csv, json or markdown\n",
    .run = hist,
};
