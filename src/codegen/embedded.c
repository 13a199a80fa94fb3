#include "codegen/embedded.h"

#define EMBED(symbol, path)                                                                        \
    extern const char(symbol)[];                                                                   \
    __asm__(".pushsection .rodata\n.globl " #symbol "\n.hidden " #symbol "\n" #symbol              \
            ":\n.incbin \"src/codegen/" path "\"\n.byte 0\n.popsection")

EMBED(jlt_base_names_text, "base_names.txt");
EMBED(jlt_prelude_core, "prelude/core.jl");
EMBED(jlt_prelude_numbers, "prelude/numbers.jl");
EMBED(jlt_prelude_collections, "prelude/collections.jl");

const jlt_embedded jlt_prelude[] = {{"prelude/core.jl", jlt_prelude_core},
                                    {"prelude/numbers.jl", jlt_prelude_numbers},
                                    {"prelude/collections.jl", jlt_prelude_collections},
                                    {0}};
