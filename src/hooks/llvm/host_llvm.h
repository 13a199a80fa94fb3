/*
 * The adapter for an LLVM that the host has loaded. A host's own hooks then only say when LLVM
 * starts on a module, by beginning a jlt_pass_timer, and catch its calls of registerCallbacks.
 */
#ifndef JLT_HOOKS_HOST_LLVM_H
#define JLT_HOOKS_HOST_LLVM_H

#include "passes/llvm_abi.h"

typedef struct host_llvm {
    int major;                       /* 0 if there is no LLVM */
    const jlt_llvm_version *version; /* NULL if it is not known, and then the rest is unset */
    const char *missing;             /* the first of `calls` that it lacks, or NULL */
    jlt_llvm_calls calls;
    jlt_pass_callbacks callbacks; /* for jlt_pass_callbacks_add, once the host has set its two */
} host_llvm;

/* Finds the LLVM that the library or program with this dlopen handle uses. Call it once. */
void host_llvm_open(host_llvm *llvm, void *user);

/*
 * From now on, back-end passes are timed on any thread that has a timer. `report` is told for each
 * module whether that worked. False, with nothing changed, if LLVM's classes are not as expected.
 */
bool host_llvm_hook_back_end(void (*report)(bool timed));

/*
 * After that, for a host whose calls of the back end cannot be caught: `begins` and `ends` are then
 * called around each run of it, and may begin and end the timer. False if they will not be.
 */
bool host_llvm_hook_back_end_runs(void (*begins)(LLVMModuleRef module), void (*ends)(void));

/* Calls `runs` with a pipeline's PassInstrumentationCallbacks as it starts on a module. */
bool host_llvm_hook_pipeline_runs(void *(*find_symbol)(const char *name),
                                  void (*runs)(void *callbacks));

#endif
