#include "codegen/embedded.h"

#define EMBED(symbol, path)                                                                        \
    __asm__(".pushsection .rodata\n.globl " #symbol "\n.hidden " #symbol "\n" #symbol              \
            ":\n.incbin \"" path "\"\n.byte 0\n.popsection")

EMBED(jlt_prelude_text, "src/codegen/prelude.jl");
EMBED(jlt_base_names_text, "src/codegen/base_names.txt");
