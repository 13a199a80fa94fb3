/* Operators, from the tightest binding to the loosest. */
#include "codegen/syntax/parser.h"

static jlt_node *unary(parser *p);
static jlt_node *juxtaposition(parser *p);

/* The `where` in f(x)::T where T belongs to the T, as in Julia. */
static jlt_node *declared_type(parser *p) {
    if (peek(p)->kind == JLT_TOKEN_NUMBER)
        expected(p, "a type");
    jlt_node *type = jlt_parse_where(p, jlt_parse_primary(p));
    if (peek(p)->kind == JLT_TOKEN_NAME && !p->token.space_before)
        expected(p, "a space");
    return type;
}

/* declaration = [primary] {"::" declared_type} ["->" expression]; `node` is the primary, or NULL */
static jlt_node *declaration(parser *p, jlt_node *node) {
    while (!node || at(p, "::")) {
        jlt_node *typed = make(p, JLT_NODE_DECLARE, take_operator(p).place);
        add(p, typed, declared_type(p));
        typed->no_specialize = node && node->no_specialize;
        node = node ? add(p, typed, node) : typed;
    }
    if (!at(p, "->"))
        return node;
    take_operator(p);
    return jlt_make_lambda(p, node->place, node, jlt_parse_expression(p));
}

/* power = declaration ["^" juxtaposition]; `atom` is NULL unless it has been read already */
static jlt_node *power(parser *p, jlt_node *atom) {
    jlt_node *node = declaration(p, atom          ? jlt_parse_suffixes(p, atom)
                                    : at(p, "::") ? NULL
                                                  : jlt_parse_primary(p));
    if (!at(p, "^"))
        return node;
    node = operation(p, take_operator(p), node);
    return add(p, node, nested(p, juxtaposition));
}

/* The sign is part of a decimal literal, except in -2^2. */
static bool at_signed_number(const parser *p, const jlt_token *sign) {
    if (p->token.kind != JLT_TOKEN_NUMBER || p->token.space_before || !is_one_of(sign, "+ -") ||
        jlt_number_is_unsigned(p->token.text))
        return false;
    parser ahead = *p;
    advance(&ahead);
    return !at(&ahead, "^") && !at_attached(&ahead, "[");
}

/* unary = ("+" | "-" | "!" | "~" | "√" | "±" | "∓") unary | power */
static jlt_node *unary(parser *p) {
    if (!at(p, "+ - ! ~ √ ± ∓"))
        return power(p, NULL);
    jlt_token op = advance(p);
    if (at_expression_end(p) || at(p, "="))
        return name(p, op.text, op.place);
    if (at_signed_number(p, &op)) {
        advance(p);
        return power(p,
                     literal(p, jlt_number_value(p->rt, &p->previous, *op.text == '-'), op.place));
    }
    if (!at_attached(p, "("))
        return operation(p, op, nested(p, unary));
    /* -(a, b)^2 is the square of a call, and -(a)^2 is the negative of a square. */
    jlt_node *inner = jlt_parse_parentheses(p);
    if (inner->kind == JLT_NODE_SPLAT)
        return power(p, operation(p, op, inner));
    if (inner->kind != JLT_NODE_TUPLE || inner->parenthesised)
        return operation(p, op, power(p, inner));
    jlt_node *call = add(p, make(p, JLT_NODE_CALL, op.place), name(p, op.text, op.place));
    return power(p, add_children(p, call, inner, 0));
}

/* juxtaposition = unary {power}, with no space between: 3n, 2(n + 1), (n + 1)n */
static jlt_node *juxtaposition(parser *p) {
    jlt_node *node = unary(p);
    for (bool first = true;; first = false) {
        const jlt_token *next = peek(p);
        bool after_number = p->previous.kind == JLT_TOKEN_NUMBER || node->kind == JLT_NODE_LITERAL;
        bool is_factor = node->kind != JLT_NODE_RETURN && node->kind != JLT_NODE_DECLARE &&
                         node->kind != JLT_NODE_FUNCTION;
        bool is_word = next->kind == JLT_TOKEN_NAME && !at(p, "in isa where");
        if (next->space_before || p->previous.kind == JLT_TOKEN_STRING || !is_factor ||
            !(is_word || (after_number && at(p, "(")) || at(p, "√")))
            return node;
        if (first)
            node = operation(p, (jlt_token){.text = "*", .place = next->place}, node);
        add(p, node, at(p, "√") ? nested(p, unary) : power(p, NULL));
    }
}

