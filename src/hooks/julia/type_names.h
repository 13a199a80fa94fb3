/* Types as Julia prints them, without running any Julia code. */
#ifndef JLT_HOOKS_JULIA_TYPE_NAMES_H
#define JLT_HOOKS_JULIA_TYPE_NAMES_H

#include "hooks/julia/objects.h"
#include "jl_timing/bytes.h"

/* None of these ends the text with a NUL. */
void show_text(jlt_buffer *out, const char *text);

/* Parts that nest too deep or come after too much text become a hash, which keeps names apart. */
void show_type(jlt_buffer *out, object type);

/* "Base.Iterators." */
void show_module_prefix(jlt_buffer *out, object module);

/* "{A, B}", or nothing for a data type without parameters. */
void show_parameters(jlt_buffer *out, object datatype);

/* "T<:Real" */
void show_bounded_variable(jlt_buffer *out, object variable);

/* The name of the function whose type this is, or NULL. A closure has none. */
const char *show_function_name(object type);

#endif
