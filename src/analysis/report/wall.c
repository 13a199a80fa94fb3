/*
 * Spans arrive as they end, each with its parents, which tells whose self time lies between one end
 * and the next. Neighbours of one phase merge into a stretch, so all passes of a compile make one.
 */
#include "analysis/report/wall.h"

#include "analysis/runs.h"

#include <string.h>

/* The life of a Julia is a stretch of JLT_PHASE_RUN, and that of any other command one of this. */
enum { OTHER_PROCESS = JLT_PHASES, KINDS_OF_STRETCH };

/* Times are dates. */
typedef struct stretch {
    uint64_t start, end;
    unsigned phase;
} stretch;

typedef struct process_state {
    jlt_buffer stretches;
    uint64_t exit_end;
} process_state;

struct jlt_wall {
    const jlt_dataset *dataset;
    void (*next)(const jlt_span *span, void *context);
    void *next_context;

    jlt_buffer zone_phases;  /* a byte for each zone from 1 */
    bool has_phases, failed; /* a Julia that has them times its start-up, or is a window */
    size_t runs_seen;
    jlt_buffer processes; /* process_state, by run */
    jlt_map ends;         /* of the last span, by run and thread */
    jlt_map loaded;       /* a set of a run's index followed by a package's subject name */
    size_t run;
    uint32_t thread;
    uint64_t *last_end;

    bool has_total;
    jlt_wall_time total;
};

static const jlt_name *zone_name(const jlt_wall *wall, jlt_zone zone) {
    return jlt_name_get(&wall->dataset->names.of[JLT_ZONES], zone);
}

static bool learn_zones(jlt_wall *wall) {
    while (!wall->zone_phases.failed &&
           wall->zone_phases.size < jlt_name_count(&wall->dataset->names.of[JLT_ZONES])) {
        uint8_t phase =
            (uint8_t)jlt_phase_of(zone_name(wall, (jlt_zone)wall->zone_phases.size + 1));
        wall->has_phases |= phase == JLT_PHASE_STARTUP;
        jlt_put_bytes(&wall->zone_phases, &phase, 1);
    }
    for (; wall->runs_seen < wall->dataset->run_count; wall->runs_seen++)
        if (jlt_run_fact(&wall->dataset->runs[wall->runs_seen], JLT_FACT_WINDOW))
            wall->has_phases = true;
    wall->failed |= wall->zone_phases.failed;
    return wall->has_phases && !wall->failed;
}

static jlt_phase phase_of(const jlt_wall *wall, jlt_zone zone) {
    return zone ? (jlt_phase)wall->zone_phases.data[zone - 1] : JLT_PHASE_OTHER_COMPILE;
}

static process_state *state_of(const jlt_wall *wall, size_t run) {
    return &JLT_ITEMS(wall->processes, process_state)[run];
}

static bool hold_all_runs(jlt_wall *wall) {
    while (!wall->processes.failed &&
           JLT_ITEM_COUNT(wall->processes, process_state) < wall->dataset->run_count)
        jlt_put_bytes(&wall->processes, &(process_state){0}, sizeof(process_state));
    return !(wall->failed |= wall->processes.failed);
}

static uint64_t date_of(const jlt_wall *wall, size_t run, uint64_t time) {
    const jlt_profile *profile = &wall->dataset->runs[run].profile;
    return profile->start_date + time - profile->start;
}

static void add_stretch(jlt_wall *wall, size_t run, stretch next) {
    jlt_buffer *all = &state_of(wall, run)->stretches;
    stretch *last = all->size ? (stretch *)(all->data + all->size) - 1 : NULL;
    if (next.end <= next.start)
        return;
    if (last && last->end == next.start && last->phase == next.phase)
        last->end = next.end;
    else
        jlt_put_bytes(all, &next, sizeof next);
    wall->failed |= all->failed;
}

static void add_work(jlt_wall *wall, size_t run, jlt_zone zone, uint64_t start, uint64_t end) {
    add_stretch(
        wall, run,
        (stretch){date_of(wall, run, start), date_of(wall, run, end), phase_of(wall, zone)});
}

static uint64_t *last_end_of(jlt_wall *wall, size_t run, uint32_t thread) {
    const uint64_t key[] = {run, thread};
    uint64_t *end = jlt_map_at(&wall->ends, key, sizeof key, sizeof *end);
    wall->failed |= !end;
    return end;
}

static jlt_buffer load_key(size_t run, const char *subject) {
    jlt_buffer key = {0};
    jlt_put_varint(&key, run);
    jlt_put_string(&key, subject ? subject : "");
    return key;
}

