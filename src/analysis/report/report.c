#include "analysis/report/report.h"

#include "analysis/gaps.h"
#include "analysis/report/build_report.h"
#include "analysis/report/findings.h"
#include "analysis/report/julia_tables.h"
#include "analysis/report/processes.h"
#include "analysis/report/rankings.h"
#include "analysis/report/stuck.h"
#include "analysis/runs.h"
#include "analysis/summary.h"
#include "analysis/text_table.h"

enum {
    SECTION_ROWS = 5,
    METHOD_ROWS = 8,
    SUBSYSTEM_ROWS = 12,
    TABLE_ROWS = 20,
    MOST_FILES_LISTED = 8,
};

static jlt_phrase inputs_of(const jlt_dataset *dataset) {
    return dataset->file_count == 1 ? jlt_phrase_name(dataset->runs[0].path)
                                    : jlt_phrase_count(dataset->file_count, "file");
}

static void print_heading(const jlt_view *view, jlt_printer *printer) {
    static const char *const kinds[JLT_MATCH_KINDS] = {"instances", "zones", "files"};
    const jlt_rollup *rollup = &view->rollup;
    const jlt_dataset *dataset = view->dataset;
    size_t methods, instances = jlt_rollup_count_instances(rollup, &methods);
    jlt_phrase inputs = inputs_of(dataset);
    size_t hosts = jlt_dataset_count_hosts(dataset);
    if (jlt_build_say_chosen(view, inputs.text, printer))
        return;
    if (!rollup->match) {
        jlt_printer_say(
            printer, "", "%s: %s in timed blocks, %s of %s%s%s", inputs.text,
            jlt_figure_time(rollup->whole_ns).text, jlt_phrase_count(instances, "instance").text,
            jlt_phrase_count(methods, "method").text, hosts > dataset->file_count ? ", from " : "",
            hosts > dataset->file_count ? jlt_phrase_count(hosts, "process").text : "");
        return;
    }
    jlt_printer_say(printer, "", "%s: %s in timed blocks", inputs.text,
                    jlt_figure_time(rollup->whole_ns).text);
    if (rollup->by[JLT_BY_CELL].count)
        jlt_printer_say(printer, "", "Only %s that contain '%s': %s (%s)", kinds[rollup->matched],
                        jlt_phrase_name(rollup->match).text,
                        jlt_figure_time(rollup->matched_ns).text,
                        jlt_figure_share(rollup->matched_ns, rollup->whole_ns).text);
}

/* A callee's time cannot be split by zone. */
static bool shows_callees(const jlt_rollup *rollup) {
    return rollup->nesting && !(rollup->match && rollup->matched == JLT_MATCH_ZONE);
}

static jlt_grid *ranking(const jlt_view *view, const jlt_report_options *options, jlt_group by,
                         size_t usual_rows) {
    const jlt_rollup *rollup = &view->rollup;
    jlt_ranking_options table = {.by = by,
                                 .order = options->order,
                                 .top = options->top ? options->top : usual_rows,
                                 .focused = !options->one_table,
                                 .outside = !options->one_table,
                                 .callees = shows_callees(rollup),
                                 .wide = options->one_table,
                                 .whole_ns = rollup->whole_ns};
    return jlt_ranking_grid(rollup, rollup->by[by], &table);
}

static void note_sizes(const jlt_view *view, const jlt_waste *waste, jlt_printer *printer) {
    const jlt_run *trace = jlt_dataset_find(view->dataset, JLT_INPUT_TRACE);
    if (!view->rollup.nesting)
        return;
    if (trace) {
        jlt_printer_note(printer,
                         "A clang trace has no causes or IR sizes, so it cannot show recompiles "
                         "or passes out of line. 'jlt opt' on a file's bitcode has the sizes.");
    } else if (waste->outliers.judged && !waste->outliers.cells.count) {
        jlt_printer_gap(printer);
        jlt_printer_say(printer, "", "No pass is far out of line for an instance's IR size.");
    }
}

