/* Atoms, and the calls, indexes and fields that follow them. */
#include "codegen/syntax/parser.h"

/* member = name | operator | ":" member | "(" member ")" */
jlt_node *jlt_parse_base_member(parser *p) {
    accept(p, ":");
    bool parenthesised = accept(p, "(");
    if (p->token.kind != JLT_TOKEN_NAME && !at(p, OPERATORS))
        expected(p, "a name");
    jlt_token member = advance(p);
    /* Such names are the prelude's own. */
    if (strncmp(member.text, "__", 2) == 0)
        jlt_runtime_refuse(p->rt, &member.place, "Base.%s", member.text);
    if (parenthesised)
        expect(p, ")");
    return base_name(p, member.text, member.place);
}

/* field = "." name | "." member, after Base */
static jlt_node *field(parser *p, jlt_node *object) {
    jlt_token dot = advance(p);
    bool in_base = is_name(object, "Base"), is_word = p->token.kind == JLT_TOKEN_NAME;
    if (p->token.kind == JLT_TOKEN_MACRO && in_base)
        return jlt_parse_macro(p);
    if (!in_base)
        refuse_at(p, ":", "symbols");
    if (!is_word && !at(p, ":") && p->token.kind == JLT_TOKEN_SYMBOL)
        jlt_runtime_refuse(p->rt, &dot.place, "broadcasting");
    if (dot.space_before || dot.space_after)
        malformed(p, &dot.place, "whitespace is not allowed here");
    if (in_base)
        return base_name(p, jlt_parse_base_member(p)->name, object->place);
    if (!is_word)
        expected(p, "the name of a field");
    jlt_node *node = add(p, make(p, JLT_NODE_FIELD, object->place), object);
    node->name = advance(p).text;
    return node;
}

/* c_name = ":" name | string */
static const char *c_name(parser *p) {
    jlt_place place = peek(p)->place;
    if (accept(p, ":") && p->token.kind == JLT_TOKEN_NAME && !p->token.space_before)
        return advance(p).text;
    jlt_node *text = p->token.kind == JLT_TOKEN_STRING ? jlt_parse_string(p) : NULL;
    if (!text || text->kind != JLT_NODE_LITERAL)
        jlt_runtime_refuse(p->rt, &place, "a ccall whose target is not written out");
    return ((const jlt_string *)text->value.pointer)->bytes;
}

/* ccall = "ccall(" (c_name | "(" c_name ["," c_name] ")") "," items ")" */
static jlt_node *ccall(parser *p, jlt_place place) {
    jlt_node *node = make(p, JLT_NODE_CCALL, place);
    context outer = enter(p, (context){.skip_newlines = true});
    advance(p);
    bool parenthesised = accept(p, "(");
    node->name = c_name(p);
    if (parenthesised && accept(p, ",")) {
        jlt_token library = {.kind = JLT_TOKEN_NAME, .place = peek(p)->place};
        library.text = c_name(p);
        if (!*library.text || strchr(library.text, ' ') ||
            !is_one_of(&library, "libc.so.6 libm.so.6 libjl_timing"))
            jlt_runtime_refuse(
                p->rt, &library.place,
                "ccall into a library not named libc.so.6, libm.so.6 or libjl_timing");
        node->library = library.text;
    }
    if (parenthesised)
        expect(p, ")");
    if (!at(p, ","))
        expected(p, "`,`");
    p->context = outer;
    jlt_parse_list(p, node, ")");
    if (node->children.count < 2 || jlt_node_child(node, 1)->kind != JLT_NODE_TUPLE)
        malformed(p, &place, "ccall needs a result type and a tuple of argument types");
    const jlt_node *types = jlt_node_child(node, 1);
    for (size_t i = 0; i < types->children.count; i++)
        if (jlt_node_child(types, i)->kind == JLT_NODE_SPLAT)
            jlt_runtime_refuse(p->rt, &types->place, "ccall of a variadic function");
    if (types->children.count != node->children.count - 2)
        malformed(p, &place, "ccall needs one type for each argument");
    return node;
}

