/* Finds the libraries that are installed beside jlt, and has commands load the stub. */
#ifndef JLT_LAUNCH_PRELOAD_H
#define JLT_LAUNCH_PRELOAD_H

#include "launch/errors.h"

#include <limits.h>
#include <stdbool.h>

#define JLT_PRELOAD_STUB "libjl_timing_preload.so"
#define JLT_HOOKS_LIBRARY "libjl_timing_hooks.so"

/* Where a library is installed. Returns false, with errno set, if it cannot be read there. */
bool jlt_library_path(const char *name, char path[PATH_MAX]);

/* Adds the stub to LD_PRELOAD in this process's environment. */
int jlt_preload_add(const char *stub);

#endif
