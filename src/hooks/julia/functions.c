#include "hooks/julia/functions.h"

#include "hooks/julia/host.h"

#include <errno.h>
#include <string.h>

static const jlt_llvm_calls *const llvm = &julia_llvm.calls;
static unsigned (*count_instructions)(LLVMValueRef);

static jlt_map facts_by_number;

const char *functions_open(void) {
    const elf_import imports[] = {
        {"_ZNK4llvm8Function19getInstructionCountEv", &count_instructions}};
    return julia_llvm.missing ? julia_llvm.missing : HOST_IMPORT(imports);
}

const char *function_name(LLVMValueRef function) {
    size_t length;
    const char *name = llvm->GetValueName2(function, &length);
    return length ? name : "";
}

static bool is_code_name(const char *name) {
    return strncmp(name, "julia_", 6) == 0 || strncmp(name, "japi", 4) == 0;
}

/* Returns what follows the number, such as the ".1" of a copy, or NULL if there is no number. */
static const char *parse(const char *name, size_t *number) {
    const char *at = strrchr(name, '_');
    if (!at || at[1] < '0' || at[1] > '9' ||
        !(is_code_name(name) || strncmp(name, "jfptr_", 6) == 0))
        return NULL;
    for (*number = 0, at++; *at >= '0' && *at <= '9'; at++)
        *number = *number * 10 + (size_t)(*at - '0');
    return at;
}

void function_set(LLVMValueRef function, jlt_subject subject, jlt_subject invalidated_by) {
    size_t number;
    if (!subject || !parse(function_name(function), &number))
        return;
    int saved_errno = errno;
    jlt_maps_lock();
    function_facts *facts = jlt_map_at(&facts_by_number, &number, sizeof number, sizeof *facts);
    if (facts && !facts->subject)
        *facts = (function_facts){.subject = subject, .invalidated_by = invalidated_by};
    jlt_maps_unlock();
    errno = saved_errno;
}

function_facts *function_get(LLVMValueRef function) {
    size_t number;
    if (!parse(function_name(function), &number))
        return NULL;
    jlt_maps_lock();
    function_facts *facts = jlt_map_find(&facts_by_number, &number, sizeof number);
    facts = facts && facts->subject ? facts : NULL;
    jlt_maps_unlock();
    return facts;
}

bool function_is_main(LLVMValueRef function) {
    size_t number;
    const char *name = function_name(function), *rest = parse(name, &number);
    return rest && !*rest && is_code_name(name);
}

static LLVMValueRef with_body(LLVMValueRef function) {
    while (function && llvm->IsDeclaration(function))
        function = llvm->GetNextFunction(function);
    return function;
}

LLVMValueRef function_first(LLVMModuleRef module) {
    return with_body(llvm->GetFirstFunction(module));
}

LLVMValueRef function_next(LLVMValueRef function) {
    return with_body(llvm->GetNextFunction(function));
}

uint32_t function_size(LLVMValueRef function) {
    return count_instructions(function);
}
