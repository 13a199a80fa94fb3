#include "analysis/report/history.h"

#include "analysis/runs.h"

typedef struct historian {
    jlt_history *histories;
    const jlt_run *run;
    bool has_recompile_spans; /* which hold the time of each compile of invalidated code */
} historian;

static void add(const jlt_profile_compile *compile, void *context) {
    const historian *h = context;
    jlt_history *history = &h->histories[compile->subject];
    if (compile->has_ir_size)
        history->ir_size +=
            compile->ir_before > compile->ir_after ? compile->ir_before : compile->ir_after;
    if (compile->has_cause && !history->has_cause) {
        history->has_cause = true;
        history->reason = compile->reason;
        history->trigger = compile->trigger;
        history->file = compile->file;
        history->line = compile->line;
    }
    if (compile->reason == JLT_REASON_PRECOMPILE) { /* for another process to use */
        history->compiles++;
        return;
    }
    bool invalidated = compile->reason == JLT_REASON_INVALIDATED;
    if (compile->subject && (invalidated || history->last_run == h->run)) {
        history->recompiles++;
        if (compile->timed && !(invalidated && h->has_recompile_spans))
            history->recompile_ns += compile->duration;
        history->last_reason = compile->reason;
        history->last_detail = compile->detail;
    }
    history->compiles++;
    history->last_run = h->run;
}

static jlt_zone recompile_zone(const jlt_dataset *dataset) {
    const jlt_name_set *zones = &dataset->names.of[JLT_ZONES];
    jlt_zone zone = jlt_name_count(zones);
    while (zone && jlt_name_compare(jlt_name_get(zones, zone),
                                    &(jlt_name){.parts = {"COMPILE", JLT_ZONE_RECOMPILE, ""}}))
        zone--;
    return zone;
}

/* An instance that is only ever inlined is inferred again, and has no compile. */
static void add_recompile_spans(jlt_history *histories, const jlt_dataset *dataset, jlt_zone zone) {
    JLT_EACH_SUBJECT(&dataset->figures.table, each) {
        JLT_EACH_CELL(each, cell) {
            if (cell->zone != zone)
                continue;
            jlt_row row;
            jlt_cell_read(cell, &row, NULL);
            jlt_history *history = &histories[each->subject];
            history->recompile_ns += row.total_ns;
            if (!history->recompiles) {
                history->recompiles = 1;
                history->last_reason = JLT_REASON_INVALIDATED;
                history->last_detail = "";
            }
        }
    }
}

jlt_history *jlt_histories(const jlt_dataset *dataset) {
    size_t limit = (size_t)jlt_name_count(&dataset->names.of[JLT_SUBJECTS]) + 1;
    jlt_zone recompile = recompile_zone(dataset);
    historian h = {calloc(limit, sizeof *h.histories), dataset->runs, false};
    for (; h.histories && h.run < dataset->runs + dataset->run_count; h.run++) {
        h.has_recompile_spans = recompile && jlt_run_fact(h.run, JLT_FACT_JULIA);
        if (!jlt_compiles_each(&h.run->profile.compiles, add, &h)) {
            free(h.histories);
            return NULL;
        }
    }
    if (h.histories && recompile && !jlt_dataset_find(dataset, JLT_INPUT_CSV))
        add_recompile_spans(h.histories, dataset, recompile);
    return h.histories;
}

const char *jlt_reason_text(jlt_reason reason) {
    static const char *const texts[] = {[JLT_REASON_UNKNOWN] = "unknown",
                                        [JLT_REASON_FIRST_CALL] = "first call",
                                        [JLT_REASON_DISPATCH] = "run-time dispatch",
                                        [JLT_REASON_INVALIDATED] = "invalidated",
                                        [JLT_REASON_PRECOMPILE] = "precompile"};
    return texts[reason];
}
