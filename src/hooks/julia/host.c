#include "hooks/julia/host.h"

#include "jl_timing/guest.h"
#include "jl_timing/jl_timing.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *codegen;
static int llvm_version;

static bool is_named(const struct dl_phdr_info *object, const char *start) {
    return strncmp(basename(object->dlpi_name), start, strlen(start)) == 0;
}

static int find_codegen(struct dl_phdr_info *object, size_t size, void *path) {
    (void)size;
    if (is_named(object, "libjulia-codegen"))
        *(const char **)path = object->dlpi_name;
    return 0;
}

/* LLVM-C has no version call before 16. The name is libLLVM-15jl.so or libLLVM.so.18.1jl. */
static int read_llvm_version(void) {
    Dl_info library;
    if (!dladdr(host_symbol("LLVMGetValueName2"), &library))
        return 0;
    const char *digits = strpbrk(basename(library.dli_fname), "0123456789");
    return digits ? (int)strtol(digits, NULL, 10) : 0;
}

bool host_open(void) {
    const char *path = NULL;
    dl_iterate_phdr(find_codegen, &path);
    codegen = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    llvm_version = codegen ? read_llvm_version() : 0;
    return codegen != NULL;
}

int host_llvm_version(void) {
    return llvm_version;
}

void *host_symbol(const char *name) {
    char internal[256];
    snprintf(internal, sizeof internal, "i%s", name);
    void *address = dlsym(codegen, internal);
    /* A program that embeds Julia may hold the live copy of a variable. Never so for LLVM. */
    if (!address && strncmp(name, "jl_", 3) == 0 && strcmp(name, "jl_init_codegen") != 0)
        address = dlsym(RTLD_DEFAULT, name);
    return address ? address : dlsym(codegen, name);
}

const char *host_import_all(const host_import *imports, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(*(void **)imports[i].to = host_symbol(imports[i].name)))
            return imports[i].name;
    return NULL;
}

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

bool host_write(void **slot, void *value) {
    page where = page_of(slot);
    dl_iterate_phdr(describe_page, &where);
    return write_in(&where, slot, value);
}

typedef struct redirection {
    host_part part;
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
        ElfW(Xword) type = ELF64_R_TYPE(relocations[i].r_info);
        if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT)
            continue;
        const char *name = names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
        if (strcmp(name + (*name == 'i'), wanted->name) != 0)
            continue;
        void **slot = (void **)(object->dlpi_addr + relocations[i].r_offset);
        page where = page_of(slot);
        describe_page(object, 0, &where);
        wanted->done |= write_in(&where, slot, wanted->hook);
    }
}

/* A system image may have any name, and is known by what it imports. */
static bool is_part(const struct dl_phdr_info *object, host_part part) {
    if (part == HOST_IMAGE)
        return *basename(object->dlpi_name) && strchr(object->dlpi_name, '/') &&
               !is_named(object, "libjulia") && !is_named(object, "libLLVM");
    return is_named(object, part == HOST_RUNTIME ? "libjulia-internal" : "libjulia-codegen");
}

static int redirect(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    redirection *wanted = context;
    if (!is_part(object, wanted->part))
        return 0;
    redirect_among(object, (void *)dynamic_entry(object, DT_RELA),
                   dynamic_entry(object, DT_RELACOUNT),
                   dynamic_entry(object, DT_RELASZ) / sizeof(ElfW(Rela)), wanted);
    redirect_among(object, (void *)dynamic_entry(object, DT_JMPREL), 0,
                   dynamic_entry(object, DT_PLTRELSZ) / sizeof(ElfW(Rela)), wanted);
    return 0;
}

bool host_hook(host_part part, const char *name, void *hook, void *real, const char *purpose) {
    if (!name)
        return false;
    redirection wanted = {part, name, hook, false};
    if ((*(void **)real = host_symbol(name)))
        dl_iterate_phdr(redirect, &wanted);
    if (!wanted.done)
        HOST_NOT_COVERED(purpose, "Not covered: %s. This build of Julia has no call of %s to hook.",
                         purpose, name);
    return wanted.done;
}

void host_note(const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *profile = getenv("JL_TIMING_PROFILE");
    if (profile && *profile)
        jlt_fact_add("note", text);
    else
        jlt_warn("%s", text);
}
