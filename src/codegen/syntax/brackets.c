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
        add(p, node, not_assignment(p, jlt_parse_expression(p), named));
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
    items(p, node, close, "keyword and optional arguments");
    expect(p, close);
    p->context = outer;
    return node;
}

/* parentheses = "(" [expression "," items] ")" | "(" expression {";" expression} [";"] ")" */
jlt_node *jlt_parse_parentheses(parser *p) {
    const char *named = "named tuples, and keyword and optional arguments";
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

/* comprehension = expression "for" iteration ["if" conditional] */
static jlt_node *comprehension(parser *p, jlt_node *type, jlt_node *element, jlt_place place) {
    p->context.space_separates = false;
    p->context.skip_newlines = true;
    jlt_node *loop = make(p, JLT_NODE_FOR, advance(p).place);
    jlt_parse_iteration(p, loop);
    refuse_at(p, ",", "comprehensions of several dimensions");
    jlt_node *target = jlt_node_child(loop, 0);
    jlt_node *filter = accept(p, "if") ? function_of(p, target, nested(p, jlt_parse_conditional))
                                       : nothing(p, place);
    refuse_at(p, "for", "comprehensions with more than one `for`");
    jlt_node *call = add(p, base_call(p, "__comprehension", place), type);
    bool copies = target->kind == JLT_NODE_NAME && element->kind == JLT_NODE_NAME &&
                  strcmp(target->name, element->name) == 0;
    add(p, call, copies ? base_name(p, "identity", place) : function_of(p, target, element));
    return add(p, add(p, call, jlt_node_child(loop, 1)), filter);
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
    size_t columns = 0, in_row = 1;
    bool ragged = false, splat = first->kind == JLT_NODE_SPLAT;
    for (;; in_row++) {
        if (accept_row_end(p) || at(p, "]")) {
            ragged |= columns && in_row != columns;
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
        static const char text[] = "ArgumentError: the rows of the matrix differ in length";
        jlt_node *message = string_literal(p, text, sizeof text - 1, place);
        return add(p, elements, add(p, base_call(p, "__raise", place), message));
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

/* square = "[" (items | comprehension | rows) "]"; `before` is a collection, a type or NULL */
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
            node = comprehension(p, type, first, place);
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
