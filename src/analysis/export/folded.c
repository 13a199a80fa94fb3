/* Folded stacks: a line "outer;inner VALUE" for each node with a value of its own. */
#include "analysis/export/frames.h"
#include "analysis/export/stacks.h"

#include <inttypes.h>
#include <string.h>
#include <utf8proc.h>

/* The format has no quoting. A semicolon, common in Julia's signatures, becomes its wide form. */
static bool escape(char **name) {
    jlt_buffer text = {0};
    for (const char *at = *name; *at;) {
        utf8proc_int32_t code;
        size_t size =
            (size_t)utf8proc_iterate((const uint8_t *)at, -1, &code); /* names are UTF-8 */
        utf8proc_category_t category = utf8proc_category(code);
        char escaped[16];
        if (code == ';')
            jlt_put_bytes(&text, "\uff1b", strlen("\uff1b"));
        else if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
                 category == UTF8PROC_CATEGORY_ZP)
            jlt_put_bytes(&text, escaped,
                          (size_t)snprintf(escaped, sizeof escaped,
                                           code < 0x80 ? "\\x%02x" : "\\u%04x", (unsigned)code));
        else
            jlt_put_bytes(&text, at, size);
        at += size;
    }
    jlt_put_string(&text, "");
    free(*name);
    *name = (char *)text.data;
    return !text.failed;
}

int jlt_folded_write(const jlt_dataset *dataset, const jlt_call_node *nodes, uint32_t count,
                     FILE *out) {
    return jlt_folded_write_value(dataset, nodes, count, jlt_call_main_value(dataset), out);
}

int jlt_folded_write_value(const jlt_dataset *dataset, const jlt_call_node *nodes, uint32_t count,
                           jlt_call_value value, FILE *out) {
    jlt_frames frames;
    bool whole = jlt_frames_collect(&frames, dataset, nodes, count);
    for (uint32_t number = 1; number <= frames.count && whole; number++)
        whole = escape(&frames.names[number].name);
    for (uint32_t id = 1; id < count && whole && !ferror(out); id++) {
        if (!nodes[id].values[value])
            continue;
        uint32_t stack[JLT_CALL_MAX_DEPTH], depth = 0;
        for (uint32_t at = id; at; at = nodes[at].parent)
            stack[depth++] = frames.of_node[at];
        while (depth--) {
            fputs_unlocked(frames.names[stack[depth]].name, out);
            fputc_unlocked(depth ? ';' : ' ', out);
        }
        fprintf(out, "%" PRIu64 "\n", nodes[id].values[value]);
    }
    /* The format has no comments. Sums stay as they are. */
    if (whole && dataset->figures.missing.size)
        fputs(JLT_CSV_MISSING_INSTANCE " 0\n", out);
    jlt_frames_free(&frames);
    return whole ? 0 : ENOMEM;
}
