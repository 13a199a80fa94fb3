// The back end runs on the legacy pass manager, which has no callbacks. Once LLVM has scheduled
// it, each pass object gets a copy of its vtable in which the run method reports to the watch
// first. The schedule, LLVM's own vtables and so every other pass manager stay as they are.
#include "pipeline/bridge.h"

#include <llvm-c/Core.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/CallGraphSCCPass.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/LoopPass.h>
#include <llvm/Analysis/RegionInfo.h>
#include <llvm/Analysis/RegionPass.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/LegacyPassManagers.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Target/TargetMachine.h>

#include <cstring>

using namespace llvm;

namespace {

thread_local jlt_watch *current_watch;

const Function *function_of(Module &) {
    return nullptr;
}
const Function *function_of(CallGraphSCC &cycle) {
    return (*cycle.begin())->getFunction();
}
const Function *function_of(Function &function) {
    return &function;
}
const Function *function_of(Loop *loop, LPPassManager &) {
    return loop->getHeader()->getParent();
}
const Function *function_of(Region *region, RGPassManager &) {
    return region->getEntry()->getParent();
}

// A pass's block lasts until the next pass begins, so that it holds the freeing of its analyses
// too. A pass that `Closes` has no such neighbour.
template <bool Closes, class... Unit> bool run(Pass *pass, Unit... unit) {
    const jlt_timed_class *timed = jlt_timed_class_of(pass);
    jlt_timed_class_prefetch_follower(timed);
    jlt_watch *watch = current_watch;
    jlt_watch_switch(watch, timed->zone, wrap(function_of(unit...)));
    bool changed = reinterpret_cast<bool (*)(Pass *, Unit...)>(timed->run)(pass, unit...);
    if (Closes)
        jlt_watch_switch(watch, 0, nullptr);
    return changed;
}

template <class Kind, class... Unit>
const jlt_timed_class *time_pass(Pass *pass, bool (Kind::*method)(Unit...), bool closes,
                                 const jlt_timed_class *follower) {
    auto timed_run =
        reinterpret_cast<jlt_method>(closes ? run<true, Unit...> : run<false, Unit...>);
    if (const auto *known = jlt_timed_class_adopt(pass, pass->getPassID(), timed_run))
        return known;
    // In the Itanium C++ ABI, a pointer to a virtual method starts with its offset in the vtable,
    // plus 1 on some processors.
    size_t offset;
    memcpy(&offset, &method, sizeof offset);
    StringRef name = pass->getPassName();
    return jlt_timed_class_add(pass, pass->getPassID(), timed_run,
                               jlt_zone_of_pass(JLT_PASS_EMIT, name.data(), name.size()),
                               offset / sizeof(void *), follower);
}

struct ManagerAccess : PMDataManager {
    static ArrayRef<Pass *> passes(PMDataManager &manager) {
        return manager.*&ManagerAccess::PassVector;
    }
};

// A manager of loops or regions may leave out the rest of its passes after any one of them.
void time_passes(PMDataManager &manager, const Pass *anchor) {
    PassManagerType type = manager.getPassManagerType();
    bool closes = true;
    const jlt_timed_class *next = nullptr;
    for (Pass *pass : reverse(ManagerAccess::passes(manager))) {
        if (pass == anchor)
            continue;
        PMDataManager *nested = pass->getAsPMDataManager();
        if (nested)
            time_passes(*nested, anchor);
        else if (type == PMT_FunctionPassManager)
            next = time_pass(pass, &FunctionPass::runOnFunction, closes, next);
        else if (type == PMT_CallGraphPassManager)
            next = time_pass(pass, &CallGraphSCCPass::runOnSCC, closes, next);
        else if (type == PMT_LoopPassManager)
            next = time_pass(pass, &LoopPass::runOnLoop, true, next);
        else if (type == PMT_RegionPassManager)
            next = time_pass(pass, &RegionPass::runOnRegion, true, next);
        else
            next = time_pass(pass, &ModulePass::runOnModule, closes, next);
        closes = nested;
    }
}

char anchor_id;

struct Anchor : ModulePass {
    Anchor() : ModulePass(anchor_id) {}
    StringRef getPassName() const override {
        return "jl_timing anchor";
    }
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.setPreservesAll();
    }
    bool runOnModule(Module &) override {
        return false;
    }
};

} // namespace

LLVMBool jlt_bridge_emit(jlt_watch *watch, LLVMTargetMachineRef machine, LLVMModuleRef module,
                         LLVMCodeGenFileType type, char **error, LLVMMemoryBufferRef *output) {
    auto *target = reinterpret_cast<TargetMachine *>(machine);
    SmallString<0> code;
    raw_svector_ostream stream(code);
    bool failed;
    {
        legacy::PassManager manager;
        unwrap(module)->setDataLayout(target->createDataLayout());
        failed = target->addPassesToEmitFile(
            manager, stream, nullptr,
            type == LLVMAssemblyFile ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile);
        if (failed) {
            *error = strdup("TargetMachine can't emit a file of this type");
        } else {
            // Only a scheduled pass leads to the outermost manager. This one does nothing.
            Pass *anchor = new Anchor;
            manager.add(anchor);
            jlt_timed_classes_warm_up();
            time_passes(anchor->getResolver()->getPMDataManager(), anchor);
            SaveAndRestore<jlt_watch *> nested(current_watch, watch);
            manager.run(*unwrap(module));
        }
    }
    *output = LLVMCreateMemoryBufferWithMemoryRangeCopy(code.data(), code.size(), "");
    return failed;
}

void jlt_bridge_use_init_array(LLVMTargetMachineRef machine) {
    reinterpret_cast<TargetMachine *>(machine)->Options.UseInitArray = true;
}
