/*
 * Timed versions of two LLVM-C calls. A compiler changes two lines:
 *
 *     LLVMRunPasses                        ->  jlt_llvm_run_passes
 *     LLVMTargetMachineEmitToMemoryBuffer  ->  jlt_llvm_emit_to_memory_buffer
 *
 * Arguments, results, ownership and the code produced are LLVM's own. Each pass and analysis is
 * recorded against the function it ran on, under LLVM_OPT, LLVM_ANALYSIS or LLVM_EMIT. While
 * nothing records or traces, the calls go straight to LLVM and install no hook.
 *
 * A profile also gets LLVM's version, each pipeline, and the IR's size before and after it: that of
 * each function, and that of the module, which goes to the subject of the enclosing block.
 *
 * As with LLVM, threads may call at once if they share no context and no target machine. A call
 * may start inside any block, and inside another call. Link the LLVM that this library was built
 * against.
 */
#ifndef JL_TIMING_LLVM_H
#define JL_TIMING_LLVM_H

#include "jl_timing.h"

#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

#ifdef __cplusplus
extern "C" {
#endif

JLT_API LLVMErrorRef jlt_llvm_run_passes(LLVMModuleRef module, const char *passes,
                                         LLVMTargetMachineRef machine,
                                         LLVMPassBuilderOptionsRef options);

JLT_API LLVMBool jlt_llvm_emit_to_memory_buffer(LLVMTargetMachineRef machine, LLVMModuleRef module,
                                                LLVMCodeGenFileType type, char **error,
                                                LLVMMemoryBufferRef *output);

/*
 * The same for a host that compiles one instance per module and names it itself. All work is
 * charged to `subject`, including that on wrappers and on copies of callees. With JLT_NO_SUBJECT
 * these are the calls above.
 */
JLT_API LLVMErrorRef jlt_llvm_run_passes_as(jlt_subject subject, LLVMModuleRef module,
                                            const char *passes, LLVMTargetMachineRef machine,
                                            LLVMPassBuilderOptionsRef options);

JLT_API LLVMBool jlt_llvm_emit_to_memory_buffer_as(jlt_subject subject,
                                                   LLVMTargetMachineRef machine,
                                                   LLVMModuleRef module, LLVMCodeGenFileType type,
                                                   char **error, LLVMMemoryBufferRef *output);

#ifdef __cplusplus
}
#endif
#endif
