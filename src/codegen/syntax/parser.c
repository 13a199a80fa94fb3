/* A recursive-descent parser. Each rule of the grammar is written above its function. */
#include "codegen/syntax/lexer.h"
#include "codegen/syntax/syntax.h"

#include <string.h>

/* What the enclosing brackets do to the grammar. */
typedef struct context {
    bool skip_newlines;   /* in ( ) and { } */
    bool space_separates; /* in [ ], where `a -b` is two elements */
    bool no_range;        /* between ? and : */
    bool in_index;        /* in a[ ] */
} context;

typedef struct parser {
    jlt_runtime *rt;
    jlt_lexer lexer;
    jlt_token token, previous;
    context context;
    unsigned depth;
} parser;

static jlt_node *statement(parser *p);
static jlt_node *assignment(parser *p);
static jlt_node *juxtaposition(parser *p);

/* ---- Tokens and nodes ---------------------------------------------------------------------- */

static jlt_token advance(parser *p) {
    p->previous = p->token;
    p->token = jlt_lexer_next(&p->lexer);
    p->token.space_before |= p->previous.kind == JLT_TOKEN_NEWLINE;
    return p->previous;
}

static void skip_newlines(parser *p) {
    while (p->token.kind == JLT_TOKEN_NEWLINE)
        advance(p);
}

static const jlt_token *peek(parser *p) {
    if (p->context.skip_newlines)
        skip_newlines(p);
    return &p->token;
}

/* Is the token one of `words`, which have spaces between them? */
static bool is_one_of(const jlt_token *token, const char *words) {
    if (token->kind != JLT_TOKEN_SYMBOL && token->kind != JLT_TOKEN_NAME)
        return false;
    size_t size = strlen(token->text);
    for (const char *at = words; (at = strstr(at, token->text)); at++)
        if ((at == words || at[-1] == ' ') && (at[size] == ' ' || at[size] == '\0'))
            return true;
    return false;
}

static bool at(parser *p, const char *words) {
    return is_one_of(peek(p), words);
}

static bool accept(parser *p, const char *words) {
    bool found = at(p, words);
    if (found)
        advance(p);
    return found;
}

static _Noreturn void expected(parser *p, const char *what) {
    const jlt_token *token = peek(p);
    const char *quote =
        token->kind <= JLT_TOKEN_NEWLINE || token->kind == JLT_TOKEN_STRING ? "" : "`";
    jlt_runtime_raise(p->rt, &token->place, "ParseError: expected %s, found %s%s%s", what, quote,
                      token->text, quote);
}

static void expect(parser *p, const char *word) {
    if (!accept(p, word))
        expected(p, jlt_heap_format(p->rt, "`%s`", word));
}

static void refuse_at(parser *p, const char *words, const char *feature) {
    if (at(p, words))
        jlt_runtime_refuse(p->rt, &p->token.place, "%s", feature);
}

static void check_nesting(parser *p, unsigned depth, const jlt_place *place) {
    if (depth > JLT_MAX_NESTING)
        jlt_runtime_refuse(p->rt, place, "code nested more than %d deep", JLT_MAX_NESTING);
}

/* Every cycle in the grammar passes through here, which bounds the parser's stack. */
static jlt_node *nested(parser *p, jlt_node *(*rule)(parser *)) {
    check_nesting(p, ++p->depth, &p->token.place);
    jlt_node *node = rule(p);
    p->depth--;
    return node;
}

static context enter(parser *p, context inner) {
    context outer = p->context;
    inner.in_index |= outer.in_index && (inner.skip_newlines || inner.space_separates);
    p->context = inner;
    return outer;
}

static jlt_node *make(parser *p, jlt_node_kind kind, jlt_place place) {
    return JLT_NEW(p->rt, jlt_node, .kind = kind, .place = place);
}

/* The limit on a tree's height bounds the stack of the phases that walk it. */
static jlt_node *add(parser *p, jlt_node *parent, jlt_node *child) {
    JLT_PUSH(p->rt, parent->children, child);
    if (child->height >= parent->height)
        parent->height = child->height + 1;
    check_nesting(p, parent->height, &parent->place);
    return parent;
}

static jlt_node *pair(parser *p, jlt_node_kind kind, jlt_place place, jlt_node *a, jlt_node *b) {
    return add(p, add(p, make(p, kind, place), a), b);
}

static jlt_node *name(parser *p, const char *text, jlt_place place) {
    return JLT_NEW(p->rt, jlt_node, .kind = JLT_NODE_NAME, .place = place, .name = text);
}

