/* The entry points that Julia compiles, and the emission of each instance's IR. */
#include "preload/frames.h"
#include "preload/functions.h"
#include "preload/hooks.h"
#include "preload/host.h"
#include "preload/instance.h"
#include "preload/module.h"

static const julia_version *version;
static host_function *real_compile_code, *real_compile_instance, *real_compile_unspecialized,
    *real_emit_code, *real_collect_image, *real_write_image, *real_debuginfo, *real_uncompress,
    *real_infer, *real_emitted, *real_create_function;

static jlt_subject subject_of(object instance) {
    FRAMES_OWN_COST(names);
    return instance_subject(instance);
}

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
    return frames_push((frame){.kind = FRAME_CODEGEN,
                               .key = instance,
                               .stack = stack,
                               .subject = subject_of(instance),
                               .recompile = instance_was_invalidated(instance, code)},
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

static void pick_up(object value) {
    frames_arrive(__builtin_frame_address(0));
    if (!emits_without_calls())
        return;
    end_emission();
    begin_emission(value, NULL);
}

static void *debuginfo(HOST_PARAMETERS) {
    if (!frames_top(FRAME_CODEGEN) || instance_of(first)) /* not a closure within the instance */
        pick_up(first);
    return real_debuginfo(HOST_ARGUMENTS);
}

static void *uncompress(HOST_PARAMETERS) {
    if (second)
        pick_up(second);
    return real_uncompress(HOST_ARGUMENTS);
}

static void *infer(HOST_PARAMETERS) {
    if (emits_without_calls())
        end_emission();
    void *source = real_infer(HOST_ARGUMENTS);
    if (source)
        pick_up(first);
    return source;
}

/* Keeps the linking of a whole package image out of its last instance. */
static void *emitted(HOST_PARAMETERS) {
    void *result = real_emitted(HOST_ARGUMENTS);
    const frame *parent = frames_top(FRAME_CODEGEN) ? frames_at(frames_depth() - 1) : NULL;
    if (parent && parent->kind == FRAME_IMAGE_COLLECT)
        end_emission();
    return result;
}

static void *create_function(HOST_PARAMETERS) {
    void *result = real_create_function(HOST_ARGUMENTS);
    const frame *emission = frames_top(FRAME_CODEGEN);
    if (emission)
        function_set(first, emission->subject, emission->recompile);
    return result;
}

/* ---- Entry points -------------------------------------------------------------------------- */

/* The self time of an entry point is linking, and waiting for other threads' modules. */
static size_t begin_entry(object value, const void *stack) {
    frames_arrive(stack);
    return frames_push(
        (frame){.kind = FRAME_ENTRY, .stack = stack, .subject = subject_of(instance_of(value))},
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
    return end_entry(depth, real_compile_instance(HOST_ARGUMENTS));
}

/* A method that is compiled for any arguments, without inference. */
static void *compile_unspecialized(HOST_PARAMETERS) {
    size_t depth = begin_entry(first, __builtin_frame_address(0));
    if (!version->emit_code)
        begin_emission(first, NULL);
    return end_entry(depth, real_compile_unspecialized(HOST_ARGUMENTS));
}

/* ---- Package images ------------------------------------------------------------------------ */

static size_t begin_image(frame_kind kind, jlt_zone zone, const void *stack) {
    frames_arrive(stack);
    jlt_subject subject = jlt_subject_intern("[package image]", NULL, NULL, 0);
    return frames_push((frame){.kind = kind, .stack = stack, .subject = subject}, zone);
}

static void *collect_image(HOST_PARAMETERS) {
    size_t depth = begin_image(FRAME_IMAGE_COLLECT, ZONE("PACKAGE_IMAGE", "collect"),
                               __builtin_frame_address(0));
    return end_entry(depth, real_collect_image(HOST_ARGUMENTS));
}

static void *write_image(HOST_PARAMETERS) {
    size_t depth = begin_image(FRAME_IMAGE_WRITE, ZONE("PACKAGE_IMAGE", "write and wait"),
                               __builtin_frame_address(0));
    module_set_image(true);
    void *result = real_write_image(HOST_ARGUMENTS);
    module_set_image(false);
    return end_entry(depth, result);
}

void codegen_install(const julia_version *known) {
    version = known;
    const char *entries = "the entry points that cause compiles", *emission = "codegen";
    const char *images = "package images";
    host_hook(HOST_RUNTIME, known->compile_code, compile_code, &real_compile_code, entries);
    host_hook(HOST_RUNTIME, known->compile_instance, compile_instance, &real_compile_instance,
              entries);
    host_hook(HOST_RUNTIME, "jl_generate_fptr_for_unspecialized", compile_unspecialized,
              &real_compile_unspecialized, entries);
    host_hook(HOST_RUNTIME, "jl_create_native", collect_image, &real_collect_image, images);
    host_hook(HOST_RUNTIME, "jl_dump_native", write_image, &real_write_image, images);
    host_hook(HOST_RUNTIME, known->emit_code, emit_code, &real_emit_code, emission);
    host_hook(HOST_CODEGEN, known->before_emit_debuginfo, debuginfo, &real_debuginfo, images);
    if (known->before_emit_gets_source) {
        host_hook(HOST_CODEGEN, "jl_uncompress_ir", uncompress, &real_uncompress, emission);
        host_hook(HOST_CODEGEN, "jl_type_infer", infer, &real_infer, emission);
    }
    if (!version_with_llvm(host_llvm_version()) || functions_open())
        return;
    host_hook(HOST_CODEGEN, "_ZN4llvm9DIBuilder8finalizeEv", emitted, &real_emitted, images);
    host_hook(HOST_CODEGEN,
              "_ZN4llvm8FunctionC1EPNS_12FunctionTypeENS_11GlobalValue12LinkageTypesEjRKNS_"
              "5TwineEPNS_6ModuleE",
              create_function, &real_create_function, "the instance that each pass ran on");
}
