/* Patching the entry of a function, for calls that go through no GOT. */
#include "hooks/cpu/cpu.h"
#include "hooks/elf/elf.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t function_size(const void *function) {
    Dl_info info;
    const ElfW(Sym) *symbol = NULL;
    bool found = dladdr1(function, &info, (void **)&symbol, RTLD_DL_SYMENT) && symbol;
    return found && info.dli_saddr == function ? symbol->st_size : 0;
}

static bool is_near(uintptr_t a, uintptr_t b) {
    return (a > b ? a - b : b - a) < cpu_jump_reach;
}

/* The system takes `hint` if it is free, and otherwise chooses. 0 unless the page is near. */
static uintptr_t map_page(uintptr_t hint, uintptr_t function, uintptr_t page) {
    void *got = mmap((void *)hint, page, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (got == MAP_FAILED)
        return 0;
    if (is_near((uintptr_t)got, function))
        return (uintptr_t)got;
    munmap(got, page);
    return 0;
}

/* Libraries the size of LLVM can leave only small gaps within a jump's reach. */
static uintptr_t map_page_in_gap(uintptr_t function, uintptr_t page) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return 0;
    char *line = NULL, *dash;
    uintptr_t got = 0, gap_start = page;
    for (size_t room = 0; !got && getline(&line, &room, maps) > 0;) {
        uintptr_t gap_end = strtoul(line, &dash, 16);
        uintptr_t hint = gap_end <= function ? gap_end - page : gap_start;
        if (gap_start < gap_end && is_near(hint, function))
            got = map_page(hint, function, page);
        gap_start = strtoul(dash + 1, NULL, 16);
    }
    free(line);
    fclose(maps);
    return got;
}

/* A slot that a jump from `function` reaches, or NULL. */
static uint8_t *take_slot(uintptr_t function, uintptr_t page) {
    static uintptr_t next;
    if (next % page == 0 || !is_near(next, function))
        next = map_page(0, function, page) ?: map_page_in_gap(function, page);
    uint8_t *slot = (uint8_t *)next;
    next += slot ? CPU_SLOT_BYTES : 0;
    return slot;
}

/*
 * The pages stay executable, since other code on them may be running. They lose PROT_BTI if they
 * had it, and must: the instruction that indirect calls had to land on has moved.
 */
static bool write_code(uint8_t *at, const uint8_t *code, size_t size, uintptr_t page) {
    uintptr_t start = (uintptr_t)at & -page, length = (uintptr_t)at + size - start;
    // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): only for this one copy
    if (mprotect((void *)start, length, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    memcpy(at, code, size);
    __builtin___clear_cache((char *)at, (char *)at + size);
    mprotect((void *)start, length, PROT_READ | PROT_EXEC);
    return true;
}

const char *elf_patch_entry(void *function, void *hook, void **real) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    uint8_t *slot = take_slot((uintptr_t)function, page);
    if (!slot)
        return "has no free memory near it";
    cpu_patch patch;
    if (!cpu_plan_patch(function, function_size(function), slot, hook, &patch))
        return "does not start with the instructions that we expect";
    *real = slot + patch.real_offset;
    if (!write_code(slot, patch.slot, sizeof patch.slot, page) ||
        !write_code(function, patch.jump, patch.jump_size, page))
        return "is in memory that the system does not let us change";
    return NULL;
}

void *elf_first_variable(const void *function) {
    return cpu_first_access(function, function_size(function), elf_is_variable);
}
