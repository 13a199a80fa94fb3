#include "analysis/report/lookup.h"
#include "analysis/report/rankings.h"
#include "analysis/report/report.h"
#include "analysis/text_table.h"

#include <string.h>

enum { MOST_BINS = 20, WIDEST_BAR = 50, FIGURES_WIDTH = 46, USUAL_ROWS = 5 };

static uint64_t bucket_start(uint64_t bucket) {
    if (bucket >= JLT_BUCKETS)
        return UINT64_MAX;
    if (bucket < JLT_PAGE_BUCKETS)
        return bucket;
    return (JLT_PAGE_BUCKETS + bucket % JLT_PAGE_BUCKETS) << (bucket / JLT_PAGE_BUCKETS - 1);
}

typedef struct bin {
    uint64_t from, to, count;
} bin;

/* A bin is a run of whole buckets, so its count is exact. Returns how many there are. */
static size_t fill_bins(const jlt_row *row, bin bins[MOST_BINS]) {
    const jlt_histogram *histogram = row->histogram;
    if (!histogram->size)
        return 0;
    uint32_t low = histogram->entries[0].bucket;
    uint32_t high = histogram->entries[histogram->size - 1].bucket;
    /* Few values spread over many bins show no shape. */
    uint64_t most = row->count < MOST_BINS - 4 ? row->count + 4 : MOST_BINS;
    unsigned shift = 0;
    while ((high >> shift) - (low >> shift) >= most)
        shift++;
    uint64_t first = low >> shift;
    size_t count = (high >> shift) - first + 1;
    for (size_t i = 0; i < count; i++)
        bins[i] =
            (bin){i == 0 ? row->min_ns : bucket_start((first + i) << shift),
                  i + 1 == count ? row->max_ns : bucket_start((first + i + 1) << shift) - 1, 0};
    for (size_t i = 0; i < histogram->size; i++)
        bins[(histogram->entries[i].bucket >> shift) - first].count += histogram->entries[i].count;
    return count;
}

static jlt_grid *bins_grid(const jlt_row *row, const char *counted, int screen) {
    const jlt_column columns[] = {{"from_ns", "     from"},
                                  {"to_ns", "to"},
                                  {"count", counted},
                                  {"share", "share"},
                                  {NULL, ""}};
    bin bins[MOST_BINS] = {0};
    size_t count = fill_bins(row, bins);
    uint64_t tallest = 1;
    for (size_t i = 0; i < count; i++)
        tallest = bins[i].count > tallest ? bins[i].count : tallest;
    int room = screen - FIGURES_WIDTH < WIDEST_BAR ? screen - FIGURES_WIDTH : WIDEST_BAR;
    jlt_grid *grid = jlt_grid_create(columns, sizeof columns / sizeof *columns);
    for (size_t i = 0; i < count; i++) {
        jlt_grid_time(grid, bins[i].from);
        jlt_grid_time(grid, bins[i].to);
        jlt_grid_count(grid, bins[i].count);
        jlt_grid_share(grid, bins[i].count, row->count);
        char bar[WIDEST_BAR + 1] = "";
        size_t length = (size_t)((double)bins[i].count / (double)tallest * room);
        memset(bar, '#', length ? length : bins[i].count > 0);
        jlt_grid_text(grid, bar);
    }
    return grid;
}

static jlt_grid *quantiles_grid(const jlt_row *row, const char *name) {
    static const jlt_column columns[] = {
        {"name", NULL},    {"count", NULL},         {"total_ns", NULL},
        {"self_ns", NULL}, {"min_ns", "      min"}, {"p50_ns", "p50"},
        {"p90_ns", "p90"}, {"p99_ns", "p99"},       {"max_ns", "max"}};
    static const double quantiles[] = {0, 0.5, 0.9, 0.99, 1};
    jlt_grid *grid = jlt_grid_create(columns, sizeof columns / sizeof *columns);
    jlt_grid_text(grid, name);
    jlt_grid_count(grid, row->count);
    jlt_grid_time(grid, row->total_ns);
    jlt_grid_time(grid, row->self_ns);
    for (size_t i = 0; i < sizeof quantiles / sizeof *quantiles; i++)
        jlt_grid_time(grid, jlt_row_quantile(row, quantiles[i]));
    return grid;
}

