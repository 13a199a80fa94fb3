#include "analysis/runs.h"

#include "analysis/text_table.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>

void jlt_runs_print_about(const char *path, FILE *out, const char *format, ...) {
    char text[512];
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

static void print_state(const jlt_run *run, FILE *out) {
    const jlt_profile *profile = &run->profile;
    if (profile->state == JLT_PROFILE_LIVE)
        jlt_runs_print_about(run->path, out, "process %" PRIu64 " is still running", profile->pid);
    else if (profile->cut_at)
        jlt_runs_print_about(run->path, out, "cut short; read up to offset %" PRIu64,
                             profile->cut_at);
    else if (profile->state == JLT_PROFILE_UNFINISHED)
        jlt_runs_print_about(run->path, out,
                             "unfinished: its process died, or the file was cut short");
    if (profile->dropped)
        jlt_runs_print_about(run->path, out, "the recorder dropped %" PRIu64 " timings",
                             profile->dropped);
}

void jlt_runs_print_caveats(const jlt_dataset *dataset, FILE *out) {
    bool has_spans =
        jlt_dataset_find(dataset, JLT_INPUT_PROFILE) || jlt_dataset_find(dataset, JLT_INPUT_TRACE);
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++) {
        print_state(run, out);
        if (has_spans && jlt_dataset_is_repeat(dataset, run))
            jlt_runs_print_about(run->path, out, "repeats other inputs, whose time counts twice");
        else if (has_spans && run->kind == JLT_INPUT_CSV && run->found_in_folder)
            jlt_runs_print_about(run->path, out,
                                 "merged as a run of its own: it equals no profile or trace");
    }
    print_skipped(&dataset->foreign, "file that is no clang trace or timing CSV",
                  "files that are no clang traces or timing CSVs", out);
    print_skipped(&dataset->repeated, "file that repeats another input",
                  "files that repeat other inputs", out);
}

bool jlt_runs_have_fact(const jlt_dataset *dataset, const char *key) {
    const jlt_name_set *facts = &dataset->names.of[JLT_FACTS];
    for (uint32_t id = 1; id <= jlt_name_count(facts); id++)
        if (strcmp(jlt_name_get(facts, id)->fact.key, key) == 0)
            return true;
    return false;
}

static bool is_note(const jlt_name *fact) {
    return strcmp(fact->fact.key, "note") == 0;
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
        jlt_text_print(run->path, width, out);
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

static void print_open_block(const jlt_dataset *dataset, const jlt_profile *profile,
                             const jlt_open_block *block, FILE *out) {
    const jlt_name *zone = jlt_name_get(&dataset->names.of[JLT_ZONES], block->zone);
    const jlt_name *subject = jlt_name_get(&dataset->names.of[JLT_SUBJECTS], block->subject);
    uint64_t age = profile->end > block->start ? profile->end - block->start : 0;
    int left = jlt_text_width(out) - fprintf(out, "  %9s %8" PRIu64 " %8" PRIu32 "  %*s",
                                             jlt_figure_time(age).text, profile->pid, block->thread,
                                             block->depth < 8 ? (int)block->depth : 8, "");
    left -= jlt_text_print(zone->zone.name, left / 2, out);
    if (block->subject) {
        left -= fprintf(out, " on ");
        jlt_text_print(subject->subject.instance, left, out);
    }
    fputc('\n', out);
}

void jlt_runs_print_open_blocks(const jlt_dataset *dataset, FILE *out) {
    bool first = true;
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++) {
        for (size_t i = 0; i < run->profile.open_block_count; i++, first = false) {
            if (first)
                fprintf(out, "\n  %9s %8s %8s  Blocks still open\n", "at least", "process",
                        "thread");
            print_open_block(dataset, &run->profile, &run->profile.open_blocks[i], out);
        }
    }
}
