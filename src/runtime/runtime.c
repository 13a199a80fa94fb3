#include "runtime/runtime.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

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
    jlt_heap_start(rt->is_instrumented);
    rt->out = out;
    rt->stack_limit = find_stack_limit(rt);
    jlt_types_init(rt);
}

void jlt_runtime_overflow_at(jlt_runtime *rt, const jlt_place *place) {
    jlt_runtime_raise(rt, place, "StackOverflowError: the calls nest too deeply");
}

void jlt_runtime_overflow(jlt_runtime *rt) {
    jlt_runtime_overflow_at(rt, NULL);
}

void jlt_runtime_not_bool(jlt_runtime *rt, const jlt_type *type) {
    jlt_runtime_raise(rt, NULL, "TypeError: non-boolean (%s) used in boolean context",
                      jlt_type_name(rt, jlt_type_of_values(rt, type)));
}

void jlt_runtime_unset(jlt_runtime *rt) {
    jlt_runtime_raise(rt, NULL, "UndefRefError: access to undefined reference");
}

void jlt_runtime_untyped(jlt_runtime *rt) {
    jlt_runtime_refuse(rt, NULL,
                       "an empty result whose element type is not inferred; write T[...]");
}

jlt_value jlt_runtime_try(jlt_runtime *rt, jlt_entry *entry, const jlt_value *args, size_t count) {
    jmp_buf handler, *outer = rt->handler;
    rt->handler = &handler;
    if (setjmp(handler) == 0) {
        jlt_value result = entry(rt, args, count);
        rt->handler = outer;
        return result;
    }
    rt->handler = outer;
    rt->error = NULL;
    return (jlt_value){0};
}

uint64_t jlt_runtime_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static bool accepts(const jlt_target *target, const jlt_value *args, size_t count) {
    if (!target || !target->entry || target->signature->count != count)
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
    return rt->resolve(rt->context, jlt_type_tuple(rt, types, count), site);
}

/* Clang's check reads a tag before the callee, and generated code has none. */
#ifdef __clang__
__attribute__((no_sanitize("function")))
#endif
jlt_value jlt_runtime_call(jlt_runtime *rt, const jlt_value *args, size_t count,
                           jlt_call_site *site) {
    for (size_t i = 0; i < JLT_SITE_TARGETS; i++)
        if (accepts(site->targets[i], args, count))
            return site->targets[i]->entry(rt, args, count);
    const jlt_target *target = resolve(rt, args, count, site);
    memmove(site->targets + 1, site->targets, (JLT_SITE_TARGETS - 1) * sizeof(jlt_target *));
    site->targets[0] = target;
    return target->entry(rt, args, count);
}
