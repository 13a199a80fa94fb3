// The new pass manager, set up as LLVMRunPasses does it, with each pass and analysis timed.
#include "pipeline/bridge.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>

// any_cast compares the addresses of these. Copies of our own would be hidden in a shared library,
// and match nothing.
extern template struct llvm::Any::TypeId<const llvm::Module *>;
extern template struct llvm::Any::TypeId<const llvm::Function *>;
extern template struct llvm::Any::TypeId<const llvm::LazyCallGraph::SCC *>;

using namespace llvm;

namespace {

// What an LLVMPassBuilderOptionsRef points to. LLVM-C has setters for it, but no getters.
struct Options {
    bool debug_logging;
    bool verify_each;
#if LLVM_VERSION_MAJOR >= 20
    const char *alias_pipeline;
#endif
    PipelineTuningOptions tuning;
};

const Options &view(LLVMPassBuilderOptionsRef options) {
    return *reinterpret_cast<const Options *>(options);
}

bool reads_back(LLVMPassBuilderOptionsRef options, bool flag, int number) {
    LLVMPassBuilderOptionsSetDebugLogging(options, flag);
    LLVMPassBuilderOptionsSetVerifyEach(options, !flag);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, flag);
    LLVMPassBuilderOptionsSetInlinerThreshold(options, number);
    const Options &seen = view(options);
#if LLVM_VERSION_MAJOR >= 20
    const char *alias_pipeline = flag ? "basic-aa" : nullptr;
    LLVMPassBuilderOptionsSetAAPipeline(options, alias_pipeline);
    if (seen.alias_pipeline != alias_pipeline)
        return false;
#endif
    return seen.debug_logging == flag && seen.verify_each == !flag &&
           seen.tuning.LoopInterleaving == flag && seen.tuning.InlinerThreshold == number;
}

// Null for a module. A cycle of the call graph stands for its first function.
LLVMValueRef function_in(const Any &unit, const jlt_pass_timer *timer) {
    if (const auto *function = any_cast<const Function *>(&unit))
        return wrap(*function);
    if (const auto *cycle = any_cast<const LazyCallGraph::SCC *>(&unit))
        return wrap(&(*cycle)->begin()->getFunction());
    return any_cast<const Module *>(&unit) ? nullptr : jlt_pass_function(timer);
}

// Ours are the innermost callbacks, so that no pass pays for LLVM's logging or verifying.
void time_passes(PassInstrumentationCallbacks &callbacks, jlt_pass_timer *timer) {
    auto enter = [timer](jlt_pass_kind kind) {
        return [timer, kind](StringRef name, const Any &unit) {
            jlt_pass_enter(timer, kind, name.data(), name.size(), function_in(unit, timer));
        };
    };
    auto leave = [timer](StringRef, const auto &...) { jlt_pass_leave(timer); };
    callbacks.registerBeforeNonSkippedPassCallback(enter(JLT_PASS_OPT));
    callbacks.registerAfterPassCallback(leave, /*ToFront=*/true);
    callbacks.registerAfterPassInvalidatedCallback(leave, /*ToFront=*/true);
    callbacks.registerBeforeAnalysisCallback(enter(JLT_PASS_ANALYSIS));
    callbacks.registerAfterAnalysisCallback(leave, /*ToFront=*/true);
}

} // namespace

bool jlt_bridge_reads_options(void) {
    static const bool matches = [] {
        LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
        bool both = reads_back(options, true, 0x1234567) && reads_back(options, false, 0x7654321);
        LLVMDisposePassBuilderOptions(options);
        return both;
    }();
    return matches;
}

LLVMErrorRef jlt_bridge_run_passes(jlt_pass_timer *timer, LLVMModuleRef module, const char *passes,
                                   LLVMTargetMachineRef machine,
                                   LLVMPassBuilderOptionsRef options) {
    const Options &chosen = view(options);
    PassInstrumentationCallbacks callbacks;
    PassBuilder builder(reinterpret_cast<TargetMachine *>(machine), chosen.tuning, std::nullopt,
                        &callbacks);

    // Each refers to those above it, so the order matters when they are destroyed.
    LoopAnalysisManager loops;
    FunctionAnalysisManager functions;
    CGSCCAnalysisManager cycles;
    ModuleAnalysisManager modules;
#if LLVM_VERSION_MAJOR >= 20
    if (chosen.alias_pipeline) {
        AAManager aliases;
        if (Error error = builder.parseAAPipeline(aliases, chosen.alias_pipeline))
            return wrap(std::move(error));
        functions.registerPass([&] { return std::move(aliases); });
    }
#endif
    builder.registerLoopAnalyses(loops);
    builder.registerFunctionAnalyses(functions);
    builder.registerCGSCCAnalyses(cycles);
    builder.registerModuleAnalyses(modules);
    builder.crossRegisterProxies(loops, functions, cycles, modules);

    StandardInstrumentations standard(unwrap(module)->getContext(), chosen.debug_logging,
                                      chosen.verify_each);
    standard.registerCallbacks(callbacks, &modules);
    time_passes(callbacks, timer);

    ModulePassManager pipeline;
    if (chosen.verify_each)
        pipeline.addPass(VerifierPass());
    if (Error error = builder.parsePassPipeline(pipeline, passes))
        return wrap(std::move(error));
    pipeline.run(*unwrap(module), modules);
    return LLVMErrorSuccess;
}
