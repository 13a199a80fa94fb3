#include "analysis/import/trace_reader.h"

bool jlt_trace_cannot_sort(jlt_input *input, int error) {
    return jlt_input_fail(input, "cannot sort its events in a temporary file (see TMPDIR): %s",
                          strerror(error));
}

static bool list_threads(const jlt_trace_reader *r) {
    jlt_profile *profile = &r->input->run->profile;
    const jlt_trace_thread *keys = JLT_ITEMS(r->threads, jlt_trace_thread);
    size_t count = JLT_ITEM_COUNT(r->threads, jlt_trace_thread);
    if (!(profile->threads = calloc(count + 1, sizeof *profile->threads)))
        return jlt_input_out_of_memory(r->input);
    for (uint32_t i = 0; i < count; i++)
        profile->threads[i] = (jlt_profile_thread){.id = i + 1, .os_id = keys[i].tid, .name = ""};
    profile->thread_count = count;
    profile->process.pid = count ? keys[0].pid : 0;
    return true;
}

void jlt_trace_state_free(jlt_trace_state *state) {
    if (!state)
        return;
    jlt_event_kinds_clear(&state->kinds);
    jlt_details_clear(&state->details);
    jlt_event_sorter_free(state->sorter);
    jlt_span_builder_free(state->spans);
    free(state);
}

static jlt_trace_state *start_trace(jlt_dataset *dataset) {
    if (!dataset->traces && !(dataset->traces = calloc(1, sizeof *dataset->traces)))
        return NULL;
    jlt_trace_state *state = dataset->traces;
    if (!state->sorter && !(state->sorter = jlt_event_sorter_create()))
        return NULL;
    state->serial++;
    return state;
}

bool jlt_import_trace(jlt_input *input) {
    jlt_trace_reader r = {.input = input, .state = start_trace(input->dataset)};
    if (!r.state)
        return jlt_input_out_of_memory(input);
    bool whole = jlt_trace_parse(&r) && list_threads(&r) && jlt_trace_add_spans(&r);
    jlt_event_sorter_clear(r.state->sorter);
    free(r.begun.data);
    free(r.threads.data);
    return whole;
}