static jlt_node *literal(parser *p, jlt_value value, jlt_place place) {
    return JLT_NEW(p->rt, jlt_node, .kind = JLT_NODE_LITERAL, .place = place, .value = value);
}

static jlt_node *operation(parser *p, jlt_token op, jlt_node *operand) {
    return pair(p, JLT_NODE_CALL, op.place, name(p, op.text, op.place), operand);
}

/* Takes an operator, after which the expression goes on in the next line. */
static jlt_token take_operator(parser *p) {
    jlt_token op = advance(p);
    skip_newlines(p);
    return op;
}

/* ---- Blocks -------------------------------------------------------------------------------- */

/* block = {statement (newline | ";")} */
static jlt_node *block(parser *p) {
    jlt_node *node = make(p, JLT_NODE_BLOCK, p->token.place);
    for (bool separated = true;; separated = false) {
        for (; p->token.kind == JLT_TOKEN_NEWLINE || at(p, ";"); separated = true)
            advance(p);
        if (p->token.kind == JLT_TOKEN_END || at(p, "end else elseif"))
            return node;
        if (!separated && p->previous.kind == JLT_TOKEN_STRING && p->token.kind == JLT_TOKEN_NAME)
            jlt_runtime_refuse(p->rt, &p->token.place, "a docstring on the line of its definition");
        if (!separated)
            expected(p, "the end of the statement");
        add(p, node, statement(p));
    }
}

/* if = ("if" | "elseif") assignment block [if | "else" block] */
static jlt_node *if_chain(parser *p) {
    jlt_node *node = make(p, JLT_NODE_IF, advance(p).place);
    add(p, node, assignment(p));
    add(p, node, block(p));
    if (at(p, "elseif"))
        return add(p, node, nested(p, if_chain));
    if (!accept(p, "else"))
        return node;
    if (at(p, "if"))
        jlt_runtime_raise(p->rt, &p->token.place, "ParseError: use `elseif` instead of `else if`");
    return add(p, node, block(p));
}

/* for = "for" name ("in" | "=" | "∈") assignment {"," ...} block */
static jlt_node *for_loop(parser *p) {
    jlt_node *node = make(p, JLT_NODE_FOR, advance(p).place);
    do {
        skip_newlines(p);
        refuse_at(p, "(", "tuples and destructuring");
        if (p->token.kind != JLT_TOKEN_NAME)
            expected(p, "a loop variable");
        jlt_token variable = advance(p);
        refuse_at(p, "::", "type declarations on variables");
        if (!at(p, "in = ∈") && is_one_of(&variable, "outer"))
            jlt_runtime_refuse(p->rt, &variable.place, "for outer");
        if (!at(p, "in = ∈"))
            expected(p, "`in` or `=`");
        take_operator(p);
        add(p, node, name(p, variable.text, variable.place));
        add(p, node, assignment(p));
    } while (accept(p, ","));
    check_nesting(p, p->depth + (unsigned)node->children.count / 2, &node->place);
    return add(p, node, block(p));
}

static jlt_node *where(parser *p);

/* compound = (if | for | "while" assignment block | "function" where block | "begin" block) "end"
 */
static jlt_node *compound(parser *p) {
    context outer = enter(p, (context){0});
    jlt_token keyword = p->token;
    jlt_node *node;
    if (at(p, "if")) {
        node = if_chain(p);
    } else if (at(p, "for")) {
        node = for_loop(p);
    } else if (accept(p, "begin")) {
        node = block(p);
    } else {
        bool loop = is_one_of(&keyword, "while");
        advance(p);
        if (!loop)
            refuse_at(p, "(", "anonymous functions");
        jlt_node *head = loop ? assignment(p) : where(p);
        node = pair(p, loop ? JLT_NODE_WHILE : JLT_NODE_FUNCTION, keyword.place, head, block(p));
    }
    if (p->token.kind == JLT_TOKEN_END)
        jlt_runtime_raise(p->rt, &keyword.place, "ParseError: this `%s` has no `end`",
                          keyword.text);
    expect(p, "end");
    p->context = outer;
    return node;
}

/* ---- Primaries ----------------------------------------------------------------------------- */

