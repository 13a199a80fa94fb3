/* Definitions of methods, anonymous functions and types. */
#include "codegen/syntax/parser.h"

/* The call in f(x)::T where T, or whatever stands in its place. */
static const jlt_node *signature_call(const jlt_node *node) {
    if (node->kind == JLT_NODE_WHERE)
        node = jlt_node_child(node, 0);
    if (node->kind == JLT_NODE_DECLARE && node->children.count == 2)
        node = jlt_node_child(node, 1);
    return node;
}

const jlt_node *jlt_node_head(const jlt_node *definition) {
    return signature_call(jlt_node_child(definition, 0));
}

bool jlt_nodes_share_a_name(const jlt_node *a, const jlt_node *b) {
    const jlt_node *parent = a->children.count ? a : b, *other = parent == a ? b : a;
    for (size_t i = 0; i < parent->children.count; i++)
        if (jlt_nodes_share_a_name(jlt_node_child(parent, i), other))
            return true;
    return a->kind == JLT_NODE_NAME && b->kind == JLT_NODE_NAME && strcmp(a->name, b->name) == 0;
}

/* The calls that sugar turns into are not signatures. */
bool jlt_node_is_signature(const jlt_node *node) {
    node = signature_call(node);
    if (node->kind != JLT_NODE_CALL || is_string(node))
        return false;
    const jlt_node *callee = jlt_node_child(node, 0);
    return callee->kind != JLT_NODE_BASE || strncmp(callee->name, "__", 2) != 0;
}

/* Does `@nospecialize` with these arguments cover the parameter? With none it covers all. */
static bool covers(const jlt_node *hint, const jlt_node *parameter) {
    if (parameter->kind == JLT_NODE_OPTIONAL)
        parameter = jlt_node_child(parameter, 0);
    while ((parameter->kind == JLT_NODE_SPLAT || parameter->kind == JLT_NODE_DECLARE))
        parameter = jlt_node_child(parameter, parameter->children.count - 1);
    bool found = !hint->children.count && hint->kind != JLT_NODE_NAME;
    if (parameter->kind != JLT_NODE_NAME)
        return found;
    for (size_t i = 0; i < hint->children.count; i++)
        found |= is_name(jlt_node_child(hint, i), parameter->name);
    return found || is_name(hint, parameter->name);
}

/* Moves the hints among the statements of a body to the function and its parameters. */
static jlt_node *take_hints(parser *p, jlt_node *function, const jlt_node *parameters,
                            size_t first) {
    const jlt_node *body = jlt_node_child(function, 1);
    for (size_t i = 0; body->kind == JLT_NODE_BLOCK && i < body->children.count; i++) {
        const jlt_node *hint = jlt_node_child(body, i);
        if (hint->kind == JLT_NODE_LITERAL && hint->inlining != JLT_INLINE_AUTO)
            function->inlining = hint->inlining;
        if (!hint->no_specialize)
            continue;
        for (size_t k = first; k < parameters->children.count; k++)
            jlt_node_child(parameters, k)->no_specialize |=
                covers(hint, jlt_node_child(parameters, k));
        body->children.items[i] = nothing(p, hint->place);
    }
    return function;
}

jlt_node *jlt_make_function(parser *p, jlt_place place, jlt_node *signature, jlt_node *body) {
    jlt_node_child(signature_call(signature), 0)->is_defined = true;
    return take_hints(p, pair(p, JLT_NODE_FUNCTION, place, signature, body),
                      signature_call(signature), 1);
}

/* `parameters` is a tuple of them, or a single one. */
jlt_node *jlt_make_lambda(parser *p, jlt_place place, jlt_node *parameters, jlt_node *body) {
    if (parameters->kind == JLT_NODE_WHERE)
        jlt_runtime_refuse(p->rt, &parameters->place, "`where` on an anonymous function");
    if (parameters->kind == JLT_NODE_ASSIGN || parameters->kind == JLT_NODE_BLOCK)
        jlt_runtime_refuse(p->rt, &parameters->place,
                           "anonymous functions with optional or keyword arguments");
    if (parameters->kind != JLT_NODE_TUPLE)
        parameters = add(p, make(p, JLT_NODE_TUPLE, parameters->place), parameters);
    return take_hints(p, pair(p, JLT_NODE_LAMBDA, place, parameters, body), parameters, 0);
}

