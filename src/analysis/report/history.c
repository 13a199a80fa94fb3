#include "analysis/report/history.h"

static void add(jlt_history *history, const jlt_run *run, const jlt_profile_compile *compile) {
    if (compile->has_ir_size)
        history->ir_size +=
            compile->ir_before > compile->ir_after ? compile->ir_before : compile->ir_after;
    if (compile->has_cause && !history->cause)
        history->cause = compile;
    if (run->kind == JLT_INPUT_PROFILE && compile->subject &&
        (compile->reason == JLT_REASON_INVALIDATED || history->last_run == run)) {
        history->recompiles++;
        history->recompile_ns += compile->timed ? compile->duration : 0;
        history->last_recompile = compile;
    }
    history->compiles++;
    history->last_run = run;
}

jlt_history *jlt_histories(const jlt_dataset *dataset) {
    size_t limit = (size_t)jlt_name_count(&dataset->names.of[JLT_SUBJECTS]) + 1;
    jlt_history *histories = calloc(limit, sizeof *histories);
    for (size_t r = 0; histories && r < dataset->run_count; r++) {
        const jlt_run *run = &dataset->runs[r];
        for (size_t i = 0; i < run->profile.compile_count; i++)
            add(&histories[run->profile.compiles[i].subject], run, &run->profile.compiles[i]);
    }
    return histories;
}

const char *jlt_reason_text(jlt_reason reason) {
    static const char *const texts[] = {[JLT_REASON_UNKNOWN] = "unknown",
                                        [JLT_REASON_FIRST_CALL] = "first call",
                                        [JLT_REASON_DISPATCH] = "run-time dispatch",
                                        [JLT_REASON_INVALIDATED] = "invalidated",
                                        [JLT_REASON_PRECOMPILE] = "precompile"};
    return texts[reason];
}
