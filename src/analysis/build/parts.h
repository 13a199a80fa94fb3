/* The steps of jlt_build_create, in their order. Each gives false when out of memory. */
#ifndef JLT_BUILD_PARTS_H
#define JLT_BUILD_PARTS_H

#include "analysis/build/build.h"

/* From all runs, so that a file has the same name whichever are chosen. */
bool jlt_build_find_roots(jlt_build *build, const jlt_span_sums *all);
bool jlt_build_list_files(jlt_build *build);
bool jlt_build_list_headers(jlt_build *build);
bool jlt_build_count_files(jlt_build *build);
bool jlt_build_list_sets(jlt_build *build);

/* The project's folder as that run saw it, or NULL. */
const char *jlt_build_root(const jlt_build *build, size_t run);

/* Its resolved path, which the caller frees, and the first run with it. NULL when out of memory. */
char *jlt_build_header_path(const jlt_span_sums *sums, jlt_subject header, size_t *run);

#endif
