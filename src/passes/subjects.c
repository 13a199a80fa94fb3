/* Subjects for the functions of a module, from their symbols. */
#include "passes/passes.h"

#include <errno.h>
#include <string.h>

static jlt_subject intern_function(const jlt_symbol_subjects *symbols, LLVMValueRef function,
                                   const char *symbol) {
    jlt_symbol names;
    if (!jlt_symbol_init(&names, symbols->demanglers, symbol))
        return JLT_NO_SUBJECT;
    unsigned length = 0;
    const char *path = symbols->llvm->GetDebugLocFilename(function, &length);
    char *file = length ? strndup(path, length) : NULL;
    jlt_subject subject = jlt_subject_intern(names.instance, names.method, file,
                                             (int)symbols->llvm->GetDebugLocLine(function));
    free(file);
    jlt_symbol_clear(&names);
    return subject;
}

/* Passes rename and delete functions, and new ones take their addresses, so the key is the name. */
static jlt_subject subject_of_function(void *context, LLVMValueRef function) {
    jlt_symbol_subjects *symbols = context;
    if (symbols->llvm->IsDeclaration(function))
        return JLT_NO_SUBJECT;
    int saved_errno = errno;
    size_t length;
    const char *symbol = symbols->llvm->GetValueName2(function, &length);
    jlt_subject *known =
        length ? jlt_map_at(&symbols->by_symbol, symbol, length, sizeof *known) : NULL;
    jlt_subject subject = known ? *known : JLT_NO_SUBJECT;
    if (!subject)
        subject = intern_function(symbols, function, length ? symbol : "[unnamed function]");
    if (known)
        *known = subject;
    errno = saved_errno;
    return subject;
}

/* Bodies that are there only to be inlined do not count. */
static LLVMValueRef only_definition(const jlt_llvm_calls *llvm, LLVMModuleRef module) {
    LLVMValueRef only = NULL;
    for (LLVMValueRef f = llvm->GetFirstFunction(module); f; f = llvm->GetNextFunction(f)) {
        if (llvm->IsDeclaration(f) || llvm->GetLinkage(f) == JLT_AVAILABLE_EXTERNALLY)
            continue;
        if (only)
            return NULL;
        only = f;
    }
    return only;
}

jlt_pass_subjects jlt_subjects_from_symbols(jlt_symbol_subjects *symbols, LLVMModuleRef module) {
    LLVMValueRef only = only_definition(symbols->llvm, module);
    jlt_subject subject = only ? subject_of_function(symbols, only) : JLT_NO_SUBJECT;
    if (subject)
        return (jlt_pass_subjects){.module = subject};
    /* Nearly all will be needed, and demangling them between passes costs 0.3% of a compile more.
     */
    const jlt_llvm_calls *llvm = symbols->llvm;
    for (LLVMValueRef f = llvm->GetFirstFunction(module); f; f = llvm->GetNextFunction(f))
        subject_of_function(symbols, f);
    size_t length;
    const char *name = llvm->GetModuleIdentifier(module, &length);
    return (jlt_pass_subjects){.module = jlt_subject_of_module(name, length),
                               .of_function = subject_of_function,
                               .context = symbols};
}
