/* The entry points that Julia compiles, and the emission of each instance's IR. */
#include "hooks/julia/codegen.h"

#include "hooks/julia/frames.h"
#include "hooks/julia/functions.h"
#include "hooks/julia/hooks.h"
#include "hooks/julia/host.h"
#include "hooks/julia/instance.h"
#include "hooks/julia/invalidation.h"
#include "hooks/julia/module.h"
#include "hooks/julia/signature.h"

static const julia_version *version;
static host_function *real_compile_code, *real_compile_instance, *real_compile_unspecialized,
    *real_emit_code, *real_uncompress, *real_infer, *real_create_function;

/* ---- Emission ------------------------------------------------------------------------------ */

static void end_emission(void) {
    if (frames_top(FRAME_CODEGEN))
        frames_pop(frames_depth());
}

/* `value` is a MethodInstance, or belongs to one. */
static size_t begin_emission(object value, const void *stack) {
    object instance = instance_of(value);
    if (!instance)
        return 0;
    hooks_fired(HOOK_CODEGEN);
    /* The newest code comes first in the cache. */
    object code = object_kind_of(value) == IS_CODE ? value : object_get(instance, INSTANCE_CACHE);
    jlt_subject subject = instance_subject(instance);
    signature_note(instance, subject);
    return frames_push((frame){.kind = FRAME_CODEGEN,
                               .key = instance,
                               .stack = stack,
                               .subject = subject,
                               .invalidated_by = invalidation_cause(instance, code)},
                       ZONE("CODEGEN", "emit"));
}

static void *emit_code(HOST_PARAMETERS) {
    frames_arrive(__builtin_frame_address(0));
    size_t depth = begin_emission(first, __builtin_frame_address(0));
    void *result = real_emit_code(HOST_ARGUMENTS);
    frames_pop(depth);
    return result;
}

/*
 * Where no call wraps an instance's emission, it lasts from the moment that the code generator
 * picks the instance up until it picks up the next, or hands the modules to LLVM.
 */
static bool emits_without_calls(void) {
    size_t depth = frames_depth() - (frames_top(FRAME_CODEGEN) != NULL);
    const frame *parent = frames_at(depth);
    return parent && (parent->kind == FRAME_IMAGE_COLLECT ||
                      (parent->kind == FRAME_ENTRY && !version->emit_code));
}

void codegen_pick_up(object value) {
    frames_arrive(__builtin_frame_address(0));
    if (!emits_without_calls())
        return;
    end_emission();
    begin_emission(value, NULL);
}

static void *uncompress(HOST_PARAMETERS) {
    if (second)
        codegen_pick_up(second);
    return real_uncompress(HOST_ARGUMENTS);
}

static void *infer(HOST_PARAMETERS) {
    if (emits_without_calls())
        end_emission();
    void *source = real_infer(HOST_ARGUMENTS);
    if (source)
        codegen_pick_up(first);
    return source;
}

static void *create_function(HOST_PARAMETERS) {
    void *result = real_create_function(HOST_ARGUMENTS);
    const frame *emission = frames_top(FRAME_CODEGEN);
    if (emission)
        function_set(first, emission->subject, emission->invalidated_by);
    return result;
}

/* ---- Entry points -------------------------------------------------------------------------- */

/* The self time of an entry point is linking. */
static size_t begin_entry(object value, const void *stack) {
    frames_arrive(stack);
    object instance = instance_of(value);
    return frames_push((frame){.kind = FRAME_ENTRY,
                               .stack = stack,
                               .subject = instance_subject(instance),
                               .invalidated_by = invalidation_cause(instance, value)},
                       ZONE("LLVM_LINK", "link"));
}

static void *end_entry(size_t depth, void *result) {
    module_close();
    frames_pop(depth);
    return result;
}

static void *compile_code(HOST_PARAMETERS) {
    size_t depth = begin_entry(first, __builtin_frame_address(0));
    return end_entry(depth, real_compile_code(HOST_ARGUMENTS));
}

static void *compile_instance(HOST_PARAMETERS) {
    size_t depth = begin_entry(first, __builtin_frame_address(0));
    /* The source of top-level code is never compressed, so no other hook would see it. */
    object instance = instance_of(first);
    if (instance && object_kind_of(object_get(instance, INSTANCE_DEF)) == IS_MODULE)
        begin_emission(instance, NULL);
    return end_entry(depth, real_compile_instance(HOST_ARGUMENTS));
}

/* A method that is compiled for any arguments, without inference. */
static void *compile_unspecialized(HOST_PARAMETERS) {
    size_t depth = begin_entry(first, __builtin_frame_address(0));
    begin_emission(first, NULL);
    return end_entry(depth, real_compile_unspecialized(HOST_ARGUMENTS));
}

void codegen_install(const julia_version *known) {
    version = known;
    const char *entries = "the entry points that cause compiles", *emission = "codegen";
    host_hook(HOST_RUNTIME, known->compile_code, compile_code, &real_compile_code, entries);
    host_hook(HOST_RUNTIME, known->compile_instance, compile_instance, &real_compile_instance,
              entries);
    host_hook(HOST_RUNTIME, "jl_generate_fptr_for_unspecialized", compile_unspecialized,
              &real_compile_unspecialized, entries);
    host_hook(HOST_RUNTIME, known->emit_code, emit_code, &real_emit_code, emission);
    if (known->before_emit_gets_source) {
        host_hook(HOST_CODEGEN, "jl_uncompress_ir", uncompress, &real_uncompress, emission);
        host_hook(HOST_CODEGEN, "jl_type_infer", infer, &real_infer, emission);
    }
    if (!julia_llvm.version || functions_open())
        return;
    host_hook(HOST_CODEGEN,
              "_ZN4llvm8FunctionC1EPNS_12FunctionTypeENS_11GlobalValue12LinkageTypesEjRKNS_"
              "5TwineEPNS_6ModuleE",
              create_function, &real_create_function, "the instance that each pass ran on");
}
