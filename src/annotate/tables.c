#include "annotate/views.h"

#include "annotate/source.h"
#include "jl_timing/bytes.h"

#include <string.h>

/* A library, or a source line. */
typedef struct sum {
    const char *file;
    int number; /* the kind, or the line */
    uint64_t samples, period;
} sum;

static void add_figures(jlt_grid *grid, const jlt_samples *samples, uint64_t count,
                        uint64_t period) {
    jlt_grid_count(grid, count);
    jlt_grid_share(grid, count, samples->count);
    if (samples->timed)
        jlt_grid_time(grid, period);
    else
        jlt_grid_null(grid);
}

#define FIGURE_COLUMNS(samples)                                                                    \
    {"samples", "samples"}, {"share", "share"}, {                                                  \
        "time_ns", (samples)->timed ? "time" : NULL                                                \
    }

jlt_grid *jlt_kinds_grid(const jlt_samples *samples) {
    const jlt_column columns[] = {FIGURE_COLUMNS(samples), {"kind", "Kind of code"}};
    sum kinds[JLT_KINDS] = {0};
    for (size_t i = 0; i < samples->symbol_count; i++) {
        kinds[samples->symbols[i].kind].samples += samples->symbols[i].samples;
        kinds[samples->symbols[i].kind].period += samples->symbols[i].period;
    }
    jlt_grid *grid = jlt_grid_create(columns, sizeof columns / sizeof *columns);
    for (jlt_code_kind kind = 0; kind < JLT_KINDS; kind++) {
        add_figures(grid, samples, kinds[kind].samples, kinds[kind].period);
        jlt_grid_text(grid, jlt_code_kind_name(kind));
    }
    return grid;
}

static int compare_places(const void *a, const void *b) {
    const sum *x = a, *y = b;
    int order = strcmp(x->file, y->file);
    return order ? order : JLT_ORDER(x->number, y->number);
}

static int compare_samples(const void *a, const void *b) {
    const sum *x = a, *y = b;
    return x->samples != y->samples ? JLT_ORDER(y->samples, x->samples) : compare_places(a, b);
}

/* Merges the sums of one place, puts the greatest first, and returns how many to show. */
static size_t merge_and_rank(jlt_buffer *buffer, size_t top) {
    sum *sums = JLT_ITEMS(*buffer, sum);
    size_t count = JLT_ITEM_COUNT(*buffer, sum), kept = 1;
    if (!count)
        return 0;
    qsort(sums, count, sizeof *sums, compare_places);
    for (size_t i = 1; i < count; i++) {
        if (compare_places(&sums[kept - 1], &sums[i]) != 0) {
            sums[kept++] = sums[i];
        } else {
            sums[kept - 1].samples += sums[i].samples;
            sums[kept - 1].period += sums[i].period;
        }
    }
    qsort(sums, kept, sizeof *sums, compare_samples);
    return kept < top ? kept : top;
}

jlt_grid *jlt_libraries_grid(const jlt_samples *samples, size_t top) {
    const jlt_column columns[] = {
        FIGURE_COLUMNS(samples), {"kind", "kind"}, {NULL, "Libraries"}, {"library", NULL}};
    jlt_buffer sums = {0};
    for (size_t i = 0; i < samples->symbol_count; i++) {
        const jlt_sampled_symbol *symbol = &samples->symbols[i];
        if (symbol->samples)
            jlt_put_bytes(
                &sums, &(sum){symbol->library, (int)symbol->kind, symbol->samples, symbol->period},
                sizeof(sum));
    }
    jlt_grid *grid =
        sums.failed ? NULL : jlt_grid_create(columns, sizeof columns / sizeof *columns);
    for (size_t i = 0, count = merge_and_rank(&sums, top); i < count; i++) {
        const sum *library = JLT_ITEMS(sums, sum) + i;
        add_figures(grid, samples, library->samples, library->period);
        jlt_grid_text(grid, jlt_code_kind_name((jlt_code_kind)library->number));
        jlt_grid_text(grid, basename(library->file));
        jlt_grid_text(grid, library->file);
    }
    free(sums.data);
    return grid;
}

jlt_grid *jlt_symbols_grid(const jlt_samples *samples, size_t top) {
    const jlt_column columns[] = {
        FIGURE_COLUMNS(samples), {"chain_samples", samples->has_chains ? "with callees" : NULL},
        {"kind", NULL},          {NULL, "in"},
        {"library", NULL},       {"symbol", "Symbols"}};
    const jlt_sampled_symbol **ranked = jlt_samples_rank(samples);
    jlt_grid *grid = ranked ? jlt_grid_create(columns, sizeof columns / sizeof *columns) : NULL;
    for (size_t i = 0; ranked && ranked[i] && i < top; i++) {
        const jlt_sampled_symbol *symbol = ranked[i];
        add_figures(grid, samples, symbol->samples, symbol->period);
        if (samples->has_chains)
            jlt_grid_count(grid, symbol->chain_samples);
        else
            jlt_grid_null(grid);
        jlt_grid_text(grid, jlt_code_kind_name(symbol->kind));
        jlt_grid_text(grid, symbol->kind == JLT_KIND_OTHER ? basename(symbol->library)
                                                           : jlt_code_kind_name(symbol->kind));
        jlt_grid_text(grid, symbol->library);
        jlt_grid_text(grid, symbol->name);
    }
    free(ranked);
    return grid;
}

jlt_grid *jlt_lines_grid(const jlt_samples *samples, size_t top) {
    static const jlt_column columns[] = {
        {"samples", "samples"}, {"share", "share"}, {NULL, "Lines of generated code"},
        {"file", NULL},         {"line", NULL},     {"source", "source"}};
    jlt_buffer sums = {0};
    for (size_t i = 0; i < samples->symbol_count; i++) {
        const jlt_sampled_symbol *symbol = &samples->symbols[i];
        for (size_t j = 0; symbol->function && j < symbol->hit_count; j++) {
            const jlt_source_line *line =
                jlt_jitdump_line(symbol->dump, symbol->function, (uint32_t)symbol->hits[j].key);
            if (line)
                jlt_put_bytes(&sums, &(sum){line->file, line->line, symbol->hits[j].count, 0},
                              sizeof(sum));
        }
    }
    jlt_grid *grid =
        sums.failed ? NULL : jlt_grid_create(columns, sizeof columns / sizeof *columns);
    jlt_source_text source = {0};
    for (size_t i = 0, count = merge_and_rank(&sums, top); i < count; i++) {
        const sum *line = JLT_ITEMS(sums, sum) + i;
        jlt_grid_count(grid, line->samples);
        jlt_grid_share(grid, line->samples, samples->count);
        jlt_grid_text(grid, jlt_phrase_place(line->file, line->number).text);
        jlt_grid_text(grid, line->file);
        jlt_grid_count(grid, (uint64_t)line->number);
        jlt_grid_text(grid, jlt_source_text_line(&source, line->file, line->number));
    }
    jlt_source_text_clear(&source);
    free(sums.data);
    return grid;
}
