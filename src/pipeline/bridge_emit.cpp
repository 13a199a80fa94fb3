// The back end runs on the legacy pass manager, which has no callbacks. Once LLVM has scheduled
// it, markers go between the passes of each manager. The schedule is final by then, so markers
// cannot split a loop manager or move an analysis, and they see the analyses that LLVM added.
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
#include <llvm/Target/TargetMachine.h>

#include <cstring>
#include <list>

using namespace llvm;

namespace {

// The zones of one manager's passes, in the order they run on each unit, and then 0.
struct Schedule {
    jlt_watch *watch;
    std::vector<jlt_zone> zones;
    size_t next = 0;
};

char marker_id;

// A manager leaves its passes early when a loop is deleted, so the first marker rewinds.
template <class Kind> struct Marker : Kind {
    Schedule *schedule;
    bool first;

    Marker(Schedule *of, bool is_first) : Kind(marker_id), schedule(of), first(is_first) {}
    StringRef getPassName() const override {
        return "jl_timing marker";
    }
    void getAnalysisUsage(AnalysisUsage &usage) const override {
        usage.setPreservesAll();
    }
    bool reach(const Function *function) {
        if (first)
            schedule->next = 0;
        jlt_watch_switch(schedule->watch, schedule->zones[schedule->next++], wrap(function));
        return false;
    }
};

struct ModuleMarker : Marker<ModulePass> {
    using Marker::Marker;
    bool runOnModule(Module &) override {
        return schedule && reach(nullptr);
    }
};

struct CycleMarker : Marker<CallGraphSCCPass> {
    using Marker::Marker;
    bool runOnSCC(CallGraphSCC &cycle) override {
        return reach((*cycle.begin())->getFunction());
    }
};

struct FunctionMarker : Marker<FunctionPass> {
    using Marker::Marker;
    bool runOnFunction(Function &function) override {
        return reach(&function);
    }
};

struct LoopMarker : Marker<LoopPass> {
    using Marker::Marker;
    bool runOnLoop(Loop *loop, LPPassManager &) override {
        return reach(loop->getHeader()->getParent());
    }
};

struct RegionMarker : Marker<RegionPass> {
    using Marker::Marker;
    bool runOnRegion(Region *region, RGPassManager &) override {
        return reach(region->getEntry()->getParent());
    }
};

std::unique_ptr<Pass> create_marker(PMDataManager &manager, Schedule *schedule, bool first) {
    switch (manager.getPassManagerType()) {
    case PMT_CallGraphPassManager:
        return std::make_unique<CycleMarker>(schedule, first);
    case PMT_FunctionPassManager:
        return std::make_unique<FunctionMarker>(schedule, first);
    case PMT_LoopPassManager:
        return std::make_unique<LoopMarker>(schedule, first);
    case PMT_RegionPassManager:
        return std::make_unique<RegionMarker>(schedule, first);
    default:
        return std::make_unique<ModuleMarker>(schedule, first);
    }
}

struct ManagerAccess : PMDataManager {
    static SmallVectorImpl<Pass *> &passes(PMDataManager &manager) {
        return manager.*&ManagerAccess::PassVector;
    }
};

// Keeps markers in a manager and in those inside it for as long as it lives. One marker object
// fills all places but the first: an object each would be a cost that small modules notice.
class Marked {
    SmallVectorImpl<Pass *> &passes;
    SmallVector<Pass *, 0> original;
    Schedule schedule;
    std::unique_ptr<Pass> first, later;
    std::list<Marked> inner;

  public:
    Marked(PMDataManager &manager, jlt_watch *watch)
        : passes(ManagerAccess::passes(manager)), original(passes.begin(), passes.end()),
          schedule{watch, {}}, first(create_marker(manager, &schedule, true)),
          later(create_marker(manager, &schedule, false)) {
        first->setResolver(new AnalysisResolver(manager));
        later->setResolver(new AnalysisResolver(manager));
        schedule.zones.reserve(original.size() + 1);
        passes.assign({first.get()});
        for (Pass *pass : original) {
            passes.append({pass, later.get()});
            PMDataManager *nested = pass->getAsPMDataManager();
            if (nested)
                inner.emplace_back(*nested, watch);
            if (nested || pass->getPassID() == &marker_id) {
                schedule.zones.push_back(0);
            } else {
                StringRef name = pass->getPassName();
                schedule.zones.push_back(jlt_zone_of_pass(JLT_PASS_EMIT, name.data(), name.size()));
            }
        }
        schedule.zones.push_back(0);
    }
    ~Marked() {
        passes.assign(original);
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
            Pass *anchor = new ModuleMarker(nullptr, false);
            manager.add(anchor);
            Marked marked(anchor->getResolver()->getPMDataManager(), watch);
            manager.run(*unwrap(module));
        }
    }
    *output = LLVMCreateMemoryBufferWithMemoryRangeCopy(code.data(), code.size(), "");
    return failed;
}

void jlt_bridge_use_init_array(LLVMTargetMachineRef machine) {
    reinterpret_cast<TargetMachine *>(machine)->Options.UseInitArray = true;
}
