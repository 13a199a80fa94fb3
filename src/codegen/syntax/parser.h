/*
 * What the files of the recursive-descent parser share: its state, its rules, and the means to
 * read tokens and build nodes. Each rule of the grammar is written above its function.
 */
#ifndef JLT_CODEGEN_PARSER_H
#define JLT_CODEGEN_PARSER_H

#include "codegen/syntax/lexer.h"
#include "codegen/syntax/syntax.h"

#define COMPARISONS "== != < <= > >= === !== ≡ ≢ ≤ ≥ ≠ <: in ∈ isa"
#define OPERATORS                                                                                  \
    "+ - * / % ÷ ^ ! ~ √ & | ⊻ << >> >>> : " JLT_FREE_PRODUCTS " " JLT_FREE_SUMS " " COMPARISONS

/* What the enclosing brackets do to the grammar. */
typedef struct context {
    bool skip_newlines;   /* in ( ) and { } */
    bool space_separates; /* in [ ] and after a macro, where `a -b` is two expressions */
    bool no_range;        /* between ? and : */
    bool no_where;        /* in the variable after a `where` */
    bool in_index;        /* in a[ ] */
} context;

typedef struct parser {
    jlt_runtime *rt;
    jlt_lexer lexer; /* just after `token` */
    jlt_token token, previous;
    uint32_t taken; /* where the latest token ends, newlines apart */
    context context;
    unsigned depth;
} parser;

/* operators.c */
jlt_node *jlt_parse_statement(parser *p);
jlt_node *jlt_parse_expression(parser *p);
jlt_node *jlt_parse_conditional(parser *p);
jlt_node *jlt_parse_comparison(parser *p);
jlt_node *jlt_parse_range(parser *p);
jlt_node *jlt_parse_where(parser *p, jlt_node *node);

/* primaries.c */
jlt_node *jlt_parse_atom(parser *p);
jlt_node *jlt_parse_suffixes(parser *p, jlt_node *node);
jlt_node *jlt_parse_primary(parser *p);
jlt_node *jlt_parse_base_member(parser *p);

/* brackets.c */
jlt_node *jlt_parse_list(parser *p, jlt_node *node, const char *close);
jlt_node *jlt_parse_parentheses(parser *p);
jlt_node *jlt_parse_square(parser *p, jlt_node *before);

/* statements.c */
jlt_node *jlt_parse_block(parser *p);
jlt_node *jlt_parse_compound(parser *p);
jlt_node *jlt_parse_keyword(parser *p);
jlt_node *jlt_parse_import(parser *p);
void jlt_parse_iteration(parser *p, jlt_node *loop);
void jlt_parse_end(parser *p, const jlt_token *keyword);

/* definitions.c */
jlt_node *jlt_parse_function(parser *p, jlt_place place);
jlt_node *jlt_parse_type(parser *p, const jlt_token *keyword);
jlt_node *jlt_parse_do(parser *p, const jlt_node *call);
void jlt_check_type_variables(parser *p, const jlt_node *node);
bool jlt_node_is_signature(const jlt_node *node);
jlt_node *jlt_make_function(parser *p, jlt_place place, jlt_node *signature, jlt_node *body);
jlt_node *jlt_make_lambda(parser *p, jlt_place place, jlt_node *parameters, jlt_node *body);

/* strings.c and macros.c */
jlt_node *jlt_parse_string(parser *p);
jlt_node *jlt_parse_macro(parser *p);

static inline jlt_token advance(parser *p) {
    p->previous = p->token;
    if (p->token.kind != JLT_TOKEN_NEWLINE)
        p->taken = p->lexer.at.offset;
    p->token = jlt_lexer_next(&p->lexer);
    p->token.space_before |= p->previous.kind == JLT_TOKEN_NEWLINE;
    return p->previous;
}

static inline void skip_newlines(parser *p) {
    while (p->token.kind == JLT_TOKEN_NEWLINE)
        advance(p);
}

static inline const jlt_token *peek(parser *p) {
    if (p->context.skip_newlines)
        skip_newlines(p);
    return &p->token;
}

/* Is the token one of `words`, which have spaces between them? */
static inline bool is_one_of(const jlt_token *token, const char *words) {
    if (token->kind != JLT_TOKEN_SYMBOL && token->kind != JLT_TOKEN_NAME)
        return false;
    size_t size = strlen(token->text);
    for (const char *at = words; (at = strstr(at, token->text)); at++)
        if ((at == words || at[-1] == ' ') && (at[size] == ' ' || at[size] == '\0'))
            return true;
    return false;
}

static inline bool at(parser *p, const char *words) {
    return is_one_of(peek(p), words);
}

static inline bool accept(parser *p, const char *words) {
    bool found = at(p, words);
    if (found)
        advance(p);
    return found;
}

static inline _Noreturn void expected(parser *p, const char *what) {
    const jlt_token *token = peek(p);
    const char *quote =
        token->kind <= JLT_TOKEN_NEWLINE || token->kind == JLT_TOKEN_STRING ? "" : "`";
    jlt_runtime_raise(p->rt, &token->place, "ParseError: expected %s, found %s%s%s", what, quote,
                      token->text, quote);
}

