/* The ELF objects that are loaded in this process: finding their symbols, and patching them. */
#ifndef JLT_HOOKS_ELF_H
#define JLT_HOOKS_ELF_H

#include <stdbool.h>
#include <stddef.h>

/* Does the name of the file, without its folder, start with `prefix`? */
bool elf_is_named(const char *path, const char *prefix);

/* A handle for dlsym on a library that is loaded already, or NULL. */
void *elf_library_named(const char *prefix);
void *elf_library_holding(const void *address, const char **path);

/* Stores each symbol's address in the pointer at `to`. Returns the first missing name, or NULL. */
typedef struct elf_import {
    const char *name;
    void *to;
} elf_import;
const char *elf_import_all(void *(*find)(const char *name), const elf_import *imports,
                           size_t count);

/*
 * Points the GOT entries for `name` at `hook`, in each object whose path `is_wanted`. Unlike an
 * exported symbol, that reaches only the callers that are meant. False if there was no such entry.
 */
bool elf_patch_got(bool (*is_wanted)(const char *path), const char *name, void *hook);

/*
 * Sends all calls of an exported function to `hook`, and stores in `real` a pointer that still runs
 * it. No thread may be entering the function. Returns NULL, or why it was left alone, in words that
 * follow its name.
 */
const char *elf_patch_entry(void *function, void *hook, void **real);

/* Does a loaded object have writable data here? Its GOT does not count, if that is in RELRO. */
bool elf_is_variable(const void *address);

/* The first such variable that an exported function loads or stores, or NULL. */
void *elf_first_variable(const void *function);

/* Stores a pointer in a loaded object, also where that is read-only after relocation. */
bool elf_write_pointer(void **slot, void *value);

#endif