/* list = [assignment {"," assignment} [","]] close */
static jlt_node *list(parser *p, jlt_node *node, const char *close) {
    bool square = *close == ']';
    context outer = enter(p, (context){.skip_newlines = !square,
                                       .space_separates = square,
                                       .in_index = node->kind == JLT_NODE_INDEX});
    take_operator(p);
    while (!at(p, close)) {
        refuse_at(p, ";", square ? "matrices and concatenation" : "keyword arguments");
        jlt_node *item = assignment(p);
        /* Julia reads f((x = 1)) as a keyword argument too. */
        if (item->kind == JLT_NODE_ASSIGN)
            jlt_runtime_refuse(p->rt, &item->place, "keyword and optional arguments");
        add(p, node, item);
        skip_newlines(p);
        refuse_at(p, "for", "comprehensions and generators");
        if (at(p, ","))
            take_operator(p);
        else if (square && p->token.kind != JLT_TOKEN_END && !at(p, "] ) } end"))
            jlt_runtime_refuse(p->rt, &p->token.place, "matrices and concatenation");
        else if (!at(p, ";"))
            break;
    }
    expect(p, close);
    p->context = outer;
    return node;
}

/* parentheses = "(" assignment {";" assignment} [";"] ")" */
static jlt_node *parentheses(parser *p) {
    context outer = enter(p, (context){.skip_newlines = true});
    jlt_place place = advance(p).place;
    refuse_at(p, ") ;", "tuples");
    jlt_node *node = assignment(p);
    if (at(p, ";"))
        node = add(p, make(p, JLT_NODE_BLOCK, place), node);
    while (accept(p, ";") && !at(p, ")"))
        add(p, node, assignment(p));
    refuse_at(p, ",", "tuples");
    refuse_at(p, "for", "comprehensions and generators");
    expect(p, ")");
    p->context = outer;
    node->parenthesised = true;
    return node;
}

static bool at_expression_end(parser *p) {
    return peek(p)->kind <= JLT_TOKEN_NEWLINE || at(p, "end else elseif ; , ) ] } :");
}

/* macro =  ("@inline" | "@noinline") assignment */
static jlt_node *macro(parser *p) {
    jlt_token token = advance(p);
    bool always = strcmp(token.text, "@inline") == 0;
    if (!always && strcmp(token.text, "@noinline") != 0)
        jlt_runtime_refuse(p->rt, &token.place, "the macro %s", token.text);
    jlt_node *node = at_expression_end(p) ? NULL : assignment(p);
    if (!node || node->kind != JLT_NODE_FUNCTION)
        jlt_runtime_refuse(p->rt, &token.place, "%s on anything but a method definition",
                           token.text);
    node->inlining = always ? JLT_INLINE_ALWAYS : JLT_INLINE_NEVER;
    return node;
}

/* keyword = "break" | "continue" | "return" [statement] | ("global" | "local" | "const") statement
 */
static jlt_node *keyword(parser *p) {
    jlt_node_kind kind = at(p, "break")      ? JLT_NODE_BREAK
                         : at(p, "continue") ? JLT_NODE_CONTINUE
                         : at(p, "return")   ? JLT_NODE_RETURN
                         : at(p, "global")   ? JLT_NODE_GLOBAL
                         : at(p, "local")    ? JLT_NODE_LOCAL
                                             : JLT_NODE_CONST;
    jlt_node *node = make(p, kind, advance(p).place);
    if (kind == JLT_NODE_BREAK || kind == JLT_NODE_CONTINUE ||
        (kind == JLT_NODE_RETURN && at_expression_end(p)))
        return node;
    add(p, node, statement(p));
    return node;
}

static jlt_node *number(parser *p, bool negative, jlt_place place) {
    jlt_value value = advance(p).value;
    if (value.type == p->rt->types.float64)
        value.real = negative ? -value.real : value.real;
    else if (value.bits != INT64_MIN)
        value.bits = negative ? -value.bits : value.bits;
    else if (!negative)
        jlt_runtime_refuse(p->rt, &place, "integer literals beyond Int64");
    return literal(p, value, place);
}

#define COMPARISONS "== != < <= > >= === !== ≤ ≥ ≠ <: in ∈ isa"
#define OPERATORS "+ - * / % ÷ ^ ! : " COMPARISONS

