/* The macros of the subset, each expanded as it is read. */
#include "codegen/syntax/parser.h"

typedef struct invocation {
    jlt_token macro;
    jlt_node *arguments; /* a BLOCK */
    const char *text;    /* of the first argument */
} invocation;

static void argument(parser *p, invocation *call, jlt_node *(*rule)(parser *)) {
    uint32_t start = peek(p)->place.offset;
    add(p, call->arguments, rule(p));
    if (!call->text)
        call->text = jlt_heap_format(p->rt, "%.*s", (int)(p->taken - start),
                                     p->token.place.source->text + start);
}

/* arguments = "(" [expression {"," expression}] ")" | {statement} */
static void arguments(parser *p, invocation *call) {
    context outer = p->context;
    if (is_one_of(&p->token, "(") && !p->token.space_before) {
        enter(p, (context){.skip_newlines = true});
        do {
            advance(p);
            if (!at(p, ")"))
                argument(p, call, jlt_parse_expression);
        } while (at(p, ","));
        expect(p, ")");
    } else {
        p->context.skip_newlines = false;
        p->context.space_separates = true;
        while (!at_expression_end(p) && !(call->text && at(p, "for")))
            argument(p, call, jlt_parse_statement);
    }
    p->context = outer;
}

static jlt_node *first_of(parser *p, const invocation *call, size_t most) {
    size_t count = call->arguments->children.count;
    if (!count || count > most)
        jlt_runtime_refuse(p->rt, &call->macro.place, "%s with %zu arguments", call->macro.text,
                           count);
    return jlt_node_child(call->arguments, 0);
}

static jlt_node *expand_assert(parser *p, const invocation *call) {
    jlt_place place = call->macro.place;
    jlt_node *node =
        pair(p, JLT_NODE_IF, place, first_of(p, call, 2), make(p, JLT_NODE_BLOCK, place));
    jlt_node *text = call->arguments->children.count == 2 || !call->text
                         ? jlt_node_child(call->arguments, 1)
                         : string_literal(p, call->text, strlen(call->text), place);
    return add(p, node, add(p, base_call(p, "__assertion_failed", place), text));
}

static jlt_node *expand_timer(parser *p, const invocation *call) {
    jlt_place place = call->macro.place;
    jlt_node *node = base_call(p, jlt_heap_format(p->rt, "__%s", call->macro.text + 1), place);
    return add(p, add(p, node, base_call(p, "__counters", place)), first_of(p, call, 1));
}

/* Bare, it marks a `nothing` for the function around it to find. On a call it is only advice. */
static jlt_node *expand_inlining(parser *p, const invocation *call) {
    jlt_node *node = call->text ? first_of(p, call, 1) : nothing(p, call->macro.place);
    if (!call->text || node->kind != JLT_NODE_LITERAL)
        node->inlining =
            strcmp(call->macro.text, "@inline") == 0 ? JLT_INLINE_ALWAYS : JLT_INLINE_NEVER;
    return node;
}

/* What is marked is a parameter, or a statement for the function around it to find. */
static jlt_node *expand_nospecialize(parser *p, const invocation *call) {
    jlt_node *node = call->arguments->children.count == 1 ? first_of(p, call, 1) : call->arguments;
    node->no_specialize = true;
    return node;
}

/* macro = "@" name arguments */
jlt_node *jlt_parse_macro(parser *p) {
    static const struct {
        const char *name;
        jlt_node *(*expand)(parser *, const invocation *);
    } macros[] = {
        {"@assert", expand_assert},     {"@elapsed", expand_timer},
        {"@time", expand_timer},        {"@inline", expand_inlining},
        {"@noinline", expand_inlining}, {"@nospecialize", expand_nospecialize},
    };
    invocation call = {.macro = p->token, .arguments = make(p, JLT_NODE_BLOCK, p->token.place)};
    for (size_t i = 0; i < sizeof macros / sizeof *macros; i++) {
        if (strcmp(call.macro.text, macros[i].name) == 0) {
            advance(p);
            arguments(p, &call);
            return macros[i].expand(p, &call);
        }
    }
    jlt_runtime_refuse(p->rt, &call.macro.place, "the macro %s", call.macro.text);
}