static void print_appendix(const jlt_view *view, jlt_printer *printer) {
    jlt_summary_print_accounts(&view->dataset->figures, printer->out);
    jlt_runs_print_counters(view->dataset, printer->out);
    jlt_runs_print_notes(view->dataset, printer->out);
    if (view->dataset->run_count <= MOST_FILES_LISTED && jlt_dataset_count_hosts(view->dataset)) {
        jlt_printer_gap(printer);
        jlt_runs_print_facts(view->dataset, printer->out);
    }
}

static void print_calls(const jlt_view *view, const jlt_report_options *options,
                        jlt_printer *printer) {
    jlt_calls_print(
        view->dataset,
        &(jlt_calls_options){options->calls, options->order, options->top, view->rollup.match},
        printer);
}

static bool print_calls_table(const jlt_view *view, const jlt_report_options *options,
                              jlt_printer *printer) {
    bool exist = jlt_calls_exist(view->dataset);
    if (!exist)
        fputs("jlt: " JLT_CALLS_LACKING "\n", printer->aside);
    print_calls(view, options, printer);
    return exist;
}

static void print_sections(const jlt_view *view, const jlt_report_options *options,
                           const jlt_waste *waste, jlt_printer *printer) {
    bool text = printer->format == JLT_FORMAT_TEXT;
    size_t top = options->top ? options->top : SECTION_ROWS;
    jlt_findings_print(view, waste, printer);
    size_t open_blocks = options->top ? top : JLT_OPEN_BLOCK_ROWS;
    const jlt_dataset *dataset = view->dataset;
    if (!text)
        jlt_printer_table(printer, "missing", jlt_gaps_grid(dataset));
    jlt_printer_table(printer, "open_blocks",
                      jlt_open_blocks_grid(&dataset->names, dataset->runs, dataset->run_count,
                                           text ? open_blocks : SIZE_MAX));
    jlt_julia_print_tables(view, top, printer);
    jlt_build_print_tables(view, top, printer);
    jlt_printer_table(printer, "methods", ranking(view, options, JLT_BY_METHOD, METHOD_ROWS));
    jlt_printer_table(printer, "subsystems",
                      ranking(view, options, JLT_BY_SUBSYSTEM, SUBSYSTEM_ROWS));
    jlt_printer_table(printer, "instances", ranking(view, options, JLT_BY_INSTANCE, SECTION_ROWS));
    jlt_printer_table(printer, "repeated", jlt_repeated_grid(view, waste, top));
    jlt_build_print_discarded(view, top, printer);
    jlt_printer_table(printer, "passes", ranking(view, options, JLT_BY_PASS, SECTION_ROWS));
    if (!text || !waste->outliers.judged)
        jlt_printer_table(printer, "cells", ranking(view, options, JLT_BY_CELL, SECTION_ROWS));
    jlt_printer_table(printer, "outliers", jlt_outliers_grid(view, waste, top));
    jlt_printer_table(printer, "recompiled", jlt_recompiled_grid(view, waste, top));
    if (!text || dataset->run_count > 1)
        jlt_printer_table(printer, "processes", jlt_processes_grid(dataset, text ? top : SIZE_MAX));
    note_sizes(view, waste, printer);
    jlt_view_note_nesting(view, printer);
    print_calls(view, options, printer);
    if (!text || printer->height)
        return;
    print_appendix(view, printer);
    if (printer->comment) /* its reader has no profile to ask */
        return;
    jlt_printer_gap(printer);
    jlt_printer_say(
        printer, "Next: ",
        options->input_is_gone
            ? "keep a profile with --profile, for more rows, 'jlt why' and 'jlt export'."
            : "'jlt why INSTANCE' for its trigger and callees, 'jlt hist' for a pass or a "
              "method, --by and --match for more rows.");
}

/* A hang is what the user waited for, so it comes before all else. */
static void print_lack(const jlt_dataset *dataset, jlt_printer *printer) {
    bool stuck = jlt_stuck_say(&dataset->names, dataset->runs, dataset->run_count, printer);
    fflush(printer->out);
    if (!printer->height)
        jlt_runs_print_caveats(dataset, printer->aside);
    if (stuck)
        jlt_printer_gap(printer);
}

