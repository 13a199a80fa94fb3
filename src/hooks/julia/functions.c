#include "hooks/julia/functions.h"

#include "hooks/julia/host.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

static struct {
    const char *(*name)(LLVMValueRef, size_t *);
    LLVMValueRef (*first)(LLVMModuleRef), (*next)(LLVMValueRef);
    LLVMBool (*is_declaration)(LLVMValueRef);
    unsigned (*size)(LLVMValueRef);
} llvm;

enum { PAGE_SIZE = 1 << 12, PAGE_COUNT = 1 << 16 };
static function_facts *_Atomic pages[PAGE_COUNT];

const char *functions_open(void) {
    const host_import imports[] = {
        {"LLVMGetValueName2", &llvm.name},
        {"LLVMGetFirstFunction", &llvm.first},
        {"LLVMGetNextFunction", &llvm.next},
        {"LLVMIsDeclaration", &llvm.is_declaration},
        {"_ZNK4llvm8Function19getInstructionCountEv", &llvm.size},
    };
    return host_import_all(imports, sizeof imports / sizeof *imports);
}

const char *function_name(LLVMValueRef function) {
    size_t length;
    const char *name = llvm.name(function, &length);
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
        if ((*number = *number * 10 + (size_t)(*at - '0')) >= (size_t)PAGE_SIZE * PAGE_COUNT)
            return NULL;
    return at;
}

void function_set(LLVMValueRef function, jlt_subject subject, bool recompile) {
    size_t number;
    if (!parse(function_name(function), &number))
        return;
    function_facts *page = pages[number / PAGE_SIZE];
    if (!page) {
        int saved_errno = errno;
        function_facts *fresh = calloc(PAGE_SIZE, sizeof *fresh);
        if (atomic_compare_exchange_strong(&pages[number / PAGE_SIZE], &page, fresh))
            page = fresh;
        else
            free(fresh);
        errno = saved_errno;
    }
    if (page && !page[number % PAGE_SIZE].subject)
        page[number % PAGE_SIZE] = (function_facts){.subject = subject, .recompile = recompile};
}

function_facts *function_get(LLVMValueRef function) {
    size_t number;
    function_facts *page = parse(function_name(function), &number) ? pages[number / PAGE_SIZE] : 0;
    return page && page[number % PAGE_SIZE].subject ? &page[number % PAGE_SIZE] : NULL;
}

bool function_is_main(LLVMValueRef function) {
    size_t number;
    const char *name = function_name(function), *rest = parse(name, &number);
    return rest && !*rest && is_code_name(name);
}

static LLVMValueRef with_body(LLVMValueRef function) {
    while (function && llvm.is_declaration(function))
        function = llvm.next(function);
    return function;
}

LLVMValueRef function_first(LLVMModuleRef module) {
    return with_body(llvm.first(module));
}

LLVMValueRef function_next(LLVMValueRef function) {
    return with_body(llvm.next(function));
}

uint32_t function_size(LLVMValueRef function) {
    return llvm.size(function);
}
