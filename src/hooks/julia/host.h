/* Julia's libraries in this process: finding their symbols and redirecting their calls. */
#ifndef JLT_HOOKS_JULIA_HOST_H
#define JLT_HOOKS_JULIA_HOST_H

#include "hooks/cpu/cpu.h"
#include "hooks/elf/elf.h"
#include "hooks/llvm/host_llvm.h"
#include "jl_timing/names.h"

typedef enum host_part {
    HOST_RUNTIME, /* libjulia-internal */
    HOST_CODEGEN, /* libjulia-codegen */
    HOST_IMAGE,   /* the system image, which holds the inference code */
} host_part;

/*
 * Fits any function whose arguments are up to ten integers or pointers, for hooks that pass them
 * on unread. Reading stack words that the caller did not push is harmless. It does not fit one that
 * returns a C++ object, or takes or returns a struct of more than two words: see cpu_call.
 */
typedef uintptr_t host_word;
#define HOST_PARAMETERS                                                                            \
    void *first, void *second, void *third, void *fourth, host_word a5, host_word a6,              \
        host_word a7, host_word a8, host_word a9, host_word a10
#define HOST_ARGUMENTS first, second, third, fourth, a5, a6, a7, a8, a9, a10
typedef void *host_function(HOST_PARAMETERS);

/* Sets julia_llvm. False if the code generator is not loaded. */
bool host_open(void);
extern host_llvm julia_llvm;

/* A symbol of Julia's or of its LLVM's, or NULL. */
void *host_symbol(const char *name);

/* The code itself of a function in libjulia-internal, or NULL. */
void *host_runtime_function(const char *name);

/* Is this Julia going to write a package image? */
bool host_is_worker(void);

/* Fills in an array of elf_import. Gives the first missing name, or NULL. */
#define HOST_IMPORT(imports)                                                                       \
    elf_import_all(host_symbol, imports, sizeof(imports) / sizeof *(imports))

/*
 * Sends the part's calls of `name` to `hook`, and stores the real function in the pointer at
 * `real`. If it cannot, it notes that `purpose` is not covered. A NULL name is left alone.
 */
bool host_hook(host_part part, const char *name, void *hook, void *real, const char *purpose);

/* The same for a call that is only there in some builds. */
void host_hook_if_called(host_part part, const char *name, void *hook, void *real);

/*
 * The same for every call of a function of the runtime's, by patching its entry. Without these
 * hooks all compiles are still counted, so a failure is only noted.
 */
bool host_patch(const char *name, void *hook, void *real, const char *purpose);

/* Says what is not covered: in the profile if there is one, and otherwise on stderr. */
void host_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same where compiles, or a part of each, go untimed: a count of 0 then proves nothing. */
#define HOST_NOT_COVERED(what, ...)                                                                \
    (jlt_fact_add(JLT_FACT_NOT_COVERED, what), host_note(__VA_ARGS__))

#endif
