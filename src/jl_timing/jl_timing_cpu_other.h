/*
 * The recorder on any other CPU: it uses the monotonic clock, and inlines no blocks.
 * jl_timing_inline.h includes this, and says what each name is for.
 */
#ifndef JL_TIMING_CPU_OTHER_H
#define JL_TIMING_CPU_OTHER_H

#define JLT_CPU_INLINES_ 0
#define JLT_CPU_COUNTER_ "none"
#define JLT_CPU_KERNEL_CLOCK_ ""
#define JLT_CPU_RATE_BITS_ 64

JLT_INLINE_ uint64_t jlt_cpu_ticks(void) {
    return 0;
}

static inline bool jlt_cpu_counter_is_steady(void) {
    return false;
}

static inline uint64_t jlt_cpu_counter_hz(void) {
    return 0;
}

JLT_INLINE_ void jlt_cpu_add(uint64_t *figure, uint64_t amount) {
    __atomic_store_n(figure, __atomic_load_n(figure, __ATOMIC_RELAXED) + amount, __ATOMIC_RELAXED);
}

static inline void jlt_cpu_fence(void) {
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

#endif
