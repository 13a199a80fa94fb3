#include "analysis/import/steps.h"

#include "analysis/runs.h"

#include <fnmatch.h>

static bool is_build_tool(const jlt_profile_process *step) {
    char program[256];
    snprintf(program, sizeof program, "%.*s", (int)strcspn(step->short_command, " "),
             step->short_command);
    return fnmatch("@(make|gmake|ninja|cargo|ccache|cc1|cc1plus)", basename(program),
                   FNM_EXTMATCH) == 0;
}

/* The shells and helpers around Julia, or around a host of the library, are not what was asked. */
static bool is_build(const jlt_dataset *dataset, size_t first, const jlt_profile_extras *extras) {
    const jlt_buffer *steps = &extras->steps;
    const jlt_profile_process *all = JLT_ITEMS(*steps, const jlt_profile_process);
    size_t count = JLT_ITEM_COUNT(*steps, jlt_profile_process);
    bool has_host = extras->repeats, builds = extras->traces.size;
    for (const jlt_run *run = dataset->runs + first; run < dataset->runs + dataset->run_count;
         run++) {
        if (jlt_run_fact(run, JLT_FACT_JULIA))
            return false;
        has_host |= run->recorded;
        builds |= jlt_run_fact(run, JLT_FACT_COMPILER) != NULL;
    }
    for (size_t i = 0; i < count && !builds; i++)
        builds =
            count > 1 ? !has_host || is_build_tool(&all[i]) : !has_host && is_build_tool(&all[i]);
    return builds;
}

/* Ids are reused in a long build, so those with one id form a list. Indexes are 1 too high. */
typedef struct run_index {
    jlt_map last; /* by pid */
    size_t *earlier;
} run_index;

static jlt_run *find_run(jlt_dataset *dataset, const run_index *index,
                         const jlt_profile_process *step) {
    const size_t *last = jlt_map_find(&index->last, &step->pid, sizeof step->pid);
    for (size_t i = last ? *last : 0; i; i = index->earlier[i - 1]) {
        const jlt_profile_process *known = &dataset->runs[i - 1].profile.process;
        if (known->began <= step->last_seen &&
            (step->began <= known->last_seen || !known->last_seen))
            return &dataset->runs[i - 1];
    }
    return NULL;
}

/* A host's dates come from clock ticks and from polling, so the step's are closer. */
static void complete(jlt_profile_process *known, const jlt_profile_process *step) {
    known->core_wait_ns = step->core_wait_ns;
    if (step->usage.cpu_ns > known->usage.cpu_ns)
        known->usage.cpu_ns = step->usage.cpu_ns;
    if (step->usage.peak_bytes > known->usage.peak_bytes)
        known->usage.peak_bytes = step->usage.peak_bytes;
    if (step->seen_to_end && !known->has_status && !known->forked) {
        known->began = step->began;
        known->last_seen = step->last_seen;
        known->has_status = step->has_status;
        known->status = step->status;
    }
}

static bool add_step(jlt_input *input, const jlt_profile_process *step) {
    if (!jlt_input_add_run(input))
        return false;
    input->run->is_step = true;
    input->run->profile.process = *step;
    input->run->profile.state = step->seen_to_end ? JLT_PROFILE_FINISHED : JLT_PROFILE_UNFINISHED;
    return true;
}

bool jlt_import_steps(jlt_input *input, size_t first, const jlt_profile_extras *extras) {
    const jlt_buffer *steps = &extras->steps;
    jlt_dataset *dataset = input->dataset;
    if (!is_build(dataset, first, extras))
        return true;
    run_index index = {.earlier = calloc(dataset->run_count, sizeof(size_t))};
    bool whole = index.earlier;
    for (size_t i = first; whole && i < dataset->run_count; i++) {
        const uint64_t *pid = &dataset->runs[i].profile.process.pid;
        size_t *last = jlt_map_at(&index.last, pid, sizeof *pid, sizeof *last);
        if ((whole = last)) {
            index.earlier[i] = *last;
            *last = i + 1;
        }
    }
    for (size_t i = 0; whole && i < JLT_ITEM_COUNT(*steps, jlt_profile_process); i++) {
        const jlt_profile_process *step = &JLT_ITEMS(*steps, const jlt_profile_process)[i];
        jlt_run *run = find_run(dataset, &index, step);
        if (run)
            complete(&run->profile.process, step);
        else
            whole = add_step(input, step);
    }
    for (size_t i = first; i < dataset->run_count; i++)
        dataset->runs[i].in_build = true;
    jlt_map_clear(&index.last);
    free(index.earlier);
    return whole;
}
