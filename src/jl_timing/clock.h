/* Nanoseconds from the cycle counter, the monotonic clock or a test's own clock. */
#ifndef JLT_CLOCK_H
#define JLT_CLOCK_H

#include "jl_timing/guest.h"

#include <stdatomic.h>

/* Is jlt_hot_now the clock? That takes a steady counter in the CPU. */
bool jlt_clock_is_cycles(void);

/*
 * The rate for jlt_ticks_to_ns, of a counter that made `ticks` in `ns`. That gives way to the
 * frequency that the CPU states, if the two agree: firmware sets it, and may be wrong. 0 if the
 * counter is too slow.
 */
uint64_t jlt_clock_rate(uint64_t ticks, uint64_t ns, uint64_t stated_hz);

/* Nanoseconds since 1970. */
uint64_t jlt_date_now(void);

/* "tsc", "cntvct", "monotonic" or "injected". */
const char *jlt_clock_name(void);

bool jlt_clock_is_injected(void);

/* Changes with each jlt_clock_set: the one occasion on which time may go back. */
unsigned jlt_clock_generation(void);

#endif
