#include "hooks/julia/ccalls.h"

#include "hooks/julia/host.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

typedef struct wrapper {
    const char *name;
    void *hook, **real;
    struct wrapper *next;
} wrapper;

static jlt_map wrappers_by_name;
static wrapper *wrappers;
static void *(*real_lookup)(void *library, const char *name, void *handle);

void ccalls_hook(const char *name, void *hook, void *real) {
    wrapper *entry = name ? jlt_map_at(&wrappers_by_name, name, strlen(name), sizeof *entry) : NULL;
    if (entry && !entry->name) {
        *entry = (wrapper){name, hook, (void **)real, wrappers};
        wrappers = entry;
    } else if (name && !entry) {
        HOST_NOT_COVERED(name, "Not covered: %s. There was no memory for its hook.", name);
    }
}

static void *lookup(void *library, const char *name, void *handle) {
    void *function = real_lookup(library, name, handle);
    const char *plain = name + (*name == 'i');
    const wrapper *entry = jlt_map_find(&wrappers_by_name, plain, strlen(plain));
    if (!entry)
        return function;
    __atomic_store_n(entry->real, function, __ATOMIC_RELEASE);
    return entry->hook;
}

void ccalls_install(void) {
    host_hook(HOST_IMAGE, "jl_load_and_lookup", lookup, (void *)&real_lookup,
              "inference and package loading");
}

static void replace_among(void **first, void **end, const wrapper *entry) {
    void *function = host_runtime_function(entry->name);
    for (void **slot = first; function && slot < end; slot++) {
        if (*slot == function) {
            *entry->real = function;
            __atomic_store_n(slot, entry->hook, __ATOMIC_RELEASE);
        }
    }
}

/* An image keeps what it has looked up in variables that start as zero, and in nothing else. */
static int replace_in_image(struct dl_phdr_info *object, size_t size, void *image) {
    (void)size;
    if (object->dlpi_addr != ((const struct link_map *)image)->l_addr)
        return false;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr, mask = -sizeof(void *);
        void **first = (void **)((start + segment->p_filesz + sizeof(void *) - 1) & mask);
        void **end = (void **)((start + segment->p_memsz) & mask);
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
            for (const wrapper *each = wrappers; each; each = each->next)
                replace_among(first, end, each);
    }
    return true;
}

void ccalls_hook_resolved(const char *image) {
    void *library = wrappers ? dlopen(image, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    struct link_map *map;
    if (library && dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0)
        dl_iterate_phdr(replace_in_image, map);
    else if (wrappers)
        HOST_NOT_COVERED("inference", "Not covered: inference and package loading. The system "
                                      "image is not a library that we can find.");
}
