/* Attaching to a Julia that is already running, for JLTiming.jl. */
#ifndef JLT_HOOKS_JULIA_LATE_H
#define JLT_HOOKS_JULIA_LATE_H

#include <stdbool.h>

/* Did Julia run for a while without the hooks? */
bool late_is_attached(void);

#endif
