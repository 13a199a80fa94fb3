#include "analysis/report/timeline_view.h"

#include "analysis/text_table.h"

#include <inttypes.h>

enum { CHAIN_ROWS = 8, SECTION_ROWS = 5, TABLE_ROWS = 20, CHART_LINES = 4 };

#define COUNT(array) (sizeof(array) / sizeof *(array))

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static void add_ratio(jlt_grid *grid, uint64_t part, uint64_t whole) {
    char shown[32], exact[32];
    snprintf(shown, sizeof shown, "%.1f", ratio(part, whole));
    snprintf(exact, sizeof exact, "%.3f", ratio(part, whole));
    jlt_grid_number(grid, shown, exact);
}

static void add_time_if(jlt_grid *grid, uint64_t ns) {
    if (ns)
        jlt_grid_time(grid, ns);
    else
        jlt_grid_null(grid);
}

static void add_id(jlt_grid *grid, uint64_t id) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, id);
    jlt_grid_number(grid, digits, digits);
}

static void add_bytes_if(jlt_grid *grid, uint64_t bytes) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, bytes);
    if (bytes)
        jlt_grid_number(grid, jlt_figure_bytes(bytes).text, digits);
    else
        jlt_grid_null(grid);
}

static void add_label(jlt_grid *grid, const jlt_step *step) {
    char *label = jlt_step_label(step);
    jlt_grid_text(grid, label ? label : step->run->profile.process.short_command);
    free(label);
}

static void add_others(jlt_grid *grid, size_t empty_cells, size_t count) {
    while (empty_cells--)
        jlt_grid_null(grid);
    jlt_grid_textf(grid, "other (%s more)", jlt_figure_count(count).text);
}

/* ---- Tables -------------------------------------------------------------------------------- */

typedef const jlt_step *step_ref;

static int by_work(const void *a, const void *b) {
    step_ref x = *(const step_ref *)a, y = *(const step_ref *)b;
    return x->work_ns != y->work_ns ? JLT_ORDER(y->work_ns, x->work_ns) : JLT_ORDER(x, y);
}

static int by_chain_time(const void *a, const void *b) {
    step_ref x = *(const step_ref *)a, y = *(const step_ref *)b;
    return x->chain_ns != y->chain_ns ? JLT_ORDER(y->chain_ns, x->chain_ns) : JLT_ORDER(x, y);
}

static int by_chain_start(const void *a, const void *b) {
    return JLT_ORDER((*(const step_ref *)a)->chain_start, (*(const step_ref *)b)->chain_start);
}

/* The caller frees it. NULL when out of memory. */
static step_ref *sort_steps(const jlt_timeline *t, int (*order)(const void *, const void *)) {
    step_ref *all = (step_ref *)calloc(t->count + 1, sizeof(step_ref));
    for (size_t i = 0; all && i < t->count; i++)
        all[i] = &t->steps[i];
    if (all)
        qsort((void *)all, t->count, sizeof(step_ref), order);
    return all;
}

static void add_step(jlt_grid *grid, const jlt_step *step) {
    const jlt_profile_process *process = &step->run->profile.process;
    jlt_grid_time(grid, step->work_ns);
    jlt_grid_time(grid, process->usage.cpu_ns);
    add_time_if(grid, process->core_wait_ns);
    add_time_if(grid, step->chain_ns);
    jlt_grid_time(grid, step->start);
    jlt_grid_time(grid, step->end - step->start);
    add_bytes_if(grid, process->usage.peak_bytes);
    add_id(grid, process->pid);
    add_id(grid, process->parent_pid);
    add_label(grid, step);
}

jlt_grid *jlt_timeline_steps_grid(const jlt_timeline *t, size_t top) {
    static const jlt_column columns[] = {{"work_ns", "     work"},      {"cpu_ns", "CPU"},
                                         {"core_wait_ns", "core wait"}, {"chain_ns", "on chain"},
                                         {"start_ns", "start"},         {"wall_ns", NULL},
                                         {"peak_bytes", "peak memory"}, {"pid", NULL},
                                         {"parent_pid", NULL},          {"step", "Steps"}};
    enum { START = 4, PEAK = 6 };
    step_ref *order = sort_steps(t, by_work);
    jlt_grid *grid = order ? jlt_grid_create(columns, COUNT(columns)) : NULL;
    uint64_t other_work = 0, other_cpu = 0;
    for (size_t i = 0; grid && i < t->count; i++) {
        if (i < top) {
            add_step(grid, order[i]);
        } else {
            other_work += order[i]->work_ns;
            other_cpu += order[i]->run->profile.process.usage.cpu_ns;
        }
    }
    if (t->count > top) {
        jlt_grid_time(grid, other_work);
        jlt_grid_time(grid, other_cpu);
        add_others(grid, COUNT(columns) - 3, t->count - top);
    }
    jlt_grid_spare(grid, START);
    jlt_grid_spare(grid, PEAK);
    free((void *)order);
    return grid;
}