/* atom = literal | name | operator | vector | parentheses | compound | keyword | macro */
static jlt_node *atom(parser *p) {
    jlt_token token = *peek(p);
    if (token.kind == JLT_TOKEN_NUMBER)
        return number(p, false, token.place);
    if (token.kind == JLT_TOKEN_STRING)
        return literal(p, advance(p).value, token.place);
    if (token.kind == JLT_TOKEN_MACRO)
        return macro(p);
    if (accept(p, "true false"))
        return literal(p, jlt_value_bool(p->rt, *token.text == 't'), token.place);
    if (token.kind == JLT_TOKEN_NAME) {
        advance(p);
        if (is_one_of(&token, "abstract primitive") && is_one_of(&p->token, "type"))
            jlt_runtime_refuse(p->rt, &token.place, "%s type definitions", token.text);
        return name(p, token.text, token.place);
    }
    if (at(p, "("))
        return parentheses(p);
    if (at(p, "["))
        return list(p, make(p, JLT_NODE_VECTOR, token.place), "]");
    if (p->context.in_index)
        refuse_at(p, "begin end", "begin and end in an index");
    if (at(p, "if for while function begin"))
        return compound(p);
    if (at(p, "break continue return global local const"))
        return keyword(p);
    refuse_at(p, ":", "symbols and slices");
    refuse_at(p, "<:", "bounds on type parameters");
    if (!at(p, OPERATORS))
        expected(p, "an expression");
    advance(p);
    if (!at(p, ", ) ] =") && !(at(p, "(") && !p->token.space_before))
        jlt_runtime_raise(p->rt, &token.place, "ParseError: `%s` is not a unary operator",
                          token.text);
    return name(p, token.text, token.place);
}

/* postfix = atom {"(" list | "[" list | "{" list} */
static jlt_node *postfix(parser *p) {
    bool is_number = peek(p)->kind == JLT_TOKEN_NUMBER;
    jlt_node *node = atom(p);
    while (at(p, is_number ? "[" : "( [ {") && !p->token.space_before) {
        jlt_node_kind kind = at(p, "(")   ? JLT_NODE_CALL
                             : at(p, "[") ? JLT_NODE_INDEX
                                          : JLT_NODE_CURLY;
        const char *close = at(p, "(") ? ")" : at(p, "[") ? "]" : "}";
        if (kind == JLT_NODE_CALL && node->parenthesised && node->kind == JLT_NODE_LITERAL)
            break;
        node = list(p, add(p, make(p, kind, node->place), node), close);
    }
    if (!is_number && at(p, "( [ {") && p->token.space_before && !p->context.space_separates)
        jlt_runtime_raise(p->rt, &p->token.place, "ParseError: whitespace is not allowed here");
    return node;
}

/* ---- Operators, from the tightest binding to the loosest ----------------------------------- */

/* declaration = [postfix] "::" postfix | postfix */
static jlt_node *declaration(parser *p) {
    jlt_node *node = at(p, "::") ? NULL : postfix(p);
    if (node && !at(p, "::"))
        return node;
    jlt_node *typed = make(p, JLT_NODE_DECLARE, take_operator(p).place);
    add(p, typed, postfix(p));
    return node ? add(p, typed, node) : typed;
}

/* power = declaration ["^" juxtaposition] */
static jlt_node *power(parser *p) {
    jlt_node *node = declaration(p);
    if (!at(p, "^"))
        return node;
    node = operation(p, take_operator(p), node);
    return add(p, node, nested(p, juxtaposition));
}

/* With the lexer just inside "(": is there a comma before the matching ")"? */
static bool holds_several(parser *p, jlt_lexer ahead) {
    for (unsigned depth = 1; depth;) {
        jlt_token token = jlt_lexer_next(&ahead);
        if (token.kind == JLT_TOKEN_END || (depth == 1 && is_one_of(&token, ",")))
            return token.kind != JLT_TOKEN_END;
        depth += is_one_of(&token, "( [ {");
        depth -= is_one_of(&token, ") ] }");
        check_nesting(p, depth, &token.place);
    }
    return false;
}

/* unary = ("+" | "-" | "!") unary | power */
static jlt_node *unary(parser *p) {
    if (!at(p, "+ - !"))
        return power(p);
    jlt_lexer ahead = p->lexer;
    jlt_token next = jlt_lexer_next(&ahead);
    if (is_one_of(&next, ", ) ]") ||
        (is_one_of(&next, "(") && !next.space_before && holds_several(p, ahead)))
        return power(p);
    jlt_token op = advance(p);
    /* The sign is part of a literal, except in -2^2. */
    if (next.kind == JLT_TOKEN_NUMBER && !next.space_before && *op.text != '!') {
        do
            next = jlt_lexer_next(&ahead);
        while (next.kind == JLT_TOKEN_NEWLINE && p->context.skip_newlines);
        if (!is_one_of(&next, "^ ["))
            return number(p, *op.text == '-', op.place);
    }
    return operation(p, op, nested(p, unary));
}

