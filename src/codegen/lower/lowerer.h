/*
 * Lowering turns a method's syntax tree into basic blocks, with names resolved and syntax turned
 * into calls. It is done for each instance, so the variables of a `where` are constants.
 */
#ifndef JLT_CODEGEN_LOWERER_H
#define JLT_CODEGEN_LOWERER_H

#include "codegen/lower/scope.h"

typedef JLT_LIST(jlt_instr *) jlt_instr_list;

typedef struct lowerer {
    jlt_compiler *c;
    jlt_runtime *rt;
    const jlt_method *method;
    const jlt_type *signature;
    bool checking;   /* the code will never run */
    bool must_fold;  /* it is a type in a declaration, so an error is raised at once */
    bool declaring;  /* it is a definition that runs now, so a global has its present value */
    bool unexecuted; /* inside the prelude's __static_type */
    jlt_code *code;
    jlt_basic_block *block;
    const jlt_place *place;
    jlt_scope scope;
    const struct loop *loop;
    const struct index_context *index; /* what `end` means */
    const jlt_node *keeps_alias;       /* the node whose type is not expanded if it is an alias */
    jlt_instr *result_type;
} lowerer;

/* ---- build.c: instructions ----------------------------------------------------------------- */

jlt_basic_block *lower_new_block(lowerer *l);
void lower_start(lowerer *l, jlt_basic_block *block);
jlt_instr *lower_append(lowerer *l, jlt_op op, jlt_instr *arg);
jlt_instr *lower_constant(lowerer *l, jlt_value value);
jlt_instr *lower_nothing(lowerer *l);
jlt_instr *lower_int(lowerer *l, int64_t number);
jlt_instr *lower_text(lowerer *l, const char *text);
jlt_instr *lower_type_value(lowerer *l, const jlt_type *type);
jlt_instr *lower_base(lowerer *l, const char *name);
void lower_store(lowerer *l, size_t slot, jlt_instr *value);
jlt_instr *lower_load(lowerer *l, size_t slot, const char *name);
jlt_instr *lower_narrow(lowerer *l, jlt_instr *value, const jlt_type *test, bool passes);
void lower_jump(lowerer *l, jlt_basic_block *to);
void lower_branch(lowerer *l, jlt_instr *condition, jlt_basic_block *yes, jlt_basic_block *no);

/* Returns to an enclosing scope, whose later variables must not see old values in their slots. */
void lower_close_scope(lowerer *l, jlt_scope outer);

/* The type that a constant is, or NULL. */
const jlt_type *lower_constant_type(const lowerer *l, const jlt_instr *instr);

/* Is it the constant that Base has under this name? */
bool lower_is_base(lowerer *l, const jlt_instr *instr, const char *name);

/* Calls args[0] with the rest, or gives the result if that is known now. */
jlt_instr *lower_call(lowerer *l, jlt_instr *const *args, size_t count);

/* The same for a function of Base. The arguments are evaluated in no set order. */
#define LOWER_CALL(l, name, ...) lower_call_base(l, name, (jlt_instr *[]){__VA_ARGS__, NULL})
jlt_instr *lower_call_base(lowerer *l, const char *name, jlt_instr *const *until_null);

/* The value converted to the type, unless it has that type already. */
jlt_instr *lower_convert(lowerer *l, jlt_instr *type, jlt_instr *value);

/* ---- variables.c --------------------------------------------------------------------------- */

/* Declares the variables of a scope's body, and makes boxes for all of the scope that need one. */
void lower_open_variables(lowerer *l, const jlt_node *body);
jlt_instr *lower_read(lowerer *l, const char *name);
void lower_assign(lowerer *l, const jlt_node *target, jlt_instr *value);
jlt_instr *lower_closure(lowerer *l, const jlt_node *node);

/* ---- types.c ------------------------------------------------------------------------------- */

/* The type that the code names. It must be a constant. */
const jlt_type *lower_type(lowerer *l, const jlt_node *node);

/* The variable for T or T <: Bound. */
const jlt_type *lower_type_variable(lowerer *l, const jlt_node *node, size_t index);

/* `body where vars`, as an alias. */
const jlt_type *lower_where(lowerer *l, const jlt_node *node);

/* A call of `isa` or `<:`. Its right side may be any `where`, such as Tuple{T,T} where T. */
jlt_instr *lower_type_test(lowerer *l, jlt_instr *test, const jlt_node *node);

/* ---- expressions.c and control.c ----------------------------------------------------------- */

/* The result may be NULL unless it is `used`. */
jlt_instr *lower(lowerer *l, const jlt_node *node, bool used);

static inline jlt_instr *lower_child(lowerer *l, const jlt_node *node, size_t child) {
    return lower(l, jlt_node_child(node, child), true);
}

/* collection[indexes...] = value, and object.field = value */
void lower_set_index(lowerer *l, const jlt_node *target, jlt_instr *value);
void lower_set_field(lowerer *l, const jlt_node *target, jlt_instr *object, jlt_instr *value);

/* Any node that branches, loops or leaves. */
jlt_instr *lower_control(lowerer *l, const jlt_node *node, bool used);
jlt_instr *lower_assertion(lowerer *l, jlt_instr *value, jlt_instr *type);
void lower_return(lowerer *l, jlt_instr *value);
bool lower_is_global_scope(const lowerer *l);

#endif
