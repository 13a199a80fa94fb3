#include "analysis/runs.h"

#include "analysis/gaps.h"
#include "analysis/text_table.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>

void jlt_runs_print_about(const char *path, FILE *out, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fputs("jlt: ", out);
    jlt_text_print(path, INT_MAX, out);
    fputs(": ", out);
    jlt_text_print(text, INT_MAX, out);
    fputc('\n', out);
}

static void print_skipped(const jlt_skipped *skipped, const char *one, const char *several,
                          FILE *out) {
    if (!skipped->count)
        return;
    fprintf(out, "jlt: skipped %zu %s: ", skipped->count, skipped->count == 1 ? one : several);
    jlt_text_print(skipped->first, INT_MAX, out);
    fputs(skipped->count == 1 ? "\n" : ", ...\n", out);
}

static void print_gaps(const jlt_dataset *dataset, FILE *out) {
    enum { MOST_LINES = 10 };
    size_t count, shown = 0;
    const jlt_gap *gaps = jlt_gaps_list(dataset, &count);
    for (int losses = 1; losses >= 0; losses--)
        for (size_t i = 0; i < count; i++)
            if (gaps[i].is_loss == losses && shown++ < MOST_LINES)
                jlt_runs_print_about(gaps[i].path, out, "%s", gaps[i].text);
    if (count > MOST_LINES)
        fprintf(out, "jlt: and %zu more; the table 'missing' of jlt query has every loss\n",
                count - MOST_LINES);
}

void jlt_runs_print_caveats(const jlt_dataset *dataset, FILE *out) {
    print_gaps(dataset, out);
    bool has_spans =
        jlt_dataset_find(dataset, JLT_INPUT_PROFILE) || jlt_dataset_find(dataset, JLT_INPUT_TRACE);
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++)
        if (has_spans && run->kind == JLT_INPUT_CSV && run->found_in_folder)
            jlt_runs_print_about(run->path, out,
                                 "merged as a run of its own: it equals no profile or trace");
    print_skipped(&dataset->skipped[JLT_SKIP_FOREIGN], "file that is no clang trace or timing CSV",
                  "files that are no clang traces or timing CSVs", out);
    print_skipped(&dataset->skipped[JLT_SKIP_REPEAT], "file that repeats another input",
                  "files that repeat other inputs", out);
    print_skipped(&dataset->skipped[JLT_SKIP_LEFTOVER], "file that an earlier run left",
                  "files that an earlier run left", out);
}

const char *jlt_run_fact(const jlt_run *run, const char *key) {
    for (size_t i = 0; i < run->profile.fact_count; i++)
        if (strcmp(run->profile.facts[i]->fact.key, key) == 0)
            return run->profile.facts[i]->fact.value;
    return NULL;
}

bool jlt_runs_have_fact(const jlt_dataset *dataset, const char *key) {
    const jlt_name_set *facts = &dataset->names.of[JLT_FACTS];
    for (uint32_t id = 1; id <= jlt_name_count(facts); id++)
        if (strcmp(jlt_name_get(facts, id)->fact.key, key) == 0)
            return true;
    return false;
}

static bool is_note(const jlt_name *fact) {
    return strcmp(fact->fact.key, JLT_FACT_NOTE) == 0;
}

void jlt_runs_print_notes(const jlt_dataset *dataset, FILE *out) {
    const jlt_name_set *facts = &dataset->names.of[JLT_FACTS];
    for (uint32_t id = 1, printed = 0; id <= jlt_name_count(facts); id++) {
        if (!is_note(jlt_name_get(facts, id)))
            continue;
        fputs(printed++ ? "Note: " : "\nNote: ", out);
        jlt_text_print(jlt_name_get(facts, id)->fact.value, INT_MAX, out);
        fputc('\n', out);
    }
}

void jlt_runs_print_facts(const jlt_dataset *dataset, FILE *out) {
    int width = jlt_text_width(out);
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++) {
        if (!run->profile.fact_count)
            continue;
        jlt_text_print(run->path, width - 20, out);
        if (dataset->run_count > dataset->file_count)
            fprintf(out, ", process %" PRIu64, run->profile.process.pid);
        fputc('\n', out);
        for (size_t i = 0; i < run->profile.fact_count; i++) {
            if (is_note(run->profile.facts[i]))
                continue;
            int used =
                fprintf(out, "  ") + jlt_text_print(run->profile.facts[i]->fact.key, 20, out);
            used += fprintf(out, ": ");
            jlt_text_print(run->profile.facts[i]->fact.value, width - used, out);
            fputc('\n', out);
        }
    }
}

void jlt_runs_print_counters(const jlt_dataset *dataset, FILE *out) {
    const jlt_name_set *counters = &dataset->names.of[JLT_COUNTERS];
    if (jlt_name_count(counters))
        fprintf(out, "\n  %27s  Counters\n", "sum");
    for (jlt_counter id = 1; id <= jlt_name_count(counters); id++) {
        int used = fprintf(out, "  %27" PRId64 "  ",
                           (int64_t)jlt_tally_get(&dataset->figures.table.counters, id));
        jlt_text_print(jlt_name_get(counters, id)->counter, jlt_text_width(out) - used, out);
        fputc('\n', out);
    }
}
