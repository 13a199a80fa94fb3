/* The page: its sources from page/, around the JSON that page/model.js describes and reads. */
#include "analysis/export/page_data.h"
#include "analysis/export/stacks.h"

#include <string.h>

#define FILE_TEXT(name) ".incbin \"src/analysis/export/page/" name "\"\n"
#define EMBED(symbol, files)                                                                       \
    extern const char(symbol)[] __attribute__((visibility("hidden")));                             \
    __asm__(".pushsection .rodata\n.globl " #symbol "\n.hidden " #symbol "\n" #symbol ":\n" files  \
            ".byte 0\n.popsection")

EMBED(jlt_page_markup, FILE_TEXT("page.html"));
EMBED(jlt_page_style, FILE_TEXT("page.css"));
/* clang-format off */
EMBED(jlt_page_script, FILE_TEXT("model.js") FILE_TEXT("widgets.js") FILE_TEXT("histogram.js")
      FILE_TEXT("tables.js") FILE_TEXT("heat_map.js") FILE_TEXT("flame.js") FILE_TEXT("calls.js")
      FILE_TEXT("main.js"));
/* clang-format on */

/* Copies the markup up to its next slot, and returns what follows that. */
static const char *put_until_slot(const char *markup, FILE *out) {
    static const char slot[] = "/* SLOT */";
    const char *end = strstr(markup, slot);
    fwrite(markup, 1, (size_t)(end - markup), out);
    return end + strlen(slot);
}

int jlt_html_write(const jlt_dataset *dataset, const jlt_call_node *nodes, uint32_t count,
                   FILE *out) {
    const char *rest = put_until_slot(jlt_page_markup, out);
    fputs(jlt_page_style, out);
    rest = put_until_slot(rest, out);
    if (!jlt_page_data_write(dataset, nodes, count, out))
        return ENOMEM;
    rest = put_until_slot(rest, out);
    fputs(jlt_page_script, out);
    fputs(rest, out);
    return 0;
}
