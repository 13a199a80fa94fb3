/* What stands between brackets: arguments, tuples, indexes, arrays and comprehensions. */
#include "codegen/syntax/parser.h"

/* Julia reads f((x = 1)) as a keyword argument too. */
static jlt_node *not_assignment(parser *p, jlt_node *item, const char *feature) {
    if (item->kind == JLT_NODE_ASSIGN || item->kind == JLT_NODE_FUNCTION)
        jlt_runtime_refuse(p->rt, &item->place, "%s", feature);
    return item;
}

/* items = [expression {"," expression} [","]] */
static void items(parser *p, jlt_node *node, const char *close, const char *named) {
    while (!at(p, close)) {
        refuse_at(p, ";", named);
        jlt_node *item = jlt_parse_expression(p);
        if (item->kind == JLT_NODE_ASSIGN && node->kind == JLT_NODE_CALL)
            item->kind = JLT_NODE_OPTIONAL;
        add(p, node, not_assignment(p, item, named));
        skip_newlines(p);
        refuse_at(p, "for", "generators");
        refuse_at(p, ";", named);
        if (!at(p, ","))
            break;
        take_operator(p);
    }
}

/* list = open items close; the current token is the bracket, or a comma before the items */
jlt_node *jlt_parse_list(parser *p, jlt_node *node, const char *close) {
    context outer = enter(p, (context){.skip_newlines = true});
    advance(p);
    items(p, node, close, "keyword arguments");
    expect(p, close);
    p->context = outer;
    return node;
}

/* parentheses = "(" [expression "," items] ")" | "(" expression {";" expression} [";"] ")" */
jlt_node *jlt_parse_parentheses(parser *p) {
    const char *named = "named tuples, and anonymous functions with optional arguments";
    context outer = enter(p, (context){.skip_newlines = true});
    jlt_place place = advance(p).place;
    refuse_at(p, ";", named);
    jlt_node *node = at(p, ")") ? NULL : jlt_parse_expression(p);
    if (!node || accept(p, ",")) {
        jlt_node *tuple = make(p, JLT_NODE_TUPLE, place);
        node = node ? add(p, tuple, not_assignment(p, node, named)) : tuple;
        items(p, node, ")", named);
    } else {
        if (at(p, ";"))
            node = add(p, make(p, JLT_NODE_BLOCK, place), node);
        while (accept(p, ";") && !at(p, ")"))
            add(p, node, jlt_parse_expression(p));
        refuse_at(p, ",", named);
        refuse_at(p, "for", "generators");
        node->parenthesised = true;
    }
    expect(p, ")");
    p->context = outer;
    return node;
}

static void refuse_return(parser *p, const jlt_node *node) {
    if (node->kind == JLT_NODE_RETURN)
        malformed(p, &node->place, "`return` is not allowed in a comprehension");
    if (node->kind != JLT_NODE_LAMBDA && node->kind != JLT_NODE_FUNCTION)
        for (size_t i = 0; i < node->children.count; i++)
            refuse_return(p, jlt_node_child(node, i));
}

static jlt_node *function_of(parser *p, jlt_node *target, jlt_node *body) {
    refuse_return(p, body);
    jlt_node *parameters = add(p, make(p, JLT_NODE_TUPLE, target->place), target);
    return pair(p, JLT_NODE_LAMBDA, body->place, parameters, body);
}

/* Might Julia's inference learn the variable's type from this condition, as from `x isa T`? */
static bool may_narrow(const jlt_node *test, const char *variable) {
    const jlt_node *callee = test->kind == JLT_NODE_CALL ? jlt_node_child(test, 0) : NULL;
    if (callee && callee->kind == JLT_NODE_NAME &&
        is_one_of(&(jlt_token){.kind = JLT_TOKEN_NAME, .text = callee->name},
                  "< <= > >= ≤ ≥ % - + * /"))
        return false;
    for (size_t i = 0; test->kind != JLT_NODE_FIELD && i < test->children.count; i++)
        if (may_narrow(jlt_node_child(test, i), variable))
            return true;
    return is_name(test, variable);
}

/* Julia gives each element its own copy of an outer clause's variable. */
static void refuse_assignments(parser *p, const jlt_node *node, const jlt_node *target) {
    const jlt_node *assigned = node->kind == JLT_NODE_ASSIGN || node->kind == JLT_NODE_UPDATE
                                   ? jlt_node_child(node, 0)
                                   : NULL;
    if (assigned && assigned->kind != JLT_NODE_INDEX && assigned->kind != JLT_NODE_FIELD &&
        jlt_nodes_share_a_name(assigned, target))
        jlt_runtime_refuse(p->rt, &node->place, "assigning to the variable of an outer `for`");
    for (size_t i = 0; i < node->children.count; i++)
        refuse_assignments(p, jlt_node_child(node, i), target);
}