static jlt_node *word(parser *p) {
    parser ahead = *p;
    jlt_token token = advance(&ahead);
    if ((is_one_of(&token, "abstract") && is_one_of(&ahead.token, "type")) ||
        (is_one_of(&token, "mutable") && is_one_of(&ahead.token, "struct")))
        return jlt_parse_compound(p);
    *p = ahead;
    if (is_one_of(&token, "primitive") && is_one_of(&p->token, "type"))
        jlt_runtime_refuse(p->rt, &token.place, "primitive type definitions");
    if (is_one_of(&token, "ccall") && at_attached(p, "("))
        return ccall(p, token.place);
    return name(p, token.text, token.place);
}

static jlt_node *operator_name(parser *p) {
    jlt_token token = advance(p);
    bool is_value = at_expression_end(p) || at(p, "= == === != !== && || ?");
    if (is_one_of(&token, ":") && !is_value && !token.space_after)
        jlt_runtime_refuse(p->rt, &token.place, "symbols and quoted code");
    if (!is_value && !at_attached(p, "("))
        jlt_runtime_raise(p->rt, &token.place, "ParseError: `%s` is not a unary operator",
                          token.text);
    return name(p, token.text, token.place);
}

/* atom = literal | name | operator | square | parentheses | compound | keyword | import | macro */
jlt_node *jlt_parse_atom(parser *p) {
    jlt_place place = peek(p)->place;
    switch (p->token.kind) {
    case JLT_TOKEN_NUMBER:
        advance(p);
        return literal(p, jlt_number_value(p->rt, &p->previous, false), place);
    case JLT_TOKEN_STRING:
        return jlt_parse_string(p);
    case JLT_TOKEN_MACRO:
        return jlt_parse_macro(p);
    case JLT_TOKEN_NAME:
        return word(p);
    default:
        break;
    }
    if (accept(p, "true false"))
        return literal(p, jlt_value_bool(p->rt, *p->previous.text == 't'), place);
    if (at(p, "("))
        return jlt_parse_parentheses(p);
    if (at(p, "["))
        return jlt_parse_square(p, NULL);
    if (p->context.in_index && accept(p, "begin end"))
        return JLT_NEW(p->rt, jlt_node, .kind = JLT_NODE_END, .place = place,
                       .name = p->previous.text);
    if (at(p, "if for while function begin struct"))
        return jlt_parse_compound(p);
    if (at(p, "break continue return global local const"))
        return jlt_parse_keyword(p);
    if (at(p, "import"))
        return jlt_parse_import(p);
    refuse_at(p, ".", "broadcasting");
    refuse_at(p, "{", "braces without a type before them");
    if (!at(p, OPERATORS))
        expected(p, "an expression");
    return operator_name(p);
}

/* suffixes = {"(" list [do] | square | "{" list | field} */
jlt_node *jlt_parse_suffixes(parser *p, jlt_node *node) {
    for (;;) {
        /* 2(x) and (2)(x) are products. */
        bool is_number = node->kind == JLT_NODE_LITERAL && !is_string(node);
        if (at_attached(p, "(") && !is_number) {
            node = jlt_parse_list(p, add(p, make(p, JLT_NODE_CALL, node->place), node), ")");
            node = at(p, "do") ? jlt_parse_do(p, node) : node;
        } else if (at_attached(p, "[")) {
            node = jlt_parse_square(p, node);
        } else if (at_attached(p, "{")) {
            node = jlt_parse_list(p, add(p, make(p, JLT_NODE_CURLY, node->place), node), "}");
        } else if (at(p, ".")) {
            node = field(p, node);
        } else if (at(p, "( [ {") && !is_number && !p->context.space_separates) {
            malformed(p, &p->token.place, "whitespace is not allowed here");
        } else {
            return node;
        }
    }
}

/* primary = atom suffixes */
jlt_node *jlt_parse_primary(parser *p) {
    return jlt_parse_suffixes(p, jlt_parse_atom(p));
}
