/*
 * The hooks here wrap C++ calls. One that returns an object takes that object's address as a first,
 * hidden argument, before `this`.
 */
#include "hooks/julia/module.h"

#include "hooks/julia/frames.h"
#include "hooks/julia/functions.h"
#include "hooks/julia/hooks.h"
#include "hooks/julia/host.h"
#include "hooks/julia/instance.h"
#include "hooks/julia/ir_dump.h"
#include "hooks/julia/perf_names.h"

#include <stdatomic.h>

static host_function *real_create_instrumentation, *real_compile, *real_run_legacy;
static const char *(*module_identifier)(LLVMModuleRef, size_t *);
static int (*julia_has_started)(void);
static atomic_bool writing_image;

static _Thread_local struct {
    LLVMModuleRef module;
    module_stage stage;
    jlt_block compile, phase;
    jlt_subject subject;
    bool shared, recompile;
    uint64_t size_before;
    uint64_t set_up_at; /* when Julia began to build the pipeline */
} here;

module_stage module_stage_now(void) {
    return here.stage;
}

bool module_is_shared(void) {
    return here.shared;
}

void module_set_image(bool writing) {
    writing_image = writing;
}

jlt_subject module_subject_of(LLVMValueRef function) {
    const function_facts *facts = here.shared ? function_get(function) : NULL;
    return facts ? facts->subject : JLT_NO_SUBJECT;
}

static void note_cause(jlt_subject subject, bool recompile) {
    const frame *entry = frames_at(frames_find(FRAME_ENTRY, NULL));
    if (!entry) {
        if (writing_image)
            jlt_compile_set_cause(subject, JLT_REASON_PRECOMPILE, "for a package image",
                                  JLT_NO_SUBJECT, NULL, 0);
        return;
    }
    bool is_entry = entry->subject == subject;
    julia_place place = instance_toplevel_place();
    jlt_reason reason = recompile  ? JLT_REASON_INVALIDATED
                        : is_entry ? JLT_REASON_DISPATCH
                                   : JLT_REASON_FIRST_CALL;
    jlt_compile_set_cause(subject, reason, NULL, is_entry ? JLT_NO_SUBJECT : entry->subject,
                          place.file, place.line);
}

jlt_block module_begin_compile(LLVMValueRef function) {
    const function_facts *facts = here.shared ? function_get(function) : NULL;
    if (!facts || !function_is_main(function))
        return 0;
    jlt_block block = jlt_block_begin(ZONE("COMPILE", "compile"), facts->subject);
    FRAMES_OWN_COST(notes);
    note_cause(facts->subject, facts->recompile);
    jlt_compile_set_ir_size(facts->subject, facts->size_before, facts->size_after);
    return block;
}

/* What Julia compiles before it has a Main is in no total of its own, and is no program's doing. */
static jlt_subject subject_of_module(LLVMModuleRef module) {
    if (!julia_has_started())
        return jlt_subject_intern("[start-up]", NULL, NULL, 0);
    size_t length;
    const char *name = module_identifier(module, &length);
    char text[256];
    snprintf(text, sizeof text, "[module %.*s]", (int)(length < 200 ? length : 200), name);
    return jlt_subject_intern(text, NULL, NULL, 0);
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
    here.recompile = single && only->recompile;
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

void module_close(void) {
    if (here.module) {
        jlt_block_end(here.phase);
        jlt_block_end(here.compile);
    }
    here.module = NULL;
    here.stage = MODULE_NONE;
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

void module_pass_begins(LLVMModuleRef module) {
    if (here.module == module || here.stage == MODULE_EMITTING)
        return;
    uint64_t start = open_module(module);
    here.phase = jlt_block_begin_at(ZONE("LLVM_OPT", "pipeline"), here.subject, start);
    here.stage = MODULE_OPTIMISING;
    if (!will_be_emitted())
        return;
    FRAMES_OWN_COST(notes);
    here.size_before = measure(module, false);
    if (is_one_compile())
        note_cause(here.subject, here.recompile);
    dump_module(module, false);
}

void module_pass_ends(void) {
    if (here.stage == MODULE_OPTIMISING && !will_be_emitted())
        module_close();
}

static void begin_emit(LLVMModuleRef module) {
    if (here.module == module) {
        jlt_block_end(here.phase);
        FRAMES_OWN_COST(notes);
        uint64_t size_after = measure(module, true);
        if (is_one_compile())
            jlt_compile_set_ir_size(here.subject, here.size_before, size_after);
        dump_module(module, true);
    } else {
        open_module(module);
    }
    here.phase = jlt_block_begin(ZONE("LLVM_EMIT", "pipeline"), here.subject);
    here.stage = MODULE_EMITTING;
}

static void *end_emit(void *result) {
    module_close();
    return result;
}

/* orc::SimpleCompiler::operator()(result, this, module), the JIT's back end */
static void *compile(HOST_PARAMETERS) {
    begin_emit(third);
    perf_names_add(third);
    return end_emit(real_compile(HOST_ARGUMENTS));
}

/* legacy::PassManager::run(this, module), a package image's */
static void *run_legacy(HOST_PARAMETERS) {
    if (here.stage == MODULE_EMITTING)
        return real_run_legacy(HOST_ARGUMENTS);
    begin_emit(second);
    return end_emit(real_run_legacy(HOST_ARGUMENTS));
}

bool module_install(const julia_version *version) {
    const host_import imports[] = {{"LLVMGetModuleIdentifier", &module_identifier},
                                   {"jl_is_initialized", &julia_has_started}};
    const char *missing = functions_open();
    if (missing || (missing = host_import_all(imports, sizeof imports / sizeof *imports))) {
        HOST_NOT_COVERED("LLVM's passes",
                         "Not covered: LLVM's passes. This build of Julia lacks %s.", missing);
        return false;
    }
    dump_install();
    host_hook(HOST_CODEGEN, version->instrumentation_create, create_instrumentation,
              &real_create_instrumentation, "building each pipeline");
    host_hook(HOST_CODEGEN, "_ZN4llvm3orc14SimpleCompilerclERNS_6ModuleE", compile, &real_compile,
              "back-end passes");
    host_hook(HOST_CODEGEN, "_ZN4llvm6legacy11PassManager3runERNS_6ModuleE", run_legacy,
              &real_run_legacy, "the back-end passes of package images");
    return true;
}
