#include "pipeline/machine.h"

#include "pipeline/bridge.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool jlt_fail(char **error, const char *format, ...) {
    va_list args;
    va_start(args, format);
    int length = vasprintf(error, format, args);
    va_end(args);
    if (length < 0)
        *error = strdup("out of memory");
    while (length > 0 && (*error)[length - 1] == '\n')
        (*error)[--length] = '\0';
    return false;
}

bool jlt_succeeded(LLVMErrorRef result, const char *what, char **error) {
    if (!result)
        return true;
    char *cause = LLVMGetErrorMessage(result);
    jlt_fail(error, "%s: %s", what, cause);
    LLVMDisposeErrorMessage(cause);
    return false;
}

bool jlt_verify(LLVMModuleRef module, char **error) {
    char *complaints = NULL;
    bool valid = !LLVMVerifyModule(module, LLVMReturnStatusAction, &complaints);
    if (!valid)
        jlt_fail(error, "invalid IR: %s", complaints);
    LLVMDisposeMessage(complaints);
    return valid;
}

LLVMTargetMachineRef jlt_machine_create(const char *triple, const char *cpu, const char *features,
                                        int level, char **error) {
    static const LLVMCodeGenOptLevel levels[] = {LLVMCodeGenLevelNone, LLVMCodeGenLevelLess,
                                                 LLVMCodeGenLevelDefault,
                                                 LLVMCodeGenLevelAggressive};
    if (!jlt_default_passes(level)) {
        jlt_fail(error, "there is no optimisation level %d", level);
        return NULL;
    }
    LLVMTargetRef target;
    LLVMTargetMachineRef machine = NULL;
    if (!LLVMGetTargetFromTriple(triple, &target, NULL))
        machine = LLVMCreateTargetMachine(target, triple, cpu, features, levels[level],
                                          LLVMRelocPIC, LLVMCodeModelDefault);
    if (machine)
        jlt_bridge_use_init_array(machine);
    else
        jlt_fail(error, "the target '%s' is not built into this LLVM", triple);
    return machine;
}

void jlt_machine_adopt(LLVMTargetMachineRef machine, LLVMModuleRef module) {
    if (!*LLVMGetTarget(module)) {
        char *triple = LLVMGetTargetMachineTriple(machine);
        LLVMSetTarget(module, triple);
        LLVMDisposeMessage(triple);
    }
    if (!*LLVMGetDataLayoutStr(module)) {
        LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
        LLVMSetModuleDataLayout(module, layout);
        LLVMDisposeTargetData(layout);
    }
}

const char *jlt_default_passes(int level) {
    static const char *const pipelines[] = {"default<O0>", "default<O1>", "default<O2>",
                                            "default<O3>"};
    return level >= 0 && level <= 3 ? pipelines[level] : NULL;
}
