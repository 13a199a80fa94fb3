/* Julia's scope rules: which names are local to a method or a loop, and which closures share. */
#ifndef JLT_CODEGEN_SCOPE_H
#define JLT_CODEGEN_SCOPE_H

#include "codegen/code.h"

typedef struct jlt_variable {
    const char *name;
    enum { JLT_VARIABLE_SLOT, JLT_VARIABLE_FIXED, JLT_VARIABLE_GLOBAL } kind;
    size_t slot;
    jlt_instr *value; /* of one that is never assigned; NULL for an unmatched type variable */
    bool is_boxed;    /* it holds a box, which closures share, and the box holds the value */
    bool is_type_variable;
    const jlt_node *type; /* that it is declared with, or NULL */
    struct jlt_variable *older;
} jlt_variable;

/* To open a scope, copy the enclosing one and set `outer` to `newest`. */
typedef struct jlt_scope {
    jlt_variable *newest; /* all that can be seen */
    jlt_variable *outer;  /* the newest that belongs to an enclosing scope */
    size_t slot_count;
} jlt_scope;

/* NULL if nothing in scope has the name. */
jlt_variable *jlt_scope_find(const jlt_scope *scope, const char *name);

/* Adds a variable with a new slot, or, if `value` is not NULL, one that always has that value. */
jlt_variable *jlt_scope_add(jlt_runtime *rt, jlt_scope *scope, const char *name, jlt_instr *value);

/* Adds a variable for each name in a parameter or in the target of a `for`. */
void jlt_scope_add_target(jlt_runtime *rt, jlt_scope *scope, const jlt_node *target);

/* Adds what `body` declares, and what it assigns that is not a variable already. */
void jlt_scope_collect(jlt_runtime *rt, jlt_scope *scope, const jlt_node *body);

/* Does anything in `node`, nested scopes included, assign to the name, or mention it? */
bool jlt_scope_assigns(const jlt_node *node, const char *name);
bool jlt_scope_mentions(const jlt_node *node, const char *name);

/* Does a loop or a `local` anywhere inside make a new variable of this name? */
bool jlt_scope_redeclares(const jlt_node *node, const char *name);

bool jlt_scope_has_closure(const jlt_node *node);

/*
 * Might a closure in `body` see the variable change, or see it unset? Otherwise it takes a copy.
 * Julia also loses the type of one that is assigned twice, which shows in an empty comprehension.
 * `is_set` says whether the variable has a value when the body starts.
 */
bool jlt_scope_needs_box(const jlt_node *body, const jlt_variable *variable, bool is_set);

/* The name of a local FUNCTION, or NULL. */
const char *jlt_scope_function_name(const jlt_node *node);

#endif
