/* libLLVM.so */
#include "llvm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- LLVM-C. A function is the address of its name ----------------------------------------- */

void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch) {
    *major = 19, *minor = 1, *patch = 0;
}

const char *LLVMGetValueName2(const char *const *function, size_t *length) {
    *length = strlen(*function);
    return *function;
}

const char *LLVMGetModuleIdentifier(module *unit, size_t *length) {
    return LLVMGetValueName2(&unit->name, length);
}

void *LLVMGetFirstFunction(module *unit) {
    return (void *)&unit->function;
}

const char *LLVMGetDebugLocFilename(void *function, unsigned *length) {
    *length = 0;
    return NULL;
}

#define RETURNS_ZERO(name, symbol)                                                                 \
    void *name(void) __asm__(symbol);                                                              \
    void *name(void) {                                                                             \
        return NULL;                                                                               \
    }
RETURNS_ZERO(next_function, "LLVMGetNextFunction")
RETURNS_ZERO(is_declaration, "LLVMIsDeclaration")
RETURNS_ZERO(linkage, "LLVMGetLinkage")
RETURNS_ZERO(line, "LLVMGetDebugLocLine")
RETURNS_ZERO(instruction_count, "_ZNK4llvm8Function19getInstructionCountEv")
RETURNS_ZERO(trace_instance, "_ZN4llvm28getTimeTraceProfilerInstanceEv")
RETURNS_ZERO(trace_text, "_ZN4llvm22timeTraceProfilerBeginENS_9StringRefES0_")

/* ---- Returned objects ---------------------------------------------------------------------- */

int strings_deleted;

string make_string(const char *text) {
    return (string){.text = strdup(text), .length = strlen(text)};
}

void delete_object(void *memory) __asm__("_ZdlPv");
void delete_object(void *memory) {
    strings_deleted++;
    free(memory);
}

string compile(const char *self, module *unit) {
    char text[64];
    snprintf(text, sizeof text, "%s compiled %s", self, unit->name);
    return make_string(text);
}

static string analyse(analysis *self, module *unit, const char *manager) {
    char text[64];
    snprintf(text, sizeof text, "%s analysed %s with room for %u", manager, unit->name,
             self->callbacks->lists[0].capacity);
    return make_string(text);
}

void *const analysis_vtable[] = {[4] = analyse};

/* No trace was asked for, so nothing may get here. */
void trace_begin(const char *name, size_t length, string (*make)(void *), void *closure) {
    abort();
}

void trace_end(void) {
    abort();
}

/* ---- Passes -------------------------------------------------------------------------------- */

const char module_type __asm__("_ZN4llvm3Any6TypeIdIPKNS_6ModuleEE2IdE") = 0;
const char function_type __asm__("_ZN4llvm3Any6TypeIdIPKNS_8FunctionEE2IdE") = 0;

enum { BEFORE_PASS = 2, AFTER_PASS, CALLBACK_WORDS = 4, STORED_INLINE = 2 };

void init_callbacks(callbacks *all) {
    for (callback_list *list = all->lists; list < all->lists + 7; list++)
        *list = (callback_list){.items = list->room, .capacity = 4};
    all->lists[0].size = 1;
    all->lists[0].room[CALLBACK_WORDS - 1] = STORED_INLINE;
}

void register_callbacks(void *self, callbacks *all, void *analyses) {
    init_callbacks(all);
}

static const void *type_of_module(void) {
    return &module_type;
}

static void call_each(const callback_list *list, const char *name, module *unit) {
    typedef void callback(const void *self, const char *name, size_t length, const void *any);
    static const void *const vtable[] = {[3] = type_of_module};
    const void *storage[] = {(const void *)vtable, unit}, *any = (const void *)storage;
    for (size_t i = 0; i < list->size; i++) {
        const uintptr_t *words = &list->items[i * CALLBACK_WORDS];
        callback *call = *(callback **)(words[CALLBACK_WORDS - 1] - STORED_INLINE);
        call(words, name, strlen(name), (const void *)&any);
    }
}

void run_pass(callbacks *all, const char *name, module *unit) {
    call_each(&all->lists[BEFORE_PASS], name, unit);
    call_each(&all->lists[AFTER_PASS], name, unit);
}
