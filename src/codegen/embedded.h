/* Text files that are built into the program. Each ends with a NUL. */
#ifndef JLT_CODEGEN_EMBEDDED_H
#define JLT_CODEGEN_EMBEDDED_H

extern const char jlt_prelude_text[];

/* The names that Julia 1.12 gives every program, with white space between them. */
extern const char jlt_base_names_text[];

#endif
