#include "analysis/report/workers.h"

#include "analysis/runs.h"
#include "analysis/text_table.h"

/* Julia links a worker's image before it starts the next, and others may end meanwhile. */
enum { LINKING_NS = 500 * 1000 * 1000 };

static uint64_t parent_of(const jlt_worker *worker) {
    return worker->run->profile.process.parent_pid;
}

/* `starters` is the set of the processes that have started a worker in the chain. */
static bool may_hold_up(const jlt_worker *each, const jlt_worker *next, const jlt_map *starters) {
    uint64_t parent = parent_of(each);
    return !each->step && each->run->file == next->run->file &&
           (parent == next->run->profile.process.pid ||
            (each->ended <= next->began && jlt_map_find(starters, &parent, sizeof parent)));
}

/*
 * The last worker to end of those that it started or that had ended when it began. That is a
 * dependency, or one that held the last free job slot.
 */
static jlt_worker *waited_for(const jlt_view *view, const jlt_workers *all, const jlt_worker *next,
                              const jlt_map *starters) {
    jlt_worker *latest = NULL;
    uint64_t latest_end = 0;
    for (jlt_worker *each = all->items; each < all->items + all->count; each++) {
        if (!may_hold_up(each, next, starters))
            continue;
        uint64_t end = each->ended +
                       (jlt_wall_run_loaded(view->wall, next->run, each->package) ? LINKING_NS : 0);
        if (end > latest_end) {
            latest = each;
            latest_end = end;
        }
    }
    return latest;
}

static bool mark_chain(const jlt_view *view, jlt_workers *all) {
    jlt_worker *last = all->items;
    for (jlt_worker *each = all->items; each < all->items + all->count; each++)
        last = each->ended > last->ended ? each : last;
    jlt_map starters = {0};
    bool whole = true;
    uint64_t counted_from = last->ended;
    for (jlt_worker *each = last; each; each = waited_for(view, all, each, &starters)) {
        each->step = ++all->chain_length;
        uint64_t parent = parent_of(each),
                 end = each->ended < counted_from ? each->ended : counted_from;
        whole &= jlt_map_at(&starters, &parent, sizeof parent, 1) != NULL;
        if (each->began < end) {
            all->chain_ns += end - each->began;
            counted_from = each->began;
        }
    }
    jlt_map_clear(&starters);
    for (jlt_worker *each = all->items; each < all->items + all->count; each++)
        each->step = each->step ? all->chain_length + 1 - each->step : 0;
    return whole;
}

static int chain_first(const void *a, const void *b) {
    const jlt_worker *x = a, *y = b;
    if (x->step != y->step)
        return x->step - 1 < y->step - 1 ? -1 : 1;
    return (x->time.wall_ns < y->time.wall_ns) - (x->time.wall_ns > y->time.wall_ns);
}

bool jlt_workers_find(const jlt_view *view, jlt_workers *workers) {
    const jlt_dataset *dataset = view->dataset;
    size_t count = jlt_wall_total(view->wall) ? dataset->run_count : 0;
    jlt_buffer found = {0};
    bool whole = true;
    for (const jlt_run *run = dataset->runs; whole && run < dataset->runs + count; run++) {
        jlt_worker worker = {.run = run,
                             .package = jlt_run_fact(run, JLT_FACT_PRECOMPILES),
                             .began = run->profile.process.began,
                             .ended = run->profile.process.last_seen};
        if (worker.package && (whole = jlt_wall_of_run(view->wall, run, &worker.time)))
            jlt_put_bytes(&found, &worker, sizeof worker);
    }
    *workers = (jlt_workers){.items = JLT_ITEMS(found, jlt_worker),
                             .count = JLT_ITEM_COUNT(found, jlt_worker)};
    if (workers->count) {
        whole &= mark_chain(view, workers);
        qsort(workers->items, workers->count, sizeof *workers->items, chain_first);
    }
    return whole && !found.failed;
}

static void add_worker(jlt_grid *grid, const jlt_worker *worker) {
    const jlt_wall_time *time = &worker->time;
    jlt_grid_time(grid, time->wall_ns);
    jlt_grid_time(grid, jlt_wall_sum(time, JLT_PHASE_STARTUP, JLT_PHASE_LOADING));
    jlt_grid_time(grid, jlt_wall_sum(time, JLT_PHASE_PARSING, JLT_PHASE_METHODS));
    jlt_grid_time(grid, time->ns[JLT_PHASE_INFERENCE]);
    jlt_grid_time(grid, jlt_wall_sum(time, JLT_PHASE_CODEGEN, JLT_PHASE_IMAGES));
    jlt_grid_time(grid, time->ns[JLT_PHASE_WAITING]);
    jlt_grid_time(grid, jlt_wall_sum(time, JLT_PHASE_COLLECTIONS, JLT_PHASE_OVERHEAD) +
                            time->ns[JLT_PHASE_RUN]);
    if (worker->step)
        jlt_grid_count(grid, worker->step);
    else
        jlt_grid_null(grid);
    jlt_grid_text(grid, worker->package);
}

jlt_grid *jlt_workers_grid(const jlt_workers *workers, size_t top) {
    static const jlt_column columns[] = {{"wall_ns", "     wall"},  {"load_ns", "load"},
                                         {"source_ns", "source"},   {"inference_ns", "inference"},
                                         {"code_ns", "code"},       {"waiting_ns", "waiting"},
                                         {"run_ns", "run"},         {"chain", "chain"},
                                         {"package", "Precompiled"}};
    enum { COLUMNS = sizeof columns / sizeof *columns, WAITING = 5 };
    jlt_grid *grid = jlt_grid_create(columns, COLUMNS);
    size_t shown = top > workers->chain_length ? top : workers->chain_length;
    for (size_t i = 0; i < workers->count && i < shown; i++)
        add_worker(grid, &workers->items[i]);
    if (workers->count > shown) {
        for (int c = 0; c < COLUMNS - 1; c++)
            jlt_grid_null(grid);
        jlt_grid_textf(grid, "other (%s more)", jlt_figure_count(workers->count - shown).text);
    }
    jlt_grid_spare(grid, WAITING);
    return grid;
}
