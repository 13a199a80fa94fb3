/* The paths of a build's sources and headers: whose they are, and what to call them. */
#ifndef JLT_BUILD_PATHS_H
#define JLT_BUILD_PATHS_H

#include "analysis/dataset.h"

/* The caller frees each string that these return. NULL means out of memory. */

/* With forward slashes, without "./" and "folder/../", and below `directory` if that is known. */
char *jlt_path_resolve(const char *directory, const char *path);

/* The run's source file, crate or linker output. A trace has only its `module`, which may be 0. */
char *jlt_unit_path(const jlt_dataset *dataset, const jlt_run *run, jlt_subject module);

/* Is it a compiler's or a linker's process, or the trace of one? */
bool jlt_run_is_unit(const jlt_run *run);

bool jlt_run_is_link(const jlt_run *run);

/* Is it the unit that makes a precompiled header? */
bool jlt_path_is_precompiled(const char *unit);

/* Is `end` the path, or its last components? */
bool jlt_path_ends_with(const char *path, const char *end);

/*
 * Is it a header of the toolchain, the system or a package manager? `root` is the project's folder,
 * which may itself lie in a place such as /opt.
 */
bool jlt_path_is_system(const char *path, const char *root);

/* A system header as it is included: "<sys/types.h>". */
char *jlt_path_include_name(const char *path);

/*
 * A root is a folder with its final slash, or NULL before the first absolute path. This moves it up
 * to hold the path, unless they have nothing in common. False when out of memory.
 */
bool jlt_root_widen(char **root, const char *path);

/* The part of the path below the root, or all of it. It points into `path`. */
const char *jlt_path_within(const char *root, const char *path);

#endif
