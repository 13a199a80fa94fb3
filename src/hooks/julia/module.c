#include "hooks/julia/module.h"

#include "hooks/julia/dispatch.h"
#include "hooks/julia/frames.h"
#include "hooks/julia/functions.h"
#include "hooks/julia/hooks.h"
#include "hooks/julia/host.h"
#include "hooks/julia/ir_dump.h"
#include "hooks/julia/late.h"
#include "hooks/julia/perf_names.h"

#include <stdatomic.h>

static host_function *real_create_instrumentation, *real_register_callbacks, *real_run_legacy;
static cpu_returns_object *real_compile;
static int (*julia_has_started)(void);
static atomic_bool writing_image;

static _Thread_local struct {
    LLVMModuleRef module;
    enum { MODULE_NONE, MODULE_OPTIMISING, MODULE_EMITTING } stage;
    jlt_block compile, recompile_block;
    jlt_subject subject;
    bool shared; /* it holds several instances; otherwise all passes go to the one subject */
    jlt_subject invalidated_by;
    uint64_t size_before;
    uint64_t set_up_at;   /* when Julia began to build the pipeline */
    jlt_pass_timer timer; /* running unless the stage is MODULE_NONE */
} here;

void module_set_image(bool writing) {
    writing_image = writing;
}

static jlt_subject subject_of_function(void *unused, LLVMValueRef function) {
    (void)unused;
    const function_facts *facts = function_get(function);
    return facts ? facts->subject : JLT_NO_SUBJECT;
}

/*
 * In a shared module, an instance's COMPILE span surrounds its machine-code passes, the one stretch
 * of LLVM's work that is all its own.
 */
static jlt_block begin_compile(void *unused, LLVMValueRef function) {
    (void)unused;
    const function_facts *facts = function_get(function);
    if (!facts || !function_is_main(function))
        return 0;
    jlt_block block = jlt_block_begin(ZONE("COMPILE", "compile"), facts->subject);
    FRAMES_OWN_COST(notes);
    dispatch_note_cause(facts->subject, facts->invalidated_by, writing_image);
    jlt_compile_set_ir_size(facts->subject, facts->size_before, facts->size_after);
    return block;
}

/* What Julia compiles before it has a Main is in no total of its own, and is no program's doing. */
static jlt_subject subject_of_module(LLVMModuleRef module) {
    if (!julia_has_started())
        return jlt_subject_intern(JLT_START_UP, NULL, NULL, 0);
    size_t length;
    const char *name = julia_llvm.calls.GetModuleIdentifier(module, &length);
    return jlt_subject_of_module(name, length);
}

static void identify(LLVMModuleRef module) {
    const function_facts *only = NULL;
    here.shared = false;
    for (LLVMValueRef each = function_first(module); each && !here.shared;
         each = function_next(each)) {
        const function_facts *facts = function_get(each);
        here.shared = facts && (writing_image || (only && only->subject != facts->subject));
        only = facts ? facts : only;
    }
    bool single = only && !here.shared;
    here.subject = single ? only->subject : subject_of_module(module);
    here.invalidated_by = single ? only->invalidated_by : JLT_NO_SUBJECT;
    here.compile = 0;
    here.module = module;
}

static uint64_t measure(LLVMModuleRef module, bool optimised) {
    uint64_t sum = 0;
    for (LLVMValueRef each = function_first(module); each; each = function_next(each)) {
        uint32_t size = function_size(each);
        function_facts *facts = here.shared && function_is_main(each) ? function_get(each) : NULL;
        if (facts)
            *(optimised ? &facts->size_after : &facts->size_before) = size;
        sum += size;
    }
    return sum;
}

static void begin_stage(jlt_pass_kind kind, uint64_t start) {
    jlt_pass_subjects subjects = {.module = here.subject,
                                  .of_function = here.shared ? subject_of_function : NULL,
                                  .begin_machine_code =
                                      here.shared && kind == JLT_PASS_EMIT ? begin_compile : NULL};
    jlt_pass_timer_begin(&here.timer, kind, subjects, start);
    here.stage = kind == JLT_PASS_EMIT ? MODULE_EMITTING : MODULE_OPTIMISING;
}

static void end_stage(void) {
    if (here.stage != MODULE_NONE)
        jlt_pass_timer_end(&here.timer);
    here.stage = MODULE_NONE;
}

void module_close(void) {
    end_stage();
    if (here.module)
        jlt_block_end(here.compile);
    if (here.recompile_block)
        jlt_block_end(here.recompile_block);
    here.recompile_block = 0;
    here.module = NULL;
    here.set_up_at = 0;
}

static bool in_jit(void) {
    return frames_top(FRAME_ENTRY) != NULL;
}

/* Elsewhere, as in @code_llvm, nothing tells that a module's last pass has run. */
static bool will_be_emitted(void) {
    return in_jit() || writing_image;
}

static bool is_one_compile(void) {
    return in_jit() && !here.shared;
}

static uint64_t open_module(LLVMModuleRef module) {
    uint64_t start = here.set_up_at;
    module_close();
    if (frames_top(FRAME_CODEGEN) && !frames_at(frames_depth())->stack)
        frames_pop(frames_depth());
    start = start && in_jit() ? start : jlt_now();
    identify(module);
    if (here.invalidated_by && is_one_compile() && !frames_in_recompile())
        here.recompile_block = frames_begin_recompile(here.subject, here.invalidated_by, start);
    if (will_be_emitted())
        here.compile = jlt_block_begin_at(is_one_compile() ? ZONE("COMPILE", "compile")
                                                           : ZONE("COMPILE", "module"),
                                          here.subject, start);
    return start;
}

