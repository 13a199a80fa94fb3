#include "analysis/report/report.h"

#include "analysis/gaps.h"
#include "analysis/report/findings.h"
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

static void print_heading(const jlt_view *view, jlt_page *page) {
    static const char *const kinds[JLT_MATCH_KINDS] = {"instances", "zones", "files"};
    const jlt_survey *survey = &view->survey;
    const jlt_dataset *dataset = view->dataset;
    size_t instances = 0, methods = 0;
    for (size_t i = 0; i < survey->by[JLT_BY_METHOD].count; i++) {
        const jlt_sum *method = &survey->by[JLT_BY_METHOD].items[i];
        if (jlt_sum_is_instance(survey, method)) {
            methods++;
            instances += method->instances;
        }
    }
    jlt_phrase inputs = dataset->file_count == 1 ? jlt_phrase_name(dataset->runs[0].path)
                                                 : jlt_phrase_count(dataset->file_count, "file");
    size_t hosts = jlt_dataset_count_hosts(dataset);
    if (!survey->match) {
        jlt_page_say(
            page, "", "%s: %s in timed blocks, %s of %s%s%s", inputs.text,
            jlt_figure_time(survey->whole_ns).text, jlt_phrase_count(instances, "instance").text,
            jlt_phrase_count(methods, "method").text, hosts > dataset->file_count ? ", from " : "",
            hosts > dataset->file_count ? jlt_phrase_count(hosts, "process").text : "");
        return;
    }
    jlt_page_say(page, "", "%s: %s in timed blocks", inputs.text,
                 jlt_figure_time(survey->whole_ns).text);
    if (survey->by[JLT_BY_CELL].count)
        jlt_page_say(page, "", "Only %s that contain '%s': %s (%s)", kinds[survey->matched],
                     jlt_phrase_name(survey->match).text, jlt_figure_time(survey->matched_ns).text,
                     jlt_figure_share(survey->matched_ns, survey->whole_ns).text);
}

/* A callee's time cannot be split by zone. */
static bool shows_callees(const jlt_survey *survey) {
    return survey->nesting && !(survey->match && survey->matched == JLT_MATCH_ZONE);
}

static jlt_grid *ranking(const jlt_view *view, const jlt_report_options *options, jlt_group by,
                         size_t usual_rows) {
    const jlt_survey *survey = &view->survey;
    jlt_ranking_options table = {.by = by,
                                 .order = options->order,
                                 .top = options->top ? options->top : usual_rows,
                                 .focused = !options->one_table,
                                 .outside = !options->one_table,
                                 .callees = shows_callees(survey),
                                 .wide = options->one_table,
                                 .whole_ns = survey->whole_ns};
    return jlt_ranking_grid(survey, survey->by[by], &table);
}

static void note_sizes(const jlt_view *view, const jlt_trouble *trouble, jlt_page *page) {
    const jlt_run *trace = jlt_dataset_find(view->dataset, JLT_INPUT_TRACE);
    if (!view->survey.nesting)
        return;
    if (trace) {
        jlt_page_note(page, "A clang trace has no causes or IR sizes, so it cannot show recompiles "
                            "or passes out of line. 'jlt opt' on a file's bitcode has the sizes.");
    } else if (trouble->outliers.judged && !trouble->outliers.cells.count) {
        jlt_page_gap(page);
        jlt_page_say(page, "", "No pass is far out of line for an instance's IR size.");
    }
}

static void print_appendix(const jlt_view *view, jlt_page *page) {
    jlt_summary_print_accounts(&view->dataset->figures, page->out);
    jlt_runs_print_counters(view->dataset, page->out);
    jlt_runs_print_notes(view->dataset, page->out);
    if (view->dataset->run_count <= MOST_FILES_LISTED && jlt_dataset_count_hosts(view->dataset)) {
        jlt_page_gap(page);
        jlt_runs_print_facts(view->dataset, page->out);
    }
}

static void print_calls(const jlt_view *view, const jlt_report_options *options, jlt_page *page) {
    jlt_calls_print(
        view->dataset,
        &(jlt_calls_options){options->calls, options->order, options->top, view->survey.match},
        page);
}

static bool print_calls_table(const jlt_view *view, const jlt_report_options *options,
                              jlt_page *page) {
    bool exist = jlt_calls_exist(view->dataset);
    if (!exist)
        fputs("jlt: " JLT_CALLS_LACKING "\n", page->aside);
    print_calls(view, options, page);
    return exist;
}

