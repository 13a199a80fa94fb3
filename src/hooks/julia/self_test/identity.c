#include "hooks/julia/self_test/identity.h"

#include "hooks/julia/host.h"
#include "jl_timing/bytes.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct library {
    const char *path;
    const void *build_id;
    size_t build_id_size;
} library;

static void find_build_id(library *each, const char *notes, size_t size, size_t alignment) {
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t content = (at + sizeof *note + note->n_namesz + alignment - 1) & -alignment;
        at = (content + note->n_descsz + alignment - 1) & -alignment;
        if (at <= size && note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            memcmp(note + 1, "GNU", sizeof "GNU") == 0)
            *each = (library){each->path, notes + content, note->n_descsz};
    }
}

static int list_library(struct dl_phdr_info *object, size_t size, void *list) {
    (void)size;
    library each = {.path = object->dlpi_name};
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++)
        if (part->p_type == PT_NOTE)
            find_build_id(&each, (const char *)(object->dlpi_addr + part->p_vaddr), part->p_memsz,
                          part->p_align == 8 ? 8 : 4);
    jlt_put_bytes(list, &each, sizeof each);
    return 0;
}

/* Many builds of Julia have no build ids, and a system image is too large to hash at each start. */
static uint64_t hash_library(const library *each) {
    struct stat file = {0};
    if (each->build_id_size)
        return XXH3_64bits(each->build_id, each->build_id_size);
    stat(each->path, &file);
    const uint64_t facts[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_mtim.tv_sec,
                              (uint64_t)file.st_mtim.tv_nsec};
    return XXH3_64bits(facts, sizeof facts);
}

/* Package images have the symbol too, but they are loaded later. */
static bool is_image(const char *path) {
    void *handle = *path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *data = handle ? dlsym(handle, "jl_system_image_data") : NULL;
    Dl_info holder;
    bool found = data && dladdr(data, &holder) && strcmp(holder.dli_fname, path) == 0;
    if (handle)
        dlclose(handle);
    return found;
}

/* Stores the real path of `relative`, which starts from the folder of the library. */
static bool find_beside(const char *library_path, const char *relative, char *path) {
    char real[PATH_MAX], joined[2 * PATH_MAX];
    if (!realpath(library_path, real))
        return false;
    *strrchr(real, '/') = '\0';
    snprintf(joined, sizeof joined, "%s/%s", real, relative);
    if (realpath(joined, path))
        return true;
    *path = '\0';
    return false;
}

/* The runtime is in lib/julia once installed, and in lib where Julia was built. */
static void find_program(const char *runtime, char *path) {
    if (!(realpath("/proc/self/exe", path) && elf_is_named(path, "julia")) &&
        !find_beside(runtime, "../../bin/julia", path) &&
        !find_beside(runtime, "../bin/julia", path))
        *path = '\0';
}

static const char *path_holding(const void *address) {
    Dl_info holder;
    return address && dladdr(address, &holder) ? holder.dli_fname : "";
}

void identity_find(identity *self) {
    const char *hooks = path_holding(&julia_llvm), *runtime = "";
    const char *llvm = path_holding(host_symbol("LLVMGetValueName2"));
    *self = (identity){0};
    jlt_buffer list = {0};
    dl_iterate_phdr(list_library, &list);
    for (size_t i = 0; i < JLT_ITEM_COUNT(list, library); i++) {
        const library *each = &JLT_ITEMS(list, library)[i];
        bool is_runtime = elf_is_named(each->path, "libjulia-internal");
        bool counts = is_runtime || elf_is_named(each->path, "libjulia-codegen") ||
                      (*each->path && (!strcmp(each->path, hooks) || !strcmp(each->path, llvm)));
        if (!counts && !*self->image && is_image(each->path))
            counts = realpath(each->path, self->image) != NULL;
        /* A sum, since the order of loading depends on how the hooks were attached. */
        self->key += counts ? hash_library(each) : 0;
        runtime = is_runtime ? each->path : runtime;
    }
    free(list.data);
    find_program(runtime, self->program);
    find_beside(hooks, "libjl_timing_preload.so", self->stub);
}
