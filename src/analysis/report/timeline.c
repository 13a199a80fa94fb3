#include "analysis/report/timeline.h"

#include "analysis/runs.h"

/* About the most that a tool needs to start the next step, once it can. */
enum { HANDOVER_NS = 50 * 1000 * 1000 };

/* A stretch in which a step ran and none of its children did. */
typedef struct stretch {
    uint64_t start, end;
    jlt_step *step;
} stretch;

typedef struct stretches {
    stretch *items;
    size_t count;
} stretches;

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t greatest(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t scale(uint64_t value, uint64_t part, uint64_t whole) {
    return (uint64_t)((unsigned __int128)value * part / whole);
}

static const jlt_profile_process *process_of(const jlt_step *step) {
    return &step->run->profile.process;
}

static int by_file_and_start(const void *a, const void *b) {
    const jlt_step *x = a, *y = b;
    if (x->run->file != y->run->file)
        return JLT_ORDER(x->run->file, y->run->file);
    if (x->start != y->start)
        return JLT_ORDER(x->start, y->start);
    return x->end != y->end ? JLT_ORDER(y->end, x->end) : JLT_ORDER(x->run, y->run);
}

static void place_steps(const jlt_dataset *dataset, jlt_timeline *t) {
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++) {
        const jlt_profile_process *process = &run->profile.process;
        if (run->in_build && process->began)
            t->steps[t->count++] = (jlt_step){.run = run,
                                              .start = process->began,
                                              .end = process->began + jlt_process_wall_ns(process)};
    }
    qsort(t->steps, t->count, sizeof *t->steps, by_file_and_start);
    uint64_t shift = 0;
    for (jlt_step *step = t->steps; step < t->steps + t->count; step++) {
        if (step == t->steps || step->run->file != step[-1].run->file)
            shift = step->start - t->wall_ns;
        step->start -= shift;
        step->end = greatest(step->start, step->end - shift);
        t->wall_ns = greatest(t->wall_ns, step->end);
        t->cpu_ns += process_of(step)->usage.cpu_ns;
        t->core_wait_ns += process_of(step)->core_wait_ns;
    }
}

/* Ids are reused, so a parent is the last to have started with its id. */
static bool link_parents(jlt_timeline *t) {
    jlt_map latest = {0};
    const jlt_step **entry = &(const jlt_step *){NULL};
    for (jlt_step *step = t->steps; entry && step < t->steps + t->count; step++) {
        const uint64_t own[] = {step->run->file, process_of(step)->pid},
                       parent[] = {step->run->file, process_of(step)->parent_pid};
        const jlt_step **found = (const jlt_step **)jlt_map_find(&latest, parent, sizeof parent);
        step->parent = found ? *found : NULL;
        if ((entry = (const jlt_step **)jlt_map_at(&latest, own, sizeof own, sizeof(jlt_step *))))
            *entry = step;
    }
    jlt_map_clear(&latest);
    return entry;
}

static void add_stretch(stretches *all, jlt_step *step, uint64_t start, uint64_t end) {
    if (start >= end)
        return;
    all->items[all->count++] = (stretch){start, end, step};
    step->work_ns += end - start;
}

/* A make with no child may still be waiting, for a job slot. A leaf's sleep is the step itself. */
static bool only_waits(const jlt_step *step) {
    uint64_t busy = process_of(step)->usage.cpu_ns + process_of(step)->core_wait_ns;
    return !step->run->recorded && step->work_ns > 2 * busy + HANDOVER_NS;
}

/* `all` has room for two for each step. */
static bool cut_stretches(jlt_timeline *t, stretches *all) {
    struct {
        uint64_t busy_until; /* its children so far */
        bool is_parent;
    } *state = calloc(t->count, sizeof *state);
    if (!state)
        return false;
    for (size_t i = 0; i < t->count; i++) {
        const jlt_step *step = &t->steps[i];
        state[i].busy_until = step->start;
        if (!step->parent)
            continue;
        size_t p = (size_t)(step->parent - t->steps);
        add_stretch(all, &t->steps[p], state[p].busy_until, least(step->start, step->parent->end));
        state[p].busy_until = greatest(state[p].busy_until, step->end);
        state[p].is_parent = true;
    }
    for (size_t i = 0; i < t->count; i++) {
        add_stretch(all, &t->steps[i], state[i].busy_until, t->steps[i].end);
        if (state[i].is_parent && only_waits(&t->steps[i]))
            t->steps[i].work_ns = 0;
        t->work_ns += t->steps[i].work_ns;
    }
    free(state);
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].step->work_ns)
            all->items[kept++] = all->items[i];
    all->count = kept;
    return true;
}

/* ---- The chain ----------------------------------------------------------------------------- */

static int by_end(const void *a, const void *b) {
    const stretch *x = a, *y = b;
    return x->end != y->end ? JLT_ORDER(x->end, y->end) : JLT_ORDER(y->step, x->step);
}

