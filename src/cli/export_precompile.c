#include "cli/export_precompile.h"

#include "analysis/export/precompile.h"
#include "analysis/runs.h"
#include "cli/cli.h"
#include "cli/inputs.h"

static int check_inputs(const jlt_dataset *dataset, const char *name) {
    const char *advice = "which --format precompile needs; record julia with --profile";
    for (size_t i = 0; i < dataset->run_count; i++) {
        const jlt_run *run = &dataset->runs[i];
        if (run->kind != JLT_INPUT_PROFILE)
            return cli_error("%s: a %s has no signatures of Julia's instances, %s", run->path,
                             run->kind == JLT_INPUT_CSV ? "CSV" : "trace", advice);
    }
    if (!jlt_precompile_is_possible(dataset))
        return cli_error("%s: there are no signatures of Julia's instances, %s", name, advice);
    for (size_t i = 0; i < dataset->run_count; i++) {
        if (dataset->runs[i].profile.past_limit) {
            jlt_runs_print_about(dataset->runs[i].path, stderr,
                                 "the profile passed its size limit, so later instances rank last, "
                                 "and some of their statements are redundant");
            break;
        }
    }
    return CLI_OK;
}

static int unknown_package(const jlt_precompile_plan *plan, const char *name) {
    jlt_buffer known = {0};
    for (const void *each = jlt_map_first(&plan->packages); each; each = jlt_map_next(each)) {
        jlt_put_bytes(&known, ", ", known.size ? 2 : 0);
        jlt_put_bytes(&known, jlt_map_key(each), strlen(jlt_map_key(each)));
    }
    jlt_put_string(&known, "");
    char *message;
    if (known.failed ||
        asprintf(&message, "%s: nothing of the package '%s' was compiled; there are %s", name,
                 plan->package, (const char *)known.data) < 0)
        message = NULL;
    int status = cli_error_text(message ? message : "out of memory");
    free(message);
    free(known.data);
    return status;
}

static int write_plan(jlt_view *view, const char *name, const char *package, FILE *out) {
    jlt_precompile_plan plan = {.view = view, .package = package};
    int status = CLI_OK;
    if (!jlt_view_roll_up(view, NULL, false) || !jlt_precompile_plan_make(&plan)) {
        status = cli_error("out of memory");
    } else if (package && !jlt_map_find(&plan.packages, package, strlen(package))) {
        status = unknown_package(&plan, name);
    } else {
        jlt_precompile_write(&plan, out);
        if (fflush(out) == 0 && !ferror(out)) { /* or else the caller reports the failure */
            fputs("jlt: ", stderr);
            jlt_precompile_print_summary(&plan, stderr);
        }
    }
    jlt_precompile_plan_clear(&plan);
    return status;
}

int cli_export_precompile(int count, char **paths, const char *package, FILE *out) {
    const char *name = count == 1 ? *paths : "the inputs";
    jlt_view view;
    int status = jlt_view_open(&view) ? cli_inputs_add(count, paths, view.dataset)
                                      : cli_error("out of memory");
    if (status == CLI_OK)
        status = check_inputs(view.dataset, name);
    if (status == CLI_OK)
        status = write_plan(&view, name, package, out);
    jlt_view_close(&view);
    return status;
}
