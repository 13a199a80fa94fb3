/* Nanoseconds from the cycle counter, the monotonic clock or a test's own clock. */
#ifndef JLT_CLOCK_H
#define JLT_CLOCK_H

#include "jl_timing/guest.h"

#include <stdatomic.h>

/* ns = offset + cycles * scale / 2^32. The scale is 0 unless the cycle counter is the clock. */
typedef struct jlt_cycle_clock {
    _Atomic uint64_t scale;
    uint64_t offset;
} jlt_cycle_clock;
extern JLT_HIDDEN jlt_cycle_clock jlt_cycles;

JLT_INLINE uint64_t jlt_cycles_scale(void) {
    return atomic_load_explicit(&jlt_cycles.scale, memory_order_acquire);
}

JLT_INLINE uint64_t jlt_cycles_read(void) {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0; /* never the clock */
#endif
}

JLT_INLINE uint64_t jlt_cycles_now(uint64_t scale) {
    return jlt_cycles.offset + (uint64_t)((unsigned __int128)jlt_cycles_read() * scale >> 32);
}

/* Nanoseconds since 1970. */
uint64_t jlt_date_now(void);

/* "tsc", "monotonic" or "injected". */
const char *jlt_clock_name(void);

bool jlt_clock_is_injected(void);

/* Changes with each jlt_clock_set: the one occasion on which time may go back. */
unsigned jlt_clock_generation(void);

#endif
