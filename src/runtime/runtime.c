#include "runtime/runtime.h"

#include <pthread.h>

/* Kept free below the deepest call, because that call may start the compiler. */
#define STACK_RESERVE ((size_t)4 << 20)
#define STACK_MAX ((size_t)64 << 20)

static uintptr_t find_stack_limit(jlt_runtime *rt) {
    pthread_attr_t attributes;
    void *low;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        jlt_runtime_raise(rt, NULL, "cannot find the size of the stack: is /proc mounted?");
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    uintptr_t top = (uintptr_t)low + size;
    if (size > STACK_MAX)
        size = STACK_MAX;
    return top - size + (size > 2 * STACK_RESERVE ? STACK_RESERVE : size / 2);
}

void jlt_runtime_init(jlt_runtime *rt, FILE *out) {
    jlt_heap_start();
    rt->out = out;
    rt->stack_limit = find_stack_limit(rt);
    jlt_types_init(rt);
}

void jlt_runtime_overflow(jlt_runtime *rt) {
    jlt_runtime_raise(rt, NULL, "StackOverflowError: the calls nest too deeply");
}

void jlt_runtime_not_bool(jlt_runtime *rt, const jlt_type *type) {
    jlt_runtime_raise(rt, NULL, "TypeError: non-boolean (%s) used in boolean context",
                      jlt_type_of_values(rt, type)->name);
}

static bool accepts(const jlt_target *target, const jlt_value *args, size_t count) {
    if (!target || !target->entry)
        return false;
    for (size_t i = 0; i < count; i++)
        if (target->signature->params[i] != args[i].type)
            return false;
    return true;
}

static const jlt_target *resolve(jlt_runtime *rt, const jlt_value *args, size_t count,
                                 const jlt_call_site *site) {
    const jlt_type *few[8];
    const jlt_type **types = count <= 8 ? few : jlt_heap_alloc(rt, count * sizeof(jlt_type *));
    for (size_t i = 0; i < count; i++)
        types[i] = args[i].type;
    return rt->resolve(rt->context, jlt_type_apply(rt, rt->types.tuple->family, types, count),
                       site);
}

/* Clang's check reads a tag before the callee, and generated code has none. */
#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
jlt_value jlt_runtime_call(jlt_runtime *rt, const jlt_value *args, size_t count,
                           jlt_call_site *site) {
    if (!accepts(site->target, args, count))
        site->target = resolve(rt, args, count, site);
    return site->target->entry(rt, args, count);
}
