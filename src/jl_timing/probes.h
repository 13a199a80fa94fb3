/* The USDT probes of probes/uprobes.d. */
#ifndef JLT_PROBES_H
#define JLT_PROBES_H

#include "jl_timing/guest.h"
#include "jl_timing/jl_timing.h"

#if JLT_WITH_DTRACE
#include "uprobes.h"
#endif

/* Is a tracer attached to any probe that blocks fire? */
JLT_INLINE bool jlt_tracer_attached(void) {
#if JLT_WITH_DTRACE
    return JLT_UNLIKELY(julia_compile__start_semaphore | julia_compile__end_semaphore |
                        julia_pass__start_semaphore | julia_pass__end_semaphore |
                        julia_block__start_semaphore | julia_block__end_semaphore);
#else
    return false;
#endif
}

JLT_INLINE bool jlt_code_tracer_attached(void) {
#if JLT_WITH_DTRACE
    return JULIA_CODE_LOAD_ENABLED();
#else
    return false;
#endif
}

/* Words that are 0 unless a tracer may be attached, and words that are never 0. */
const volatile jlt_gate_word *jlt_probes_gate(void);
extern JLT_HIDDEN const jlt_gate_word jlt_open_gate[3];

void jlt_probes_start(jlt_zone zone, jlt_subject subject);
void jlt_probes_end(jlt_zone zone, jlt_subject subject, uint64_t ns);
void jlt_probes_code_load(jlt_subject subject, const void *address, size_t size);
void jlt_probes_gc_begin(uint64_t sequence);
void jlt_probes_gc_end(uint64_t sequence, uint64_t ns, uint64_t retained, uint64_t freed);

#endif
