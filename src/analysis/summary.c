#include "analysis/summary.h"

#include "analysis/report/page.h"
#include "analysis/report/rankings.h"
#include "analysis/text_table.h"

#include <errno.h>
#include <string.h>

enum { NAMED, MODULES, COLLECTIONS, UNATTRIBUTED, OURS, ACCOUNTS };

static bool add_to_account(const jlt_row *row, void *context) {
    uint64_t *ns = context;
    if (strcmp(row->subsystem, "GC") == 0)
        ns[COLLECTIONS] += strcmp(row->zone, "during compile") == 0 ? row->self_ns : 0;
    else if (strcmp(row->subsystem, "UNATTRIBUTED") == 0)
        ns[UNATTRIBUTED] += row->self_ns;
    else if (strcmp(row->subsystem, "OVERHEAD") == 0)
        ns[OURS] += row->self_ns;
    else if (jlt_is_module(row->instance))
        ns[MODULES] += row->self_ns;
    else if (*row->instance && !jlt_is_bookkeeping(row->instance) && !jlt_is_header(row->instance))
        ns[NAMED] += row->self_ns;
    return true;
}

int jlt_summary_print_accounts(const jlt_snapshot *snapshot, FILE *out) {
    static const char *const labels[ACCOUNTS] = {"in instances", "in whole modules",
                                                 "in collections", "unattributed", "in jl_timing"};
    int64_t counted = jlt_snapshot_counter(snapshot, "Julia's compile total (ns)");
    if (counted <= 0)
        return 0;
    uint64_t total = (uint64_t)counted, ns[ACCOUNTS] = {0};
    if (jlt_snapshot_each(snapshot, JLT_BY_CELL, add_to_account, ns) != 0)
        return ENOMEM;
    bool comparable = ns[NAMED] + ns[MODULES] <= total;
    for (int i = 0; i < ACCOUNTS; i++)
        comparable &= ns[i] <= total;
    fprintf(out, "\nJulia's own compile total is %s%s\n", jlt_figure_time(total).text,
            comparable ? ":"
                       : ", less than was timed, so these are times and not shares.\n"
                         "The two are not comparable with several threads, package images or an "
                         "interrupted compile:");
    for (int i = 0; i < ACCOUNTS; i++)
        if (i != MODULES || ns[i])
            fprintf(out, "%s%s %s", i ? ", " : "  ",
                    (comparable ? jlt_figure_share(ns[i], total) : jlt_figure_time(ns[i])).text,
                    labels[i]);
    fputc('\n', out);
    return 0;
}

static bool find_work(const jlt_row *row, void *context) {
    bool *empty = context;
    *empty = jlt_is_bookkeeping(row->instance);
    return *empty;
}

bool jlt_summary_is_empty(const jlt_snapshot *snapshot) {
    bool empty = true;
    return jlt_snapshot_each(snapshot, JLT_BY_INSTANCE, find_work, &empty) == 0 && empty;
}

int jlt_summary_print(const jlt_snapshot *snapshot, FILE *out) {
    return jlt_summary_print_merged(snapshot, 0, out);
}

static bool has_families(const jlt_survey *survey) {
    return survey->by[JLT_BY_METHOD].count < survey->by[JLT_BY_INSTANCE].count;
}

int jlt_summary_print_merged(const jlt_snapshot *snapshot, size_t processes, FILE *out) {
    static const jlt_group sections[] = {JLT_BY_SUBSYSTEM, JLT_BY_METHOD, JLT_BY_INSTANCE,
                                         JLT_BY_PASS, JLT_BY_CELL};
    jlt_survey survey = {.snapshot = snapshot};
    jlt_page page = {.out = out, .failed = !jlt_survey_take(&survey)};
    if (!page.failed)
        fprintf(out, "\njl_timing: %s in timed blocks%s%s\n", jlt_figure_time(survey.whole_ns).text,
                processes ? ", from " : "",
                processes ? jlt_phrase_count(processes, "process").text : "");
    for (size_t i = 0; !page.failed && i < sizeof sections / sizeof *sections; i++) {
        jlt_ranking_options table = {.by = sections[i],
                                     .top = sections[i] == JLT_BY_SUBSYSTEM ? 12 : 5,
                                     .focused = true,
                                     .whole_ns = survey.whole_ns};
        if (table.by != JLT_BY_METHOD || has_families(&survey))
            jlt_page_table(&page, NULL, jlt_ranking_grid(&survey, survey.by[table.by], &table));
    }
    jlt_survey_clear(&survey);
    return page.failed ? ENOMEM : jlt_summary_print_accounts(snapshot, out);
}
