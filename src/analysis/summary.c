#include "analysis/summary.h"

#include "analysis/text_table.h"
#include "jl_timing/registry.h"

#include <errno.h>
#include <string.h>

enum { MOST_ROWS = 12, FIGURES_WIDTH = 31 };

/* The rows with the most self time, in descending order, and the sums over all rows. */
typedef struct ranking {
    jlt_group by;
    size_t wanted, kept;
    jlt_row rows[MOST_ROWS + 1];
    uint64_t size, self_ns;
} ranking;

static bool is_module(const char *instance) {
    return strncmp(instance, "[module ", strlen("[module ")) == 0;
}

/* A subject in square brackets stands for time that belongs to no instance. */
static bool is_bookkeeping(const char *instance) {
    return instance[0] == '[' && instance[strlen(instance) - 1] == ']' && !is_module(instance);
}

static bool rank(const jlt_row *row, void *context) {
    ranking *top = context;
    if (((top->by == JLT_BY_PASS || top->by == JLT_BY_CELL) &&
         !jlt_subsystem_holds_passes(row->subsystem)) ||
        (top->by == JLT_BY_CELL && !*row->instance) ||
        (top->by == JLT_BY_INSTANCE && is_bookkeeping(row->instance)))
        return true;
    top->size++;
    top->self_ns += row->self_ns;
    size_t at = top->kept;
    for (; at > 0 && top->rows[at - 1].self_ns < row->self_ns; at--)
        top->rows[at] = top->rows[at - 1];
    top->rows[at] = *row;
    top->kept += top->kept < top->wanted;
    return true;
}

static void print_figures(uint64_t self_ns, uint64_t whole, const char *count, FILE *out) {
    fprintf(out, "  %9s %6s %10s  ", jlt_figure_time(self_ns).text,
            jlt_figure_share(self_ns, whole).text, count);
}

static void print_name(const jlt_row *row, jlt_group by, int width, FILE *out) {
    if (by == JLT_BY_SUBSYSTEM) {
        jlt_text_print(row->subsystem, width, out);
    } else if (by == JLT_BY_INSTANCE) {
        jlt_text_print(*row->instance ? row->instance : "[no instance]", width, out);
    } else {
        bool cell = by == JLT_BY_CELL;
        if (cell && strcmp(row->zone, "pipeline") == 0) /* several subsystems have one */
            width -= fprintf(out, "%.16s ", row->subsystem);
        width -= jlt_text_print(row->zone, cell ? width / 2 : width - 16, out);
        width -= fprintf(out, "%s", cell ? " on " : " (");
        jlt_text_print(cell ? row->instance : row->subsystem, width - !cell, out);
        fputs(cell ? "" : ")", out);
    }
    fputc('\n', out);
}

static void print_section(const char *title, const ranking *top, uint64_t whole, FILE *out) {
    if (top->size == 0)
        return;
    fprintf(out, "\n  %9s %6s %10s  %s\n", "self", "share", "spans", title);
    uint64_t rest = top->self_ns;
    for (const jlt_row *row = top->rows; row < top->rows + top->kept; row++) {
        print_figures(row->self_ns, whole, jlt_figure_count(row->count).text, out);
        print_name(row, top->by, jlt_text_width(out) - FIGURES_WIDTH, out);
        rest -= row->self_ns;
    }
    if (top->size > top->kept && top->by != JLT_BY_CELL) {
        print_figures(rest, whole, "", out);
        fprintf(out, "(%s more)\n", jlt_figure_count(top->size - top->kept).text);
    }
}

enum { NAMED, MODULES, COLLECTIONS, UNATTRIBUTED, OURS, ACCOUNTS };

static bool add_to_account(const jlt_row *row, void *context) {
    uint64_t *ns = context;
    if (strcmp(row->subsystem, "GC") == 0)
        ns[COLLECTIONS] += strcmp(row->zone, "during compile") == 0 ? row->self_ns : 0;
    else if (strcmp(row->subsystem, "UNATTRIBUTED") == 0)
        ns[UNATTRIBUTED] += row->self_ns;
    else if (strcmp(row->subsystem, "OVERHEAD") == 0)
        ns[OURS] += row->self_ns;
    else if (is_module(row->instance))
        ns[MODULES] += row->self_ns;
    else if (*row->instance && !is_bookkeeping(row->instance))
        ns[NAMED] += row->self_ns;
    return true;
}

static int print_accounts(const jlt_snapshot *snapshot, FILE *out) {
    static const char *const labels[ACCOUNTS] = {"in instances", "in whole modules",
                                                 "in collections", "unattributed", "in jl_timing"};
    int64_t counted = jlt_snapshot_counter(snapshot, "Julia's compile total (ns)");
    if (counted <= 0)
        return 0;
    uint64_t total = (uint64_t)counted, ns[ACCOUNTS] = {0};
    if (jlt_snapshot_each(snapshot, JLT_BY_CELL, add_to_account, ns) != 0)
        return ENOMEM;
    bool comparable = ns[NAMED] + ns[MODULES] <= total;
    for (int i = 0; i < ACCOUNTS; i++)
        comparable &= ns[i] <= total;
    fprintf(out, "\nJulia's own compile total is %s%s\n", jlt_figure_time(total).text,
            comparable ? ":"
                       : ", less than was timed, so these are times and not shares.\n"
                         "The two are not comparable with several threads or package images, and "
                         "can differ a little anyway:");
    for (int i = 0; i < ACCOUNTS; i++)
        if (i != MODULES || ns[i])
            fprintf(out, "%s%s %s", i ? ", " : "  ",
                    (comparable ? jlt_figure_share(ns[i], total) : jlt_figure_time(ns[i])).text,
                    labels[i]);
    fputc('\n', out);
    return 0;
}

static bool find_work(const jlt_row *row, void *context) {
    bool *empty = context;
    *empty = is_bookkeeping(row->instance);
    return *empty;
}

bool jlt_summary_is_empty(const jlt_snapshot *snapshot) {
    bool empty = true;
    return jlt_snapshot_each(snapshot, JLT_BY_INSTANCE, find_work, &empty) == 0 && empty;
}

int jlt_summary_print(const jlt_snapshot *snapshot, FILE *out) {
    return jlt_summary_print_merged(snapshot, 0, out);
}

int jlt_summary_print_merged(const jlt_snapshot *snapshot, size_t processes, FILE *out) {
    static const struct {
        const char *title;
        jlt_group by;
        size_t rows;
    } sections[] = {
        {"Time by subsystem", JLT_BY_SUBSYSTEM, MOST_ROWS},
        {"Top instances", JLT_BY_INSTANCE, 5},
        {"Top passes", JLT_BY_PASS, 5},
        {"Worst instance x pass cells", JLT_BY_CELL, 5},
    };
    uint64_t whole = 0;
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        ranking top = {.by = sections[i].by, .wanted = sections[i].rows};
        if (jlt_snapshot_each(snapshot, top.by, rank, &top) != 0)
            return ENOMEM;
        if (i == 0) {
            whole = top.self_ns;
            fprintf(out, "\njl_timing: %s in timed blocks", jlt_figure_time(whole).text);
            if (processes)
                fprintf(out, ", from %s process%s", jlt_figure_count(processes).text,
                        processes == 1 ? "" : "es");
            fputc('\n', out);
        }
        print_section(sections[i].title, &top, whole, out);
    }
    return print_accounts(snapshot, out);
}
