/* Processes that a command has left behind, as in the background. */
#ifndef JLT_LAUNCH_STRAGGLERS_H
#define JLT_LAUNCH_STRAGGLERS_H

#include "jl_timing/bytes.h"

#include <sys/types.h>

typedef struct jlt_straggler {
    pid_t pid;
    char name[16];
    bool is_host; /* it has loaded the library or the hooks */
} jlt_straggler;

/*
 * A jlt_straggler for each of the user's processes that began at `ticks` or later, and was started
 * with this "NAME=VALUE" in its environment. The caller frees the buffer.
 */
jlt_buffer jlt_stragglers_find(uint64_t ticks, const char *variable);

#endif