/* clauses = "for" iteration ["if" conditional] [clauses], after `element` */
static jlt_node *clauses(parser *p, const char *function, jlt_node *type, jlt_node *element,
                         jlt_place place) {
    jlt_node *loop = make(p, JLT_NODE_FOR, advance(p).place);
    check_nesting(p, ++p->depth, &loop->place);
    jlt_parse_iteration(p, loop);
    refuse_at(p, ",", "comprehensions of several dimensions");
    jlt_node *target = jlt_node_child(loop, 0);
    jlt_node *test = accept(p, "if") ? nested(p, jlt_parse_conditional) : NULL;
    if (at(p, "for")) {
        element = clauses(p, "__each", nothing(p, place), element, place);
        refuse_assignments(p, element, target);
        test = test ? test : literal(p, jlt_value_bool(p->rt, true), place);
    }
    p->depth--;
    bool copies = target->kind == JLT_NODE_NAME && element->kind == JLT_NODE_NAME &&
                  strcmp(target->name, element->name) == 0 &&
                  !(test && may_narrow(test, target->name));
    jlt_node *call = add(p, base_call(p, function, place), type);
    add(p, call, copies ? base_name(p, "identity", place) : function_of(p, target, element));
    add(p, call, jlt_node_child(loop, 1));
    return add(p, call, test ? function_of(p, target, test) : nothing(p, place));
}

/* Takes what separates two rows, if it is there. */
static bool accept_row_end(parser *p) {
    bool found = p->token.kind == JLT_TOKEN_NEWLINE || at(p, ";");
    skip_newlines(p);
    if (accept(p, ";"))
        skip_newlines(p);
    refuse_at(p, ";", "concatenation with `;;`");
    return found;
}

/* rows = expression {[";" | newline] expression} [";"] */
static jlt_node *rows(parser *p, jlt_node *type, jlt_node *first, jlt_place place) {
    jlt_node *elements = add(p, make(p, JLT_NODE_BLOCK, place), first);
    jlt_node *counts = make(p, JLT_NODE_VECTOR, place);
    size_t columns = 0, in_row = 1;
    bool ragged = false, splat = first->kind == JLT_NODE_SPLAT;
    for (;; in_row++) {
        if (accept_row_end(p) || at(p, "]")) {
            ragged |= columns && in_row != columns;
            add(p, counts, literal(p, jlt_value_int(p->rt, (int64_t)in_row), place));
            columns = in_row;
            in_row = 0;
        } else if (!p->token.space_before) {
            expected(p, "`]`");
        }
        if (at_expression_end(p))
            break;
        jlt_node *element = not_assignment(p, jlt_parse_expression(p), "assignments in [ ]");
        splat |= element->kind == JLT_NODE_SPLAT;
        add(p, elements, element);
    }
    if (splat && (ragged || columns > 1))
        jlt_runtime_refuse(p->rt, &place, "splats in a matrix");
    if (ragged) {
        jlt_node *items = add(p, base_call(p, "__vector", place), base_name(p, "Any", place));
        return add(p, add(p, add(p, base_call(p, "__ragged", place), type), counts),
                   add_children(p, items, elements, 0));
    }
    jlt_node *call = add(p, base_call(p, columns > 1 ? "__matrix" : "__column", place), type);
    if (columns > 1)
        add(p, call, literal(p, jlt_value_int(p->rt, (int64_t)columns), place));
    return add_children(p, call, elements, 0);
}

/* Newlines that only come before these do not end a row. */
static void skip_newlines_before(parser *p, const char *words) {
    parser ahead = *p;
    skip_newlines(&ahead);
    if (at(&ahead, words))
        *p = ahead;
}

/* square = "[" (items | expression clauses | rows) "]"; `before` is a collection, a type or NULL */
jlt_node *jlt_parse_square(parser *p, jlt_node *before) {
    const char *named = "assignments and keyword arguments in [ ]";
    context outer = enter(p, (context){.space_separates = true, .in_index = before != NULL});
    jlt_place place = before ? before->place : p->token.place;
    jlt_node *node =
        before ? add(p, make(p, JLT_NODE_INDEX, place), before) : make(p, JLT_NODE_VECTOR, place);
    take_operator(p);
    refuse_at(p, ";", "concatenation of nothing");
    if (!at(p, "]")) {
        jlt_node *first = not_assignment(p, jlt_parse_expression(p), named);
        jlt_node *type = before ? before : nothing(p, place);
        skip_newlines_before(p, ", ] for");
        if (at(p, "for")) {
            p->context.space_separates = false;
            p->context.skip_newlines = true;
            node = clauses(p, "__comprehension", type, first, place);
        } else if (at(p, ", ]")) {
            p->context.space_separates = false;
            p->context.skip_newlines = true;
            accept(p, ",");
            items(p, add(p, node, first), "]", named);
        } else {
            node = rows(p, type, first, place);
        }
    }
    expect(p, "]");
    p->context = outer;
    return node;
}
