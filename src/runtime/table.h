/* uthash on the collected heap. Its macros expect a `jlt_runtime *rt` in scope. */
#ifndef JLT_RUNTIME_TABLE_H
#define JLT_RUNTIME_TABLE_H

#define uthash_malloc(size) jlt_heap_alloc(rt, size)
#define uthash_free(pointer, size) (void)(pointer)
#include <uthash.h>

#endif
