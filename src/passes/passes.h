/*
 * The one layer that turns LLVM's passes into blocks. It links no LLVM: an adapter tells it when
 * LLVM starts on a module, and connects LLVM's events to it (see llvm_abi.h).
 *
 * A pass's block holds its run method and nothing else. What a manager does between passes, such as
 * freeing analyses, is the zone `pipeline`, and is charged to the function that it works on.
 *
 * Nothing here changes errno. What cannot be timed for lack of memory is counted by the recorder.
 */
#ifndef JLT_PASSES_H
#define JLT_PASSES_H

#include "jl_timing/jl_timing.h"
#include "map/map.h"
#include "passes/llvm_c.h"
#include "symbols/symbol.h"

/* The subsystems LLVM_OPT, LLVM_ANALYSIS and LLVM_EMIT. */
typedef enum jlt_pass_kind { JLT_PASS_OPT, JLT_PASS_ANALYSIS, JLT_PASS_EMIT } jlt_pass_kind;

/* The subject for work on the whole module of this name. */
jlt_subject jlt_subject_of_module(const char *name, size_t length);

/* Who is charged for the work on one module. Both calls may be NULL. */
typedef struct jlt_pass_subjects {
    jlt_subject module; /* for module passes, and for any function without a subject */
    jlt_subject (*of_function)(void *context, LLVMValueRef function);
    /* May begin a block, which then surrounds the function's machine-code passes. */
    jlt_block (*begin_machine_code)(void *context, LLVMValueRef function);
    void *context;
} jlt_pass_subjects;

/* Real pipelines nest about 15 deep. The time of a deeper pass stays with its parent. */
enum { JLT_MAX_PASS_DEPTH = 256 };

/* The stack of passes that are running on one module. Its fields belong to this layer. */
typedef struct jlt_pass_timer {
    jlt_pass_subjects subjects;
    struct jlt_pass_timer *outer;
    const void *machine_code_manager;
    size_t depth;
    struct jlt_pass_frame {
        LLVMValueRef function;
        jlt_subject subject;
        jlt_zone zone;
        jlt_block block;
        bool is_function_group; /* no pass, but all of a back-end manager's on one function */
    } frames[JLT_MAX_PASS_DEPTH];
} jlt_pass_timer;

/*
 * Opens the zone `pipeline` of `kind` at the time `start`. Until it ends, the timer gets the passes
 * of this thread. Timers may nest.
 */
void jlt_pass_timer_begin(jlt_pass_timer *timer, jlt_pass_kind kind, jlt_pass_subjects subjects,
                          uint64_t start);
void jlt_pass_timer_end(jlt_pass_timer *timer);

/*
 * Around an IR pass or analysis. `name` need not end with a NUL, nor outlive the call. `function`
 * is NULL for the module; for a loop, pass jlt_pass_function.
 */
void jlt_pass_enter(jlt_pass_timer *timer, jlt_pass_kind kind, const char *name, size_t length,
                    LLVMValueRef function);
void jlt_pass_leave(jlt_pass_timer *timer);

/* What the innermost pass works on. */
LLVMValueRef jlt_pass_function(const jlt_pass_timer *timer);

/* ---- Subjects from symbols, for a host that has no names of its own ------------------------ */

/* Set the first two fields and zero the map. Clear the map when the module is done. */
typedef struct jlt_symbol_subjects {
    const jlt_llvm_calls *llvm;
    const jlt_demanglers *demanglers;
    jlt_map by_symbol;
} jlt_symbol_subjects;

/*
 * Each function goes by its demangled symbol. If the module defines only one, that is charged for
 * everything. The result refers to `symbols`.
 */
jlt_pass_subjects jlt_subjects_from_symbols(jlt_symbol_subjects *symbols, LLVMModuleRef module);

#endif
