// The back end, set up as LLVMTargetMachineEmitToMemoryBuffer does it, with each pass timed.
#include "pipeline/bridge.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Pass.h>
#include <llvm/Target/TargetMachine.h>

#include <cstring>

using namespace llvm;

namespace {

// In the Itanium C++ ABI, a pointer to a virtual method starts with its offset in the vtable, plus
// 1 on some processors.
template <class Method> size_t slot_of(Method method) {
    size_t offset;
    memcpy(&offset, &method, sizeof offset);
    return offset / sizeof(void *);
}

char anchor_id;

// Only a scheduled pass leads to the outermost manager. This one does nothing, and has no row.
struct Anchor : ModulePass {
    Anchor() : ModulePass(anchor_id) {}
    StringRef getPassName() const override {
        return "pipeline";
    }
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.setPreservesAll();
    }
    bool runOnModule(Module &) override {
        return false;
    }
};

void run_timed(legacy::PassManager &manager, Module &module) {
    const jlt_pass_slots slots = {slot_of(&Pass::getPassName), slot_of(&Pass::getAsPMDataManager),
                                  slot_of(&FunctionPass::runOnFunction)};
    Pass *anchor = new Anchor;
    manager.add(anchor);
    jlt_block all = jlt_back_end_time_passes(&slots, anchor)
                        ? 0
                        : jlt_block_begin_named("LLVM_EMIT", "all_passes_unsupported_llvm", 0);
    manager.run(module);
    jlt_block_end(all);
}

} // namespace

LLVMBool jlt_bridge_emit(LLVMTargetMachineRef machine, LLVMModuleRef module,
                         LLVMCodeGenFileType type, char **error, LLVMMemoryBufferRef *output) {
    auto *target = reinterpret_cast<TargetMachine *>(machine);
    SmallString<0> code;
    raw_svector_ostream stream(code);
    bool failed;
    { // The assembly printer holds back some of its text until the manager destroys it.
        legacy::PassManager manager;
        unwrap(module)->setDataLayout(target->createDataLayout());
        failed = target->addPassesToEmitFile(
            manager, stream, nullptr,
            type == LLVMAssemblyFile ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile);
        if (failed)
            *error = strdup("TargetMachine can't emit a file of this type");
        else
            run_timed(manager, *unwrap(module));
    }
    *output = LLVMCreateMemoryBufferWithMemoryRangeCopy(code.data(), code.size(), "");
    return failed;
}

void jlt_bridge_use_init_array(LLVMTargetMachineRef machine) {
    reinterpret_cast<TargetMachine *>(machine)->Options.UseInitArray = true;
}
