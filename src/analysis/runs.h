/* What profiles say beside their sums. */
#ifndef JLT_RUNS_H
#define JLT_RUNS_H

#include "analysis/dataset.h"

/* "jlt: PATH: MESSAGE", with control characters as escapes. */
void jlt_runs_print_about(const char *path, FILE *out, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A line for each thing that the inputs lack, and for files left out. */
void jlt_runs_print_caveats(const jlt_dataset *dataset, FILE *out);

/* Its first value for the key, or NULL. */
const char *jlt_run_fact(const jlt_run *run, const char *key);
bool jlt_runs_have_fact(const jlt_dataset *dataset, const char *key);

/* Facts with the key "note" are sentences for the user. Each distinct one is printed once. */
void jlt_runs_print_notes(const jlt_dataset *dataset, FILE *out);

/* The other facts, for each process. */
void jlt_runs_print_facts(const jlt_dataset *dataset, FILE *out);
void jlt_runs_print_counters(const jlt_dataset *dataset, FILE *out);

#endif
