/* Takes instances through the phases and hands their modules to the JIT. */
#include "codegen/emit/emit.h"

#include <stdlib.h>

enum { MAX_ARGUMENTS = 255 };

static void note_cause(jlt_compiler *c, const jlt_instance *instance) {
    const jlt_cause *cause = &instance->cause;
    const jlt_method *culprit = instance->invalidated_by;
    const char *detail = NULL;
    if (culprit) {
        const jlt_type *signature = culprit->signature;
        detail =
            jlt_heap_format(c->rt, "%s(%s) defined at %s:%u", culprit->name,
                            jlt_type_list(c->rt, signature->params + 1, signature->count - 1, "::"),
                            culprit->place.source->path, culprit->place.line);
    }
    jlt_compile_set_cause(instance->subject, culprit ? JLT_REASON_INVALIDATED : cause->reason,
                          detail, cause->caller ? jlt_instance_subject(c, cause->caller) : c->file,
                          cause->place->source->path, (int)cause->place->line);
}

static void compile(jlt_compiler *c, jlt_instance *instance) {
    jlt_subject subject = jlt_instance_subject(c, instance);
    JL_TIMING_ON(COMPILE, compile, subject);
    if (jlt_profile_is_open())
        note_cause(c, instance);
    instance->invalidated_by = NULL;
    jlt_instance_infer(c, instance);
    jlt_emitted emitted = jlt_emit_module(c, instance);

    char *error = NULL;
    instance->native = jlt_jit_compile(c->jit, emitted.module, emitted.native, subject, &error);
    if (instance->native)
        instance->target.entry = (jlt_entry *)jlt_jit_lookup(c->jit, emitted.entry, &error);
    if (!instance->target.entry) {
        const char *cause = jlt_heap_format(c->rt, "%s", error ? error : "out of memory");
        free(error);
        jlt_runtime_raise(c->rt, &instance->method->place, "cannot compile this: %s", cause);
    }
}

void jlt_instance_enqueue(jlt_compiler *c, jlt_instance *instance, jlt_cause cause) {
    if (instance->queued)
        return;
    instance->queued = true;
    instance->cause = cause;
    JLT_PUSH(c->rt, c->queue, instance);
}

/* Emission adds the callees to the queue, so their spans follow the caller's and never nest. */
void jlt_instance_compile(jlt_compiler *c, jlt_instance *instance, jlt_cause cause) {
    uint64_t start = jlt_runtime_now() - jlt_heap_collection_ns();
    jlt_instance_enqueue(c, instance, cause);
    for (size_t i = 0; i < c->queue.count; i++) {
        jlt_instance *next = c->queue.items[i];
        jlt_frame frame = jlt_routine_enter(jlt_instance_subject(c, next), JLT_ENTERED_COMPILER);
        compile(c, next);
        jlt_routine_exit(frame);
    }
    c->queue = (jlt_instance_list){0};
    c->rt->compile_ns += jlt_runtime_now() - jlt_heap_collection_ns() - start;
}

const jlt_target *jlt_compiler_resolve(void *compiler, const jlt_type *signature,
                                       const jlt_call_site *site) {
    jlt_compiler *c = compiler;
    jlt_instance *instance = jlt_instance_find(c, signature);
    if (instance->target.entry)
        return &instance->target;
    if (!instance->method)
        jlt_instance_reject(c, instance);
    if (signature->count > MAX_ARGUMENTS + 1)
        jlt_runtime_refuse(c->rt, NULL, "a call with more than %d arguments", MAX_ARGUMENTS);
    jlt_reason reason = site->caller ? JLT_REASON_DISPATCH : JLT_REASON_FIRST_CALL;
    if (!instance->body->target.entry)
        jlt_instance_compile(c, instance->body, (jlt_cause){reason, site->caller, site->place});
    instance->target.entry = instance->body->target.entry;
    return &instance->target;
}
