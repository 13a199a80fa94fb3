/* Blocks, control flow and declarations. */
#include "codegen/syntax/parser.h"

/* A string documents what starts on its line or the next. It must be a definition to be run. */
static jlt_node *documented(parser *p) {
    jlt_node *node = jlt_parse_statement(p);
    if (!is_string(node) || node->parenthesised)
        return node;
    parser ahead = *p;
    if (ahead.token.kind == JLT_TOKEN_NEWLINE)
        advance(&ahead);
    if (at_expression_end(&ahead))
        return node;
    *p = ahead;
    jlt_node *subject = jlt_parse_statement(p);
    jlt_node_kind kind = subject->kind;
    if (kind != JLT_NODE_FUNCTION && kind != JLT_NODE_STRUCT && kind != JLT_NODE_ABSTRACT &&
        kind != JLT_NODE_CONST && kind != JLT_NODE_ASSIGN && kind != JLT_NODE_GLOBAL)
        jlt_runtime_refuse(p->rt, &node->place, "a docstring on anything but a definition");
    if (node->kind != JLT_NODE_LITERAL)
        jlt_runtime_refuse(p->rt, &node->place, "interpolation in a docstring");
    return subject;
}

static jlt_node *sequence(parser *p, jlt_node *(*rule)(parser *)) {
    jlt_node *node = make(p, JLT_NODE_BLOCK, p->token.place);
    for (bool separated = true;; separated = false) {
        for (; p->token.kind == JLT_TOKEN_NEWLINE || at(p, ";"); separated = true)
            advance(p);
        if (p->token.kind == JLT_TOKEN_END || at(p, "end else elseif"))
            return node;
        if (!separated)
            expected(p, "the end of the statement");
        add(p, node, rule(p));
    }
}

/* block = {statement (newline | ";")} */
jlt_node *jlt_parse_block(parser *p) {
    return sequence(p, jlt_parse_statement);
}

/* if = ("if" | "elseif") conditional block [if | "else" block] */
static jlt_node *if_chain(parser *p) {
    jlt_node *node = make(p, JLT_NODE_IF, advance(p).place);
    add(p, node, nested(p, jlt_parse_conditional));
    add(p, node, jlt_parse_block(p));
    if (at(p, "elseif"))
        return add(p, node, nested(p, if_chain));
    if (!accept(p, "else"))
        return node;
    if (at(p, "if"))
        jlt_runtime_raise(p->rt, &p->token.place, "ParseError: use `elseif` instead of `else if`");
    return add(p, node, jlt_parse_block(p));
}

/* iteration = target ("in" | "=" | "∈") range; adds both to `loop` */
void jlt_parse_iteration(parser *p, jlt_node *loop) {
    skip_newlines(p);
    jlt_node *target = nested(p, jlt_parse_range);
    if (!at(p, "in = ∈") && is_name(target, "outer"))
        jlt_runtime_refuse(p->rt, &target->place, "for outer");
    if (target->kind != JLT_NODE_NAME && target->kind != JLT_NODE_TUPLE &&
        target->kind != JLT_NODE_DECLARE)
        malformed(p, &target->place, "expected a loop variable");
    if (!at(p, "in = ∈"))
        expected(p, "`in` or `=`");
    take_operator(p);
    add(p, add(p, loop, target), nested(p, jlt_parse_range));
}

/* for = "for" iteration {"," iteration} block */
static jlt_node *for_loop(parser *p) {
    jlt_node *node = make(p, JLT_NODE_FOR, advance(p).place);
    do
        jlt_parse_iteration(p, node);
    while (accept(p, ","));
    check_nesting(p, p->depth + (unsigned)node->children.count / 2, &node->place);
    add(p, node, jlt_parse_block(p));
    node->end = p->token.place;
    return node;
}

void jlt_parse_end(parser *p, const jlt_token *keyword) {
    if (p->token.kind == JLT_TOKEN_END)
        jlt_runtime_raise(p->rt, &keyword->place, "ParseError: this `%s` has no `end`",
                          keyword->text);
    expect(p, "end");
}

/* compound = (if | for | "while" conditional block | "begin" block | function | type) "end" */
jlt_node *jlt_parse_compound(parser *p) {
    context outer = enter(p, (context){0});
    jlt_token keyword = p->token;
    jlt_node *node;
    if (at(p, "if")) {
        node = if_chain(p);
    } else if (at(p, "for")) {
        node = for_loop(p);
    } else if (accept(p, "while")) {
        node = add(p, make(p, JLT_NODE_WHILE, keyword.place), nested(p, jlt_parse_conditional));
        add(p, node, jlt_parse_block(p));
    } else if (accept(p, "begin")) {
        node = sequence(p, documented);
    } else if (accept(p, "function")) {
        node = jlt_parse_function(p, keyword.place);
    } else {
        node = jlt_parse_type(p, &keyword);
    }
    jlt_parse_end(p, &keyword);
    p->context = outer;
    return node;
}

