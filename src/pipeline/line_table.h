/* Source lines for the code log, from the DWARF of an object that LLVM has just emitted. */
#ifndef JLT_PIPELINE_LINE_TABLE_H
#define JLT_PIPELINE_LINE_TABLE_H

#include "jl_timing/jl_timing.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * jlt_code_load for the object's one section of code, which now lies at `address`. Lines are read
 * only if the log wants them. Bad DWARF, or a lack of memory, gives fewer lines.
 */
jlt_code_id jlt_code_load_with_lines(jlt_subject subject, const void *address, size_t size,
                                     const char *object, size_t object_size);

#ifdef __cplusplus
}
#endif
#endif