/* The longest links, in the order in which they ran. */
jlt_grid *jlt_timeline_chain_grid(const jlt_timeline *t, size_t top, uint64_t least_ns) {
    static const jlt_column columns[] = {
        {"chain_ns", " on chain"}, {"share", "share"}, {"start_ns", "start"},
        {"cpu_ns", "CPU"},         {"pid", NULL},      {"step", "The build waited on"}};
    step_ref *order = sort_steps(t, by_chain_time);
    if (!order)
        return NULL;
    size_t links = 0, shown = 0;
    for (; links < t->count && order[links]->chain_ns; links++)
        shown += links < top && order[links]->chain_ns >= least_ns;
    qsort((void *)order, shown, sizeof(step_ref), by_chain_start);
    jlt_grid *grid = jlt_grid_create(columns, COUNT(columns));
    uint64_t rest = t->chain_ns;
    for (size_t i = 0; i < shown; i++) {
        jlt_grid_time(grid, order[i]->chain_ns);
        jlt_grid_share(grid, order[i]->chain_ns, t->wall_ns);
        jlt_grid_time(grid, order[i]->chain_start);
        jlt_grid_time(grid, order[i]->run->profile.process.usage.cpu_ns);
        add_id(grid, order[i]->run->profile.process.pid);
        add_label(grid, order[i]);
        rest -= order[i]->chain_ns;
    }
    if (links > shown) {
        jlt_grid_time(grid, rest);
        jlt_grid_share(grid, rest, t->wall_ns);
        add_others(grid, COUNT(columns) - 3, links - shown);
    }
    free((void *)order);
    return grid;
}

jlt_grid *jlt_timeline_parallelism_grid(const jlt_timeline *t) {
    static const jlt_column columns[] = {{"start_ns", "     from"},
                                         {"end_ns", "to"},
                                         {"steps", "steps at work"},
                                         {"cores", "cores in use"}};
    jlt_grid *grid = jlt_grid_create(columns, COUNT(columns));
    for (const jlt_timeline_slice *each = t->slices; each < t->slices + COUNT(t->slices); each++) {
        jlt_grid_time(grid, each->start);
        jlt_grid_time(grid, each->end);
        add_ratio(grid, each->work_ns, each->end - each->start);
        add_ratio(grid, each->cpu_ns, each->end - each->start);
    }
    return grid;
}

static jlt_grid *totals_grid(const jlt_timeline *t) {
    static const jlt_column columns[] = {
        {"wall_ns", NULL},  {"cpu_ns", NULL}, {"work_ns", NULL}, {"core_wait_ns", NULL},
        {"chain_ns", NULL}, {"steps", NULL},  {"delay_ns", NULL}};
    jlt_grid *grid = jlt_grid_create(columns, COUNT(columns));
    const uint64_t times[] = {t->wall_ns, t->cpu_ns, t->work_ns, t->core_wait_ns, t->chain_ns};
    for (size_t i = 0; i < COUNT(times); i++)
        jlt_grid_time(grid, times[i]);
    jlt_grid_count(grid, t->count);
    add_time_if(grid, t->delay_ns);
    return grid;
}

/* ---- Text ---------------------------------------------------------------------------------- */

static double steps_at_work(const jlt_timeline_slice *slice) {
    return ratio(slice->work_ns, slice->end - slice->start);
}

/* A column for each slice, and a line for a whole number of steps. */
static void print_chart(const jlt_timeline *t, FILE *out) {
    uint64_t most = 1;
    for (size_t i = 0; i < COUNT(t->slices); i++) {
        uint64_t steps = (uint64_t)(steps_at_work(&t->slices[i]) + 0.75);
        most = steps > most ? steps : most;
    }
    uint64_t per_line = (most + CHART_LINES - 1) / CHART_LINES;
    fputs("\n  Steps at work\n", out);
    for (uint64_t line = (most + per_line - 1) / per_line; line--;) {
        char marks[JLT_TIMELINE_SLICES];
        int used = 0;
        for (int i = 0; i < JLT_TIMELINE_SLICES; i++) {
            double filled = steps_at_work(&t->slices[i]) / (double)per_line - (double)line;
            marks[i] = " .#"[(filled >= 0.25) + (filled >= 0.75)];
            used = marks[i] == ' ' ? used : i + 1;
        }
        fprintf(out, "  %4" PRIu64 " |%.*s\n", (line + 1) * per_line, used, marks);
    }
    fprintf(out, "        0%*s\n", JLT_TIMELINE_SLICES - 1, jlt_figure_time(t->wall_ns).text);
}

