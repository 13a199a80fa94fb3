/* A symbol's instructions, each with its samples and its source line. */
#ifndef JLT_DISASSEMBLY_H
#define JLT_DISASSEMBLY_H

#include "annotate/library_code.h"
#include "llvm_plugin/plugin.h"

typedef struct jlt_instruction {
    uint64_t offset, samples;
    const jlt_source_line *source; /* or NULL */
    char text[112];
} jlt_instruction;

/* Set the first two fields and zero the rest. */
typedef struct jlt_disassembler {
    const jlt_samples *samples;
    jlt_plugin_loader *load;
    const jlt_instruction *instructions; /* of the last symbol; their samples sum to its own */
    size_t count;

    jlt_buffer buffer;
    jlt_library library;
    const jlt_plugin *plugin;
} jlt_disassembler;

/* Returns NULL, or why the symbol cannot be shown. It must have samples of its own. */
const char *jlt_disassemble(jlt_disassembler *disassembler, const jlt_sampled_symbol *symbol);
void jlt_disassembler_clear(jlt_disassembler *disassembler);

#endif