static inline void expect(parser *p, const char *word) {
    if (!accept(p, word))
        expected(p, jlt_heap_format(p->rt, "`%s`", word));
}

static inline _Noreturn void malformed(parser *p, const jlt_place *place, const char *cause) {
    jlt_runtime_raise(p->rt, place, "ParseError: %s", cause);
}

static inline void refuse_at(parser *p, const char *words, const char *feature) {
    if (at(p, words))
        jlt_runtime_refuse(p->rt, &p->token.place, "%s", feature);
}

static inline void check_nesting(parser *p, unsigned depth, const jlt_place *place) {
    jlt_runtime_check_stack_at(p->rt, place);
    if (depth > JLT_MAX_NESTING)
        jlt_runtime_refuse(p->rt, place, "code nested more than %d deep", JLT_MAX_NESTING);
}

/* Every cycle in the grammar passes through here, which bounds the parser's stack. */
static inline jlt_node *nested(parser *p, jlt_node *(*rule)(parser *)) {
    check_nesting(p, ++p->depth, &p->token.place);
    jlt_node *node = rule(p);
    p->depth--;
    return node;
}

static inline context enter(parser *p, context inner) {
    context outer = p->context;
    inner.in_index |= outer.in_index && (inner.skip_newlines || inner.space_separates);
    p->context = inner;
    return outer;
}

static inline jlt_node *make(parser *p, jlt_node_kind kind, jlt_place place) {
    return JLT_NEW(p->rt, jlt_node, .kind = kind, .place = place);
}

/* The limit on a tree's height bounds the stack of the phases that walk it. */
static inline jlt_node *add(parser *p, jlt_node *parent, jlt_node *child) {
    JLT_PUSH(p->rt, parent->children, child);
    if (child->height >= parent->height)
        parent->height = child->height + 1;
    check_nesting(p, parent->height, &parent->place);
    return parent;
}

static inline jlt_node *pair(parser *p, jlt_node_kind kind, jlt_place place, jlt_node *a,
                             jlt_node *b) {
    return add(p, add(p, make(p, kind, place), a), b);
}

static inline jlt_node *name(parser *p, const char *text, jlt_place place) {
    return JLT_NEW(p->rt, jlt_node, .kind = JLT_NODE_NAME, .place = place, .name = text);
}

static inline jlt_node *literal(parser *p, jlt_value value, jlt_place place) {
    return JLT_NEW(p->rt, jlt_node, .kind = JLT_NODE_LITERAL, .place = place, .value = value);
}

static inline jlt_node *operation(parser *p, jlt_token op, jlt_node *operand) {
    return pair(p, JLT_NODE_CALL, op.place, name(p, op.text, op.place), operand);
}

static inline jlt_node *nothing(parser *p, jlt_place place) {
    return literal(p, jlt_value_nothing(p->rt), place);
}

/* `text` is on the heap or static, and has a NUL after `size` bytes. */
static inline jlt_node *string_literal(parser *p, const char *text, size_t size, jlt_place place) {
    jlt_string *string = JLT_NEW(p->rt, jlt_string, .size = size, .bytes = text);
    return literal(p, (jlt_value){.type = p->rt->types.string, .pointer = string}, place);
}

static inline jlt_node *base_name(parser *p, const char *text, jlt_place place) {
    return JLT_NEW(p->rt, jlt_node, .kind = JLT_NODE_BASE, .place = place, .name = text);
}

/* A call of a function in Base, so far without arguments. */
static inline jlt_node *base_call(parser *p, const char *function, jlt_place place) {
    return add(p, make(p, JLT_NODE_CALL, place), base_name(p, function, place));
}

/* Adds the children of `from`, starting with the one at `first`. */
static inline jlt_node *add_children(parser *p, jlt_node *parent, const jlt_node *from,
                                     size_t first) {
    for (size_t i = first; i < from->children.count; i++)
        add(p, parent, jlt_node_child(from, i));
    return parent;
}

static inline bool is_name(const jlt_node *node, const char *text) {
    return node->kind == JLT_NODE_NAME && strcmp(node->name, text) == 0;
}

/* Was the node written as a string, with or without interpolation? */
static inline bool is_string(const jlt_node *node) {
    return node->place.source->text[node->place.offset] == '"' &&
           (node->kind == JLT_NODE_LITERAL ||
            (node->kind == JLT_NODE_CALL && jlt_node_child(node, 0)->kind == JLT_NODE_BASE));
}

static inline bool at_expression_end(parser *p) {
    return peek(p)->kind <= JLT_TOKEN_NEWLINE || at(p, "else elseif ; , ) ] }") ||
           (at(p, "end") && !p->context.in_index);
}

/* Is one of `words` next, with no space before it? */
static inline bool at_attached(parser *p, const char *words) {
    return at(p, words) && !p->token.space_before;
}

/* Takes an operator, after which the expression goes on in the next line. */
static inline jlt_token take_operator(parser *p) {
    jlt_token op = advance(p);
    skip_newlines(p);
    return op;
}

#endif
