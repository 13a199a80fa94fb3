/* The values among a type's parameters, such as the 0.5 of Val{0.5}, as Julia prints them. */
#ifndef JLT_HOOKS_JULIA_VALUE_NAMES_H
#define JLT_HOOKS_JULIA_VALUE_NAMES_H

#include "hooks/julia/objects.h"
#include "jl_timing/bytes.h"

/* None of these ends the text with a NUL. */
void show_text(jlt_buffer *out, const char *text);
void show_integer(jlt_buffer *out, int64_t number);

/* Julia prints Int8(1) as 1. Here it keeps its type, because Val{1} is another instance. */
void show_value(jlt_buffer *out, object value);

#endif
