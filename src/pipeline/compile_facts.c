#include "pipeline/compile_facts.h"

#include <llvm-c/Core.h>
#include <stdio.h>

enum { BEFORE, AFTER };

void jlt_note_llvm(const char *passes) {
    if (!jlt_profile_is_open())
        return;
    unsigned major, minor, patch;
    char version[40];
    LLVMGetVersion(&major, &minor, &patch);
    snprintf(version, sizeof version, "%u.%u.%u", major, minor, patch);
    jlt_fact_add("llvm", version);
    if (passes)
        jlt_fact_add("pipeline", passes);
}

static uint64_t count_instructions(LLVMValueRef function) {
    uint64_t count = 0;
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(function); b; b = LLVMGetNextBasicBlock(b))
        for (LLVMValueRef i = LLVMGetFirstInstruction(b); i; i = LLVMGetNextInstruction(i))
            count++;
    return count;
}

/* Symbols that demangle alike share a subject, and so a size. */
static void add_function(jlt_ir_sizes *sizes, LLVMValueRef function, int side, uint64_t count) {
    const jlt_pass_subjects *of = sizes->subjects;
    jlt_subject subject = of->of_function ? of->of_function(of->context, function) : of->module;
    if (!subject || subject == sizes->module.subject)
        return;
    jlt_ir_size *size = jlt_map_at(&sizes->functions, &subject, sizeof subject, sizeof *size);
    if (size) {
        size->subject = subject;
        size->instructions[side] += count;
    } else {
        /* Half a list would show functions as deleted, so only the module is reported. */
        sizes->subjects = NULL;
        jlt_map_clear(&sizes->functions);
    }
}

static void count_module(jlt_ir_sizes *sizes, LLVMModuleRef module, int side) {
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        uint64_t count = count_instructions(f);
        sizes->module.instructions[side] += count;
        if (count && sizes->subjects)
            add_function(sizes, f, side, count);
    }
}

void jlt_ir_sizes_begin(jlt_ir_sizes *sizes, LLVMModuleRef module, jlt_subject owner,
                        const jlt_pass_subjects *subjects) {
    *sizes = (jlt_ir_sizes){.module.subject = jlt_profile_is_open() ? owner : JLT_NO_SUBJECT,
                            .subjects = subjects};
    if (sizes->module.subject)
        count_module(sizes, module, BEFORE);
}

static void report(const jlt_ir_size *size) {
    jlt_compile_set_ir_size(size->subject, size->instructions[BEFORE], size->instructions[AFTER]);
}

void jlt_ir_sizes_end(jlt_ir_sizes *sizes, LLVMModuleRef module) {
    if (!sizes->module.subject)
        return;
    count_module(sizes, module, AFTER);
    report(&sizes->module);
    for (jlt_ir_size *each = jlt_map_first(&sizes->functions); each; each = jlt_map_next(each))
        report(each);
    jlt_map_clear(&sizes->functions);
}
