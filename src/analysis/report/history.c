#include "analysis/report/history.h"

typedef struct historian {
    jlt_history *histories;
    const jlt_run *run;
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
    }
    if (compile->subject &&
        (compile->reason == JLT_REASON_INVALIDATED || history->last_run == h->run)) {
        history->recompiles++;
        history->recompile_ns += compile->timed ? compile->duration : 0;
        history->last_reason = compile->reason;
        history->last_detail = compile->detail;
    }
    history->compiles++;
    history->last_run = h->run;
}

jlt_history *jlt_histories(const jlt_dataset *dataset) {
    size_t limit = (size_t)jlt_name_count(&dataset->names.of[JLT_SUBJECTS]) + 1;
    historian h = {calloc(limit, sizeof *h.histories), dataset->runs};
    for (; h.histories && h.run < dataset->runs + dataset->run_count; h.run++) {
        if (!jlt_compiles_each(&h.run->profile.compiles, add, &h)) {
            free(h.histories);
            return NULL;
        }
    }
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