static void *create_instrumentation(HOST_PARAMETERS) {
    here.set_up_at = jlt_now();
    return real_create_instrumentation(HOST_ARGUMENTS);
}

/* The first pass opens the module. Some builds of Julia inline the call of the pass manager. */
static void outermost_pass_begins(LLVMModuleRef module) {
    hooks_fired(HOOK_PASSES);
    if (here.module == module || here.stage == MODULE_EMITTING || !jlt_is_timing())
        return;
    begin_stage(JLT_PASS_OPT, open_module(module));
    if (!will_be_emitted())
        return;
    FRAMES_OWN_COST(notes);
    here.size_before = measure(module, false);
    if (is_one_compile())
        dispatch_note_cause(here.subject, here.invalidated_by, writing_image);
    dump_module(module, false);
}

static void outermost_pass_ends(void) {
    if (here.stage == MODULE_OPTIMISING && !will_be_emitted())
        module_close();
}

void module_add_callbacks(void *list) {
    static atomic_flag noted = ATOMIC_FLAG_INIT;
    if (!jlt_pass_callbacks_add(&julia_llvm.callbacks, list) && !atomic_flag_test_and_set(&noted))
        HOST_NOT_COVERED("single IR passes",
                         "Not covered: single IR passes. LLVM's callbacks are not laid out as "
                         "expected, or JULIA_LLVM_ARGS has filled them.");
}

/* StandardInstrumentations::registerCallbacks(this, callbacks, analyses) */
static void *register_callbacks(HOST_PARAMETERS) {
    void *result = real_register_callbacks(HOST_ARGUMENTS);
    if (jlt_is_timing() || !late_is_attached())
        module_add_callbacks(second);
    return result;
}

static void note_back_end(bool timed) {
    static atomic_flag noted = ATOMIC_FLAG_INIT;
    if (timed && here.stage == MODULE_EMITTING)
        hooks_fired(HOOK_BACK_END);
    if (!timed && !atomic_flag_test_and_set(&noted))
        HOST_NOT_COVERED(
            "single back-end passes",
            "Not covered: single back-end passes. LLVM's classes are not as expected.");
}

static void begin_emit(LLVMModuleRef module) {
    if (!jlt_is_timing() && here.module != module)
        return;
    if (here.module == module) {
        end_stage();
        FRAMES_OWN_COST(notes);
        uint64_t size_after = measure(module, true);
        if (is_one_compile())
            jlt_compile_set_ir_size(here.subject, here.size_before, size_after);
        dump_module(module, true);
    } else {
        open_module(module);
    }
    begin_stage(JLT_PASS_EMIT, jlt_now());
}

static void *end_emit(void *result) {
    module_close();
    return result;
}

/* orc::SimpleCompiler::operator()(this, module), the JIT's back end */
static void *compile(void *result, void *self, void *module, void *unused) {
    begin_emit(module);
    perf_names_add(module);
    return end_emit(cpu_call(real_compile, result, self, module, unused));
}

/* Up to LLVM 14, Julia optimises with the legacy pass manager too. */
static bool optimises_the_legacy_way(void) {
    return julia_llvm.major <= 14;
}

/* Outside the JIT, nothing tells such a run from the back end's. */
static void *optimise_legacy(HOST_PARAMETERS) {
    if (frames_find(FRAME_ENTRY, NULL))
        outermost_pass_begins(second);
    return real_run_legacy(HOST_ARGUMENTS);
}

/* legacy::PassManager::run(this, module): a package image's back end, and from 1.13 the JIT's */
static void *run_legacy(HOST_PARAMETERS) {
    if (here.stage == MODULE_EMITTING)
        return real_run_legacy(HOST_ARGUMENTS);
    if (optimises_the_legacy_way())
        return optimise_legacy(HOST_ARGUMENTS);
    begin_emit(second);
    if (in_jit())
        perf_names_add(second);
    return end_emit(real_run_legacy(HOST_ARGUMENTS));
}

static void hook_instrumentation(void) {
    julia_llvm.callbacks.outermost_begins = outermost_pass_begins;
    julia_llvm.callbacks.outermost_ends = outermost_pass_ends;
    host_hook(HOST_CODEGEN, julia_llvm.version->instrumentation_create, create_instrumentation,
              &real_create_instrumentation, "building each pipeline");
    host_hook(HOST_CODEGEN, julia_llvm.version->instrumentation_register, register_callbacks,
              &real_register_callbacks, "single IR passes");
}

bool module_install(const julia_version *version) {
    const elf_import imports[] = {{"jl_is_initialized", &julia_has_started}};
    const char *missing = functions_open();
    if (missing || (missing = HOST_IMPORT(imports))) {
        HOST_NOT_COVERED("LLVM's passes",
                         "Not covered: LLVM's passes. This build of Julia lacks %s.", missing);
        return false;
    }
    dump_install();
    if (!version->jit_runs_back_end)
        host_hook(HOST_CODEGEN, "_ZN4llvm3orc14SimpleCompilerclERNS_6ModuleE",
                  cpu_entry_for(compile), &real_compile, "back-end passes");
    host_hook(HOST_CODEGEN, "_ZN4llvm6legacy11PassManager3runERNS_6ModuleE", run_legacy,
              &real_run_legacy, "the back-end passes of package images");
    if (!optimises_the_legacy_way())
        hook_instrumentation();
    if (!host_llvm_hook_back_end(note_back_end))
        note_back_end(false);
    return true;
}
