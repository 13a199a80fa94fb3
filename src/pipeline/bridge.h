/* What LLVM offers in C++ only. The bridge connects it to src/passes and decides nothing. */
#ifndef JLT_PIPELINE_BRIDGE_H
#define JLT_PIPELINE_BRIDGE_H

#include "pipeline/jl_timing_llvm.h"

#include <llvm-c/Core.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "passes/llvm_abi.h"

/* LLVM keeps the layout of its options private. Does the bridge's copy match this LLVM's? */
bool jlt_bridge_reads_options(void);

/* LLVMRunPasses, reporting to `timer`. Needs the answer above. */
LLVMErrorRef jlt_bridge_run_passes(jlt_pass_timer *timer, LLVMModuleRef module, const char *passes,
                                   LLVMTargetMachineRef machine, LLVMPassBuilderOptionsRef options);

/* LLVMTargetMachineEmitToMemoryBuffer, reporting to this thread's timer. */
LLVMBool jlt_bridge_emit(LLVMTargetMachineRef machine, LLVMModuleRef module,
                         LLVMCodeGenFileType type, char **error, LLVMMemoryBufferRef *output);

/* Puts constructors in .init_array, as clang and llc do. Some linkers never run .ctors. */
void jlt_bridge_use_init_array(LLVMTargetMachineRef machine);

#ifdef __cplusplus
}
#endif
#endif
