/* A profile may hold any text as a signature. Only what reads as a type may become code. */
#ifndef JLT_EXPORT_SIGNATURE_SYNTAX_H
#define JLT_EXPORT_SIGNATURE_SYNTAX_H

#include "jl_timing/bytes.h"

/*
 * Is it a tuple type in the syntax that the hooks write? That fits on one line, and calls nothing
 * but a few of Julia's own functions. Adds to `packages` a string for each use of a top module.
 */
bool jlt_signature_parse(const char *text, jlt_buffer *packages);

#endif