/* juxtaposition = unary {power}, with no space between: 3n, 2(n + 1), (n + 1)n */
static jlt_node *juxtaposition(parser *p) {
    jlt_node *node = unary(p);
    for (;;) {
        const jlt_token *next = peek(p);
        bool after_number = p->previous.kind == JLT_TOKEN_NUMBER || node->kind == JLT_NODE_LITERAL;
        bool is_name = next->kind == JLT_TOKEN_NAME && !at(p, "in isa where");
        if (next->space_before || p->previous.kind == JLT_TOKEN_STRING ||
            !(is_name || (after_number && at(p, "("))))
            return node;
        node = operation(p, (jlt_token){.text = "*", .place = next->place}, node);
        add(p, node, power(p));
    }
}

/* where = juxtaposition ["where" "{" list] */
static jlt_node *where(parser *p) {
    jlt_node *node = juxtaposition(p);
    if (!at(p, "where"))
        return node;
    node = add(p, make(p, JLT_NODE_WHERE, advance(p).place), node);
    if (!at(p, "{"))
        jlt_runtime_refuse(p->rt, &node->place, "where");
    return list(p, node, "}");
}

static bool at_infix(parser *p, const char *words) {
    return at(p, words) && !(p->context.space_separates && p->token.space_before &&
                             !p->token.space_after && at(p, "+ - :"));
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

/* product = where {("*" | "/" | "%" | "÷") where} */
static jlt_node *product(parser *p) {
    return left_to_right(p, "* / % ÷", where);
}

/* sum = product {("+" | "-") product} */
static jlt_node *sum(parser *p) {
    return left_to_right(p, "+ -", product);
}

/* range = sum [":" sum] */
static jlt_node *range(parser *p) {
    jlt_node *node = sum(p);
    if (!at_infix(p, ":") || p->context.no_range)
        return node;
    node = operation(p, advance(p), node);
    add(p, node, sum(p));
    refuse_at(p, ":", "stepped ranges");
    return node;
}

/* comparison = range [operator range] */
static jlt_node *comparison(parser *p) {
    jlt_node *node = range(p);
    if (!at(p, COMPARISONS))
        return node;
    node = operation(p, take_operator(p), node);
    add(p, node, range(p));
    refuse_at(p, COMPARISONS, "chained comparisons");
    return node;
}

/* conjunction = comparison ["&&" conjunction] */
static jlt_node *conjunction(parser *p) {
    jlt_node *node = comparison(p);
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

/* conditional = disjunction ["?" assignment ":" assignment] */
static jlt_node *conditional(parser *p) {
    jlt_node *condition = disjunction(p);
    if (!at(p, "?"))
        return condition;
    jlt_node *node = add(p, make(p, JLT_NODE_IF, take_spaced(p, "?")), condition);
    bool no_range = p->context.no_range;
    p->context.no_range = true;
    add(p, node, assignment(p));
    p->context.no_range = no_range;
    take_spaced(p, ":");
    return add(p, node, assignment(p));
}

static bool is_signature(const jlt_node *node) {
    if (node->kind == JLT_NODE_DECLARE && node->children.count == 2)
        node = jlt_node_child(node, 1);
    return node->kind == JLT_NODE_CALL || node->kind == JLT_NODE_WHERE;
}

static jlt_node *assignment_rule(parser *p) {
    jlt_node *target = conditional(p);
    if (!at(p, "= += -= *= /= %= ^= ÷="))
        return target;
    jlt_token op = take_operator(p);
    jlt_node *value = assignment(p);
    if (*op.text == '=')
        return pair(p, is_signature(target) ? JLT_NODE_FUNCTION : JLT_NODE_ASSIGN, target->place,
                    target, value);
    const char *text = jlt_heap_format(p->rt, "%.*s", (int)strlen(op.text) - 1, op.text);
    return add(p, pair(p, JLT_NODE_UPDATE, op.place, target, value), name(p, text, op.place));
}

/* assignment = conditional [("=" | "+=" | ...) assignment] */
static jlt_node *assignment(parser *p) {
    return nested(p, assignment_rule);
}

/* statement = assignment */
static jlt_node *statement(parser *p) {
    jlt_node *node = assignment(p);
    refuse_at(p, ",", "tuples and destructuring");
    return node;
}

jlt_node *jlt_syntax_parse(jlt_runtime *rt, const jlt_source *source) {
    parser p = {.rt = rt, .lexer = jlt_lexer_start(rt, source)};
    advance(&p);
    jlt_node *node = block(&p);
    if (p.token.kind != JLT_TOKEN_END)
        expected(&p, "a statement");
    return node;
}