/* function = "function" (name | primary ["::" primary] where block) */
jlt_node *jlt_parse_function(parser *p, jlt_place place) {
    bool in_parentheses = at(p, "(");
    jlt_node *head = nested(p, jlt_parse_primary);
    if (head->kind == JLT_NODE_NAME && !in_parentheses) {
        if (jlt_parse_block(p)->children.count)
            malformed(p, &head->place, "expected parameters after the name of the function");
        return add(p, make(p, JLT_NODE_FUNCTION, place), head);
    }
    bool is_method = jlt_node_is_signature(head);
    if (!is_method && !in_parentheses)
        malformed(p, &head->place, "expected the signature of a function");
    if (!is_method)
        refuse_at(p, "::", "a result type on an anonymous function");
    if (head->kind == JLT_NODE_TUPLE && head->parenthesised)
        head = add(p, make(p, JLT_NODE_TUPLE, head->place), head);
    if (at(p, "::")) {
        jlt_place colons = take_operator(p).place;
        head = pair(p, JLT_NODE_DECLARE, colons, nested(p, jlt_parse_primary), head);
    }
    head = jlt_parse_where(p, head);
    return (is_method ? jlt_make_function : jlt_make_lambda)(p, place, head, jlt_parse_block(p));
}

/* do = "do" [range {"," range}] block "end", after `call` */
jlt_node *jlt_parse_do(parser *p, const jlt_node *call) {
    context outer = enter(p, (context){0});
    jlt_token keyword = advance(p);
    jlt_node *parameters = make(p, JLT_NODE_TUPLE, keyword.place);
    if (!at_expression_end(p))
        add(p, parameters, nested(p, jlt_parse_range));
    while (parameters->children.count && at(p, ",")) {
        take_operator(p);
        add(p, parameters, nested(p, jlt_parse_range));
    }
    jlt_node *function = jlt_make_lambda(p, keyword.place, parameters, jlt_parse_block(p));
    jlt_parse_end(p, &keyword);
    p->context = outer;
    return add_children(p, pair(p, JLT_NODE_CALL, call->place, jlt_node_child(call, 0), function),
                        call, 1);
}

/* The A of A <: B, or else the node itself. */
static const jlt_node *without_bound(const jlt_node *node) {
    bool bounded = node->kind == JLT_NODE_CALL && node->children.count == 3 &&
                   is_name(jlt_node_child(node, 0), "<:");
    return bounded ? jlt_node_child(node, 1) : node;
}

/* The children after the first must each be T or T <: Bound. */
void jlt_check_type_variables(parser *p, const jlt_node *node) {
    for (size_t i = 1; i < node->children.count; i++) {
        const jlt_node *variable = without_bound(jlt_node_child(node, i));
        if (variable->kind == JLT_NODE_COMPARE)
            jlt_runtime_refuse(p->rt, &variable->place, "lower bounds on type variables");
        if (variable->kind == JLT_NODE_LAMBDA)
            jlt_runtime_refuse(p->rt, &variable->place, "`where` on an anonymous function");
        if (variable->kind != JLT_NODE_NAME)
            malformed(p, &variable->place, "expected a type variable");
    }
}

/* type = "abstract" "type" comparison | ["mutable"] "struct" comparison block */
jlt_node *jlt_parse_type(parser *p, const jlt_token *keyword) {
    bool is_abstract = accept(p, "abstract");
    jlt_node *node = make(p, is_abstract ? JLT_NODE_ABSTRACT : JLT_NODE_STRUCT, keyword->place);
    node->is_mutable = accept(p, "mutable");
    take_operator(p);
    refuse_at(p, JLT_FREE_PRODUCTS " " JLT_FREE_SUMS, "an operator as the name of a type");
    add(p, node, nested(p, jlt_parse_comparison));
    const jlt_node *head = without_bound(jlt_node_child(node, 0));
    if (head->kind == JLT_NODE_CURLY) {
        jlt_check_type_variables(p, head);
        head = jlt_node_child(head, 0);
    }
    if (head->kind != JLT_NODE_NAME)
        malformed(p, &head->place, "expected the name of a type");
    const jlt_node *body = jlt_parse_block(p);
    for (size_t i = 0; i < body->children.count; i++) {
        jlt_node *member = jlt_node_child(body, i);
        if (is_abstract)
            malformed(p, &member->place, "an abstract type has no fields");
        bool is_typed = member->kind == JLT_NODE_DECLARE && member->children.count == 2;
        if ((is_typed ? jlt_node_child(member, 1) : member)->kind == JLT_NODE_NAME ||
            member->kind == JLT_NODE_FUNCTION)
            add(p, node, member);
        else if (member->kind != JLT_NODE_LITERAL) /* a field's docstring */
            jlt_runtime_refuse(p->rt, &member->place,
                               "anything but fields and constructors in a struct");
    }
    return node;
}
