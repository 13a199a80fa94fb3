/* Any bytes give a tree within the limit on height, or an error with a place in the source. */
#include "codegen/syntax/syntax.h"
#include "fuzz/fuzz.h"

#include <string.h>

static void check_tree(const jlt_node *node, size_t size) {
    bool named = node->kind == JLT_NODE_NAME || node->kind == JLT_NODE_BASE ||
                 node->kind == JLT_NODE_END || node->kind == JLT_NODE_FIELD ||
                 node->kind == JLT_NODE_CCALL;
    if (named != (node->name != NULL) || node->height > JLT_MAX_NESTING ||
        node->place.offset > size)
        abort();
    for (size_t i = 0; i < node->children.count; i++) {
        if (jlt_node_child(node, i)->height >= node->height)
            abort();
        check_tree(jlt_node_child(node, i), size);
    }
}

/* The collector finds its roots on the real stack, so AddressSanitizer must not move `rt`. */
__attribute__((no_sanitize("address"))) int LLVMFuzzerTestOneInput(const uint8_t *data,
                                                                   size_t size) {
    char *text = calloc(size + 1, 1);
    if (!text)
        abort();
    jlt_source source = {"input", memcpy(text, data, size), size, "input"};
    jmp_buf handler;
    jlt_runtime rt = {.handler = &handler};
    jlt_runtime_init(&rt, stdout);
    if (!setjmp(handler))
        check_tree(jlt_syntax_parse(&rt, &source), size);
    else if (!rt.error_place || rt.error_place->offset > size)
        abort();
    free(text);
    return 0;
}
