#include "pipeline/subjects.h"

#include "pipeline/names.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* Keyed by name, because passes delete functions and new ones take their addresses. */
typedef struct jlt_named_function {
    UT_hash_handle hh;
    jlt_subject subject;
    char symbol[];
} named_function;

jlt_subject jlt_subject_of_module(const char *name, size_t length) {
    char *instance;
    if (asprintf(&instance, "[module %.*s]", (int)length, name) < 0)
        return JLT_NO_SUBJECT;
    jlt_subject subject = jlt_subject_intern(instance, NULL, NULL, 0);
    free(instance);
    return subject;
}

static jlt_subject intern_function(LLVMValueRef function, const char *symbol) {
    jlt_names names;
    if (!jlt_names_init(&names, *symbol ? symbol : "[unnamed function]"))
        return JLT_NO_SUBJECT;
    unsigned length = 0;
    const char *path = LLVMGetDebugLocFilename(function, &length);
    char *file = length ? strndup(path, length) : NULL;
    jlt_subject subject =
        jlt_subject_intern(names.instance, names.method, file, (int)LLVMGetDebugLocLine(function));
    free(file);
    jlt_names_clear(&names);
    return subject;
}

/* Mangled names are long, and slower to hash than to compare. */
static unsigned hash_of(LLVMValueRef function) {
    return (unsigned)((uintptr_t)function * 0x9e3779b97f4a7c15U >> 32);
}

static named_function *add_function(jlt_subjects *subjects, LLVMValueRef function,
                                    const char *symbol, size_t length) {
    named_function *entry = calloc(1, sizeof *entry + length + 1);
    if (!entry)
        return NULL;
    memcpy(entry->symbol, symbol, length);
    entry->subject = intern_function(function, entry->symbol);
    HASH_ADD_KEYPTR_BYHASHVALUE(hh, subjects->table, entry->symbol, (unsigned)length,
                                hash_of(function), entry);
    if (entry->hh.tbl)
        return entry;
    free(entry);
    return NULL;
}

jlt_subject jlt_subjects_find(jlt_subjects *subjects, LLVMValueRef function) {
    if (subjects->fixed || !function || LLVMIsDeclaration(function))
        return subjects->module;
    size_t length;
    const char *symbol = LLVMGetValueName2(function, &length);
    if (length == 0)
        symbol = "";
    named_function *entry;
    HASH_FIND_BYHASHVALUE(hh, subjects->table, symbol, (unsigned)length, hash_of(function), entry);
    if (!entry)
        entry = add_function(subjects, function, symbol, length);
    return entry && entry->subject ? entry->subject : subjects->module;
}

/* Bodies that are there only to be inlined do not count. */
static LLVMValueRef only_definition(LLVMModuleRef module) {
    LLVMValueRef only = NULL;
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
        if (LLVMIsDeclaration(f) || LLVMGetLinkage(f) == LLVMAvailableExternallyLinkage)
            continue;
        if (only)
            return NULL;
        only = f;
    }
    return only;
}

void jlt_subjects_init(jlt_subjects *subjects, LLVMModuleRef module, jlt_subject subject) {
    *subjects = (jlt_subjects){0};
    if (!subject)
        subject = jlt_subjects_find(subjects, only_definition(module));
    subjects->fixed = subject != JLT_NO_SUBJECT;
    if (!subject) {
        size_t length;
        const char *name = LLVMGetModuleIdentifier(module, &length);
        subject = jlt_subject_of_module(name, length);
    }
    subjects->module = subject;
}

void jlt_subjects_clear(jlt_subjects *subjects) {
    named_function *entry = subjects->table;
    HASH_CLEAR(hh, subjects->table);
    while (entry) {
        named_function *next = entry->hh.next;
        free(entry);
        entry = next;
    }
}
