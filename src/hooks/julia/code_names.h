/* The mode in which types and values are written as code that gives them back, in any module. */
#ifndef JLT_HOOKS_JULIA_CODE_NAMES_H
#define JLT_HOOKS_JULIA_CODE_NAMES_H

#include "hooks/julia/objects.h"
#include "jl_timing/bytes.h"

enum { CODE_MAX_VARIABLES = 64 };

/* Start with all zero. */
typedef struct code_style {
    const char *refusal; /* why the text is of no use, or NULL */
    int depth;           /* of the type that the value being written is a parameter of */
    size_t variable_count;
    object variables[CODE_MAX_VARIABLES]; /* those in scope, from the outermost `where` */
} code_style;

/* While it is set, show_type and show_value write code. The functions below need it. */
extern _Thread_local code_style *show_code;

/* The first reason is kept. */
void code_refuse(const char *reason);
#define CODE_TOO_LARGE "its types are too long or too deep"

/* :name, or Symbol("any text") */
void code_show_symbol(jlt_buffer *out, const char *text);

/* Base.Iterators */
void code_show_module(jlt_buffer *out, object module);

/* Base.Dict, typeof(Base.sum) or Base.var"#12#13", without parameters. */
void code_show_type_name(jlt_buffer *out, object datatype);

/* Variables are numbered by their place in the scope, since their own names may clash. */
void code_push_variable(object variable);
void code_show_variable(jlt_buffer *out, object variable);

#endif
