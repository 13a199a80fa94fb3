#include "cli/timed.h"

#include "analysis/summary.h"
#include "jl_timing/collect.h"
#include "jl_timing/jl_timing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

const char *cli_timed_profile(const cli_timed *timed) {
    return path_from(timed->profile, "JL_TIMING_PROFILE");
}

static bool is_same_file(const char *first, const char *second) {
    struct stat a, b;
    if (!first || !second || strcmp(first, "-") == 0 || strcmp(second, "-") == 0)
        return false;
    if (stat(first, &a) != 0 || stat(second, &b) != 0)
        return strcmp(first, second) == 0;
    return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static int check_files_differ(const char *input, const char *const written[], size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_same_file(input, written[i]))
            return cli_error("%s: refusing to overwrite the input", input);
        for (size_t j = 0; j < i; j++)
            if (is_same_file(written[j], written[i]))
                return cli_error("%s: the output, the CSV and the profile need a file each",
                                 written[i]);
    }
    return CLI_OK;
}

int cli_timed_begin(const cli_timed *timed, const char *input, const char *output) {
    if (timed->no_timing && (timed->csv || timed->profile))
        return cli_usage_error("--no-timing leaves nothing to write to --csv or --profile");
    const char *csv = path_from(timed->csv, "JL_TIMING_CSV");
    const char *profile = cli_timed_profile(timed);
    int status = check_files_differ(input, (const char *[]){output, csv, profile}, 3);
    if (status != CLI_OK || timed->no_timing)
        return status;
    jlt_start();
    if (!jlt_is_timing() && (timed->csv || timed->profile))
        return cli_error("this build has no timing (WITH_TIMING=0), so there is nothing to write");
    if (jlt_csv_set_path(csv) != 0 || jlt_profile_set_path(profile) != 0) {
        jlt_csv_set_path(NULL);
        return CLI_ERROR;
    }
    return CLI_OK;
}

int cli_timed_end(const cli_timed *timed, int status) {
    fflush(stdout);
    bool recorded = !timed->no_timing && jlt_is_timing();
    int error = jlt_finish();
    if (status == CLI_OK && recorded && !timed->quiet) {
        /* The recorder's own table, since a copy would cost as much as the summary. */
        if (jlt_summary_print(jlt_collect_begin(JLT_COLLECT_ONLY), stderr) != 0)
            status = cli_error("out of memory for the summary");
        jlt_collect_end();
    }
    return status == CLI_OK && error ? CLI_ERROR : status;
}
