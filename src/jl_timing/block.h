#ifndef JLT_BLOCK_H
#define JLT_BLOCK_H

#include <stdint.h>

/* Ends the running task's blocks until `depth` are left. */
void jlt_blocks_end_to(uint32_t depth, uint64_t time);

/* Ends all of this thread's blocks, and leaves its tasks: the thread or the recording is over. */
void jlt_blocks_end_all(void);

#endif
