/* The parts of jlt report and jlt why that show a build. */
#ifndef JLT_BUILD_REPORT_H
#define JLT_BUILD_REPORT_H

#include "analysis/report/report.h"

/* If --match chose files, it says which, and returns true. */
bool jlt_build_say_chosen(const jlt_view *view, const char *inputs, jlt_printer *printer);

/* The short tables of files, headers and templates. JSON has `headers` for any input. */
void jlt_build_print_tables(const jlt_view *view, size_t top, jlt_printer *printer);
void jlt_build_print_discarded(const jlt_view *view, size_t top, jlt_printer *printer);

/* Does a build have its own form of the one table that the options ask for? */
bool jlt_build_has_table(const jlt_view *view, const jlt_report_options *options);
void jlt_build_print_table(const jlt_view *view, const jlt_report_options *options, size_t top,
                           jlt_printer *printer);

/* A header's include chains, and what it includes. False, and nothing, for any other subject. */
bool jlt_build_print_header(const jlt_view *view, jlt_subject subject, size_t top,
                            jlt_printer *printer);

#endif
