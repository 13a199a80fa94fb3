/*
 * As much of LLVM 19 as the hooks look at, under its own symbols. C returns a large struct in the
 * same way as C++ returns an object, so the calls that matter are made as LLVM's are.
 */
#ifndef JLT_TEST_STAND_IN_LLVM_H
#define JLT_TEST_STAND_IN_LLVM_H

#include <stddef.h>
#include <stdint.h>

/* A module has one function. */
typedef struct module {
    const char *name, *function;
} module;

/* A std::string. Any other returned object is one too. */
typedef struct string {
    char *text;
    size_t length;
    char room[16];
} string;
string make_string(const char *text);
extern int strings_deleted;

typedef struct callback_list {
    uintptr_t *items;
    uint32_t size, capacity;
    uintptr_t room[16];
} callback_list;
typedef struct callbacks {
    callback_list lists[7];
} callbacks;
void init_callbacks(callbacks *all);
void run_pass(callbacks *all, const char *name, module *unit);

void register_callbacks(void *self, callbacks *all, void *analyses) __asm__(
    "_ZN4llvm24StandardInstrumentations17registerCallbacksERNS_28PassInstrumentationCallbacksEPNS_"
    "15AnalysisManagerINS_6ModuleEJEEE");

typedef struct analysis {
    void *const *vtable;
    callbacks *callbacks;
} analysis;
typedef string run_analysis(analysis *self, module *unit, const char *manager);
extern void *const analysis_vtable[] __asm__(
    "_ZTVN4llvm6detail17AnalysisPassModelINS_6ModuleENS_27PassInstrumentationAnalysisENS_"
    "15AnalysisManagerIS2_JEE11InvalidatorEJEEE");

string compile(const char *self,
               module *unit) __asm__("_ZN4llvm3orc14SimpleCompilerclERNS_6ModuleE");

void *trace_instance(void) __asm__("_ZN4llvm28getTimeTraceProfilerInstanceEv");
void trace_begin(const char *name, size_t length, string (*make)(void *), void *closure) __asm__(
    "_ZN4llvm22timeTraceProfilerBeginENS_9StringRefENS_12function_refIFNSt7__cxx1112basic_"
    "stringIcSt11char_traitsIcESaIcEEEvEEE");
void trace_end(void) __asm__("_ZN4llvm20timeTraceProfilerEndEv");

/* The library that uses it, in user.c. This prints what each call returned. */
void work_as(const char *program);

#endif