static void note_landmark(jlt_wall *wall, const jlt_fold_frame *frame, uint64_t end) {
    jlt_phase phase = phase_of(wall, frame->zone);
    if (phase == JLT_PHASE_STARTUP &&
        strcmp(zone_name(wall, frame->zone)->zone.name, JLT_ZONE_EXIT) == 0)
        state_of(wall, wall->run)->exit_end = date_of(wall, wall->run, end);
    if (phase != JLT_PHASE_LOADING)
        return;
    const jlt_name *package = jlt_name_get(&wall->dataset->names.of[JLT_SUBJECTS], frame->subject);
    jlt_buffer key = load_key(wall->run, package->subject.instance);
    wall->failed |= key.failed || !jlt_map_at(&wall->loaded, key.data, key.size, 1);
    free(key.data);
}

static void follow(const jlt_span *span, void *context) {
    jlt_wall *wall = context;
    if (wall->next)
        wall->next(span, wall->next_context);
    if (!learn_zones(wall))
        return;
    if (!wall->last_end || wall->run + 1 != wall->dataset->run_count ||
        wall->thread != span->thread) {
        wall->run = wall->dataset->run_count - 1;
        wall->thread = span->thread;
        if (!hold_all_runs(wall) || !(wall->last_end = last_end_of(wall, wall->run, span->thread)))
            return;
    }
    const jlt_fold_frame *frames = span->stack->frames;
    uint32_t top = span->stack->depth, depth = top;
    while (depth && frames[depth].start > *wall->last_end)
        depth--;
    for (; depth <= top; depth++) {
        uint64_t until = depth < top ? frames[depth + 1].start : span->end;
        uint32_t owner = depth;
        while (owner && frames[owner].ghost)
            owner--;
        if (owner)
            add_work(wall, wall->run, frames[owner].zone, *wall->last_end, until);
        *wall->last_end = until;
    }
    note_landmark(wall, &frames[top], span->end);
}

/* What no finished span shows: blocks that are still open, and the kernel's part of the exit. */
static void complete_run(jlt_wall *wall, size_t run) {
    const jlt_profile *profile = &wall->dataset->runs[run].profile;
    const jlt_open_block *end = profile->open_blocks + profile->open_block_count;
    for (const jlt_open_block *block = profile->open_blocks; block < end; block++) {
        const uint64_t *done = last_end_of(wall, run, block->thread);
        bool has_child = block + 1 < end && block[1].thread == block->thread;
        if (done)
            add_work(wall, run, block->zone, block->start > *done ? block->start : *done,
                     has_child ? block[1].start : profile->end);
    }
    const jlt_profile_process *process = &profile->process;
    uint64_t exit_end = state_of(wall, run)->exit_end;
    if (exit_end && process->has_status)
        add_stretch(wall, run, (stretch){exit_end, process->last_seen, JLT_PHASE_STARTUP});
    bool is_julia = jlt_run_fact(&wall->dataset->runs[run], JLT_FACT_JULIA);
    if (process->began)
        add_stretch(wall, run,
                    (stretch){process->began, process->last_seen,
                              is_julia ? (unsigned)JLT_PHASE_RUN : OTHER_PROCESS});
}

/* ---- The sweep ----------------------------------------------------------------------------- */

typedef struct edge {
    uint64_t time;
    unsigned phase;
    int step;
} edge;

static int by_time(const void *a, const void *b) {
    const edge *x = a, *y = b;
    return (x->time > y->time) - (x->time < y->time);
}

static void share_out(jlt_wall_time *time, const int64_t active[KINDS_OF_STRETCH], uint64_t ns) {
    int64_t working = 0;
    for (jlt_phase phase = 0; phase < JLT_PHASE_WAITING; phase++)
        working += active[phase];
    if (!ns || (!working && !active[JLT_PHASE_WAITING] && !active[JLT_PHASE_RUN] &&
                !active[OTHER_PROCESS]))
        return;
    time->wall_ns += ns;
    bool all_wait = active[JLT_PHASE_WAITING] && active[JLT_PHASE_WAITING] >= active[JLT_PHASE_RUN];
    if (!working)
        time->ns[all_wait ? JLT_PHASE_WAITING : JLT_PHASE_RUN] += ns;
    for (jlt_phase phase = 0; working > 0 && phase < JLT_PHASE_WAITING; phase++) {
        uint64_t part =
            (uint64_t)((unsigned __int128)ns * (uint64_t)active[phase] / (uint64_t)working);
        time->ns[phase] += part;
        ns -= part;
        working -= active[phase];
    }
}

