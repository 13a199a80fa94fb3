/*
 * The little of LLVM-C that this layer needs, so that the hooks build without LLVM's headers. The
 * linked adapter includes both, and so has the compiler check that they agree.
 */
#ifndef JLT_PASSES_LLVM_C_H
#define JLT_PASSES_LLVM_C_H

#include <stddef.h>

typedef struct LLVMOpaqueModule *LLVMModuleRef;
typedef struct LLVMOpaqueValue *LLVMValueRef;

enum { JLT_AVAILABLE_EXTERNALLY = 1 }; /* of LLVMLinkage */

/* The member NAME stands for the call LLVMNAME. */
typedef struct jlt_llvm_calls {
    const char *(*GetModuleIdentifier)(LLVMModuleRef module, size_t *length);
    LLVMValueRef (*GetFirstFunction)(LLVMModuleRef module);
    LLVMValueRef (*GetNextFunction)(LLVMValueRef function);
    int (*IsDeclaration)(LLVMValueRef function);
    unsigned (*GetLinkage)(LLVMValueRef function);
    const char *(*GetValueName2)(LLVMValueRef value, size_t *length);
    const char *(*GetDebugLocFilename)(LLVMValueRef function, unsigned *length);
    unsigned (*GetDebugLocLine)(LLVMValueRef function);
} jlt_llvm_calls;

// clang-format off
#define JLT_LLVM_CALLS(X)                                                                          \
    X(GetModuleIdentifier) X(GetFirstFunction) X(GetNextFunction) X(IsDeclaration) X(GetLinkage)   \
    X(GetValueName2) X(GetDebugLocFilename) X(GetDebugLocLine)
// clang-format on

#endif
