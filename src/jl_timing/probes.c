/*
 * Each probe has one site, here. The strings are the interned copies: a tracer reads a literal on
 * a page that the process has not touched as empty.
 */
#include "jl_timing/probes.h"

#include "jl_timing/registry.h"

const jlt_gate_word jlt_open_gate[3] = {1};

#if JLT_WITH_DTRACE

/* The six semaphores are the gate if they lie side by side, as dtrace -G leaves them. */
const volatile jlt_gate_word *jlt_probes_gate(void) {
    const uintptr_t addresses[] = {
        (uintptr_t)&julia_compile__start_semaphore, (uintptr_t)&julia_compile__end_semaphore,
        (uintptr_t)&julia_pass__start_semaphore,    (uintptr_t)&julia_pass__end_semaphore,
        (uintptr_t)&julia_block__start_semaphore,   (uintptr_t)&julia_block__end_semaphore};
    uintptr_t first = UINTPTR_MAX, last = 0;
    for (size_t i = 0; i < sizeof addresses / sizeof *addresses; i++) {
        first = addresses[i] < first ? addresses[i] : first;
        last = addresses[i] > last ? addresses[i] : last;
    }
    bool together = last - first + sizeof julia_block__end_semaphore == sizeof jlt_open_gate;
    return together ? (const volatile jlt_gate_word *)first : jlt_open_gate;
}

void jlt_probes_start(jlt_zone zone, jlt_subject subject) {
    const jlt_name *what = jlt_name_get(&jlt_registry.of[JLT_ZONES], zone);
    const char *instance = jlt_name_get(&jlt_registry.of[JLT_SUBJECTS], subject)->subject.instance;
    if (JULIA_BLOCK_START_ENABLED())
        JULIA_BLOCK_START(what->zone.subsystem, what->zone.name, subject);
    if (JULIA_COMPILE_START_ENABLED() && jlt_zone_flags(zone) & JLT_ZONE_COMPILE)
        JULIA_COMPILE_START(instance, subject);
    if (JULIA_PASS_START_ENABLED() && jlt_zone_flags(zone) & JLT_ZONE_PASS)
        JULIA_PASS_START(what->zone.name, instance, subject);
}

void jlt_probes_end(jlt_zone zone, jlt_subject subject, uint64_t ns) {
    const jlt_name *what = jlt_name_get(&jlt_registry.of[JLT_ZONES], zone);
    const char *instance = jlt_name_get(&jlt_registry.of[JLT_SUBJECTS], subject)->subject.instance;
    if (JULIA_PASS_END_ENABLED() && jlt_zone_flags(zone) & JLT_ZONE_PASS)
        JULIA_PASS_END(what->zone.name, instance, subject, ns);
    if (JULIA_COMPILE_END_ENABLED() && jlt_zone_flags(zone) & JLT_ZONE_COMPILE)
        JULIA_COMPILE_END(instance, subject, ns);
    if (JULIA_BLOCK_END_ENABLED())
        JULIA_BLOCK_END(what->zone.subsystem, what->zone.name, subject, ns);
}

void jlt_probes_code_load(jlt_subject subject, const void *address, size_t size) {
    const char *instance = jlt_name_get(&jlt_registry.of[JLT_SUBJECTS], subject)->subject.instance;
    if (JULIA_CODE_LOAD_ENABLED())
        JULIA_CODE_LOAD(instance, subject, (uintptr_t)address, size);
}

void jlt_probes_gc_begin(uint64_t sequence) {
    if (JULIA_GC_BEGIN_ENABLED())
        JULIA_GC_BEGIN(sequence);
}

void jlt_probes_gc_end(uint64_t sequence, uint64_t ns, uint64_t retained, uint64_t freed) {
    if (JULIA_GC_END_ENABLED())
        JULIA_GC_END(sequence, ns, retained, freed);
}

/* The name is not interned, since a program may make up any number. Reading it maps its pages. */
void jlt_user_probe(const char *name, int64_t value) {
    if (JLT_LIKELY(!JULIA_USER_ENABLED()))
        return;
    name = name ? name : "";
    for (const volatile char *at = name; *at; at++)
        ;
    JULIA_USER(name, value);
}

#else

const volatile jlt_gate_word *jlt_probes_gate(void) {
    static const jlt_gate_word closed[3];
    return closed;
}

void jlt_probes_start(jlt_zone zone, jlt_subject subject) {
    (void)zone, (void)subject;
}

void jlt_probes_end(jlt_zone zone, jlt_subject subject, uint64_t ns) {
    (void)zone, (void)subject, (void)ns;
}

void jlt_probes_code_load(jlt_subject subject, const void *address, size_t size) {
    (void)subject, (void)address, (void)size;
}

void jlt_probes_gc_begin(uint64_t sequence) {
    (void)sequence;
}

void jlt_probes_gc_end(uint64_t sequence, uint64_t ns, uint64_t retained, uint64_t freed) {
    (void)sequence, (void)ns, (void)retained, (void)freed;
}

void jlt_user_probe(const char *name, int64_t value) {
    (void)name, (void)value;
}

#endif