void jlt_report_print_opening(const jlt_view *view, jlt_printer *printer) {
    if (!jlt_wall_total(view->wall))
        return;
    jlt_printer_gap(printer);
    jlt_julia_print_wall(view, "jl_timing", printer);
    jlt_findings_print_alone(view, printer);
    jlt_julia_print_tables(view, SECTION_ROWS, printer);
}

/* Returns true if that is the whole report: no step was timed from inside. */
static bool print_build(const jlt_view *view, const jlt_report_options *options,
                        jlt_printer *printer) {
    const jlt_dataset *dataset = view->dataset;
    if (options->one_table || view->rollup.match || !jlt_dataset_has_build(dataset)) {
        jlt_timeline_note_contention(dataset, printer);
        return false;
    }
    jlt_timeline_print(dataset, inputs_of(dataset).text, options->top, printer);
    if (printer->format != JLT_FORMAT_TEXT)
        return false;
    if (view->rollup.by[JLT_BY_CELL].count || jlt_dataset_count_hosts(dataset)) {
        jlt_printer_gap(printer);
        return false;
    }
    jlt_printer_table(printer, NULL,
                      jlt_processes_grid(dataset, options->top ? options->top : SECTION_ROWS));
    return true;
}

bool jlt_report_print(const jlt_view *view, const jlt_report_options *options,
                      jlt_printer *printer) {
    const jlt_rollup *rollup = &view->rollup;
    print_lack(view->dataset, printer);
    if (options->calls)
        return print_calls_table(view, options, printer);
    if (options->timeline)
        return jlt_timeline_print_table(view->dataset, inputs_of(view->dataset).text,
                                        options->timeline, options->top, printer);
    bool of_subjects = options->by == JLT_BY_INSTANCE || options->by == JLT_BY_METHOD;
    if (options->order == JLT_ORDER_TOTAL && (!options->one_table || of_subjects) &&
        !rollup->nesting) {
        fprintf(printer->aside, "jlt: %s: a CSV has no nesting, which --sort total needs\n",
                jlt_phrase_name(jlt_dataset_find(view->dataset, JLT_INPUT_CSV)->path).text);
        return false;
    }
    if (options->build && !view->build) {
        fputs("jlt: that table needs a recording of a build, or clang traces\n", printer->aside);
        return false;
    }
    if (options->julia && !jlt_julia_tables_exist(view, printer))
        return false;
    if (!options->one_table && !rollup->match &&
        jlt_julia_print_wall(view, inputs_of(view->dataset).text, printer))
        jlt_printer_gap(printer);
    if (print_build(view, options, printer))
        return true;
    print_heading(view, printer);
    if (rollup->match && !rollup->by[JLT_BY_CELL].count) {
        jlt_printer_note(printer, "No instance, zone or file contains '%s'.",
                         jlt_phrase_name(rollup->match).text);
        if (printer->format == JLT_FORMAT_TEXT) {
            if (!options->one_table)
                print_calls(view, options, printer);
            return true;
        }
    }
    if (options->one_table) {
        size_t rows = printer->format == JLT_FORMAT_TEXT ? TABLE_ROWS : SIZE_MAX;
        if (printer->height > 0 &&
            printer->format == JLT_FORMAT_TEXT) /* beside heading, gap and rest */
            rows = printer->height > 7 ? (size_t)printer->height - 6 : 1;
        if (options->julia)
            jlt_julia_print_table(view, options, options->top ? options->top : rows, printer);
        else if (jlt_build_has_table(view, options))
            jlt_build_print_table(view, options, options->top ? options->top : rows, printer);
        else
            jlt_printer_table(printer, NULL, ranking(view, options, options->by, rows));
        if (of_subjects && printer->format == JLT_FORMAT_TEXT)
            jlt_view_note_nesting(view, printer);
        return true;
    }
    jlt_waste waste;
    if (jlt_waste_find(view, &waste))
        print_sections(view, options, &waste, printer);
    else
        printer->failed = true;
    jlt_waste_clear(&waste);
    return true;
}
