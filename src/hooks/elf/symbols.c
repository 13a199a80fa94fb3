#include "hooks/elf/elf.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

bool elf_is_named(const char *path, const char *prefix) {
    return strncmp(basename(path), prefix, strlen(prefix)) == 0;
}

/* Replaces the prefix at `name` with the path of the first object that has it. */
static int find_named(struct dl_phdr_info *object, size_t size, void *name) {
    (void)size;
    bool found = elf_is_named(object->dlpi_name, *(const char **)name);
    if (found)
        *(const char **)name = object->dlpi_name;
    return found;
}

void *elf_library_named(const char *prefix) {
    const char *name = prefix;
    return dl_iterate_phdr(find_named, (void *)&name) ? dlopen(name, RTLD_LAZY | RTLD_NOLOAD)
                                                      : NULL;
}

void *elf_library_holding(const void *address, const char **path) {
    Dl_info library;
    if (!dladdr(address, &library))
        return NULL;
    *path = library.dli_fname;
    return dlopen(*path, RTLD_LAZY | RTLD_NOLOAD);
}

const char *elf_import_all(void *(*find)(const char *name), const elf_import *imports,
                           size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(*(void **)imports[i].to = find(imports[i].name)))
            return imports[i].name;
    return NULL;
}