static void print_sections(const jlt_view *view, const jlt_report_options *options,
                           const jlt_trouble *trouble, jlt_page *page) {
    bool text = page->format == JLT_FORMAT_TEXT;
    size_t top = options->top ? options->top : SECTION_ROWS;
    jlt_findings_print(view, trouble, page);
    size_t open_blocks = options->top ? top : JLT_OPEN_BLOCK_ROWS;
    const jlt_dataset *dataset = view->dataset;
    if (!text)
        jlt_page_table(page, "missing", jlt_gaps_grid(dataset));
    jlt_page_table(page, "open_blocks",
                   jlt_open_blocks_grid(&dataset->names, dataset->runs, dataset->run_count,
                                        text ? open_blocks : SIZE_MAX));
    jlt_page_table(page, "methods", ranking(view, options, JLT_BY_METHOD, METHOD_ROWS));
    jlt_page_table(page, "headers", jlt_headers_grid(view, trouble, top));
    jlt_page_table(page, "subsystems", ranking(view, options, JLT_BY_SUBSYSTEM, SUBSYSTEM_ROWS));
    jlt_page_table(page, "instances", ranking(view, options, JLT_BY_INSTANCE, SECTION_ROWS));
    jlt_page_table(page, "repeated", jlt_repeated_grid(view, trouble, top));
    jlt_page_table(page, "passes", ranking(view, options, JLT_BY_PASS, SECTION_ROWS));
    if (!text || !trouble->outliers.judged)
        jlt_page_table(page, "cells", ranking(view, options, JLT_BY_CELL, SECTION_ROWS));
    jlt_page_table(page, "outliers", jlt_outliers_grid(view, trouble, top));
    jlt_page_table(page, "recompiled", jlt_recompiled_grid(view, trouble, top));
    if (!text || dataset->run_count > 1)
        jlt_page_table(page, "processes", jlt_processes_grid(dataset, text ? top : SIZE_MAX));
    note_sizes(view, trouble, page);
    jlt_view_note_nesting(view, page);
    print_calls(view, options, page);
    if (!text || page->height)
        return;
    print_appendix(view, page);
    jlt_page_gap(page);
    jlt_page_say(page, "Next: ",
                 options->input_is_gone
                     ? "keep a profile with --profile, for more rows, 'jlt why' and 'jlt export'."
                     : "'jlt why INSTANCE' for its trigger and callees, 'jlt hist' for a pass or a "
                       "method, --by and --match for more rows.");
}

/* A hang is what the user waited for, so it comes before all else. */
static void print_lack(const jlt_dataset *dataset, jlt_page *page) {
    bool stuck = jlt_stuck_say(&dataset->names, dataset->runs, dataset->run_count, page);
    fflush(page->out);
    if (!page->height)
        jlt_runs_print_caveats(dataset, page->aside);
    if (stuck)
        jlt_page_gap(page);
}

bool jlt_report_print(const jlt_view *view, const jlt_report_options *options, jlt_page *page) {
    const jlt_survey *survey = &view->survey;
    print_lack(view->dataset, page);
    if (options->calls)
        return print_calls_table(view, options, page);
    bool of_subjects = options->by == JLT_BY_INSTANCE || options->by == JLT_BY_METHOD;
    if (options->order == JLT_ORDER_TOTAL && (!options->one_table || of_subjects) &&
        !survey->nesting) {
        fprintf(page->aside, "jlt: %s: a CSV has no nesting, which --sort total needs\n",
                jlt_phrase_name(jlt_dataset_find(view->dataset, JLT_INPUT_CSV)->path).text);
        return false;
    }
    print_heading(view, page);
    if (!survey->whole_ns && !jlt_dataset_count_hosts(view->dataset) &&
        jlt_dataset_find(view->dataset, JLT_INPUT_PROFILE))
        jlt_page_note(page, "No process of the command was Julia or a host of libjl_timing.");
    if (survey->match && !survey->by[JLT_BY_CELL].count) {
        jlt_page_note(page, "No instance, zone or file contains '%s'.",
                      jlt_phrase_name(survey->match).text);
        if (page->format == JLT_FORMAT_TEXT) {
            if (!options->one_table)
                print_calls(view, options, page);
            return true;
        }
    }
    if (options->one_table) {
        size_t rows = page->format == JLT_FORMAT_TEXT ? TABLE_ROWS : SIZE_MAX;
        if (page->height > 0 && page->format == JLT_FORMAT_TEXT) /* beside heading, gap and rest */
            rows = page->height > 7 ? (size_t)page->height - 6 : 1;
        jlt_page_table(page, NULL, ranking(view, options, options->by, rows));
        if (of_subjects && page->format == JLT_FORMAT_TEXT)
            jlt_view_note_nesting(view, page);
        return true;
    }
    jlt_trouble trouble;
    if (jlt_trouble_find(view, &trouble))
        print_sections(view, options, &trouble, page);
    else
        page->failed = true;
    jlt_trouble_clear(&trouble);
    return true;
}