/* where = {"where" ("{" list | comparison)}, after `node` */
jlt_node *jlt_parse_where(parser *p, jlt_node *node) {
    for (unsigned chained = 0; !p->context.no_where && at(p, "where"); chained++) {
        bool flatten = node->kind == JLT_NODE_WHERE;
        jlt_node *outer = make(p, JLT_NODE_WHERE, take_operator(p).place);
        check_nesting(p, chained, &outer->place);
        add(p, outer, flatten ? jlt_node_child(node, 0) : node);
        if (at(p, "{")) {
            jlt_parse_list(p, outer, "}");
        } else {
            p->context.no_where = true;
            add(p, outer, nested(p, jlt_parse_comparison));
            p->context.no_where = false;
        }
        jlt_check_type_variables(p, outer);
        node = flatten ? add_children(p, outer, node, 1) : outer;
    }
    return node;
}

/* bound = "<:" bound | juxtaposition where */
static jlt_node *bound(parser *p) {
    if (!at(p, "<:"))
        return jlt_parse_where(p, juxtaposition(p));
    jlt_token op = advance(p);
    if (at_expression_end(p))
        return name(p, op.text, op.place);
    jlt_node *type = nested(p, bound);
    if (type->kind == JLT_NODE_TUPLE)
        jlt_runtime_refuse(p->rt, &op.place, "<: written as a call");
    return add(p, make(p, JLT_NODE_BOUND, op.place), type);
}

static bool at_infix(parser *p, const char *words) {
    return at(p, words) && !(p->context.space_separates && p->token.space_before &&
                             !p->token.space_after && at(p, "+ - & : ± ∓"));
}

/* As in Julia, a + b + c and a * b * c are each one call. */
static jlt_node *left_to_right(parser *p, const char *words, jlt_node *(*operand)(parser *)) {
    jlt_node *node = operand(p);
    for (const char *last = ""; at_infix(p, words);) {
        jlt_token op = take_operator(p);
        if (!is_one_of(&op, "+ *") || strcmp(op.text, last) != 0)
            node = operation(p, op, node);
        last = op.text;
        add(p, node, operand(p));
    }
    return node;
}

/* shift = bound {("<<" | ">>" | ">>>") bound} */
static jlt_node *shift(parser *p) {
    return left_to_right(p, "<< >> >>>", bound);
}

/* product = shift {("*" | "/" | "%" | "÷" | "&" | ...) shift} */
static jlt_node *product(parser *p) {
    return left_to_right(p, "* / % ÷ & " JLT_FREE_PRODUCTS, shift);
}

/* sum = product {("+" | "-" | "|" | "⊻" | ...) product} */
static jlt_node *sum(parser *p) {
    return left_to_right(p, "+ - | ⊻ " JLT_FREE_SUMS, product);
}

/* range = sum {":" sum [":" sum]} ["..."] */
jlt_node *jlt_parse_range(parser *p) {
    jlt_node *node = sum(p);
    for (bool is_step = false; !p->context.no_range && at_infix(p, ":"); is_step = !is_step) {
        jlt_token colon = advance(p);
        if (!is_step)
            node = operation(p, colon, node);
        add(p, node, sum(p));
    }
    if (!accept(p, "..."))
        return node;
    jlt_node *splat = add(p, make(p, JLT_NODE_SPLAT, node->place), node);
    splat->no_specialize = node->no_specialize;
    return splat;
}

/* comparison = range {operator range} */
jlt_node *jlt_parse_comparison(parser *p) {
    jlt_node *left = jlt_parse_range(p);
    if (!at(p, COMPARISONS))
        return left;
    jlt_token op = take_operator(p);
    jlt_node *right = jlt_parse_range(p);
    if (!at(p, COMPARISONS))
        return add(p, operation(p, op, left), right);
    jlt_node *chain =
        add(p, pair(p, JLT_NODE_COMPARE, op.place, left, name(p, op.text, op.place)), right);
    while (at(p, COMPARISONS)) {
        op = take_operator(p);
        add(p, chain, name(p, op.text, op.place));
        add(p, chain, jlt_parse_range(p));
        check_nesting(p, p->depth + (unsigned)chain->children.count / 2, &op.place);
    }
    return chain;
}

