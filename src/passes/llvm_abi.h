/*
 * Connects LLVM's pass managers to this thread's timer by the layout of their objects, in the
 * Itanium C++ ABI. Each call checks the layout first, and changes nothing if it does not fit.
 */
#ifndef JLT_PASSES_LLVM_ABI_H
#define JLT_PASSES_LLVM_ABI_H

#include "passes/passes.h"

typedef struct jlt_llvm_version {
    int first, last; /* major versions */
    /* The symbols of llvm::StandardInstrumentations' constructor and registerCallbacks. */
    const char *instrumentation_create, *instrumentation_register;
    /* Does llvm::unique_function hold its function pointers itself, and not in a shared table? */
    bool direct_callbacks;
} jlt_llvm_version;

/* NULL if it is not known. */
const jlt_llvm_version *jlt_llvm_version_find(int major);

/* ---- IR passes, for an adapter that has no C++ headers for its LLVM ------------------------ */

typedef struct jlt_pass_callbacks {
    const jlt_llvm_version *version;
    /* The addresses of llvm::Any::TypeId<const T *>::Id. LLVM and its host may each define one. */
    const void *module_type[2], *function_type[2], *scc_type[2];
    /* Around each module pass that no other contains. Here the adapter begins and ends a timer. */
    void (*outermost_begins)(LLVMModuleRef module);
    void (*outermost_ends)(void);
} jlt_pass_callbacks;

/*
 * Adds to a PassInstrumentationCallbacks that StandardInstrumentations has just registered with.
 * `ours` must outlive it, and is added only once. False if a type is unknown, or its lists are full
 * or not as expected.
 */
bool jlt_pass_callbacks_add(const jlt_pass_callbacks *ours, void *instrumentation_callbacks);

/* ---- Back-end passes ----------------------------------------------------------------------- */

/* Indexes in the vtable of llvm::Pass: getPassName, getAsPMDataManager and runOnFunction. */
typedef struct jlt_pass_slots {
    size_t name, as_manager, run;
} jlt_pass_slots;

/*
 * Times a pass and all that share its legacy pass manager, nested ones included. Call it after they
 * are scheduled and before they run. It does nothing if the thread has no timer, or if the pass is
 * timed already or has no manager. False if the manager is not laid out as expected.
 */
bool jlt_back_end_time_passes(const jlt_pass_slots *slots, void *scheduled);

#endif
