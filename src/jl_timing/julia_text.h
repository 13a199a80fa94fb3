/* Which text may stand as it is in Julia code. The hooks write by these rules, and exports check.
 */
#ifndef JLT_JULIA_TEXT_H
#define JLT_JULIA_TEXT_H

#include <stddef.h>

/* The length of the ASCII identifier that `text` starts with. 0 if there is none, or a keyword. */
size_t jlt_julia_identifier_length(const char *text);

/*
 * The length of the character at `text` if it is safe in a comment. 0 for ill-formed UTF-8, control
 * characters, line separators, and the marks of direction, which Julia's parser wants in pairs.
 */
size_t jlt_julia_character_length(const char *text);

/* How many bytes at the start of `text` mean themselves both in "..." and in var"...". */
size_t jlt_julia_literal_length(const char *text);

#endif
