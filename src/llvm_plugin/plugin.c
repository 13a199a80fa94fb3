#include "jl_timing/jl_timing.h"
#include "llvm_plugin/jobs.h"

#include <elf.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>

static LLVMDisasmContextRef disassembler;
static uint32_t machine;
static jlt_decoded *in_hand;

/* LLVM asks for a name. Merely being asked makes it print a target, and not a displacement. */
static const char *note_branch(void *context, uint64_t value, uint64_t *type, uint64_t from,
                               const char **name) {
    (void)context, (void)from;
    if (*type == LLVMDisassembler_ReferenceType_In_Branch)
        in_hand->branch_target = value;
    *type = LLVMDisassembler_ReferenceType_InOut_None;
    *name = NULL;
    return NULL;
}

static bool choose_machine(uint32_t elf_machine) {
    if (disassembler && machine == elf_machine)
        return true;
    const char *triple = elf_machine == EM_X86_64    ? "x86_64-linux-gnu"
                         : elf_machine == EM_386     ? "i686-linux-gnu"
                         : elf_machine == EM_AARCH64 ? "aarch64-linux-gnu"
                                                     : NULL;
    if (disassembler)
        LLVMDisasmDispose(disassembler);
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllDisassemblers();
    machine = elf_machine;
    disassembler = triple ? LLVMCreateDisasm(triple, &machine, 0, NULL, note_branch) : NULL;
    if (disassembler)
        LLVMSetDisasmOptions(disassembler, LLVMDisassembler_Option_PrintImmHex);
    return disassembler;
}

static size_t decode(const uint8_t *bytes, size_t size, uint64_t address, jlt_decoded *decoded) {
    in_hand = decoded;
    return LLVMDisasmInstruction(disassembler, (uint8_t *)bytes, size, address, decoded->text,
                                 sizeof decoded->text);
}

const jlt_plugin jlt_llvm_plugin = {JLT_VERSION, jlt_plugin_opt, jlt_plugin_run, choose_machine,
                                    decode};
