/*
 * The part of jlt that needs LLVM: a library that it loads only for `run`, `opt` and disassembly.
 * It records through jlt's own recorder, so the probes are always in the executable.
 */
#ifndef JLT_LLVM_PLUGIN_H
#define JLT_LLVM_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define JLT_PLUGIN_FILE "libjl_timing_compiler.so"

typedef enum jlt_emit_kind {
    JLT_EMIT_OBJ,
    JLT_EMIT_BC,
    JLT_EMIT_LL,
    JLT_EMIT_NONE,
    JLT_EMIT_KINDS
} jlt_emit_kind;

typedef struct jlt_plugin_job {
    const char *input;
    int level;          /* -O */
    const char *passes; /* NULL for default<O`level`> */
    bool no_timing;
    bool instrument;    /* run only */
    jlt_emit_kind emit; /* opt only, and */
    const char *output; /* this, which may be NULL */

    /* Prints a message, and returns the exit status of a failure. */
    int (*error)(const char *format, ...) __attribute__((format(printf, 1, 2)));
    /* Writes the results after a fatal error of LLVM's. It returns the status to exit with. */
    int (*end_early)(int status);
} jlt_plugin_job;

/* An instruction as LLVM prints it. */
typedef struct jlt_decoded {
    char text[256];
    uint64_t branch_target; /* left alone unless it is a branch */
} jlt_decoded;

/* It is for one thread, and one job in the life of the process. */
typedef struct jlt_plugin {
    const char *version; /* JLT_VERSION */

    /* Both return an exit status. */
    int (*opt)(const jlt_plugin_job *job);
    int (*run)(const jlt_plugin_job *job);

    /* False if there is no disassembler for this ELF machine. */
    bool (*choose_machine)(uint32_t elf_machine);
    /* Returns the instruction's length, or 0 if the bytes hold none. */
    size_t (*decode)(const uint8_t *bytes, size_t size, uint64_t address, jlt_decoded *decoded);
} jlt_plugin;

/* Gives NULL and the cause, with what to install, if it cannot be loaded. */
typedef const jlt_plugin *jlt_plugin_loader(const char **why);

/* The one symbol that the library exports. */
extern __attribute__((visibility("default"))) const jlt_plugin jlt_llvm_plugin;

#endif
