/* What `jlt record` says once its command has ended. */
#include "cli/record.h"

#include "analysis/runs.h"
#include "analysis/summary.h"
#include "analysis/text_table.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NAMES = 8 };

static bool has_open_blocks(const jlt_dataset *dataset) {
    for (size_t i = 0; i < dataset->run_count; i++)
        if (dataset->runs[i].profile.open_block_count)
            return true;
    return false;
}

static void explain_no_profile(const record_request *request) {
    cli_error("nothing was recorded: no process of %s wrote a profile", request->command[0]);
    char stub[PATH_MAX];
    if (!record_library_path(RECORD_STUB, stub))
        fprintf(stderr, "  Julia cannot be timed without %s: %s.\n", stub, strerror(errno));
    fputs("  The command must run Julia, or a program that uses libjl_timing. It may have ended\n"
          "  before compiling, chosen a profile path of its own, or lost LD_PRELOAD and\n"
          "  JL_TIMING_PROFILE on the way, as through sudo, env -i or a container.\n",
          stderr);
}

static void explain_empty(const record_request *request, const jlt_dataset *dataset) {
    const char *subsystems = getenv("JL_TIMING_SUBSYSTEMS");
#ifdef JL_TIMING_DISABLE
    cli_error("this build has no timing (WITH_TIMING=0)");
#endif
    if (dataset->run_count == 0)
        explain_no_profile(request);
    else if (has_open_blocks(dataset))
        cli_error("nothing was recorded but blocks that never ended");
    else
        cli_error("nothing was recorded: %s ran, but no compile or other block was timed%s",
                  jlt_runs_have_fact(dataset, "julia") ? "Julia" : "a host of libjl_timing",
                  subsystems && *subsystems ? "; JL_TIMING_SUBSYSTEMS may have switched them off"
                                            : "");
}

static void print_profiles(const record_files *files) {
    size_t shown = 0, more = 0;
    for (const record_file *file = files->list; file < files->list + files->count; file++) {
        if (file->name && shown < MOST_NAMES)
            fprintf(stderr, "%s %s\n", shown++ ? "        " : "Profile:", file->name);
        else
            more += file->name != NULL;
    }
    if (more)
        fprintf(stderr, "         and %zu more beside them\n", more);
}

static void warn_of_old_profile(const char *pattern) {
    char *path = record_path_for(pattern, getpid());
    if (path && access(path, F_OK) == 0)
        cli_error("%s was not replaced: it is from an earlier run", path);
    free(path);
}

static void print_dumps(const record_request *request, const jlt_dataset *dataset) {
    int64_t saved = jlt_snapshot_counter(&dataset->figures, "IR files saved");
    if (saved > 0 && !request->quiet)
        fprintf(stderr, "Saved %s IR file%s in %s\n", jlt_figure_count((uint64_t)saved).text,
                saved == 1 ? "" : "s", request->dump_ir);
    else if (saved > 0)
        return;
    else if (!jlt_runs_have_fact(dataset, "julia"))
        cli_error("no IR was saved: --dump-ir works on Julia only");
    else if (request->match)
        cli_error("no IR was saved: nothing that Julia compiled matched '%s'", request->match);
    else
        cli_error("no IR was saved");
}

int record_report(const record_request *request, const record_files *files, jlt_dataset *dataset) {
    int status = CLI_OK;
    bool empty = jlt_summary_is_empty(&dataset->figures);
    if (empty)
        explain_empty(request, dataset);
    else if (!request->quiet &&
             jlt_summary_print_merged(&dataset->figures, dataset->run_count, stderr) != 0)
        status = cli_error("out of memory for the summary");
    if (empty || !request->quiet) {
        jlt_runs_print_open_blocks(dataset, stderr);
        jlt_runs_print_notes(dataset, stderr);
    }
    if (!request->quiet && files->count && (request->profile || request->dump_ir))
        fputc('\n', stderr);
    if (!request->quiet)
        print_profiles(files);
    if (request->dump_ir)
        print_dumps(request, dataset);
    if (request->profile && files->count == 0)
        warn_of_old_profile(request->profile);
    jlt_runs_print_caveats(dataset, stderr);
    return status;
}
