/* What LLVM offers in C++ only. The bridge reports events to watch.h and decides nothing. */
#ifndef JLT_PIPELINE_BRIDGE_H
#define JLT_PIPELINE_BRIDGE_H

#include "pipeline/jl_timing_llvm.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "pipeline/schedule.h"
#include "pipeline/timed_class.h"
#include "pipeline/watch.h"

/* LLVM keeps the layout of its options private. Does the bridge's copy match this LLVM's? */
bool jlt_bridge_reads_options(void);

/* LLVMRunPasses, calling jlt_watch_enter and jlt_watch_leave. Needs the answer above. */
LLVMErrorRef jlt_bridge_run_passes(jlt_watch *watch, LLVMModuleRef module, const char *passes,
                                   LLVMTargetMachineRef machine, LLVMPassBuilderOptionsRef options);

/* LLVMTargetMachineEmitToMemoryBuffer, calling jlt_watch_switch. */
LLVMBool jlt_bridge_emit(jlt_watch *watch, LLVMTargetMachineRef machine, LLVMModuleRef module,
                         LLVMCodeGenFileType type, char **error, LLVMMemoryBufferRef *output);

/* Puts constructors in .init_array, as clang and llc do. Some linkers never run .ctors. */
void jlt_bridge_use_init_array(LLVMTargetMachineRef machine);

#ifdef __cplusplus
}
#endif
#endif
