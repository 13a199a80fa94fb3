#include "cli/diff_inputs.h"

#include "analysis/compare/coverage.h"
#include "analysis/gaps.h"
#include "analysis/runs.h"
#include "cli/cli.h"
#include "cli/inputs.h"
#include "profile/identity.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

/* A glob names STEM.PID.EXT beside STEM.EXT, which stands for the whole of its run. */
static bool is_no_run(char **paths, int count, const char *path, FILE *notes) {
    char *first;
    jlt_kinship kinship = jlt_profile_kinship(path, &first);
    bool found = false;
    for (int i = 0; first && kinship != JLT_KIN_RIVAL && !found && i < count; i++)
        found = strcmp(paths[i], first) == 0;
    if (found && kinship == JLT_KIN_LEFTOVER)
        jlt_runs_print_about(path, notes, "skipped: an earlier run left it");
    free(first);
    return found;
}

/* A run that is given twice would pass for two that agree. */
static int refuse_repeats(char **paths, int count) {
    struct stat *files = calloc((size_t)count + 1, sizeof *files);
    int status = files ? CLI_OK : cli_error("%s", strerror(ENOMEM));
    for (int i = 0; files && i < count; i++) {
        if (stat(paths[i], &files[i]) != 0)
            continue;
        for (int j = 0; status == CLI_OK && j < i; j++)
            if (files[j].st_ino == files[i].st_ino && files[j].st_dev == files[i].st_dev)
                status = cli_usage_error("%s is given twice on one side", paths[i]);
    }
    free(files);
    return status;
}

/* A build that stopped at an error would pass for a fast one. */
static void note_failure(const jlt_dataset *dataset, FILE *notes) {
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++) {
        const jlt_profile_process *process = &run->profile.process;
        if (run->is_command && process->has_status && WIFEXITED(process->status) && process->status)
            jlt_runs_print_about(
                run->path, notes,
                "its command failed with status %d, and so may have done less work",
                WEXITSTATUS(process->status));
    }
}

static int check_run(cli_diff_inputs *in, const char *path, const jlt_dataset *dataset) {
    jlt_diff_metric metric = in->comparison.metric;
    in->whole &= jlt_dataset_is_whole(dataset);
    note_failure(dataset, in->notes);
    if (cli_inputs_need_timings(dataset, in->notes) != CLI_OK)
        return CLI_ERROR;
    char why[160];
    if (metric == JLT_DIFF_COMPILES && !jlt_dataset_counts_compiles(dataset))
        return cli_error("%s has no COMPILE spans, so it does not count compiles", path);
    if (!jlt_comparison_can_group(dataset, in->comparison.by))
        return cli_error(in->comparison.by == JLT_SCOPE_FILE
                             ? "%s names no source files"
                             : "%s names no packages: they need a profile of stock Julia",
                         path);
    if (!dataset->figures.table.used && jlt_dataset_has_blind_spot(dataset, NULL, why, sizeof why))
        return cli_error("%s holds no timings to compare: %s", path, why);
    return CLI_OK;
}

static int add_run(cli_diff_inputs *in, jlt_side side, int index, jlt_dataset *dataset) {
    char *path = in->paths[side][index];
    if (!jlt_comparison_follow(&in->comparison, dataset))
        return cli_error("%s", strerror(ENOMEM));
    int status = cli_inputs_read(1, &path, dataset);
    if (status == CLI_OK)
        jlt_runs_print_caveats(dataset, in->notes);
    if (status != CLI_OK || !dataset->file_count)
        return status;
    in->files[side] += dataset->file_count;
    if (check_run(in, path, dataset) != CLI_OK)
        return CLI_ERROR;
    return jlt_comparison_add(&in->comparison, side, path, dataset)
               ? CLI_OK
               : cli_error("%s", strerror(ENOMEM));
}

static int add_side(cli_diff_inputs *in, jlt_side side) {
    jlt_map files_read = {0};
    int status = refuse_repeats(in->paths[side], in->counts[side]);
    for (int i = 0; status == CLI_OK && i < in->counts[side]; i++) {
        if (is_no_run(in->paths[side], in->counts[side], in->paths[side][i], in->notes))
            continue;
        jlt_dataset *dataset = jlt_dataset_create();
        if (dataset)
            dataset->shared_files = &files_read;
        status = dataset ? add_run(in, side, i, dataset) : cli_error("%s", strerror(ENOMEM));
        jlt_dataset_free(dataset);
    }
    jlt_map_clear(&files_read);
    return status;
}

int cli_diff_read(cli_diff_inputs *in) {
    in->whole = true;
    if (!jlt_comparison_begin(&in->comparison))
        return cli_error("%s", strerror(ENOMEM));
    int status = add_side(in, JLT_OLD);
    if (status != CLI_OK || (status = add_side(in, JLT_NEW)) != CLI_OK)
        return status;
    return jlt_comparison_finish(&in->comparison) ? CLI_OK : cli_error("%s", strerror(ENOMEM));
}
