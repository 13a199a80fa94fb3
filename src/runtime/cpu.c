#include "runtime/cpu.h"

int64_t jlt_cpu_vector_bytes(void) {
#ifdef __x86_64__
    /* On Intel's CPUs, LLVM prefers the narrower vectors. */
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_is("amd"))
        return 64;
    if (__builtin_cpu_supports("avx"))
        return 32;
#endif
    return 16;
}