/* `global a, b = 1, 2` declares each name, and then assigns. */
static jlt_node *declare_each(parser *p, const jlt_node *keyword, const jlt_node *names,
                              jlt_node *assignment) {
    jlt_node *block = make(p, JLT_NODE_BLOCK, keyword->place);
    for (size_t i = 0; i < names->children.count; i++) {
        jlt_node *each = jlt_node_child(names, i);
        if (each->kind != JLT_NODE_NAME && (assignment || each->kind != JLT_NODE_DECLARE))
            jlt_runtime_refuse(p->rt, &each->place,
                               "declaring several variables by more than their names");
        add(p, block, add(p, make(p, keyword->kind, keyword->place), each));
    }
    return assignment ? add(p, block, assignment) : block;
}

/* keyword = "break" | "continue" | "return" [statement] | ("global" | "local" | "const") statement
 */
jlt_node *jlt_parse_keyword(parser *p) {
    jlt_node_kind kind = at(p, "break")      ? JLT_NODE_BREAK
                         : at(p, "continue") ? JLT_NODE_CONTINUE
                         : at(p, "return")   ? JLT_NODE_RETURN
                         : at(p, "global")   ? JLT_NODE_GLOBAL
                         : at(p, "local")    ? JLT_NODE_LOCAL
                                             : JLT_NODE_CONST;
    jlt_node *node = make(p, kind, advance(p).place);
    if (kind == JLT_NODE_BREAK || kind == JLT_NODE_CONTINUE ||
        (kind == JLT_NODE_RETURN && (at_expression_end(p) || at(p, ":"))))
        return node;
    context outer = p->context;
    p->context.no_range = false;
    jlt_node *operand = jlt_parse_statement(p);
    p->context = outer;
    if (kind == JLT_NODE_CONST && operand->kind == JLT_NODE_CONST)
        return operand;
    bool assigns = operand->kind == JLT_NODE_ASSIGN;
    const jlt_node *target = assigns ? jlt_node_child(operand, 0) : operand;
    if (target->kind == JLT_NODE_TUPLE && (kind == JLT_NODE_GLOBAL || kind == JLT_NODE_LOCAL))
        return declare_each(p, node, target, assigns ? operand : NULL);
    if (kind == JLT_NODE_CONST && !assigns)
        jlt_runtime_refuse(p->rt, &node->place, "`const` on anything but an assignment");
    return add(p, node, operand);
}

/* import = "import" ("Base" ":" member {"," member} | "Base." member {"," "Base." member}) */
jlt_node *jlt_parse_import(parser *p) {
    jlt_node *block = make(p, JLT_NODE_BLOCK, advance(p).place);
    bool listed = false;
    do {
        skip_newlines(p);
        if (!listed && !accept(p, "Base"))
            jlt_runtime_refuse(p->rt, &block->place, "import from a module other than Base");
        if (!listed && !block->children.count && accept(p, ":"))
            listed = true;
        else if (!listed && !accept(p, "."))
            continue;
        skip_newlines(p);
        jlt_node *member = jlt_parse_base_member(p);
        add(p, block, add(p, base_call(p, "__import", member->place), member));
        refuse_at(p, ". :", "import from a module other than Base");
    } while (accept(p, ","));
    refuse_at(p, "as", "import with `as`");
    return block;
}

/* Only now is it known which f(x = 1) are the heads of definitions. */
static void refuse_keywords(jlt_runtime *rt, const jlt_node *node, const jlt_node *head) {
    head = node->kind == JLT_NODE_FUNCTION ? jlt_node_head(node) : head;
    for (size_t i = 0; i < node->children.count; i++) {
        const jlt_node *child = jlt_node_child(node, i);
        if (child->kind == JLT_NODE_OPTIONAL && node != head)
            jlt_runtime_refuse(rt, &child->place, "keyword arguments");
        refuse_keywords(rt, child, head);
    }
}

jlt_node *jlt_syntax_parse(jlt_runtime *rt, const jlt_source *source) {
    parser p = {.rt = rt, .lexer = jlt_lexer_start(rt, source)};
    advance(&p);
    jlt_node *node = sequence(&p, documented);
    if (p.token.kind != JLT_TOKEN_END)
        expected(&p, "a statement");
    refuse_keywords(rt, node, NULL);
    for (size_t i = 0; i < node->children.count; i++)
        if (jlt_node_child(node, i)->no_specialize)
            jlt_runtime_refuse(rt, &jlt_node_child(node, i)->place,
                               "@nospecialize outside a function");
    return node;
}
