/* What `jlt record` says once its command has ended. */
#include "cli/record.h"

#include "analysis/gaps.h"
#include "analysis/report/stuck.h"
#include "analysis/runs.h"
#include "analysis/summary.h"
#include "analysis/text_table.h"
#include "annotate/views.h"
#include "launch/preload.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NAMES = 8, SAMPLE_ROWS = 10 };

static void explain_no_profile(const record_request *request) {
    cli_error("nothing was recorded: no process of %s wrote a profile", request->command[0]);
    char stub[PATH_MAX];
    if (!jlt_library_path(JLT_PRELOAD_STUB, stub))
        fprintf(stderr, "  Julia cannot be timed without %s: %s.\n", stub, strerror(errno));
    fputs("  The command must run Julia, a compiler, or a program that uses libjl_timing. It may\n"
          "  have ended before compiling, or lost LD_PRELOAD and JL_TIMING_PROFILE on the way, as\n"
          "  through sudo, env -i or a container.\n",
          stderr);
}

static void explain_empty(const record_request *request, const jlt_dataset *dataset) {
    const char *subsystems = getenv("JL_TIMING_SUBSYSTEMS");
#ifdef JL_TIMING_DISABLE
    cli_error("this build has no timing (WITH_TIMING=0)");
#endif
    if (!jlt_dataset_count_hosts(dataset))
        explain_no_profile(request);
    else
        cli_error("nothing was recorded: %s ran, but no compile or other block was timed%s",
                  jlt_runs_have_fact(dataset, JLT_FACT_JULIA) ? "Julia" : "a host of libjl_timing",
                  subsystems && *subsystems ? "; JL_TIMING_SUBSYSTEMS may have switched them off"
                                            : "");
}

static void print_profiles(const jlt_buffer *paths) {
    char folder[PATH_MAX];
    size_t shown = 0, here = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
    JLT_EACH_STRING(*paths, path) {
        bool is_below = here && strncmp(path, folder, here) == 0 && path[here] == '/';
        if (shown++ < MOST_NAMES)
            fprintf(stderr, "%s %s\n",
                    shown > 1 ? "        " : "Profile:", is_below ? path + here + 1 : path);
    }
    if (shown > MOST_NAMES)
        fprintf(stderr, "         and %zu more beside them\n", shown - MOST_NAMES);
}

static void print_dumps(const record_request *request, const jlt_dataset *dataset) {
    int64_t saved = jlt_snapshot_counter(&dataset->figures, JLT_COUNTER_IR_FILES);
    if (saved > 0 && !request->quiet)
        fprintf(stderr, "Saved %s IR file%s in %s\n", jlt_figure_count((uint64_t)saved).text,
                saved == 1 ? "" : "s", request->dump_ir);
    else if (saved > 0)
        return;
    else if (!jlt_runs_have_fact(dataset, JLT_FACT_JULIA))
        cli_error("no IR was saved: --dump-ir works on Julia only");
    else if (request->match)
        cli_error("no IR was saved: nothing that Julia compiled matched '%s'", request->match);
    else
        cli_error("no IR was saved");
}

static bool print_summary(jlt_view *view, jlt_printer *printer) {
    const jlt_dataset *dataset = view->dataset;
    size_t hosts = jlt_dataset_count_hosts(dataset);
    bool is_julia = jlt_runs_have_fact(dataset, JLT_FACT_JULIA);
    if (!is_julia && !jlt_runs_have_fact(dataset, JLT_FACT_COMPILER))
        return jlt_summary_print_merged(&dataset->figures, hosts, printer->out) == 0;
    if (!jlt_view_roll_up(view, NULL, false))
        return false;
    if (is_julia)
        jlt_report_print_opening(view, printer);
    else
        jlt_report_print_build(view, printer);
    return !printer->failed && jlt_summary_print_rollup(&view->rollup, hosts, printer->out) == 0;
}

int record_report(const record_request *request, const jlt_buffer *profiles, jlt_view *view) {
    const jlt_dataset *dataset = view->dataset;
    int status = CLI_OK;
    jlt_printer printer = {.out = stderr};
    bool whole = jlt_dataset_is_whole(dataset), empty = jlt_summary_is_empty(&dataset->figures);
    if (!whole && isatty(STDERR_FILENO))
        fputc('\n', stderr); /* after ^C */
    jlt_stuck_say(&dataset->names, dataset->runs, dataset->run_count, &printer);
    bool is_build = jlt_dataset_has_build(dataset);
    if (is_build && !request->quiet) {
        jlt_printer_gap(&printer);
        jlt_timeline_print(dataset, "jl_timing", 0, &printer);
    }
    if (empty && !is_build && (whole || !jlt_dataset_count_hosts(dataset)))
        explain_empty(request, dataset);
    else if (!empty && !request->quiet && !print_summary(view, &printer))
        status = cli_error("out of memory for the summary");
    if (empty || !request->quiet) {
        jlt_printer_table(&printer, NULL,
                          jlt_open_blocks_grid(&dataset->names, dataset->runs, dataset->run_count,
                                               JLT_OPEN_BLOCK_ROWS));
        jlt_runs_print_notes(dataset, stderr);
    }
    if (!request->quiet && (!empty || is_build) && (request->profile || request->dump_ir || !whole))
        fputc('\n', stderr);
    if (!request->quiet)
        print_profiles(profiles);
    if (request->dump_ir)
        print_dumps(request, dataset);
    jlt_runs_print_caveats(dataset, stderr);
    return status;
}

int record_report_samples(const jlt_samples *samples, const jlt_dataset *dataset,
                          const char *kept_in) {
    jlt_printer printer = {.out = stderr, .aside = stderr};
    jlt_printer_gap(&printer);
    if (samples->count) {
        jlt_samples_say_total(samples, &printer);
        jlt_printer_table(&printer, NULL, jlt_kinds_grid(samples));
        jlt_printer_table(&printer, NULL, jlt_symbols_grid(samples, SAMPLE_ROWS));
        jlt_printer_table(&printer, NULL, jlt_lines_grid(samples, SAMPLE_ROWS));
        jlt_payoff_print(samples, &dataset->figures, SAMPLE_ROWS, &printer);
        jlt_samples_note_gaps(samples, &printer);
    } else {
        jlt_printer_say(&printer, "", "perf took no samples: the command ended too soon.");
    }
    if (kept_in)
        fprintf(stderr, "\nFor the disassembly: jlt annotate %s/perf.data\n", kept_in);
    return jlt_printer_end(&printer) == 0 ? CLI_OK : cli_error("out of memory for the report");
}
