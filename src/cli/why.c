#include "cli/cli.h"
#include "cli/view.h"

static int why(int argc, char **argv) {
    static const struct option known[] = {{"top", required_argument, NULL, CLI_VIEW_TOP},
                                          {"format", required_argument, NULL, CLI_VIEW_FORMAT},
                                          {0}};
    cli_view request = {0};
    for (int option; (option = cli_next_option(argc, argv, "", known)) != -1;)
        if (cli_view_option(&request, option, optarg) != CLI_OK)
            return CLI_USAGE;
    if (argc - optind < 2)
        return cli_usage_error("give an instance and a file");
    request.unit = argv[optind];
    int status = cli_view_begin(&request, argc - optind - 1, argv + optind + 1);
    if (status == CLI_OK &&
        !jlt_why_print(&request.view, argv[optind], request.top, &request.printer))
        status = CLI_ERROR;
    return cli_view_end(&request, status);
}

const cli_command cli_why = {
    .name = "why",
    .summary = "Show what triggered a compile, and where its time went",
    .usage = "[OPTION...] INSTANCE FILE...",
    .help = "A part of the name will do if only one instance has it. '...' stands for any text.\n"
            "For a header of a build, such as config.h or '<regex>', it shows the include chains.\n"
            "For a source file, a crate or a link, it shows where all of its time went.\n"
            "\n"
            "  --top N         rows in each table, or 'all'\n"
            "  --format FORM   text (default), csv, json or markdown\n",
    .run = why,
};
