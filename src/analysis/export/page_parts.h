/* Building a page from its sources in page/, which the assembler embeds. */
#ifndef JLT_PAGE_PARTS_H
#define JLT_PAGE_PARTS_H

#include <stdio.h>
#include <string.h>

/* JLT_EMBED(text, JLT_PAGE_FILE("a.js") JLT_PAGE_FILE("b.js")) defines one string. */
#define JLT_PAGE_FILE(name) ".incbin \"src/analysis/export/page/" name "\"\n"
#define JLT_EMBED(symbol, files)                                                                   \
    extern const char(symbol)[] __attribute__((visibility("hidden")));                             \
    __asm__(".pushsection .rodata\n.globl " #symbol "\n.hidden " #symbol "\n" #symbol ":\n" files  \
            ".byte 0\n.popsection")

/* Copies the markup up to its next slot, and returns what follows that. */
static inline const char *jlt_page_put_until_slot(const char *markup, FILE *out) {
    static const char slot[] = "/* SLOT */";
    const char *end = strstr(markup, slot);
    fwrite(markup, 1, (size_t)(end - markup), out);
    return end + strlen(slot);
}

#endif
