/* Files that are built into the program. Each text ends with a NUL. */
#ifndef JLT_CODEGEN_EMBEDDED_H
#define JLT_CODEGEN_EMBEDDED_H

typedef struct jlt_embedded {
    const char *name, *text;
} jlt_embedded;

/* The subset's Base, in the order to run it. Ends with a NULL name. */
extern const jlt_embedded jlt_prelude[];

/* The names that Julia's Base and Core export, with white space between them. */
extern const char jlt_base_names_text[];

#endif
