#include "pipeline/jl_timing_llvm.h"

#include "pipeline/bridge.h"
#include "pipeline/compile_facts.h"
#include "symbols/llvm_demanglers.h"

#include <string.h>

static bool is_timing(void) {
#ifdef JL_TIMING_DISABLE
    return false;
#else
    return jlt_is_timing();
#endif
}

typedef struct timed_call {
    jlt_symbol_subjects symbols;
    jlt_pass_subjects subjects;
    jlt_pass_timer timer;
} timed_call;

static void begin(timed_call *call, jlt_pass_kind kind, LLVMModuleRef module, jlt_subject subject) {
    _Static_assert((int)LLVMAvailableExternallyLinkage == JLT_AVAILABLE_EXTERNALLY, "llvm_c.h");
#define LINKED(name) LLVM##name,
    static const jlt_llvm_calls linked = {JLT_LLVM_CALLS(LINKED)};
    call->symbols = (jlt_symbol_subjects){.llvm = &linked, .demanglers = &jlt_llvm_demanglers};
    call->subjects = subject ? (jlt_pass_subjects){.module = subject}
                             : jlt_subjects_from_symbols(&call->symbols, module);
    jlt_pass_timer_begin(&call->timer, kind, call->subjects, jlt_now());
}

static void end(timed_call *call) {
    jlt_map_clear(&call->symbols.by_symbol);
    jlt_pass_timer_end(&call->timer);
}

LLVMErrorRef jlt_llvm_run_passes_as(jlt_subject subject, LLVMModuleRef module, const char *passes,
                                    LLVMTargetMachineRef machine,
                                    LLVMPassBuilderOptionsRef options) {
    if (!is_timing())
        return LLVMRunPasses(module, passes, machine, options);
    jlt_subject owner = subject ? subject : jlt_subject_current();
    timed_call call;
    begin(&call, JLT_PASS_OPT, module, subject);
    jlt_ir_sizes sizes = {0};
    /* A run of the verifier alone is a check, and no pipeline that a reader wants to know of. */
    if (strcmp(passes, "verify") != 0) {
        jlt_note_llvm(passes);
        jlt_ir_sizes_begin(&sizes, module, owner ? owner : call.subjects.module,
                           subject ? NULL : &call.subjects);
    }
    LLVMErrorRef error;
    if (jlt_bridge_reads_options()) {
        error = jlt_bridge_run_passes(&call.timer, module, passes, machine, options);
    } else {
        /* Guessing at the options could change the code. The zone's name tells the reader. */
        JL_TIMING(LLVM_OPT, all_passes_unsupported_llvm);
        error = LLVMRunPasses(module, passes, machine, options);
    }
    jlt_ir_sizes_end(&sizes, module);
    end(&call);
    return error;
}

LLVMBool jlt_llvm_emit_to_memory_buffer_as(jlt_subject subject, LLVMTargetMachineRef machine,
                                           LLVMModuleRef module, LLVMCodeGenFileType type,
                                           char **error, LLVMMemoryBufferRef *output) {
    if (!is_timing())
        return LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, error, output);
    timed_call call;
    begin(&call, JLT_PASS_EMIT, module, subject);
    jlt_note_llvm(NULL);
    LLVMBool failed = jlt_bridge_emit(machine, module, type, error, output);
    end(&call);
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
