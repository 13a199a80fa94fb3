/* Takes instances through the phases and hands their modules to the JIT. */
#include "codegen/emit/emit.h"

#include <stdlib.h>

static void compile(jlt_compiler *c, jlt_instance *instance) {
    jlt_subject subject = jlt_instance_subject(c, instance);
    JL_TIMING_ON(COMPILE, compile, subject);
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

/* Emission adds the callees to the queue, so their spans follow the caller's and never nest. */
void jlt_instance_compile(jlt_compiler *c, jlt_instance *instance) {
    instance->queued = true;
    JLT_PUSH(c->rt, c->queue, instance);
    for (size_t i = 0; i < c->queue.count; i++)
        compile(c, c->queue.items[i]);
    c->queue = (jlt_instance_list){0};
}

const jlt_target *jlt_compiler_resolve(void *compiler, const jlt_type *signature) {
    jlt_compiler *c = compiler;
    jlt_instance *instance = jlt_instance_find(c, signature);
    if (!instance->target.entry && !instance->method)
        jlt_instance_reject(c, instance);
    if (!instance->target.entry)
        jlt_instance_compile(c, instance);
    return &instance->target;
}
