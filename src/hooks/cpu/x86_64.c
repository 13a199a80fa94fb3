/* x86-64. Zydis finds where its instructions begin and end. */
#include "hooks/cpu/cpu.h"

#include <Zydis/Zydis.h>
#include <elf.h>
#include <string.h>

enum { NEAR_JUMP = 5, FAR_JUMP = 14 };

const char *const cpu_lacks_hooks = NULL;
const bool cpu_has_run_julia = true;
const uintptr_t cpu_jump_reach = (uintptr_t)1 << 30;

bool cpu_fills_got(uint32_t relocation_type) {
    return relocation_type == R_X86_64_JUMP_SLOT || relocation_type == R_X86_64_GLOB_DAT;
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
static size_t bytes_to_move(const uint8_t *function, size_t size) {
    const uint8_t *at = function, *end = function + size;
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

/* jmp *0(%rip), then the address */
static void put_far_jump(uint8_t *at, const void *target) {
    static const uint8_t jump[] = {0xff, 0x25, 0, 0, 0, 0};
    memcpy(at, jump, sizeof jump);
    memcpy(at + sizeof jump, (const void *)&target, sizeof target);
}

bool cpu_plan_patch(const void *function, size_t size, const void *slot, const void *hook,
                    cpu_patch *patch) {
    size_t moved = bytes_to_move(function, size);
    if (!moved)
        return false;
    *patch = (cpu_patch){.jump = {0xe9}, .real_offset = FAR_JUMP, .jump_size = NEAR_JUMP};
    put_far_jump(patch->slot, hook);
    memcpy(patch->slot + FAR_JUMP, function, moved);
    put_far_jump(patch->slot + FAR_JUMP + moved, (const uint8_t *)function + moved);
    int32_t distance = (int32_t)((intptr_t)slot - (intptr_t)function - NEAR_JUMP);
    memcpy(patch->jump + 1, &distance, sizeof distance);
    return true;
}

void *cpu_first_access(const void *function, size_t size, bool (*is_wanted)(const void *address)) {
    const uint8_t *at = function, *end = at + size;
    for (ZydisDecodedInstruction each; decode(at, end, &each); at += each.length) {
        void *address = (void *)((uintptr_t)at + each.length + (uintptr_t)each.raw.disp.value);
        if (each.mnemonic == ZYDIS_MNEMONIC_MOV && is_relative(&each) && is_wanted(address))
            return address;
    }
    return NULL;
}

/* The address of a returned object is an ordinary first argument. clang's UBSan checks types. */
__attribute__((no_sanitize("undefined"))) void *cpu_call(cpu_returns_object *function, void *result,
                                                         void *first, void *second, void *third) {
    return ((cpu_object_hook *)function)(result, first, second, third);
}

cpu_returns_object *cpu_entry_for(cpu_object_hook *hook) {
    return (cpu_returns_object *)hook;
}
