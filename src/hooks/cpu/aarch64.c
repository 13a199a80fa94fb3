/* AArch64. Each instruction is one word, so a patch moves only the first. */
#include "hooks/cpu/cpu.h"

#include <elf.h>
#include <string.h>

const char *const cpu_lacks_hooks = NULL;
const bool cpu_has_run_julia = false;

/* B reaches 128 MiB. The rest is for a conditional branch that moves, which reached 1 MiB. */
const uintptr_t cpu_jump_reach = (uintptr_t)126 << 20;

bool cpu_fills_got(uint32_t relocation_type) {
    return relocation_type == R_AARCH64_JUMP_SLOT || relocation_type == R_AARCH64_GLOB_DAT;
}

/* ---- Reading instructions ------------------------------------------------------------------ */

typedef uint32_t instruction;

static uint32_t field(instruction word, unsigned low, unsigned bits) {
    return word >> low & ((1U << bits) - 1);
}

static uintptr_t sign_extend(uintptr_t value, unsigned bits) {
    uintptr_t sign = (uintptr_t)1 << (bits - 1);
    return (value ^ sign) - sign;
}

static bool is_adr_or_adrp(instruction word) {
    return (word & 0x1f000000) == 0x10000000;
}

static uintptr_t address_made_by(const instruction *at) {
    uintptr_t distance = sign_extend(field(*at, 5, 19) << 2 | field(*at, 29, 2), 21);
    bool is_page = field(*at, 31, 1);
    return is_page ? ((uintptr_t)at & ~(uintptr_t)0xfff) + (distance << 12)
                   : (uintptr_t)at + distance;
}

/* The width of the distance in CBZ and CBNZ, or in TBZ and TBNZ. 0 for any other. */
static unsigned distance_bits(instruction word) {
    return (word & 0x7e000000) == 0x34000000 ? 19 : (word & 0x7e000000) == 0x36000000 ? 14 : 0;
}

/*
 * Does it mean the same at any address? Of the branches and system instructions, only MRS and the
 * hints do, which include BTI and PACIASP. So a breakpoint, or another tool's jump, does not.
 */
static bool can_be_copied(instruction word) {
    bool is_hint = (word & 0xfffff01f) == 0xd503201f, is_mrs = (word & 0xfff00000) == 0xd5300000;
    bool is_branch_or_system = (word & 0x1c000000) == 0x14000000;
    bool loads_literal = (word & 0x3b000000) == 0x18000000, is_undefined = word >> 16 == 0;
    return is_hint || is_mrs || !(is_branch_or_system || loads_literal || is_undefined);
}

/* ---- Patching an entry --------------------------------------------------------------------- */

static instruction branch(const instruction *from, uintptr_t to) {
    return 0x14000000 | field((uint32_t)(to - (uintptr_t)from), 2, 26);
}

/* LDR of the address that lies this many words ahead. */
static instruction load_literal(uint32_t to_register, uint32_t words) {
    return 0x58000000 | words << 5 | to_register;
}

/*
 * The slot's words:
 *
 *     0  ldr x16, hook       4  what moved            6  the address that ADR or ADRP made,
 *     1  br x16              5  b rest                   or b to where CBZ or TBZ led
 *     2  the hook's address
 *
 * Any call may change x16, and the jumps back change no register. They are direct, so they need no
 * BTI instruction to land on. PACIASP signs with the stack pointer, which is the same in the slot.
 */
bool cpu_plan_patch(const void *function, size_t size, const void *slot, const void *hook,
                    cpu_patch *patch) {
    enum { X16 = 16, HOOK = 2, REAL = 4, BACK, EXTRA, WORDS = EXTRA + 2 };
    const instruction *first = function, *words = slot;
    if (size < 2 * sizeof *first)
        return false;
    instruction code[WORDS] = {load_literal(X16, HOOK), 0xd61f0000 | X16 << 5};
    memcpy(&code[HOOK], (const void *)&hook, sizeof hook);
    code[BACK] = branch(&words[BACK], (uintptr_t)(first + 1));

    unsigned bits = distance_bits(*first);
    if (is_adr_or_adrp(*first)) {
        uintptr_t address = address_made_by(first);
        code[REAL] = load_literal(field(*first, 0, 5), EXTRA - REAL);
        memcpy(&code[EXTRA], &address, sizeof address);
    } else if (bits) {
        uint32_t distance = field(*first, 5, bits);
        code[REAL] = (*first ^ distance << 5) | (EXTRA - REAL) << 5;
        code[EXTRA] = branch(&words[EXTRA], (uintptr_t)first + 4 * sign_extend(distance, bits));
    } else if (can_be_copied(*first)) {
        code[REAL] = *first;
    } else {
        return false;
    }
    instruction jump = branch(first, (uintptr_t)slot);
    *patch = (cpu_patch){.real_offset = REAL * sizeof *code, .jump_size = sizeof jump};
    memcpy(patch->slot, code, sizeof code);
    memcpy(patch->jump, &jump, sizeof jump);
    return true;
}

