/* The recorder on AArch64. jl_timing_inline.h includes this, and says what each name is for. */
#ifndef JL_TIMING_CPU_AARCH64_H
#define JL_TIMING_CPU_AARCH64_H

#define JLT_CPU_INLINES_ 1
#define JLT_CPU_COUNTER_ "cntvct"
/* Where a core's counter has an erratum, Linux traps the reading and corrects it. */
#define JLT_CPU_KERNEL_CLOCK_ ""
/* The virtual counter runs at 1 GHz at most, and often at 24 or 25 MHz. */
#define JLT_CPU_RATE_BITS_ 48

/* Without the barrier, the CPU may read the counter ahead of the work that is being timed. */
JLT_INLINE_ uint64_t jlt_cpu_ticks(void) {
    uint64_t ticks;
    __asm__ __volatile__("isb\n\tmrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

/* The architecture requires one counter for all cores, with a fixed rate. */
static inline bool jlt_cpu_counter_is_steady(void) {
    return true;
}

static inline uint64_t jlt_cpu_counter_hz(void) {
    uint64_t hz;
    __asm__("mrs %0, cntfrq_el0" : "=r"(hz));
    return hz;
}

JLT_INLINE_ struct jlt_lane *jlt_cpu_lane(void) {
    struct jlt_lane *lane;
    uint64_t thread;
    __asm__ __volatile__("adrp %0, :gottprel:jlt_own_lane\n\t"
                         "ldr %0, [%0, #:gottprel_lo12:jlt_own_lane]\n\t"
                         "mrs %1, tpidr_el0\n\t"
                         "add %0, %0, %1"
                         : "=r"(lane), "=r"(thread));
    return lane;
}

JLT_INLINE_ void jlt_cpu_add(uint64_t *figure, uint64_t amount) {
    __atomic_store_n(figure, __atomic_load_n(figure, __ATOMIC_RELAXED) + amount, __ATOMIC_RELAXED);
}

static inline void jlt_cpu_fence(void) {
    __asm__ __volatile__("dmb ish" : : : "memory");
}

#endif
