#include "analysis/runs.h"

#include "analysis/text_table.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

void jlt_runs_print_caveats(const jlt_dataset *dataset, FILE *out) {
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++) {
        const jlt_profile *profile = &run->profile;
        if (profile->state == JLT_PROFILE_LIVE)
            fprintf(out, "jlt: %s: process %" PRIu64 " is still running\n", run->path,
                    profile->pid);
        else if (profile->cut_at)
            fprintf(out, "jlt: %s: cut short; read up to offset %" PRIu64 "\n", run->path,
                    profile->cut_at);
        else if (profile->state == JLT_PROFILE_UNFINISHED)
            fprintf(out, "jlt: %s: unfinished: its process died, or the file was cut short\n",
                    run->path);
        if (profile->dropped)
            fprintf(out, "jlt: %s: the recorder dropped %" PRIu64 " timings\n", run->path,
                    profile->dropped);
    }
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
