/*
 * Patching the entry of an x86-64 function, for calls that go through no GOT. Its first
 * instructions move to a trampoline, and a jump takes their place:
 *
 *     function:  jmp stub          stub:  jmp hook
 *     rest:      ...               real:  the instructions that moved
 *                                         jmp rest
 */
#include "hooks/elf/elf.h"

#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NEAR_JUMP = 5, FAR_JUMP = 14, SLOT = 64 };

static size_t function_size(const void *function) {
    Dl_info info;
    const ElfW(Sym) *symbol = NULL;
    bool found = dladdr1(function, &info, (void **)&symbol, RTLD_DL_SYMENT) && symbol;
    return found && info.dli_saddr == function ? symbol->st_size : 0;
}

static bool decode(const uint8_t *at, const uint8_t *end, ZydisDecodedInstruction *instruction) {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return at < end && ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, at,
                                                                  (size_t)(end - at), instruction));
}

static bool is_relative(const ZydisDecodedInstruction *instruction) {
    return instruction->attributes & ZYDIS_ATTRIB_IS_RELATIVE;
}

/* A breakpoint, or another tool's jump, is none of these. */
static bool is_prologue(const ZydisDecodedInstruction *instruction) {
    ZydisMnemonic name = instruction->mnemonic;
    return !is_relative(instruction) &&
           (name == ZYDIS_MNEMONIC_PUSH || name == ZYDIS_MNEMONIC_MOV ||
            name == ZYDIS_MNEMONIC_SUB || name == ZYDIS_MNEMONIC_ENDBR64);
}

/* How many bytes have to move. 0 if they cannot, or if the function jumps back among them. */
static size_t bytes_to_move(const uint8_t *function) {
    const uint8_t *at = function, *end = function + function_size(function);
    ZydisDecodedInstruction each;
    for (; at < function + NEAR_JUMP; at += each.length)
        if (!decode(at, end, &each) || !is_prologue(&each))
            return 0;
    const uint8_t *rest = at;
    for (; at < end; at += each.length) {
        if (!decode(at, end, &each))
            return 0;
        uintptr_t target = (uintptr_t)at + each.length + (uintptr_t)each.raw.imm[0].value.s;
        if (each.raw.imm[0].is_relative && target > (uintptr_t)function && target < (uintptr_t)rest)
            return 0;
    }
    return (size_t)(rest - function);
}

static bool is_near(uintptr_t a, uintptr_t b) {
    return (a > b ? a - b : b - a) < (uintptr_t)1 << 30;
}

/* A slot that a 32-bit jump from `function` reaches, or NULL. */
static uint8_t *take_slot(uintptr_t function, uintptr_t page) {
    enum { STEP = 16 << 20 };
    static uintptr_t next;
    if (next % page == 0 || !is_near(next, function)) {
        next = 0;
        for (uintptr_t hint = function & -page; !next && is_near(hint, function); hint -= STEP) {
            void *got =
                mmap((void *)hint, page, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            if (got != MAP_FAILED && is_near((uintptr_t)got, function))
                next = (uintptr_t)got;
            else if (got != MAP_FAILED)
                munmap(got, page);
        }
    }
    uint8_t *slot = (uint8_t *)next;
    next += slot ? SLOT : 0;
    return slot;
}

/* The pages stay executable, since other code on them may be running. */
static bool write_code(uint8_t *at, const uint8_t *code, size_t size, uintptr_t page) {
    uintptr_t start = (uintptr_t)at & -page, length = (uintptr_t)at + size - start;
    // NOLINTNEXTLINE(clang-analyzer-security.MmapWriteExec): only for this one copy
    if (mprotect((void *)start, length, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    memcpy(at, code, size);
    mprotect((void *)start, length, PROT_READ | PROT_EXEC);
    return true;
}

/* jmp *0(%rip), then the address */
static void put_far_jump(uint8_t *at, const void *target) {
    static const uint8_t jump[] = {0xff, 0x25, 0, 0, 0, 0};
    memcpy(at, jump, sizeof jump);
    memcpy(at + sizeof jump, (const void *)&target, sizeof target);
}

const char *elf_patch_entry(void *function, void *hook, void **real) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    size_t moved = bytes_to_move(function);
    if (!moved)
        return "does not start with the instructions that we expect";
    uint8_t *slot = take_slot((uintptr_t)function, page), code[SLOT] = {0};
    if (!slot)
        return "has no free memory near it";
    put_far_jump(code, hook);
    memcpy(code + FAR_JUMP, function, moved);
    put_far_jump(code + FAR_JUMP + moved, (uint8_t *)function + moved);

    uint8_t jump[NEAR_JUMP] = {0xe9};
    int32_t distance = (int32_t)((intptr_t)slot - (intptr_t)function - NEAR_JUMP);
    memcpy(jump + 1, &distance, sizeof distance);
    *real = slot + FAR_JUMP;
    if (!write_code(slot, code, sizeof code, page) ||
        !write_code(function, jump, sizeof jump, page))
        return "is in memory that the system does not let us change";
    return NULL;
}

void *elf_first_variable(const void *function) {
    const uint8_t *at = function, *end = at + function_size(function);
    for (ZydisDecodedInstruction each; decode(at, end, &each); at += each.length)
        if (each.mnemonic == ZYDIS_MNEMONIC_MOV && is_relative(&each))
            return (void *)((uintptr_t)at + each.length + (uintptr_t)each.raw.disp.value);
    return NULL;
}