static size_t count_ended(stretches all, uint64_t time) {
    size_t low = 0, high = all.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (all.items[middle].end <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/*
 * What held up the work that began at `time`: the last to end before it, which is a dependency or
 * had the last job slot. If none had just ended, it is one that was running, as when cargo starts
 * a crate on the metadata of another.
 */
static const stretch *waited_for(stretches all, uint64_t time) {
    enum { MOST_RUNNING = 4096 };
    size_t ended = count_ended(all, time);
    const stretch *last = ended ? &all.items[ended - 1] : NULL;
    if (last && time - last->end <= HANDOVER_NS)
        return last;
    for (size_t i = ended; i < all.count && i < ended + MOST_RUNNING; i++)
        if (all.items[i].start < time && time - all.items[i].start > HANDOVER_NS)
            return &all.items[i];
    return last;
}

static void mark_chain(jlt_timeline *t, stretches all) {
    qsort(all.items, all.count, sizeof *all.items, by_end);
    uint64_t time = t->wall_ns;
    for (const stretch *each; (each = waited_for(all, time)); time = each->start) {
        uint64_t ns = least(each->end, time) - each->start;
        each->step->chain_ns += ns;
        each->step->chain_start = each->start;
        t->chain_ns += ns;
    }
}

/* ---- Parallelism and contention ------------------------------------------------------------ */

/* Adds `work` for each nanosecond of the interval, and a part of `cpu_ns` for each of `of_ns`. */
static void spread(jlt_timeline *t, stretch over, bool work, uint64_t cpu_ns, uint64_t of_ns) {
    for (jlt_timeline_slice *slice = t->slices; slice < t->slices + JLT_TIMELINE_SLICES; slice++) {
        uint64_t start = greatest(slice->start, over.start), end = least(slice->end, over.end);
        if (start < end) {
            slice->work_ns += work ? end - start : 0;
            slice->cpu_ns += scale(cpu_ns, end - start, of_ns);
        }
    }
}

/* A driver with more CPU time than that has worked beside its children. */
static bool cpu_lies_in_work(const jlt_step *step) {
    return step->work_ns &&
           (step->run->recorded || process_of(step)->usage.cpu_ns <= step->work_ns);
}

static void fill_slices(jlt_timeline *t, stretches all) {
    for (uint64_t i = 0; i < JLT_TIMELINE_SLICES; i++)
        t->slices[i] = (jlt_timeline_slice){.start = scale(t->wall_ns, i, JLT_TIMELINE_SLICES),
                                            .end = scale(t->wall_ns, i + 1, JLT_TIMELINE_SLICES)};
    for (const stretch *each = all.items; each < all.items + all.count; each++)
        spread(t, *each, true,
               cpu_lies_in_work(each->step) ? process_of(each->step)->usage.cpu_ns : 0,
               each->step->work_ns);
    for (jlt_step *step = t->steps; step < t->steps + t->count; step++)
        if (!cpu_lies_in_work(step))
            spread(t, (stretch){step->start, step->end, step}, false,
                   process_of(step)->usage.cpu_ns, step->end - step->start);
}

static void judge_delay(jlt_timeline *t, jlt_contention cause, uint64_t ns, uint64_t of_ns) {
    enum { LEAST_NS = 100 * 1000 * 1000, LEAST_PART = 5 };
    if (!t->contention && ns >= LEAST_NS && ns >= of_ns / LEAST_PART) {
        t->contention = cause;
        t->delay_ns = ns;
        t->delayed_work_ns = of_ns;
    }
}

/* The kernel's figure misses all threads but the first, and processes that leave by _exit. */
static void judge_contention(jlt_timeline *t) {
    uint64_t core_wait = 0, off_cpu = 0, compilers = 0;
    for (const jlt_step *step = t->steps; step < t->steps + t->count; step++) {
        uint64_t cpu_ns = process_of(step)->usage.cpu_ns;
        core_wait += least(process_of(step)->core_wait_ns, step->work_ns);
        if (cpu_ns && jlt_run_fact(step->run, JLT_FACT_COMPILER)) {
            compilers += step->work_ns;
            off_cpu += step->work_ns - least(cpu_ns, step->work_ns);
        }
    }
    judge_delay(t, JLT_CONTENTION_CORES, core_wait, t->work_ns);
    judge_delay(t, JLT_CONTENTION_OFF_CPU, off_cpu, compilers);
}

bool jlt_timeline_find(const jlt_dataset *dataset, jlt_timeline *t) {
    *t = (jlt_timeline){0};
    if (!jlt_dataset_has_build(dataset))
        return true;
    t->steps = calloc(dataset->run_count, sizeof *t->steps);
    stretches all = {calloc(2 * dataset->run_count, sizeof(stretch)), 0};
    bool whole = t->steps && all.items;
    if (whole)
        place_steps(dataset, t);
    if (whole && t->count && (whole = link_parents(t) && cut_stretches(t, &all))) {
        mark_chain(t, all);
        fill_slices(t, all);
        judge_contention(t);
    }
    free(all.items);
    return whole;
}

void jlt_timeline_clear(jlt_timeline *timeline) {
    free(timeline->steps);
    *timeline = (jlt_timeline){0};
}

bool jlt_dataset_has_build(const jlt_dataset *dataset) {
    for (size_t i = 0; i < dataset->run_count; i++)
        if (dataset->runs[i].in_build)
            return true;
    return false;
}
