#include "analysis/summary.h"

#include "analysis/report/printer.h"
#include "analysis/report/rankings.h"
#include "analysis/text_table.h"

#include <errno.h>
#include <string.h>

enum { NAMED, MODULES, COLLECTIONS, WAITING, UNATTRIBUTED, ACCOUNTS };

/* These return ACCOUNTS for time that is in none. */
static int account_of_subject(const jlt_name *subject) {
    return subject->kind == JLT_SUBJECT_MODULE     ? MODULES
           : subject->kind == JLT_SUBJECT_INSTANCE ? NAMED
                                                   : ACCOUNTS;
}

static int account_of_zone(const jlt_name *zone, int otherwise) {
    if (strcmp(zone->zone.subsystem, JLT_SUBSYSTEM_GC) == 0)
        return strcmp(zone->zone.name, JLT_ZONE_GC_IN_COMPILE) == 0 ? COLLECTIONS : ACCOUNTS;
    if (strcmp(zone->zone.subsystem, JLT_SUBSYSTEM_UNATTRIBUTED) == 0)
        return UNATTRIBUTED;
    if (jlt_zone_is_waiting(zone))
        return strcmp(zone->zone.name, JLT_ZONE_IDLE) == 0 ? ACCOUNTS : WAITING;
    return otherwise;
}

static void add_up_accounts(const jlt_snapshot *snapshot, uint64_t ns[ACCOUNTS + 1]) {
    const jlt_name_set *names = snapshot->names->of;
    JLT_EACH_SUBJECT(&snapshot->table, each) {
        int account = account_of_subject(jlt_name_get(&names[JLT_SUBJECTS], each->subject));
        JLT_EACH_CELL(each, cell) {
            jlt_row row;
            jlt_cell_read(cell, &row, NULL);
            ns[account_of_zone(jlt_name_get(&names[JLT_ZONES], cell->zone), account)] +=
                row.self_ns;
        }
    }
}

void jlt_summary_print_accounts(const jlt_snapshot *snapshot, FILE *out) {
    static const char *const labels[ACCOUNTS] = {"in instances", "in whole modules",
                                                 "in collections", "waiting for other threads",
                                                 "unattributed"};
    int64_t counted = jlt_snapshot_counter(snapshot, JLT_COUNTER_JULIA_COMPILE_NS);
    if (counted <= 0)
        return;
    uint64_t total = (uint64_t)counted, ns[ACCOUNTS + 1] = {0};
    add_up_accounts(snapshot, ns);
    uint64_t timed = 0;
    for (int i = 0; i < ACCOUNTS; i++)
        timed += ns[i];
    /* Our spans start a little before Julia's own. */
    bool comparable = timed <= total + total / 20;
    uint64_t whole = timed > total ? timed : total;
    jlt_printer printer = {.out = out};
    jlt_printer_gap(&printer);
    jlt_printer_say(&printer, "", "Julia's own compile total is %s%s", jlt_figure_time(total).text,
                    comparable
                        ? ":"
                        : ", less than was timed, so these are times and not shares. The two "
                          "are not comparable with several threads, package images or an "
                          "interrupted compile:");
    char list[ACCOUNTS * sizeof(jlt_phrase)] = "";
    for (int i = 0; i < ACCOUNTS; i++)
        if ((i != MODULES && i != WAITING) || ns[i])
            snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s %s", i ? ", " : "",
                     (comparable ? jlt_figure_share(ns[i], whole) : jlt_figure_time(ns[i])).text,
                     labels[i]);
    jlt_printer_say(&printer, "  ", "%s", list);
}

bool jlt_summary_is_empty(const jlt_snapshot *snapshot) {
    JLT_EACH_SUBJECT(&snapshot->table, each) {
        if (jlt_name_get(&snapshot->names->of[JLT_SUBJECTS], each->subject)->kind !=
            JLT_SUBJECT_OTHER)
            return false;
    }
    return true;
}

int jlt_summary_print(const jlt_snapshot *snapshot, FILE *out) {
    return jlt_summary_print_merged(snapshot, 0, out);
}

static bool has_families(const jlt_rollup *rollup) {
    return rollup->by[JLT_BY_METHOD].count < rollup->by[JLT_BY_INSTANCE].count;
}

int jlt_summary_print_merged(const jlt_snapshot *snapshot, size_t processes, FILE *out) {
    jlt_rollup rollup = {.snapshot = snapshot};
    int error =
        jlt_rollup_take(&rollup) ? jlt_summary_print_rollup(&rollup, processes, out) : ENOMEM;
    jlt_rollup_clear(&rollup);
    return error;
}

int jlt_summary_print_rollup(const jlt_rollup *rollup, size_t processes, FILE *out) {
    static const jlt_group sections[] = {JLT_BY_SUBSYSTEM, JLT_BY_METHOD, JLT_BY_INSTANCE,
                                         JLT_BY_PASS, JLT_BY_CELL};
    jlt_printer printer = {.out = out};
    fprintf(out, "\njl_timing: %s in timed blocks%s%s\n", jlt_figure_time(rollup->whole_ns).text,
            processes ? ", from " : "",
            processes ? jlt_phrase_count(processes, "process").text : "");
    for (size_t i = 0; !printer.failed && i < sizeof sections / sizeof *sections; i++) {
        jlt_ranking_options table = {.by = sections[i],
                                     .top = sections[i] == JLT_BY_SUBSYSTEM ? 12 : 5,
                                     .focused = true,
                                     .whole_ns = rollup->whole_ns};
        if (table.by != JLT_BY_METHOD || has_families(rollup))
            jlt_printer_table(&printer, NULL,
                              jlt_ranking_grid(rollup, rollup->by[table.by], &table));
    }
    if (printer.failed)
        return ENOMEM;
    jlt_summary_print_accounts(rollup->snapshot, out);
    return 0;
}