static void print_distribution(const jlt_row *row, const char *name, const char *counted,
                               jlt_printer *printer) {
    jlt_printer_table(printer, "quantiles", quantiles_grid(row, name));
    jlt_printer_table(printer, printer->format == JLT_FORMAT_CSV ? NULL : "bins",
                      bins_grid(row, counted, jlt_text_width(printer->out)));
}

static bool print_pass(const jlt_view *view, const char *pass, const char *method,
                       jlt_printer *printer) {
    const jlt_run *csv = jlt_dataset_find(view->dataset, JLT_INPUT_CSV);
    if (csv) {
        fprintf(printer->aside,
                "jlt: %s: a CSV has no histograms, only three quantiles per instance; the runs "
                "of a pass need a profile (--profile) or a trace\n",
                jlt_phrase_name(csv->path).text);
        return false;
    }
    const jlt_row *row = jlt_snapshot_select(&view->dataset->figures, method, NULL, pass);
    printer->failed |= !row;
    if (!row)
        return true;
    jlt_phrase name = jlt_phrase_name(pass), on = jlt_phrase_name(method ? method : "");
    if (!row->count) {
        fprintf(printer->aside, "jlt: no run of %s%s%s has ended\n", name.text,
                method ? " on " : "", on.text);
        return false;
    }
    jlt_printer_say(printer, "", "%s%s%s: %s, %s in all, %s of it self time", name.text,
                    method ? " on " : "", on.text, jlt_phrase_count(row->count, "run").text,
                    jlt_figure_time(row->total_ns).text, jlt_figure_time(row->self_ns).text);
    print_distribution(row, pass, "runs", printer);
    return true;
}

static void print_method(const jlt_view *view, const char *method, jlt_sum_list instances,
                         jlt_printer *printer) {
    jlt_histogram *histogram = malloc(sizeof *histogram);
    jlt_cell cell = {0};
    bool whole = histogram;
    for (size_t i = 0; i < instances.count; i++) {
        uint64_t ns = instances.items[i].self_ns;
        whole &= jlt_cell_add(&cell, &(jlt_sample){ns, ns, ns, false});
    }
    if (whole) {
        jlt_row row = {0};
        jlt_cell_read(&cell, &row, histogram);
        jlt_printer_say(printer, "", "%s: %s, %s of self time (%s)", jlt_phrase_name(method).text,
                        jlt_phrase_count(row.count, "instance").text,
                        jlt_figure_time(row.self_ns).text,
                        jlt_figure_share(row.self_ns, view->rollup.whole_ns).text);
        print_distribution(&row, method, "instances", printer);
    }
    printer->failed |= !whole;
    jlt_cell_clear(&cell);
    free(histogram);
}

static bool is_or_any(const char *wanted, const char *name) {
    return !wanted || strcmp(wanted, name) == 0;
}

bool jlt_hist_print(const jlt_view *view, const char *pass, const char *method, size_t top,
                    jlt_printer *printer) {
    const jlt_rollup *rollup = &view->rollup;
    if ((pass && !(pass = jlt_lookup(rollup, JLT_BY_PASS, pass, printer->aside))) ||
        (method && !(method = jlt_lookup(rollup, JLT_BY_METHOD, method, printer->aside))))
        return false;
    jlt_ranking_options table = {.by = pass ? JLT_BY_CELL : JLT_BY_INSTANCE,
                                 .top = top ? top : USUAL_ROWS,
                                 .title = "Costliest instances",
                                 .callees = rollup->nesting,
                                 .wide = pass,
                                 .whole_ns = rollup->whole_ns};
    jlt_buffer chosen = {0};
    for (size_t i = 0; i < rollup->by[table.by].count; i++) {
        const jlt_sum *sum = &rollup->by[table.by].items[i];
        if (is_or_any(pass, jlt_sum_name(rollup, sum, JLT_BY_PASS)) &&
            is_or_any(method, jlt_sum_name(rollup, sum, JLT_BY_METHOD)))
            jlt_put_bytes(&chosen, sum, sizeof *sum);
    }
    jlt_sum_list sums = jlt_sum_list_of(&chosen);
    printer->failed |= chosen.failed;
    bool answered = !pass || print_pass(view, pass, method, printer);
    if (!pass)
        print_method(view, method, sums, printer);
    if (answered)
        jlt_printer_table(printer, "instances", jlt_ranking_grid(rollup, sums, &table));
    free(chosen.data);
    return answered;
}
