/* The machine code of a symbol in an executable or a shared library. */
#ifndef JLT_LIBRARY_CODE_H
#define JLT_LIBRARY_CODE_H

#include "annotate/samples.h"

typedef struct jlt_machine_code {
    const uint8_t *bytes;
    uint64_t address, size;
    uint32_t elf_machine;
    bool open_ended; /* its true size is not known, and it ends soon after its last sample */
} jlt_machine_code;

/* The file that was asked for last stays open. All zero is none. */
typedef struct jlt_library {
    const char *path;
    struct Elf *elf;
    jlt_map sizes; /* by address */
} jlt_library;

/* Returns NULL, or why there is no code. The bytes last until the next call. */
const char *jlt_library_code(jlt_library *library, const jlt_samples *samples,
                             const jlt_sampled_symbol *symbol, jlt_machine_code *code);
void jlt_library_close(jlt_library *library);

#endif
