/* Patching the GOT entries and vtables of loaded objects. */
#include "hooks/cpu/cpu.h"
#include "hooks/elf/elf.h"

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct page {
    uintptr_t start, size;
    bool writable, protected;
} page;

/* The loader protects only the whole pages of a RELRO segment. */
static int describe_page(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    page *wanted = context;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        if (wanted->start + wanted->size <= start || wanted->start >= end)
            continue;
        wanted->writable |= segment->p_type == PT_LOAD && segment->p_flags & PF_W;
        wanted->protected |= segment->p_type == PT_GNU_RELRO && wanted->start + wanted->size <= end;
    }
    return wanted->writable;
}

static page page_of(void **slot) {
    uintptr_t size = (uintptr_t)sysconf(_SC_PAGESIZE);
    return (page){.start = (uintptr_t)slot & -size, .size = size};
}

static bool write_in(const page *where, void **slot, void *value) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    int saved_errno = errno;
    pthread_mutex_lock(&lock);
    void *start = (void *)where->start;
    bool open = where->writable &&
                (!where->protected || mprotect(start, where->size, PROT_READ | PROT_WRITE) == 0);
    if (open)
        __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    if (open && where->protected)
        mprotect(start, where->size, PROT_READ);
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
    return open;
}

bool elf_write_pointer(void **slot, void *value) {
    page where = page_of(slot);
    dl_iterate_phdr(describe_page, &where);
    return write_in(&where, slot, value);
}

bool elf_is_variable(const void *address) {
    page byte = {.start = (uintptr_t)address, .size = 1};
    dl_iterate_phdr(describe_page, &byte);
    return byte.writable && !byte.protected;
}

typedef struct redirection {
    bool (*is_wanted)(const char *path);
    const char *name;
    void *hook;
    bool done;
} redirection;

/* glibc has added the load address to the addresses in the dynamic section. */
static uintptr_t dynamic_entry(const struct dl_phdr_info *object, ElfW(Sxword) tag) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        const ElfW(Dyn) *entry = (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
        for (; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == tag)
                return entry->d_un.d_ptr;
    }
    return 0;
}

static void redirect_among(struct dl_phdr_info *object, const ElfW(Rela) * relocations,
                           size_t first, size_t end, redirection *wanted) {
    const ElfW(Sym) *symbols = (void *)dynamic_entry(object, DT_SYMTAB);
    const char *names = (void *)dynamic_entry(object, DT_STRTAB);
    for (size_t i = first; relocations && symbols && names && i < end; i++) {
        if (!cpu_fills_got(ELF64_R_TYPE(relocations[i].r_info)))
            continue;
        const char *name = names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
        if (strcmp(name, wanted->name) != 0)
            continue;
        void **slot = (void **)(object->dlpi_addr + relocations[i].r_offset);
        page where = page_of(slot);
        describe_page(object, 0, &where);
        wanted->done |= write_in(&where, slot, wanted->hook);
    }
}

static int redirect(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    redirection *wanted = context;
    if (!wanted->is_wanted(object->dlpi_name))
        return 0;
    redirect_among(object, (void *)dynamic_entry(object, DT_RELA),
                   dynamic_entry(object, DT_RELACOUNT),
                   dynamic_entry(object, DT_RELASZ) / sizeof(ElfW(Rela)), wanted);
    redirect_among(object, (void *)dynamic_entry(object, DT_JMPREL), 0,
                   dynamic_entry(object, DT_PLTRELSZ) / sizeof(ElfW(Rela)), wanted);
    return 0;
}

bool elf_patch_got(bool (*is_wanted)(const char *path), const char *name, void *hook) {
    redirection wanted = {is_wanted, name, hook, false};
    dl_iterate_phdr(redirect, &wanted);
    return wanted.done;
}
