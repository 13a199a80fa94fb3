/* The parts of a report that only a profile of stock Julia has. */
#ifndef JLT_JULIA_TABLES_H
#define JLT_JULIA_TABLES_H

#include "analysis/report/report.h"

/* If the inputs lack them, it tells printer->aside why. */
bool jlt_julia_tables_exist(const jlt_view *view, jlt_printer *printer);

/* NULL when out of memory. */
jlt_grid *jlt_julia_grid(const jlt_view *view, jlt_julia_table table, jlt_order order, size_t top);
const char *jlt_julia_table_key(jlt_julia_table table); /* in the report's JSON */

/* The one that the options name. */
void jlt_julia_print_table(const jlt_view *view, const jlt_report_options *options, size_t top,
                           jlt_printer *printer);

/* False if the wall time is not known. `title` says whose it is. */
bool jlt_julia_print_wall(const jlt_view *view, const char *title, jlt_printer *printer);

/* Text leaves out a table in which no row has 1% of the time. */
void jlt_julia_print_tables(const jlt_view *view, size_t top, jlt_printer *printer);

#endif
