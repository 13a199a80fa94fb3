/* Julia's scope rules: which names are local to a method or a loop, and which slots they get. */
#ifndef JLT_CODEGEN_SCOPE_H
#define JLT_CODEGEN_SCOPE_H

#include "codegen/code.h"

typedef struct jlt_variable {
    const char *name;
    enum { JLT_VARIABLE_SLOT, JLT_VARIABLE_FIXED, JLT_VARIABLE_GLOBAL } kind;
    size_t slot;
    jlt_instr *value; /* of one that is never assigned */
    const struct jlt_variable *older;
} jlt_variable;

/* To open a scope, copy the enclosing one and set `outer` to `newest`. */
typedef struct jlt_scope {
    const jlt_variable *newest; /* all that can be seen */
    const jlt_variable *outer;  /* the newest that belongs to an enclosing scope */
    size_t slot_count;
} jlt_scope;

/* NULL if nothing in scope has the name. */
const jlt_variable *jlt_scope_find(const jlt_scope *scope, const char *name);

/* Adds a variable with a new slot, or, if `value` is not NULL, one that always has that value. */
const jlt_variable *jlt_scope_add(jlt_runtime *rt, jlt_scope *scope, const char *name,
                                  jlt_instr *value);

/* Adds what `body` declares, and what it assigns that is not a variable already. */
void jlt_scope_collect(jlt_runtime *rt, jlt_scope *scope, const jlt_node *body);

/* Does anything in `node`, nested scopes included, assign to the name? */
bool jlt_scope_assigns(const jlt_node *node, const char *name);

#endif
