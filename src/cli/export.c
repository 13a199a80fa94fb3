#include "cli/cli.h"
#include "cli/inputs.h"

#include <string.h>

static int export_files(int argc, char **argv) {
    static const struct option options[] = {
        {"format", required_argument, NULL, 'f'}, {"output", required_argument, NULL, 'o'}, {0}};
    const char *format = NULL, *output = NULL;
    for (int option; (option = cli_next_option(argc, argv, "o:", options)) != -1;)
        *(option == 'f' ? &format : &output) = optarg;
    if (!format || strcmp(format, "csv") != 0)
        return cli_usage_error("give --format csv");
    bool to_file = output && strcmp(output, "-") != 0;
    if (to_file && cli_inputs_protect(argc - optind, argv + optind, output) != CLI_OK)
        return CLI_ERROR;
    jlt_dataset *dataset;
    int status = cli_inputs_load(argc - optind, argv + optind, &dataset);
    if (status != CLI_OK)
        return status;
    int error = to_file ? jlt_csv_write_file(&dataset->figures, output)
                        : jlt_csv_write(&dataset->figures, stdout);
    jlt_dataset_free(dataset);
    return error
               ? cli_error("cannot write %s: %s", to_file ? output : "the output", strerror(error))
               : CLI_OK;
}

const cli_command cli_export = {
    .name = "export",
    .summary = "Hand profiles over to other tools",
    .usage = "--format csv [-o OUT] FILE...",
    .help = "  --format csv    the timing CSV\n"
            "  -o OUT          the file to write (default: standard output)\n",
    .run = export_files,
};
