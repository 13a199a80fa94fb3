/* Nanoseconds from the cycle counter, the monotonic clock or a test's own clock. */
#ifndef JLT_CLOCK_H
#define JLT_CLOCK_H

#include "jl_timing/guest.h"

#include <stdatomic.h>

/* Is jlt_hot_now the clock? That takes a steady cycle counter of more than 1 GHz. */
bool jlt_clock_is_cycles(void);

JLT_INLINE uint64_t jlt_cycles_read(void) {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return 0; /* never the clock */
#endif
}

/* Nanoseconds since 1970. */
uint64_t jlt_date_now(void);

/* "tsc", "monotonic" or "injected". */
const char *jlt_clock_name(void);

bool jlt_clock_is_injected(void);

/* Changes with each jlt_clock_set: the one occasion on which time may go back. */
unsigned jlt_clock_generation(void);

#endif
