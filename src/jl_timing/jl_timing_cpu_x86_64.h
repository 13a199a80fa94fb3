/* The recorder on x86-64. jl_timing_inline.h includes this, and says what each name is for. */
#ifndef JL_TIMING_CPU_X86_64_H
#define JL_TIMING_CPU_X86_64_H

#define JLT_CPU_INLINES_ 1
#define JLT_CPU_COUNTER_ "tsc"
#define JLT_CPU_KERNEL_CLOCK_ "tsc"
/* The upper half of a product needs no shift, so the counter has to run at more than 1 GHz. */
#define JLT_CPU_RATE_BITS_ 64

JLT_INLINE_ uint64_t jlt_cpu_ticks(void) {
    return __builtin_ia32_rdtsc();
}

/* The invariant TSC. Every x86-64 has leaf 0x80000008, and so the one before it. */
static inline bool jlt_cpu_counter_is_steady(void) {
    uint32_t eax = 0x80000007, ebx, ecx = 0, edx;
    __asm__("cpuid" : "+a"(eax), "=b"(ebx), "+c"(ecx), "=d"(edx));
    return (edx >> 8 & 1) != 0;
}

static inline uint64_t jlt_cpu_counter_hz(void) {
    return 0;
}

JLT_INLINE_ struct jlt_lane *jlt_cpu_lane(void) {
    struct jlt_lane *lane;
    __asm__ __volatile__("{movq jlt_own_lane@gottpoff(%%rip), %0; addq %%fs:0, %0"
                         "|mov %0, QWORD PTR jlt_own_lane@gottpoff[rip]; add %0, QWORD PTR fs:0}"
                         : "=r"(lane)
                         :
                         : "cc");
    return lane;
}

/* Compilers make three instructions of the portable form. */
JLT_INLINE_ void jlt_cpu_add(uint64_t *figure, uint64_t amount) {
    __asm__ __volatile__("{addq %1, %0|add %0, %1}" : "+m"(*figure) : "er"(amount) : "cc");
}

/* The CPU keeps both orders by itself. */
static inline void jlt_cpu_fence(void) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

#endif
