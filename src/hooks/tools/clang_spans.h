/* Turns clang's time-trace events into blocks, with the names that its trace files get. */
#ifndef JLT_HOOKS_TOOLS_CLANG_SPANS_H
#define JLT_HOOKS_TOOLS_CLANG_SPANS_H

#include <stdbool.h>
#include <stddef.h>

/* No text here needs a NUL, and nothing changes errno. */

/* NULL when out of memory, which the others take too. */
typedef struct clang_kind clang_kind;
const clang_kind *clang_span_kind(const char *name, size_t length);
bool clang_span_needs_detail(const clang_kind *kind);

/* Returns what the event is known by: `entry`, or if that is NULL, a value that points nowhere. */
void *clang_span_begin(const clang_kind *kind, const char *detail, size_t size, void *entry);

/* NULL is the innermost. An event that is not open is ignored. */
void clang_span_end(const void *entry);

#endif
