#include "annotate/views.h"

#include "analysis/text_table.h"
#include "annotate/disassembly.h"
#include "annotate/source.h"

#include <inttypes.h>
#include <string.h>

enum { CONTEXT = 6, SHORT_FUNCTION = 60, MARGIN = 27 };

typedef struct walk {
    jlt_listing_options options;
    const jlt_sampled_symbol **ranked;
    size_t next, shown;
    jlt_disassembler code;
    const char *fault; /* why the symbol in hand has no instructions */
} walk;

static walk begin_walk(const jlt_samples *samples, jlt_listing_options options) {
    return (walk){options, jlt_samples_rank(samples),
                  .code = {.samples = samples, .load = options.load}};
}

/* A symbol that can have no code takes no place among the top, unless it was asked for by name. */
static const jlt_sampled_symbol *next_symbol(walk *w) {
    while (w->ranked && w->ranked[w->next] && w->shown < w->options.top) {
        const jlt_sampled_symbol *symbol = w->ranked[w->next++];
        if (w->options.match ? !strstr(symbol->name, w->options.match)
                             : !symbol->function && !symbol->in_file)
            continue;
        w->shown++;
        w->fault = jlt_disassemble(&w->code, symbol);
        return symbol;
    }
    return NULL;
}

static void end_walk(walk *w) {
    jlt_disassembler_clear(&w->code);
    free(w->ranked);
}

jlt_grid *jlt_instructions_grid(const jlt_samples *samples, jlt_listing_options options,
                                jlt_printer *printer) {
    static const jlt_column columns[] = {{"rank", NULL},       {"symbol", "symbol"},
                                         {"offset", "offset"}, {"samples", "samples"},
                                         {"share", "share"},   {"file", NULL},
                                         {"line", "line"},     {"instruction", "instruction"}};
    walk w = begin_walk(samples, options);
    jlt_grid *grid = w.ranked ? jlt_grid_create(columns, sizeof columns / sizeof *columns) : NULL;
    for (const jlt_sampled_symbol *symbol; (symbol = next_symbol(&w));) {
        if (w.fault)
            jlt_printer_note(printer, "No disassembly of %s: %s",
                             jlt_phrase_name(symbol->name).text, w.fault);
        for (size_t i = 0; i < w.code.count; i++) {
            const jlt_instruction *instruction = &w.code.instructions[i];
            jlt_grid_count(grid, w.next);
            jlt_grid_text(grid, symbol->name);
            jlt_grid_count(grid, instruction->offset);
            jlt_grid_count(grid, instruction->samples);
            jlt_grid_share(grid, instruction->samples, symbol->samples);
            jlt_grid_text(grid, instruction->source ? instruction->source->file : "");
            if (instruction->source)
                jlt_grid_count(grid, (uint64_t)instruction->source->line);
            else
                jlt_grid_null(grid);
            jlt_grid_text(grid, instruction->text);
        }
    }
    end_walk(&w);
    return grid;
}

static bool is_near_a_sample(const jlt_disassembler *code, size_t at) {
    for (size_t i = at > CONTEXT ? at - CONTEXT : 0; i <= at + CONTEXT && i < code->count; i++)
        if (code->instructions[i].samples)
            return true;
    return false;
}

static bool is_same_line(const jlt_source_line *a, const jlt_source_line *b) {
    return a && b ? a->line == b->line && strcmp(a->file, b->file) == 0 : a == b;
}

static void print_source(const jlt_source_line *line, jlt_source_text *source, FILE *out) {
    if (!line) {
        fputs("  (no line)\n", out);
        return;
    }
    const char *text = jlt_source_text_line(source, line->file, line->line);
    int used =
        fprintf(out, "  %s%s", jlt_phrase_place(line->file, line->line).text, *text ? "  " : "");
    int room = jlt_text_width(out) - used;
    jlt_text_print(text, room > MARGIN ? room : MARGIN, out);
    fputc('\n', out);
}

static void print_instruction(const jlt_instruction *instruction, uint64_t whole, FILE *out) {
    uint64_t count = instruction->samples;
    bool hot = count * 10 >= whole && jlt_text_has_colour(out);
    char offset[24];
    snprintf(offset, sizeof offset, "+%" PRIx64, instruction->offset);
    fprintf(out, "%s%9s %7s %7s  %s%s\n", hot ? JLT_TEXT_YELLOW : "",
            count ? jlt_figure_count(count).text : "",
            count ? jlt_figure_share(count, whole).text : "", offset, instruction->text,
            hot ? JLT_TEXT_PLAIN : "");
}

static void print_instructions(const walk *w, uint64_t whole, jlt_source_text *source, FILE *out) {
    const jlt_disassembler *code = &w->code;
    bool folds = !w->options.whole && code->count > SHORT_FUNCTION;
    const jlt_source_line *line = NULL;
    for (size_t i = 0; i < code->count;) {
        size_t cold = 0;
        while (folds && i + cold < code->count && !is_near_a_sample(code, i + cold))
            cold++;
        if (cold > 1) {
            fprintf(out, "%*s... %s\n", MARGIN, "", jlt_phrase_count(cold, "instruction").text);
            i += cold;
            continue;
        }
        const jlt_instruction *instruction = &code->instructions[i++];
        if (!is_same_line(line, instruction->source))
            print_source(line = instruction->source, source, out);
        print_instruction(instruction, whole, out);
    }
}

void jlt_listing_print(const jlt_samples *samples, jlt_listing_options options,
                       jlt_printer *printer) {
    walk w = begin_walk(samples, options);
    jlt_source_text source = {0};
    printer->failed |= !w.ranked;
    for (const jlt_sampled_symbol *symbol; (symbol = next_symbol(&w));) {
        jlt_printer_gap(printer);
        jlt_text_print(symbol->name, 10 * jlt_text_width(printer->out), printer->out);
        fputc('\n', printer->out);
        jlt_printer_say(printer, "  ", "%s (%s) in %s%s%s.",
                        jlt_phrase_count(symbol->samples, "sample").text,
                        jlt_figure_share(symbol->samples, samples->count).text,
                        symbol->function || !*symbol->library ? jlt_code_kind_name(symbol->kind)
                                                              : basename(symbol->library),
                        w.fault ? ". No disassembly: " : "", w.fault ? w.fault : "");
        print_instructions(&w, symbol->samples, &source, printer->out);
    }
    if (options.match && options.top && !w.shown)
        jlt_printer_note(printer, "No symbol with samples has '%s' in its name.", options.match);
    jlt_source_text_clear(&source);
    end_walk(&w);
}
