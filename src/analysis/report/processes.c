#include "analysis/report/processes.h"

#include "analysis/text_table.h"

#include <inttypes.h>

static int by_cpu_time(const void *a, const void *b) {
    const jlt_run *x = *(const jlt_run *const *)a, *y = *(const jlt_run *const *)b;
    uint64_t of_x = x->profile.process.usage.cpu_ns, of_y = y->profile.process.usage.cpu_ns;
    return of_x != of_y ? (of_x < of_y) - (of_x > of_y) : (x > y) - (x < y);
}

static void add_process(jlt_grid *grid, const jlt_run *run) {
    const jlt_profile_process *process = &run->profile.process;
    char digits[24];
    jlt_grid_time(grid, jlt_process_wall_ns(process));
    jlt_grid_time(grid, process->usage.cpu_ns);
    jlt_grid_time(grid, run->self_ns);
    snprintf(digits, sizeof digits, "%" PRIu64, process->usage.peak_bytes);
    if (process->usage.peak_bytes)
        jlt_grid_number(grid, jlt_figure_bytes(process->usage.peak_bytes).text, digits);
    else
        jlt_grid_null(grid);
    snprintf(digits, sizeof digits, "%" PRIu64, process->pid);
    jlt_grid_number(grid, digits, digits);
    jlt_grid_text(grid, process->short_command ? process->short_command : "");
}

jlt_grid *jlt_processes_grid(const jlt_dataset *dataset, size_t top) {
    static const jlt_column columns[] = {{"wall_ns", "     wall"}, {"cpu_ns", "CPU"},
                                         {"self_ns", "timed"},     {"peak_bytes", "peak memory"},
                                         {"pid", "process"},       {"command", "Processes"}};
    const jlt_run **order = (const jlt_run **)calloc(dataset->run_count + 1, sizeof(jlt_run *));
    if (!order)
        return NULL;
    size_t count = 0;
    for (const jlt_run *run = dataset->runs; run < dataset->runs + dataset->run_count; run++)
        if (run->profile.process.began)
            order[count++] = run;
    qsort((void *)order, count, sizeof(jlt_run *), by_cpu_time);
    jlt_grid *grid = jlt_grid_create(columns, sizeof columns / sizeof *columns);
    for (size_t i = 0; i < count && i < top; i++)
        add_process(grid, order[i]);
    jlt_grid_spare(grid, 3);
    jlt_grid_spare(grid, 4);
    free((void *)order);
    return grid;
}