jlt_phrase jlt_timeline_totals(const jlt_timeline *t) {
    jlt_phrase totals;
    snprintf(totals.text, sizeof totals.text,
             "%s of wall time and %s of CPU time, in %.64s. On average %.1f were at work, on %.1f "
             "cores.",
             jlt_figure_time(t->wall_ns).text, jlt_figure_time(t->cpu_ns).text,
             jlt_phrase_count(t->count, "step").text, ratio(t->work_ns, t->wall_ns),
             ratio(t->cpu_ns, t->wall_ns));
    return totals;
}

static void say_totals(const jlt_timeline *t, const char *name, jlt_printer *printer) {
    jlt_printer_say(printer, "", "%s: %s", name, jlt_timeline_totals(t).text);
}

jlt_phrase jlt_timeline_contention(const jlt_timeline *t) {
    bool cores = t->contention == JLT_CONTENTION_CORES;
    jlt_phrase note = {""};
    if (t->contention)
        snprintf(
            note.text, sizeof note.text, "%s spent %s of their %s (%s) %s",
            cores ? "Steps" : "Compilers", jlt_figure_time(t->delay_ns).text,
            jlt_figure_time(t->delayed_work_ns).text,
            jlt_figure_share(t->delay_ns, t->delayed_work_ns).text,
            cores ? "waiting for a core. Times other than CPU include that, so rankings are bent: "
                    "record with fewer jobs, or on an idle machine."
                  : "off the CPU: for a core, for a disk, or in a macro that blocks. '--by step' "
                    "shows which compilers. Rankings may be bent by that.");
    return note;
}

static void note_contention(const jlt_timeline *t, jlt_printer *printer) {
    if (t->contention)
        jlt_printer_note(printer, "%s", jlt_timeline_contention(t).text);
}

void jlt_timeline_note_contention(const jlt_dataset *dataset, jlt_printer *printer) {
    jlt_timeline t;
    printer->failed |= !jlt_timeline_find(dataset, &t);
    note_contention(&t, printer);
    if (t.contention)
        jlt_printer_gap(printer);
    jlt_timeline_clear(&t);
}

void jlt_timeline_print(const jlt_dataset *dataset, const char *name, size_t top,
                        jlt_printer *printer) {
    jlt_timeline t;
    bool found = jlt_timeline_find(dataset, &t);
    printer->failed |= !found;
    if (found && t.count && printer->format == JLT_FORMAT_TEXT) {
        say_totals(&t, name, printer);
        if (!printer->height)
            print_chart(&t, printer->out);
        jlt_printer_table(
            printer, NULL,
            jlt_timeline_chain_grid(&t, top ? top : CHAIN_ROWS, top ? 0 : t.wall_ns / 100));
        jlt_printer_table(printer, NULL, jlt_timeline_steps_grid(&t, top ? top : SECTION_ROWS));
    } else if (found && t.count) {
        jlt_printer_table(printer, "build", totals_grid(&t));
        jlt_printer_table(printer, "parallelism", jlt_timeline_parallelism_grid(&t));
        jlt_printer_table(printer, "chain", jlt_timeline_chain_grid(&t, SIZE_MAX, 0));
        jlt_printer_table(printer, "steps", jlt_timeline_steps_grid(&t, top ? top : SIZE_MAX));
    }
    note_contention(&t, printer);
    jlt_timeline_clear(&t);
}

bool jlt_timeline_print_table(const jlt_dataset *dataset, const char *name,
                              jlt_timeline_table table, size_t top, jlt_printer *printer) {
    if (!jlt_dataset_has_build(dataset)) {
        fputs("jlt: no steps: the input is not a profile from 'jlt record' of a build\n",
              printer->aside);
        return false;
    }
    size_t rows = top ? top : printer->format == JLT_FORMAT_TEXT ? TABLE_ROWS : SIZE_MAX;
    jlt_timeline t;
    if (jlt_timeline_find(dataset, &t)) {
        say_totals(&t, name, printer);
        jlt_printer_table(printer, NULL,
                          table == JLT_TIMELINE_STEPS ? jlt_timeline_steps_grid(&t, rows)
                                                      : jlt_timeline_parallelism_grid(&t));
        note_contention(&t, printer);
    } else {
        printer->failed = true;
    }
    jlt_timeline_clear(&t);
    return true;
}
