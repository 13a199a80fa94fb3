#include "pipeline/compile_facts.h"

#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>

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

/* Half a list would show functions as deleted, so without memory only the module is reported. */
static void make_room(jlt_ir_sizes *sizes, LLVMModuleRef module) {
    size_t room = sizes->count + 1;
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
        room++;
    jlt_ir_size *larger = reallocarray(sizes->functions, room, sizeof *larger);
    if (larger) {
        sizes->functions = larger;
    } else {
        sizes->subjects = NULL;
        sizes->count = 0;
    }
}

static void count_module(jlt_ir_sizes *sizes, LLVMModuleRef module, int side) {
    if (sizes->subjects)
        make_room(sizes, module);
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        uint64_t count = count_instructions(f);
        sizes->module.instructions[side] += count;
        if (!count || !sizes->subjects)
            continue;
        jlt_ir_size size = {.subject = jlt_subjects_find(sizes->subjects, f)};
        size.instructions[side] = count;
        if (size.subject != sizes->module.subject)
            sizes->functions[sizes->count++] = size;
    }
}

void jlt_ir_sizes_begin(jlt_ir_sizes *sizes, LLVMModuleRef module, jlt_subject owner,
                        jlt_subjects *subjects) {
    *sizes = (jlt_ir_sizes){.module.subject = jlt_profile_is_open() ? owner : JLT_NO_SUBJECT,
                            .subjects = subjects};
    if (sizes->module.subject)
        count_module(sizes, module, BEFORE);
}

static int compare_subjects(const void *a, const void *b) {
    jlt_subject x = ((const jlt_ir_size *)a)->subject, y = ((const jlt_ir_size *)b)->subject;
    return (x > y) - (x < y);
}

static void report(const jlt_ir_size *size) {
    jlt_compile_set_ir_size(size->subject, size->instructions[BEFORE], size->instructions[AFTER]);
}

void jlt_ir_sizes_end(jlt_ir_sizes *sizes, LLVMModuleRef module) {
    if (!sizes->module.subject)
        return;
    count_module(sizes, module, AFTER);
    report(&sizes->module);

    /* This brings together the two counts of a function, and symbols that demangle alike. */
    if (sizes->count)
        qsort(sizes->functions, sizes->count, sizeof *sizes->functions, compare_subjects);
    for (size_t i = 0; i < sizes->count;) {
        jlt_ir_size sum = {.subject = sizes->functions[i].subject};
        for (; i < sizes->count && sizes->functions[i].subject == sum.subject; i++)
            for (int side = BEFORE; side <= AFTER; side++)
                sum.instructions[side] += sizes->functions[i].instructions[side];
        report(&sum);
    }
    free(sizes->functions);
}
