#include "codegen/embedded.h"

#define EMBED(symbol, path)                                                                        \
    extern const char(symbol)[];                                                                   \
    __asm__(".pushsection .rodata\n.globl " #symbol "\n.hidden " #symbol "\n" #symbol              \
            ":\n.incbin \"src/codegen/" path "\"\n.byte 0\n.popsection")

EMBED(jlt_base_names_text, "base_names.txt");
EMBED(jlt_prelude_core, "prelude/core.jl");
EMBED(jlt_prelude_numbers, "prelude/numbers.jl");
EMBED(jlt_prelude_ranges, "prelude/ranges.jl");
EMBED(jlt_prelude_float_ranges, "prelude/float_ranges.jl");
EMBED(jlt_prelude_collections, "prelude/collections.jl");
EMBED(jlt_prelude_matrices, "prelude/matrices.jl");
EMBED(jlt_prelude_products, "prelude/products.jl");
EMBED(jlt_prelude_concatenation, "prelude/concatenation.jl");
EMBED(jlt_prelude_float_sum, "prelude/float_sum.jl");
EMBED(jlt_prelude_reductions, "prelude/reductions.jl");

const jlt_embedded jlt_prelude[] = {{"prelude/core.jl", jlt_prelude_core},
                                    {"prelude/numbers.jl", jlt_prelude_numbers},
                                    {"prelude/ranges.jl", jlt_prelude_ranges},
                                    {"prelude/float_ranges.jl", jlt_prelude_float_ranges},
                                    {"prelude/collections.jl", jlt_prelude_collections},
                                    {"prelude/matrices.jl", jlt_prelude_matrices},
                                    {"prelude/products.jl", jlt_prelude_products},
                                    {"prelude/concatenation.jl", jlt_prelude_concatenation},
                                    {"prelude/float_sum.jl", jlt_prelude_float_sum},
                                    {"prelude/reductions.jl", jlt_prelude_reductions},
                                    {0}};