/* ---- Finding a variable -------------------------------------------------------------------- */

/* Forgets each register that the instruction may change. To forget too much only finds less. */
static void forget_changed(uintptr_t known[32], instruction word) {
    enum { FIRST_SAVED = 19 };
    bool is_call = (word & 0xfc000000) == 0x94000000 || (word & 0xfffffc1f) == 0xd63f0000;
    bool is_memory = (word & 0x0a000000) == 0x08000000, is_pair = (word & 0x3a000000) == 0x28000000;
    bool is_branch = (word & 0x7c000000) == 0x14000000 || (word & 0xff000000) == 0x54000000;
    if (is_call)
        memset(known, 0, FIRST_SAVED * sizeof *known);
    if (is_branch || distance_bits(word))
        return;
    known[field(word, 0, 5)] = 0;
    if (is_pair)
        known[field(word, 10, 5)] = 0;
    if (is_memory && (word & 0x3b000000) != 0x39000000) /* it may move its base */
        known[field(word, 5, 5)] = 0;
}

/* ADRP gives a page. The load or store has the rest of the address, or an ADD before it does. */
void *cpu_first_access(const void *function, size_t size, bool (*is_wanted)(const void *address)) {
    uintptr_t known[32] = {0}; /* the address in each register, or 0 */
    for (const instruction *at = function; (uintptr_t)(at + 1) <= (uintptr_t)function + size;
         at++) {
        uintptr_t base = known[field(*at, 5, 5)], offset = field(*at, 10, 12);
        bool is_add = (*at & 0xffc00000) == 0x91000000;
        bool is_access = (*at & 0x3f000000) == 0x39000000;
        bool is_ordered_access = (*at & 0x3fbffc00) == 0x089ffc00; /* LDAR and STLR */
        void *address = (void *)(base + (is_access ? offset << field(*at, 30, 2) : 0));
        if (base && (is_access || is_ordered_access) && is_wanted(address))
            return address;
        if (is_adr_or_adrp(*at))
            known[field(*at, 0, 5)] = address_made_by(at);
        else if (is_add && base)
            known[field(*at, 0, 5)] = base + offset;
        else
            forget_changed(known, *at);
    }
    return NULL;
}

/* ---- Functions that return an object, whose address is in x8 ------------------------------- */

enum { ENTRY_BYTES = 32 };
extern const char cpu_entries[] __attribute__((visibility("hidden")));
__attribute__((used)) cpu_object_hook *cpu_object_hooks[CPU_MOST_OBJECT_HOOKS];
_Static_assert(CPU_MOST_OBJECT_HOOKS == 4, "there is an entry for each");

/* Both only move registers and jump, so they leave no frame. `hint 34` is BTI C. */
__asm__(".pushsection .text\n"
        ".balign 32\n"
        ".globl cpu_entries, cpu_call\n"
        ".hidden cpu_entries, cpu_call\n"
        ".type cpu_entries, %function\n"
        ".type cpu_call, %function\n"
        "cpu_entries:\n"
        ".cfi_startproc\n"
        ".irp number, 0, 1, 2, 3\n"
        "    hint 34\n"
        "    mov x3, x2\n"
        "    mov x2, x1\n"
        "    mov x1, x0\n"
        "    mov x0, x8\n"
        "    adrp x16, cpu_object_hooks + 8 * \\number\n"
        "    ldr x16, [x16, #:lo12:cpu_object_hooks + 8 * \\number]\n"
        "    br x16\n"
        ".endr\n"
        ".size cpu_entries, . - cpu_entries\n"
        "cpu_call:\n"
        "    hint 34\n"
        "    mov x16, x0\n"
        "    mov x8, x1\n"
        "    mov x0, x2\n"
        "    mov x1, x3\n"
        "    mov x2, x4\n"
        "    br x16\n"
        ".cfi_endproc\n"
        ".size cpu_call, . - cpu_call\n"
        ".popsection");

cpu_returns_object *cpu_entry_for(cpu_object_hook *hook) {
    for (size_t i = 0; i < CPU_MOST_OBJECT_HOOKS; i++) {
        cpu_object_hook *held = NULL;
        if (__atomic_compare_exchange_n(&cpu_object_hooks[i], &held, hook, false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST) ||
            held == hook)
            return (cpu_returns_object *)&cpu_entries[i * ENTRY_BYTES];
    }
    return NULL;
}