/* `timed`, if set, gets the sum of the stretches of each phase. */
static bool sweep(const jlt_wall *wall, size_t first, size_t end, jlt_wall_time *time,
                  uint64_t timed[KINDS_OF_STRETCH]) {
    jlt_buffer edges = {0};
    for (size_t run = first; run < end; run++) {
        jlt_buffer all = state_of(wall, run)->stretches;
        for (size_t i = 0; i < JLT_ITEM_COUNT(all, stretch); i++) {
            stretch each = JLT_ITEMS(all, stretch)[i];
            const edge both[] = {{each.start, each.phase, 1}, {each.end, each.phase, -1}};
            jlt_put_bytes(&edges, both, sizeof both);
            if (timed)
                timed[each.phase] += each.end - each.start;
        }
    }
    size_t count = edges.failed ? 0 : JLT_ITEM_COUNT(edges, edge);
    edge *items = JLT_ITEMS(edges, edge);
    if (count)
        qsort(items, count, sizeof *items, by_time);
    int64_t active[KINDS_OF_STRETCH] = {0};
    *time = (jlt_wall_time){0};
    for (size_t i = 0; i + 1 < count; i++) {
        active[items[i].phase] += items[i].step;
        share_out(time, active, items[i + 1].time - items[i].time);
    }
    free(edges.data);
    return !edges.failed;
}

/* Past a profile's limit there are only sums. They come out of the remainder, as far as it goes. */
static void add_sums_past_limit(jlt_wall *wall, const uint64_t timed[KINDS_OF_STRETCH]) {
    uint64_t sums[JLT_PHASES] = {0}, *ns = wall->total.ns;
    JLT_EACH_SUBJECT(&wall->dataset->figures.table, each) {
        JLT_EACH_CELL(each, cell) {
            jlt_row row;
            jlt_cell_read(cell, &row, NULL);
            sums[phase_of(wall, cell->zone)] += row.self_ns;
        }
    }
    for (jlt_phase phase = 0; phase < JLT_PHASE_RUN; phase++) {
        uint64_t missing = sums[phase] > timed[phase] ? sums[phase] - timed[phase] : 0;
        missing = missing < ns[JLT_PHASE_RUN] ? missing : ns[JLT_PHASE_RUN];
        ns[phase] += missing;
        ns[JLT_PHASE_RUN] -= missing;
    }
}

bool jlt_wall_finish(jlt_wall *wall) {
    const jlt_dataset *dataset = wall->dataset;
    if (!learn_zones(wall) || jlt_dataset_find(dataset, JLT_INPUT_CSV) ||
        jlt_dataset_find(dataset, JLT_INPUT_TRACE) || !hold_all_runs(wall))
        return !wall->failed;
    bool past_limit = false;
    for (size_t run = 0; run < dataset->run_count; run++) {
        complete_run(wall, run);
        past_limit |= dataset->runs[run].profile.past_limit;
    }
    uint64_t timed[KINDS_OF_STRETCH] = {0};
    wall->has_total = !wall->failed && sweep(wall, 0, dataset->run_count, &wall->total, timed);
    if (wall->has_total && past_limit)
        add_sums_past_limit(wall, timed);
    return wall->has_total;
}

const jlt_wall_time *jlt_wall_total(const jlt_wall *wall) {
    return wall->has_total ? &wall->total : NULL;
}

bool jlt_wall_of_run(const jlt_wall *wall, const jlt_run *run, jlt_wall_time *time) {
    size_t index = (size_t)(run - wall->dataset->runs);
    return sweep(wall, index, index + 1, time, NULL);
}

bool jlt_wall_run_loaded(const jlt_wall *wall, const jlt_run *run, const char *package) {
    char *subject = jlt_subject_spell(JLT_SUBJECT_PACKAGE, package, strlen(package));
    jlt_buffer key = load_key((size_t)(run - wall->dataset->runs), subject);
    bool found = !key.failed && jlt_map_find(&wall->loaded, key.data, key.size);
    free(key.data);
    free(subject);
    return found;
}

jlt_wall *jlt_wall_attach(jlt_dataset *dataset) {
    jlt_wall *wall = malloc(sizeof *wall);
    if (wall) {
        *wall = (jlt_wall){
            .dataset = dataset, .next = dataset->span, .next_context = dataset->span_context};
        dataset->span = follow;
        dataset->span_context = wall;
    }
    return wall;
}

void jlt_wall_free(jlt_wall *wall) {
    if (!wall)
        return;
    for (size_t run = 0; run < JLT_ITEM_COUNT(wall->processes, process_state); run++)
        free(state_of(wall, run)->stretches.data);
    free(wall->processes.data);
    free(wall->zone_phases.data);
    jlt_map_clear(&wall->ends);
    jlt_map_clear(&wall->loaded);
    free(wall);
}
