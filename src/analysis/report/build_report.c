#include "analysis/report/build_report.h"

#include "analysis/build/tables.h"
#include "analysis/report/findings.h"
#include "analysis/text_table.h"

enum { SUMMARY_ROWS = 5 };

bool jlt_build_say_chosen(const jlt_view *view, const char *inputs, jlt_printer *printer) {
    const jlt_build *build = view->build;
    if (!build || !build->chosen)
        return false;
    uint64_t ns = view->rollup.whole_ns;
    jlt_printer_say(printer, "", "%s: %s in timed blocks", inputs,
                    jlt_figure_time(build->whole_ns).text);
    jlt_printer_say(printer, "", "Only %s: %s (%s). The shares below are of that.",
                    build->file_count == 1 ? jlt_phrase_name(build->files->name).text
                                           : jlt_phrase_count(build->file_count, "file").text,
                    jlt_figure_time(ns).text, jlt_figure_share(ns, build->whole_ns).text);
    return true;
}

static void say_marks(jlt_build_marks shown, jlt_printer *printer) {
    if (shown.repeated || shown.discarded)
        jlt_printer_gap(printer);
    if (shown.repeated)
        jlt_printer_say(printer, "[R] ",
                        "Mostly the same instances, compiled again in many files.");
    if (shown.discarded)
        jlt_printer_say(printer, "[D] ",
                        "Mostly optimised and then discarded, with no machine code.");
}

void jlt_build_print_tables(const jlt_view *view, size_t top, jlt_printer *printer) {
    const jlt_build *build = view->build;
    if (!build) {
        jlt_printer_table(printer, "headers", jlt_grid_create(&(jlt_column){"file", NULL}, 1));
        return;
    }
    jlt_build_table_options options = {.order = JLT_ORDER_TOTAL, .top = top};
    jlt_printer_table(printer, "files", jlt_build_files_grid(build, options));
    jlt_printer_table(printer, "headers", jlt_build_headers_grid(build, options));
    jlt_printer_table(printer, "templates", jlt_build_templates_grid(build, options));
}

void jlt_build_print_discarded(const jlt_view *view, size_t top, jlt_printer *printer) {
    if (view->build)
        jlt_printer_table(printer, "discarded", jlt_build_discarded_grid(view->build, top));
}

void jlt_report_print_build(const jlt_view *view, jlt_printer *printer) {
    if (!view->build)
        return;
    jlt_findings_print_alone(view, printer);
    jlt_build_print_tables(view, SUMMARY_ROWS, printer);
}

bool jlt_build_has_table(const jlt_view *view, const jlt_report_options *options) {
    /* A callee's time cannot be split by zone, and a build's own columns cannot either. */
    bool of_zones = view->rollup.match && view->rollup.matched == JLT_MATCH_ZONE;
    return options->build || (view->build && options->by == JLT_BY_METHOD && !of_zones);
}

void jlt_build_print_table(const jlt_view *view, const jlt_report_options *options, size_t top,
                           jlt_printer *printer) {
    const jlt_build *build = view->build;
    jlt_build_marks shown = {0};
    jlt_build_table_options table = {options->order, top, !options->order_is_given, true, &shown};
    if (options->build && !options->order_is_given)
        table.order = JLT_ORDER_TOTAL;
    if (options->build == JLT_BUILD_FILES) {
        jlt_printer_table(printer, NULL, jlt_build_files_grid(build, table));
    } else if (options->build == JLT_BUILD_HEADERS) {
        jlt_printer_table(printer, NULL, jlt_build_headers_grid(build, table));
    } else if (options->build == JLT_BUILD_TEMPLATES) {
        jlt_printer_table(printer, NULL, jlt_build_templates_grid(build, table));
    } else {
        jlt_printer_table(printer, NULL, jlt_build_methods_grid(build, table));
    }
    say_marks(shown, printer);
}

bool jlt_build_print_header(const jlt_view *view, jlt_subject subject, size_t top,
                            jlt_printer *printer) {
    const jlt_build_header *header = view->build ? jlt_build_header_of(view->build, subject) : NULL;
    if (!header || !header->inclusions)
        return false;
    jlt_printer_say(printer, "", "%.1000s", header->name);
    jlt_printer_say(printer, "  ", "It is %.1000s.",
                    jlt_rollup_subject(&view->rollup, header->subject)->subject.file);
    jlt_printer_say(
        printer, "  ", "Parsed %s, which takes %s (%s) with its includes, and %s without.",
        jlt_phrase_count(header->inclusions, "time").text, jlt_figure_time(header->total_ns).text,
        jlt_figure_share(header->total_ns, view->rollup.whole_ns).text,
        jlt_figure_time(header->self_ns).text);
    jlt_printer_table(printer, "include_chains", jlt_build_chains_grid(view->build, header, top));
    jlt_printer_table(printer, "includes", jlt_build_includes_grid(view->build, header, top));
    return true;
}
