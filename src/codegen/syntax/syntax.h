/* Source text to a syntax tree. Errors are raised through the runtime, with their place. */
#ifndef JLT_CODEGEN_SYNTAX_H
#define JLT_CODEGEN_SYNTAX_H

#include "runtime/value.h"

#include <ctype.h>

/* How deeply expressions and blocks may nest. A chain such as a - b - c nests once per operator. */
#define JLT_MAX_NESTING 1000
#define JLT_MAX_SOURCE_BYTES ((size_t)64 << 20)

/*
 * Each kind is followed by its children. Sugar becomes a CALL of a BASE name:
 *
 *     "$x"  "a$x"            string(x)  __string("a", x)
 *     [a; b]  T[a; b]        __column(T or nothing, a, b)
 *     [a b; c d]  T[a b]     __matrix(T or nothing, columns, a, b, c, d)
 *     [a b; c]               __ragged(T or nothing, [2, 1], Any[a, b, c])
 *     [f for x in v if c]    __comprehension(T or nothing, x -> f, v, x -> c or nothing)
 *     [f for x in v for ...] the same, with x -> __each(...) of the same form
 *     @assert c [text]       if c; else __assertion_failed(text, or c's source) end
 *     @elapsed e  @time e    __elapsed(__counters(), e)  __time(__counters(), e)
 *     f(a) do x ... end      f(x -> ..., a)
 */
typedef enum jlt_node_kind {
    JLT_NODE_LITERAL,
    JLT_NODE_NAME,     /* operators too; a lone : is the name ":" */
    JLT_NODE_BASE,     /* Base.name, which no variable can shadow */
    JLT_NODE_END,      /* `end` or `begin` in an index, as its name says */
    JLT_NODE_CALL,     /* callee, arguments; operators too, and a:b:c is ":" with three */
    JLT_NODE_CCALL,    /* result type, a TUPLE of types, arguments; `name` is the C function */
    JLT_NODE_COMPARE,  /* a < b <= c: operands with their operators between them */
    JLT_NODE_INDEX,    /* collection, indexes */
    JLT_NODE_FIELD,    /* object; `name` is the field */
    JLT_NODE_CURLY,    /* type, parameters */
    JLT_NODE_BOUND,    /* <:T as a type's parameter: T */
    JLT_NODE_VECTOR,   /* elements */
    JLT_NODE_TUPLE,    /* elements */
    JLT_NODE_SPLAT,    /* x...; in a signature, x::T... holds the DECLARE */
    JLT_NODE_OPTIONAL, /* in a signature: parameter, default */
    JLT_NODE_DECLARE,  /* type, and the declared thing if there is one: x::T or ::T */
    JLT_NODE_WHERE,    /* signature or type; variables, outermost first: NAME, or CALL of <: */
    JLT_NODE_ASSIGN,   /* target, value */
    JLT_NODE_UPDATE,   /* target, value, operator */
    JLT_NODE_AND,      /* left, right */
    JLT_NODE_OR,       /* left, right */
    JLT_NODE_IF,       /* condition, then, and perhaps else; ?: too */
    JLT_NODE_BLOCK,    /* statements */
    JLT_NODE_WHILE,    /* condition, body */
    JLT_NODE_FOR,      /* a target and a collection for each level, then the body */
    JLT_NODE_BREAK,
    JLT_NODE_CONTINUE,
    JLT_NODE_RETURN,   /* perhaps a value */
    JLT_NODE_GLOBAL,   /* a name or an assignment to one; `global a, b` is a BLOCK of two */
    JLT_NODE_LOCAL,    /* the same, where a name may be a DECLARE */
    JLT_NODE_CONST,    /* an assignment */
    JLT_NODE_FUNCTION, /* signature, body; `function f end` has only the NAME */
    JLT_NODE_LAMBDA,   /* a TUPLE of parameters, body */
    JLT_NODE_ABSTRACT, /* head: NAME, CURLY of variables, or CALL of <: with one and the supertype
                        */
    JLT_NODE_STRUCT,   /* head, then fields (NAME or DECLARE) and constructors (FUNCTION) */
} jlt_node_kind;

typedef enum jlt_inlining { JLT_INLINE_AUTO, JLT_INLINE_ALWAYS, JLT_INLINE_NEVER } jlt_inlining;

typedef struct jlt_node {
    jlt_node_kind kind;
    jlt_place place;
    jlt_place end; /* of a FOR: as in Julia, the step to the next item belongs to its `end` */
    unsigned height;
    bool parenthesised;
    bool is_defined;                /* of a NAME: it is the f of f(x) = ..., and no use of f */
    bool is_mutable;                /* of a struct */
    bool no_specialize;             /* of a parameter, however @nospecialize was written */
    const struct jlt_type *closure; /* of a LAMBDA or a local FUNCTION, once lowering has made it */
    const struct jlt_node *next_method; /* of a local FUNCTION, likewise */
    const struct jlt_node *self; /* of a FUNCTION that fills in defaults: its NAME for itself */
    jlt_inlining inlining;       /* of a function */
    const char *name;
    const char *library; /* of a CCALL, if it names one */
    jlt_value value;     /* of a literal */
    JLT_LIST(struct jlt_node *) children;
} jlt_node;

typedef JLT_LIST(const jlt_node *) jlt_node_list;

/* A block of the file's statements. */
jlt_node *jlt_syntax_parse(jlt_runtime *rt, const jlt_source *source);

/* The CALL or the TUPLE that holds the parameters of a FUNCTION or a LAMBDA. */
const jlt_node *jlt_node_head(const jlt_node *definition);

bool jlt_nodes_share_a_name(const jlt_node *a, const jlt_node *b);

bool jlt_name_is_operator(const char *name);

/* Operators that Base leaves for programs to define. */
#define JLT_FREE_PRODUCTS "⋅ × ⊗ ⊙ ⊘ ∧"
#define JLT_FREE_SUMS "⊕ ⊖ ± ∓ ∨"
static inline bool jlt_operator_is_free(const char *name) {
    return strstr(JLT_FREE_PRODUCTS JLT_FREE_SUMS, name) != NULL;
}

/* A name of underscores, which can only be assigned. */
static inline bool jlt_name_is_placeholder(const char *name) {
    return name[strspn(name, "_")] == '\0';
}

static inline jlt_node *jlt_node_child(const jlt_node *node, size_t index) {
    return node->children.items[index];
}

#endif
