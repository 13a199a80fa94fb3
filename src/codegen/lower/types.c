/* Expressions that name types, and tests against them. */
#include "codegen/lower/lowerer.h"

const jlt_type *lower_type(lowerer *l, const jlt_node *node) {
    bool outer = l->must_fold;
    l->must_fold = true;
    jlt_instr *instr = lower(l, node, true);
    l->must_fold = outer;
    const jlt_type *type = lower_constant_type(l, instr);
    if (!type || type == l->rt->types.ntuple)
        jlt_runtime_refuse(l->rt, &node->place, "anything but a constant type in this position");
    return type;
}

const jlt_type *lower_type_variable(lowerer *l, const jlt_node *node, size_t index) {
    if (node->kind == JLT_NODE_NAME)
        return jlt_type_var(l->rt, node->name, index, l->rt->types.any);
    return jlt_type_var(l->rt, jlt_node_child(node, 1)->name, index,
                        lower_type(l, jlt_node_child(node, 2)));
}

const jlt_type *lower_where(lowerer *l, const jlt_node *node) {
    jlt_scope outer = l->scope;
    jlt_type_vector vars = {0};
    for (size_t i = 1; i < node->children.count; i++) {
        const jlt_type *var = lower_type_variable(l, jlt_node_child(node, i), vars.count);
        JLT_PUSH(l->rt, vars, var);
        jlt_scope_add(l->rt, &l->scope, var->name, lower_type_value(l, var));
    }
    const jlt_type *body = lower_type(l, jlt_node_child(node, 0));
    l->scope = outer;
    jlt_type_note_uses(l->rt, body, false);
    const jlt_type *alias = jlt_alias_create(l->rt, vars, body);
    const jlt_type *type =
        l->method->module == &l->c->main ? jlt_alias_try_expand(l->rt, alias) : NULL;
    if (type)
        jlt_type_note_where(l->rt, type);
    return alias;
}

jlt_instr *lower_type_test(lowerer *l, jlt_instr *test, const jlt_node *node) {
    jlt_instr *left = lower_child(l, node, 1);
    l->keeps_alias = jlt_node_child(node, 2);
    jlt_instr *right = lower_child(l, node, 2);
    const jlt_type *named = lower_constant_type(l, right);
    const jlt_type *plain = named ? jlt_alias_try_expand(l->rt, named) : NULL;
    if (named && !plain)
        return LOWER_CALL(l, lower_is_base(l, test, "isa") ? "__is_among" : "__is_within", left,
                          right);
    jlt_instr *args[] = {test, left, plain != named ? lower_type_value(l, plain) : right};
    return lower_call(l, args, 3);
}
