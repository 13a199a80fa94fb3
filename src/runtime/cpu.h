/* What Julia's results depend on in the CPU. */
#ifndef JLT_RUNTIME_CPU_H
#define JLT_RUNTIME_CPU_H

#include <stdint.h>

/* The size of the vectors that Julia's compiler uses here: 16, 32 or 64. */
int64_t jlt_cpu_vector_bytes(void);

#endif
