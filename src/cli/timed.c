#include "cli/timed.h"

#include "analysis/summary.h"
#include "jl_timing/jl_timing.h"

#include <stdlib.h>
#include <string.h>

int cli_timed_option(cli_timed *timed, int option, const char *value) {
    switch (option) {
    case 'O':
        if (value[0] < '0' || value[0] > '3' || value[1])
            return cli_usage_error("-O%s is no level: give -O0, -O1, -O2 or -O3", value);
        timed->level = value[0] - '0';
        break;
    case CLI_PASSES:
        timed->passes = value;
        break;
    case CLI_CSV:
        timed->csv = value;
        break;
    case CLI_PROFILE:
        timed->profile = value;
        break;
    case CLI_QUIET:
        timed->quiet = true;
        break;
    case CLI_NO_TIMING:
        timed->no_timing = true;
        break;
    default:
        return cli_usage_error("unknown option");
    }
    if (value && !*value && (option == CLI_CSV || option == CLI_PROFILE))
        return cli_usage_error("the path is empty");
    return CLI_OK;
}

static const char *path_from(const char *option, const char *variable) {
    const char *path = option ? option : getenv(variable);
    return path && *path ? path : NULL;
}

int cli_timed_begin(const cli_timed *timed) {
    if (timed->no_timing && (timed->csv || timed->profile))
        return cli_usage_error("--no-timing leaves nothing to write to --csv or --profile");
    if (timed->no_timing)
        return CLI_OK;
    jlt_start();
    if (!jlt_is_active() && (timed->csv || timed->profile))
        return cli_error("this build has no timing (WITH_TIMING=0), so there is nothing to write");
    if (jlt_csv_set_path(path_from(timed->csv, "JL_TIMING_CSV")) != 0 ||
        jlt_profile_set_path(path_from(timed->profile, "JL_TIMING_PROFILE")) != 0) {
        jlt_csv_set_path(NULL);
        return CLI_ERROR;
    }
    return CLI_OK;
}

int cli_timed_end(const cli_timed *timed, int status) {
    fflush(stdout);
    bool recorded = !timed->no_timing && jlt_is_active();
    int error = jlt_finish();
    if (status == CLI_OK && recorded && !timed->quiet) {
        jlt_snapshot *snapshot = jlt_snapshot_take();
        if (!snapshot || jlt_summary_print(snapshot, stderr) != 0)
            status = cli_error("out of memory for the summary");
        jlt_snapshot_free(snapshot);
    }
    return status == CLI_OK && error ? CLI_ERROR : status;
}
