/* Package images: Julia collects and emits their instances, then writes them on several threads. */
#include "hooks/julia/package_image.h"

#include "hooks/julia/codegen.h"
#include "hooks/julia/frames.h"
#include "hooks/julia/hooks.h"
#include "hooks/julia/host.h"
#include "hooks/julia/instance.h"
#include "hooks/julia/module.h"
#include "jl_timing/bytes.h"

static host_function *real_collect, *real_write, *real_join, *real_emit_starts, *real_emit_types,
    *real_emit_ends, *real_serialise;

/* Instances are emitted in the order of the queue, which keeps them alive. Some are skipped. */
static _Thread_local struct {
    jlt_buffer queue;
    size_t next;
    const void *starting; /* the name of a module that has just been made */
} here;

void image_queue_add(object instance) {
    if (frames_top(FRAME_IMAGE_COLLECT) && (instance = instance_of(instance)))
        jlt_put_bytes(&here.queue, &instance, sizeof(object));
}

/* Module::Module(this, name, length, context). An instance's module is named for its method. */
static void *emit_starts(HOST_PARAMETERS) {
    here.starting = second;
    return real_emit_starts(HOST_ARGUMENTS);
}

static void *emit_types(HOST_PARAMETERS) {
    const object *queue = JLT_ITEMS(here.queue, object);
    for (size_t i = here.next; here.starting && i < JLT_ITEM_COUNT(here.queue, object); i++) {
        object method = object_get(queue[i], INSTANCE_DEF);
        if (object_get(queue[i], INSTANCE_TYPES) == first && object_kind_of(method) == IS_METHOD &&
            object_name(object_get(method, METHOD_NAME)) == here.starting) {
            codegen_pick_up(queue[i]);
            here.next = i + 1;
            break;
        }
    }
    here.starting = NULL;
    return real_emit_types(HOST_ARGUMENTS);
}

/* Keeps the linking of the whole image out of its last instance. */
static void *emit_ends(HOST_PARAMETERS) {
    void *result = real_emit_ends(HOST_ARGUMENTS);
    const frame *parent = frames_top(FRAME_CODEGEN) ? frames_at(frames_depth() - 1) : NULL;
    if (parent && parent->kind == FRAME_IMAGE_COLLECT)
        frames_pop(frames_depth());
    return result;
}

static size_t begin(frame_kind kind, const void *stack) {
    frames_arrive(stack);
    jlt_subject subject = jlt_subject_intern(JLT_PACKAGE_IMAGE, NULL, NULL, 0);
    return frames_push((frame){.kind = kind, .stack = stack, .subject = subject},
                       kind == FRAME_IMAGE_WRITE ? ZONE(JLT_SUBSYSTEM_PACKAGE_IMAGE, "write")
                                                 : ZONE(JLT_SUBSYSTEM_PACKAGE_IMAGE, "collect"));
}

static void end(size_t depth) {
    module_close();
    frames_pop(depth);
}

static void *collect(HOST_PARAMETERS) {
    size_t depth = begin(FRAME_IMAGE_COLLECT, __builtin_frame_address(0));
    here.queue.size = here.next = 0;
    void *result = real_collect(HOST_ARGUMENTS);
    free(here.queue.data);
    here.queue = (jlt_buffer){0};
    end(depth);
    return result;
}

static void *write_image(HOST_PARAMETERS) {
    size_t depth = begin(FRAME_IMAGE_WRITE, __builtin_frame_address(0));
    module_set_image(true);
    void *result = real_write(HOST_ARGUMENTS);
    module_set_image(false);
    end(depth);
    return result;
}

/* Julia calls this at every exit. The two above nest inside. */
static void *serialise(HOST_PARAMETERS) {
    if (!host_is_worker())
        return real_serialise(HOST_ARGUMENTS);
    frames_arrive(__builtin_frame_address(0));
    frame item = {.kind = FRAME_IMAGE_SERIALISE,
                  .stack = __builtin_frame_address(0),
                  .subject = jlt_subject_intern(JLT_PACKAGE_IMAGE, NULL, NULL, 0)};
    size_t depth = frames_push(item, ZONE(JLT_SUBSYSTEM_PACKAGE_IMAGE, "serialise"));
    void *result = real_serialise(HOST_ARGUMENTS);
    frames_pop(depth);
    return result;
}

/* The workers' time is their own, so this is no work. */
static void *join(HOST_PARAMETERS) {
    const frame *writing = frames_top(FRAME_IMAGE_WRITE);
    if (!writing)
        return real_join(HOST_ARGUMENTS);
    module_close();
    size_t depth = frames_push((frame){.kind = FRAME_OTHER, .subject = writing->subject},
                               ZONE(JLT_SUBSYSTEM_WAITING, "threads"));
    void *result = real_join(HOST_ARGUMENTS);
    frames_pop(depth);
    return result;
}

void image_install(const julia_version *version) {
    const char *images = "package images", *emission = "codegen in package images";
    host_hook(HOST_RUNTIME, "jl_create_native", collect, &real_collect, images);
    host_hook(HOST_RUNTIME, "jl_dump_native", write_image, &real_write, images);
    host_patch("jl_write_compiler_output", serialise, &real_serialise, "serialising images");
    host_hook(HOST_CODEGEN, version->join_thread, join, &real_join, "an image's threads");
    host_hook(HOST_CODEGEN, version->image_emit_starts, emit_starts, &real_emit_starts, emission);
    host_hook(HOST_CODEGEN, version->image_emit_types, emit_types, &real_emit_types, emission);
    host_hook(HOST_CODEGEN, "_ZN4llvm9DIBuilder8finalizeEv", emit_ends, &real_emit_ends, emission);
}
