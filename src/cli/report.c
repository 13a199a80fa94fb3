#include "analysis/runs.h"
#include "analysis/summary.h"
#include "cli/cli.h"
#include "cli/inputs.h"

static int report(int argc, char **argv) {
    cli_next_option(argc, argv, "", (const struct option[]){{0}});
    jlt_dataset *dataset;
    int status = cli_inputs_load(argc - optind, argv + optind, &dataset);
    if (status != CLI_OK)
        return status;
    jlt_runs_print_facts(dataset, stdout);
    if (jlt_summary_print(&dataset->figures, stdout) != 0)
        status = cli_error("out of memory");
    jlt_runs_print_counters(dataset, stdout);
    jlt_runs_print_open_blocks(dataset, stdout);
    jlt_runs_print_notes(dataset, stdout);
    jlt_dataset_free(dataset);
    return status;
}

const cli_command cli_report = {
    .name = "report",
    .summary = "Show where the time in profiles went",
    .usage = "FILE...",
    .help = "A profile may be finished, killed or still being written. Several are merged.\n",
    .run = report,
};
