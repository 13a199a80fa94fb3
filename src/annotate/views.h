/* What `jlt annotate` and `jlt record --perf` print. A grid is NULL when out of memory. */
#ifndef JLT_ANNOTATE_VIEWS_H
#define JLT_ANNOTATE_VIEWS_H

#include "analysis/report/printer.h"
#include "annotate/samples.h"
#include "jl_timing/jl_timing.h"
#include "llvm_plugin/plugin.h"

/* ---- tables.c: where the samples fell ------------------------------------------------------ */

jlt_grid *jlt_kinds_grid(const jlt_samples *samples);
jlt_grid *jlt_libraries_grid(const jlt_samples *samples, size_t top);
jlt_grid *jlt_symbols_grid(const jlt_samples *samples, size_t top);
jlt_grid *jlt_lines_grid(const jlt_samples *samples, size_t top);

/* ---- notes.c: what they add up to, and what is missing ------------------------------------- */

void jlt_samples_say_total(const jlt_samples *samples, jlt_printer *printer);
void jlt_samples_note_gaps(const jlt_samples *samples, jlt_printer *printer);

/* Says once if lines are not where perf's own tools would show them. */
void jlt_samples_note_shift(const jlt_samples *samples, jlt_printer *printer);

/* ---- listing.c: disassembly of the top symbols that have code ------------------------------ */

typedef struct jlt_listing_options {
    size_t top;
    const char *match;       /* if set, a part of the names to show */
    bool whole;              /* text keeps long runs of instructions that have no samples */
    jlt_plugin_loader *load; /* called only if there is code to disassemble */
} jlt_listing_options;

void jlt_listing_print(const jlt_samples *samples, jlt_listing_options options,
                       jlt_printer *printer);
jlt_grid *jlt_instructions_grid(const jlt_samples *samples, jlt_listing_options options,
                                jlt_printer *printer);

/* ---- payoff.c: compile time beside run time, for samples that are timed -------------------- */

jlt_grid *jlt_payoff_grid(const jlt_samples *samples, const jlt_snapshot *compiles, size_t top);

/* That table, then the instances that cost more to compile than they ran, and their sums. */
void jlt_payoff_print(const jlt_samples *samples, const jlt_snapshot *compiles, size_t top,
                      jlt_printer *printer);

/* ---- call_graph.c -------------------------------------------------------------------------- */

/* For Graphviz. Unless `all`, it leaves out symbols that are in under 0.5% of the chains. */
void jlt_call_graph_write(const jlt_samples *samples, bool all, FILE *out);

#endif
