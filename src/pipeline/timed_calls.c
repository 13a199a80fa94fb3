#include "pipeline/jl_timing_llvm.h"

#include "pipeline/bridge.h"
#include "pipeline/compile_facts.h"

#include <string.h>

static bool is_watched(void) {
#ifdef JL_TIMING_DISABLE
    return false;
#else
    return jlt_is_timing();
#endif
}

LLVMErrorRef jlt_llvm_run_passes_as(jlt_subject subject, LLVMModuleRef module, const char *passes,
                                    LLVMTargetMachineRef machine,
                                    LLVMPassBuilderOptionsRef options) {
    if (!is_watched())
        return LLVMRunPasses(module, passes, machine, options);
    jlt_subject owner = subject ? subject : jlt_subject_current();
    jlt_watch watch;
    jlt_watch_begin(&watch, JLT_PASS_OPT, module, subject);
    jlt_ir_sizes sizes = {0};
    /* A run of the verifier alone is a check, and no pipeline that a reader wants to know of. */
    if (strcmp(passes, "verify") != 0) {
        jlt_note_llvm(passes);
        jlt_ir_sizes_begin(&sizes, module, owner ? owner : watch.subjects.module,
                           subject ? NULL : &watch.subjects);
    }
    LLVMErrorRef error;
    if (jlt_bridge_reads_options()) {
        error = jlt_bridge_run_passes(&watch, module, passes, machine, options);
    } else {
        /* Guessing at the options could change the code. The zone's name tells the reader. */
        JL_TIMING(LLVM_OPT, all_passes_unsupported_llvm);
        error = LLVMRunPasses(module, passes, machine, options);
    }
    jlt_ir_sizes_end(&sizes, module);
    jlt_watch_end(&watch);
    return error;
}

LLVMBool jlt_llvm_emit_to_memory_buffer_as(jlt_subject subject, LLVMTargetMachineRef machine,
                                           LLVMModuleRef module, LLVMCodeGenFileType type,
                                           char **error, LLVMMemoryBufferRef *output) {
    if (!is_watched())
        return LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, error, output);
    jlt_watch watch;
    jlt_watch_begin(&watch, JLT_PASS_EMIT, module, subject);
    jlt_note_llvm(NULL);
    LLVMBool failed = jlt_bridge_emit(&watch, machine, module, type, error, output);
    jlt_watch_end(&watch);
    return failed;
}

LLVMErrorRef jlt_llvm_run_passes(LLVMModuleRef module, const char *passes,
                                 LLVMTargetMachineRef machine, LLVMPassBuilderOptionsRef options) {
    return jlt_llvm_run_passes_as(JLT_NO_SUBJECT, module, passes, machine, options);
}

LLVMBool jlt_llvm_emit_to_memory_buffer(LLVMTargetMachineRef machine, LLVMModuleRef module,
                                        LLVMCodeGenFileType type, char **error,
                                        LLVMMemoryBufferRef *output) {
    return jlt_llvm_emit_to_memory_buffer_as(JLT_NO_SUBJECT, machine, module, type, error, output);
}
