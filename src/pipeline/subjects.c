#include "pipeline/subjects.h"

#include "symbols/llvm_demanglers.h"
#include "symbols/symbol.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BITS = 6 };
#define SPREAD 0x9e3779b97f4a7c15U

/*
 * A slot of an open-addressed table. A look-up follows a pass that has emptied the CPU's caches, so
 * all that it needs is here. Passes rename and delete functions, and new ones take their addresses:
 * the fingerprint of the symbol tells when that has happened.
 */
typedef struct jlt_named_function {
    LLVMValueRef function;
    uint64_t fingerprint;
    jlt_subject subject;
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
    jlt_symbol names;
    if (!jlt_symbol_init(&names, &jlt_llvm_demanglers, *symbol ? symbol : "[unnamed function]"))
        return JLT_NO_SUBJECT;
    unsigned length = 0;
    const char *path = LLVMGetDebugLocFilename(function, &length);
    char *file = length ? strndup(path, length) : NULL;
    jlt_subject subject =
        jlt_subject_intern(names.instance, names.method, file, (int)LLVMGetDebugLocLine(function));
    free(file);
    jlt_symbol_clear(&names);
    return subject;
}

/* Eight bytes at a step, since mangled names are long. */
static uint64_t fingerprint_of(const char *symbol, size_t length) {
    uint64_t hash = length * SPREAD;
    for (size_t at = 0; at < length; at += sizeof hash) {
        uint64_t word = 0;
        if (length - at >= sizeof word)
            memcpy(&word, symbol + at, sizeof word);
        else
            memcpy(&word, symbol + at, length - at);
        hash = (hash ^ word) * SPREAD;
        hash ^= hash >> 32;
    }
    return hash;
}

static size_t home_of(LLVMValueRef function, unsigned bits) {
    return (uintptr_t)function * SPREAD >> (64 - bits);
}

/* The slot that holds the function, or the free one where it belongs. */
static named_function *slot_of(named_function *table, unsigned bits, LLVMValueRef function) {
    size_t i = home_of(function, bits);
    while (table[i].function && table[i].function != function)
        i = (i + 1) & (((size_t)1 << bits) - 1);
    return &table[i];
}

static bool make_room(jlt_subjects *subjects) {
    size_t size = subjects->table ? (size_t)1 << subjects->bits : 0;
    if (subjects->used < size / 2)
        return true;
    unsigned bits = size ? subjects->bits + 1 : FIRST_BITS;
    named_function *table = calloc((size_t)1 << bits, sizeof *table);
    if (!table)
        return false;
    for (size_t i = 0; i < size; i++)
        if (subjects->table[i].function)
            *slot_of(table, bits, subjects->table[i].function) = subjects->table[i];
    free(subjects->table);
    subjects->table = table;
    subjects->bits = bits;
    return true;
}

static jlt_subject find(jlt_subjects *subjects, LLVMValueRef function) {
    if (!function || LLVMIsDeclaration(function) || !make_room(subjects))
        return subjects->module;
    __builtin_prefetch(&subjects->table[home_of(function, subjects->bits)]);
    size_t length;
    const char *symbol = LLVMGetValueName2(function, &length);
    uint64_t fingerprint = fingerprint_of(symbol, length);
    named_function *entry = slot_of(subjects->table, subjects->bits, function);
    if (!entry->function || entry->fingerprint != fingerprint) {
        subjects->used += !entry->function;
        *entry = (named_function){function, fingerprint,
                                  intern_function(function, length ? symbol : "")};
    }
    return entry->subject ? entry->subject : subjects->module;
}

jlt_subject jlt_subjects_find(jlt_subjects *subjects, LLVMValueRef function) {
    if (subjects->fixed || !function)
        return subjects->module;
    /* Naming all functions in one go keeps the demangler in the cache, and out of LLVM's way. */
    if (!subjects->table)
        for (LLVMValueRef f = LLVMGetFirstFunction(LLVMGetGlobalParent(function)); f;
             f = LLVMGetNextFunction(f))
            find(subjects, f);
    return find(subjects, function);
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
        subject = find(subjects, only_definition(module));
    subjects->fixed = subject != JLT_NO_SUBJECT;
    if (!subject) {
        size_t length;
        const char *name = LLVMGetModuleIdentifier(module, &length);
        subject = jlt_subject_of_module(name, length);
    }
    subjects->module = subject;
}

void jlt_subjects_clear(jlt_subjects *subjects) {
    free(subjects->table);
    *subjects = (jlt_subjects){.module = subjects->module, .fixed = subjects->fixed};
}
