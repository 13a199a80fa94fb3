/* The source line of a statement that Julia's interpreter is running. */
#ifndef JLT_HOOKS_JULIA_INTERPRETED_H
#define JLT_HOOKS_JULIA_INTERPRETED_H

#include "hooks/julia/objects.h"
#include "hooks/julia/owners.h"

/* `code` is what a backtrace holds for the frame, and statements count from 1. */
owned_place interpreted_place(object code, size_t statement);

#endif
