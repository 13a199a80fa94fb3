/* Types as Julia prints them, without running any Julia code. */
#ifndef JLT_HOOKS_JULIA_TYPE_NAMES_H
#define JLT_HOOKS_JULIA_TYPE_NAMES_H

#include "hooks/julia/value_names.h"

/* The types of Core, Base and Main go without their module. */
typedef struct module_style {
    bool all;          /* write those of Base and Main too */
    uint64_t left_out; /* a hash of the modules that were not written */
} module_style;
extern _Thread_local module_style show_modules;

/*
 * Parts that nest too deep or come after too much text become a hash, which keeps names apart.
 * code_names.h has a mode in which the text can be run.
 */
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
