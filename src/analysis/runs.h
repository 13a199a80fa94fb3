/* What profiles say beside their sums. */
#ifndef JLT_RUNS_H
#define JLT_RUNS_H

#include "analysis/dataset.h"

/* A line for each profile whose figures are not those of a whole, finished run. */
void jlt_runs_print_caveats(const jlt_dataset *dataset, FILE *out);

bool jlt_runs_have_fact(const jlt_dataset *dataset, const char *key);

/* Facts with the key "note" are sentences for the user. Each distinct one is printed once. */
void jlt_runs_print_notes(const jlt_dataset *dataset, FILE *out);

/* The other facts, for each profile. */
void jlt_runs_print_facts(const jlt_dataset *dataset, FILE *out);
void jlt_runs_print_counters(const jlt_dataset *dataset, FILE *out);
void jlt_runs_print_open_blocks(const jlt_dataset *dataset, FILE *out);

#endif