/* conjunction = comparison ["&&" conjunction] */
static jlt_node *conjunction(parser *p) {
    jlt_node *node = jlt_parse_comparison(p);
    if (!at(p, "&&"))
        return node;
    jlt_place place = take_operator(p).place;
    return pair(p, JLT_NODE_AND, place, node, nested(p, conjunction));
}

/* disjunction = conjunction ["||" disjunction] */
static jlt_node *disjunction(parser *p) {
    jlt_node *node = conjunction(p);
    if (!at(p, "||"))
        return node;
    jlt_place place = take_operator(p).place;
    return pair(p, JLT_NODE_OR, place, node, nested(p, disjunction));
}

static jlt_place take_spaced(parser *p, const char *word) {
    if (!at(p, word))
        expected(p, "`:`");
    if (!p->token.space_before || !p->token.space_after)
        jlt_runtime_raise(p->rt, &p->token.place, "ParseError: `%s` needs a space on each side",
                          word);
    return take_operator(p).place;
}

/* conditional = disjunction ["?" expression ":" expression] */
jlt_node *jlt_parse_conditional(parser *p) {
    jlt_node *condition = disjunction(p);
    if (!at(p, "?"))
        return condition;
    jlt_node *node = add(p, make(p, JLT_NODE_IF, take_spaced(p, "?")), condition);
    bool no_range = p->context.no_range;
    p->context.no_range = true;
    add(p, node, jlt_parse_expression(p));
    p->context.no_range = no_range;
    take_spaced(p, ":");
    return add(p, node, jlt_parse_expression(p));
}

/* A{T} = B is `const A = B where T`. */
static jlt_node *alias(parser *p, const jlt_node *target, jlt_node *value) {
    jlt_check_type_variables(p, target);
    bool flatten = value->kind == JLT_NODE_WHERE;
    jlt_node *type = make(p, JLT_NODE_WHERE, value->place);
    add_children(p, add(p, type, flatten ? jlt_node_child(value, 0) : value), target, 1);
    type = flatten ? add_children(p, type, value, 1) : type;
    return add(p, make(p, JLT_NODE_CONST, target->place),
               pair(p, JLT_NODE_ASSIGN, target->place, jlt_node_child(target, 0), type));
}

/* assignment = [("=" | "+=" | ...) value], after `target` */
static jlt_node *assignment(parser *p, jlt_node *target, jlt_node *(*value_rule)(parser *)) {
    if (!p->context.space_separates || p->token.space_after)
        refuse_at(p, "~", "~ between two operands");
    if (!at(p, "= += -= *= /= %= ^= ÷= &= |= ⊻= <<= >>= >>>="))
        return target;
    jlt_token op = take_operator(p);
    jlt_node *value = value_rule(p);
    if (*op.text == '=' && target->kind == JLT_NODE_CURLY)
        return alias(p, target, value);
    if (*op.text == '=')
        return jlt_node_is_signature(target)
                   ? jlt_make_function(p, target->place, target, value)
                   : pair(p, JLT_NODE_ASSIGN, target->place, target, value);
    const char *text = jlt_heap_format(p->rt, "%.*s", (int)strlen(op.text) - 1, op.text);
    return add(p, pair(p, JLT_NODE_UPDATE, op.place, target, value), name(p, text, op.place));
}

static jlt_node *expression(parser *p) {
    return assignment(p, jlt_parse_conditional(p), jlt_parse_expression);
}

/* expression = conditional assignment */
jlt_node *jlt_parse_expression(parser *p) {
    return nested(p, expression);
}

static jlt_node *statement(parser *p) {
    jlt_node *node = jlt_parse_conditional(p);
    if (at(p, ","))
        node = add(p, make(p, JLT_NODE_TUPLE, node->place), node);
    while (at(p, ",")) {
        take_operator(p);
        if (!at(p, "="))
            add(p, node, jlt_parse_conditional(p));
    }
    return assignment(p, node, jlt_parse_statement);
}

/* statement = conditional {"," conditional} assignment */
jlt_node *jlt_parse_statement(parser *p) {
    return nested(p, statement);
}
