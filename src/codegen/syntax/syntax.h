/* Source text to a syntax tree. Errors are raised through the runtime, with their place. */
#ifndef JLT_CODEGEN_SYNTAX_H
#define JLT_CODEGEN_SYNTAX_H

#include "runtime/value.h"

#include <ctype.h>

/* How deeply expressions and blocks may nest. A chain such as a - b - c nests once per operator. */
#define JLT_MAX_NESTING 1000
#define JLT_MAX_SOURCE_BYTES ((size_t)64 << 20)

/* Each kind is followed by its children. */
typedef enum jlt_node_kind {
    JLT_NODE_LITERAL,
    JLT_NODE_NAME,
    JLT_NODE_CALL,    /* callee, arguments; operators too */
    JLT_NODE_INDEX,   /* collection, indexes */
    JLT_NODE_CURLY,   /* type, parameters */
    JLT_NODE_VECTOR,  /* elements */
    JLT_NODE_DECLARE, /* type, and the declared thing if there is one: x::T or ::T */
    JLT_NODE_WHERE,   /* signature, variables */
    JLT_NODE_ASSIGN,  /* target, value */
    JLT_NODE_UPDATE,  /* target, value, operator */
    JLT_NODE_AND,     /* left, right */
    JLT_NODE_OR,      /* left, right */
    JLT_NODE_IF,      /* condition, then, and perhaps else; ?: too */
    JLT_NODE_BLOCK,   /* statements */
    JLT_NODE_WHILE,   /* condition, body */
    JLT_NODE_FOR,     /* a name and a collection for each level, then the body */
    JLT_NODE_BREAK,
    JLT_NODE_CONTINUE,
    JLT_NODE_RETURN,   /* perhaps a value */
    JLT_NODE_GLOBAL,   /* a name or an assignment to one */
    JLT_NODE_LOCAL,    /* the same */
    JLT_NODE_CONST,    /* an assignment */
    JLT_NODE_FUNCTION, /* signature, body */
} jlt_node_kind;

typedef enum jlt_inlining { JLT_INLINE_AUTO, JLT_INLINE_ALWAYS, JLT_INLINE_NEVER } jlt_inlining;

typedef struct jlt_node {
    jlt_node_kind kind;
    jlt_place place;
    unsigned height;
    bool parenthesised;
    jlt_inlining inlining; /* of a function */
    const char *name;
    jlt_value value; /* of a literal */
    JLT_LIST(struct jlt_node *) children;
} jlt_node;

/* A block of the file's statements. */
jlt_node *jlt_syntax_parse(jlt_runtime *rt, const jlt_source *source);

static inline bool jlt_name_is_operator(const char *name) {
    return !isalpha((unsigned char)*name) && *name != '_';
}

static inline jlt_node *jlt_node_child(const jlt_node *node, size_t index) {
    return node->children.items[index];
}

#endif
