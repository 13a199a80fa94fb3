#include "annotate/views.h"

#include "analysis/text_table.h"

#include <inttypes.h>

/* Graphviz reads escapes and HTML entities in a label, and limits the length of a string. */
static void put_label(const char *name, FILE *out) {
    const jlt_phrase phrase = jlt_phrase_name(name);
    for (const char *at = phrase.text; *at; at++) {
        if (*at == '"' || *at == '\\')
            fputc('\\', out);
        if (*at == '&')
            fputs("&amp;", out);
        else
            fputc(*at, out);
    }
}

static bool is_shown(const jlt_samples *samples, size_t symbol, bool all) {
    return all || samples->symbols[symbol].chain_samples * 200 >= samples->count;
}

void jlt_call_graph_write(const jlt_samples *samples, bool all, FILE *out) {
    fputs("digraph calls {\n  node [shape=box, style=filled, fillcolor=white];\n", out);
    for (size_t i = 0; i < samples->symbol_count; i++) {
        const jlt_sampled_symbol *symbol = &samples->symbols[i];
        if (!is_shown(samples, i, all))
            continue;
        fprintf(out, "  n%zu [label=\"", i);
        put_label(symbol->name, out);
        fprintf(out, "\\n%s\\nself %s, with callees %s\"%s];\n", jlt_code_kind_name(symbol->kind),
                jlt_figure_share(symbol->samples, samples->count).text,
                jlt_figure_share(symbol->chain_samples, samples->count).text,
                symbol->kind == JLT_KIND_GENERATED ? ", fillcolor=lightyellow" : "");
    }
    for (const jlt_count *call = samples->calls; call < samples->calls + samples->call_count;
         call++) {
        size_t caller = call->key >> 32, callee = (uint32_t)call->key;
        if (is_shown(samples, caller, all) && is_shown(samples, callee, all))
            fprintf(out, "  n%zu -> n%zu [label=%" PRIu64 ", penwidth=%" PRIu64 "];\n", caller,
                    callee, call->count, 1 + 4 * call->count / samples->count);
    }
    fputs("}\n", out);
}
