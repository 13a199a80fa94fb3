/* Makes a run of each process in a profile. */
#include "analysis/gaps.h"
#include "analysis/import/input.h"
#include "analysis/import/steps.h"

#include <string.h>

typedef struct importer {
    jlt_input *input;
    bool has_process;
} importer;

static uint64_t sum_self_times(const jlt_table *table) {
    uint64_t ns = 0;
    JLT_EACH_SUBJECT(table, each) {
        JLT_EACH_CELL(each, cell) {
            jlt_row row;
            jlt_cell_read(cell, &row, NULL);
            ns += row.self_ns;
        }
    }
    return ns;
}

static bool end_process(jlt_input *input) {
    input->run->self_ns = sum_self_times(input->table);
    bool absorbed = jlt_table_absorb(&input->dataset->figures.table, input->table);
    jlt_table_clear(input->table);
    return absorbed;
}

/* The input comes with a first run. */
static jlt_run *next_run(importer *i) {
    jlt_input *input = i->input;
    if (i->has_process && !(end_process(input) && jlt_input_add_run(input)))
        return NULL;
    i->has_process = true;
    return input->run;
}

static jlt_profile *next_process(void *owner) {
    jlt_run *run = next_run(owner);
    if (run)
        run->recorded = true;
    return run ? &run->profile : NULL;
}

/* After an exec, the last program with its id is the one that ended. */
static bool add_command(importer *i, size_t first, const jlt_profile_process *command) {
    jlt_dataset *dataset = i->input->dataset;
    jlt_run *last = NULL;
    for (jlt_run *run = dataset->runs + first; run < dataset->runs + dataset->run_count; run++)
        if (run->recorded && run->profile.process.pid == command->pid &&
            (!last || run->profile.start_date >= last->profile.start_date))
            last = run;
    if (last) {
        jlt_profile_update(&last->profile, command);
        last->is_command = true;
        return true;
    }
    if (!(last = next_run(i)))
        return false;
    last->is_command = true;
    last->profile.process = *command;
    last->profile.state = command->has_status ? JLT_PROFILE_FINISHED : JLT_PROFILE_UNFINISHED;
    return true;
}

static bool add_the_rest(importer *i, size_t first, const jlt_profile_extras *extras) {
    jlt_dataset *dataset = i->input->dataset;
    const jlt_profile_process *commands = (const jlt_profile_process *)extras->commands.data;
    bool whole = true, has_host = i->has_process;
    for (size_t c = 0; whole && c < extras->commands.size / sizeof *commands; c++)
        whole = add_command(i, first, &commands[c]);
    for (jlt_run *run = dataset->runs + first; run < dataset->runs + dataset->run_count; run++)
        if (extras->live && !run->recorded && !run->profile.process.has_status)
            run->profile.state = JLT_PROFILE_LIVE;
    whole = whole && end_process(i->input) && jlt_import_steps(i->input, first, extras);
    const char *path = i->input->path;
    const jlt_notice *notices = (const jlt_notice *)extras->notices.data;
    if (extras->live)
        whole = whole && jlt_gaps_add(dataset, path, true, "the command is still running");
    for (size_t n = 0; whole && n < extras->notices.size / sizeof *notices; n++)
        whole = jlt_gaps_add(dataset, path, notices[n].is_loss, "%s", notices[n].text);
    if (!has_host && !dataset->runs[first].in_build && !extras->repeats && !extras->live &&
        !extras->notices.size)
        whole =
            whole && jlt_gaps_add(dataset, path, false,
                                  "no process of the command was Julia or a host of libjl_timing");
    return whole && jlt_gaps_add_runs(dataset, first, extras) &&
           jlt_import_stored_traces(i->input, first, &extras->traces);
}

bool jlt_import_profile(jlt_input *input, const char *path) {
    jlt_dataset *dataset = input->dataset;
    size_t first = dataset->run_count - 1;
    importer i = {.input = input};
    jlt_profile_sink sink = {&dataset->names,
                             input->table,
                             next_process,
                             &i,
                             dataset->span,
                             dataset->span_context,
                             jlt_dataset_files_read(dataset)};
    jlt_profile_extras extras;
    if (!jlt_profile_read(input->file, path, &sink, &extras))
        jlt_input_fail(input, "%s", extras.error);
    else if (!add_the_rest(&i, first, &extras))
        jlt_input_out_of_memory(input);
    input->repeated = extras.repeats && !i.has_process;
    jlt_profile_extras_free(&extras);
    return !input->failed;
}
