/* The files from -ftime-trace that a recording holds. */
#include "analysis/gaps.h"
#include "analysis/import/file.h"
#include "analysis/import/steps.h"
#include "analysis/runs.h"
#include "profile/steps.h"

#include <sys/stat.h>

/* By pid, the dates between which a compiler with that id was timed live. */
typedef struct lifetime {
    uint64_t began, ended;
} lifetime;

static bool list_compilers(const jlt_dataset *dataset, size_t first, jlt_map *compilers) {
    for (const jlt_run *run = dataset->runs + first; run < dataset->runs + dataset->run_count;
         run++) {
        const jlt_profile_process *process = &run->profile.process;
        if (!jlt_run_fact(run, JLT_FACT_COMPILER))
            continue;
        lifetime *life = jlt_map_at(compilers, &process->pid, sizeof process->pid, sizeof *life);
        if (!life)
            return false;
        life->began = life->began && life->began < process->began ? life->began : process->began;
        life->ended = life->ended > process->last_seen ? life->ended : process->last_seen;
    }
    return true;
}

static bool was_timed_live(const jlt_map *compilers, const jlt_stored_trace *trace) {
    enum { SLACK_NS = 1000 * 1000 * 1000 };
    const lifetime *life = jlt_map_find(compilers, &trace->pid, sizeof trace->pid);
    return life && life->began <= trace->date + SLACK_NS && trace->date <= life->ended + SLACK_NS;
}

/*
 * The file itself may be an input too, as when a folder holds both it and the recording. False if
 * it has been read; from now on it counts as read.
 */
static bool claim_original(jlt_dataset *dataset, const jlt_stored_trace *trace) {
    struct stat info;
    if (stat(trace->path, &info) != 0 ||
        (uint64_t)info.st_mtim.tv_sec * 1000000000 + (uint64_t)info.st_mtim.tv_nsec != trace->date)
        return true;
    return jlt_import_claim(dataset, &info);
}

/* A trace that cannot be read does not cost the recording the rest. */
static bool add_trace(jlt_input *recording, const jlt_stored_trace *trace) {
    jlt_dataset *dataset = recording->dataset;
    jlt_input input = {.dataset = dataset, .path = trace->path, .table = &dataset->figures.table};
    if (!jlt_input_add_run(&input))
        return false;
    recording->run = input.run;
    input.run->kind = JLT_INPUT_TRACE;
    if (!(input.file = jlt_scratch_file()))
        jlt_input_fail(&input, "no temporary file (see TMPDIR): %s", strerror(errno));
    else if (!jlt_trace_unpack(recording->file, trace, input.file) ||
             fseeko(input.file, 0, SEEK_SET) != 0)
        jlt_input_fail(&input, "cannot copy it to a temporary file (see TMPDIR)");
    else
        jlt_import_trace(&input);
    if (input.file)
        fclose(input.file);
    return !input.failed || jlt_gaps_add(dataset, recording->path, true, "the trace %s: %s",
                                         trace->path, dataset->error);
}

bool jlt_import_stored_traces(jlt_input *input, size_t first, const jlt_buffer *traces) {
    if (!traces->size || !input->dataset->runs[first].in_build)
        return true;
    jlt_map compilers = {0};
    bool whole = list_compilers(input->dataset, first, &compilers);
    for (size_t i = 0; whole && i < JLT_ITEM_COUNT(*traces, jlt_stored_trace); i++) {
        const jlt_stored_trace *trace = &JLT_ITEMS(*traces, const jlt_stored_trace)[i];
        if (claim_original(input->dataset, trace) && !was_timed_live(&compilers, trace))
            whole = add_trace(input, trace);
    }
    jlt_map_clear(&compilers);
    return whole;
}
