/* Optional arguments. As in Julia, f(x, y = 2) is f(x, y), and an f(x) that calls f(x, 2). */
#include "codegen/compiler.h"

static jlt_node *copy(jlt_runtime *rt, const jlt_node *node) {
    jlt_node *twin = jlt_heap_copy(rt, node, sizeof *node);
    twin->children = (typeof(twin->children)){0};
    for (size_t i = 0; i < node->children.count; i++)
        JLT_PUSH(rt, twin->children, jlt_node_child(node, i));
    return twin;
}

static bool is_optional(const jlt_node *parameter) {
    return parameter->kind == JLT_NODE_OPTIONAL;
}

static jlt_node *without_default(jlt_node *parameter) {
    return is_optional(parameter) ? jlt_node_child(parameter, 0) : parameter;
}

/* The name of x or x::T, or NULL. */
static jlt_node *name_of(jlt_node *parameter) {
    if (parameter->kind == JLT_NODE_DECLARE && parameter->children.count == 2)
        parameter = jlt_node_child(parameter, 1);
    bool is_named = parameter->kind == JLT_NODE_NAME && !jlt_name_is_placeholder(parameter->name);
    return is_named ? parameter : NULL;
}

static bool is_unnamed(jlt_node *parameter) {
    return without_default(parameter)->kind == JLT_NODE_NAME &&
           !name_of(without_default(parameter));
}

/* Adds the parameter to `head` and passes it on in `call`, by a name of our own if it has none. */
static void forward(jlt_runtime *rt, jlt_node *head, jlt_node *call, jlt_node *parameter) {
    jlt_node *name = name_of(parameter);
    if (!name) {
        name = JLT_NEW(rt, jlt_node, .kind = JLT_NODE_NAME, .place = parameter->place,
                       .name = jlt_heap_format(rt, "argument#%zu", head->children.count));
        jlt_node *type = parameter->kind == JLT_NODE_DECLARE ? jlt_node_child(parameter, 0) : NULL;
        parameter =
            type ? JLT_NEW(rt, jlt_node, .kind = JLT_NODE_DECLARE, .place = name->place) : name;
        for (size_t i = 0; type && i < 2; i++)
            JLT_PUSH(rt, parameter->children, i ? name : type);
    }
    JLT_PUSH(rt, head->children, parameter);
    JLT_PUSH(rt, call->children, name);
}

/* Julia's test of whether the defaults from `first` on need the arguments that are left out. */
static bool need_each_other(const jlt_node *full, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        for (size_t k = first; k < end; k++)
            if (jlt_nodes_share_a_name(jlt_node_child(jlt_node_child(full, i), 0),
                                       jlt_node_child(jlt_node_child(full, k), 1)))
                return true;
    return false;
}

static jlt_node *with_head(jlt_runtime *rt, const jlt_node *node, jlt_node *head,
                           bool keeps_result) {
    if (node->kind == JLT_NODE_CALL || (node->kind == JLT_NODE_DECLARE && !keeps_result))
        return head;
    jlt_node *twin = copy(rt, node);
    size_t inner = node->kind == JLT_NODE_DECLARE;
    twin->children.items[inner] = with_head(rt, jlt_node_child(node, inner), head, keeps_result);
    return twin;
}

/* The method that takes the first `given` children of `full`. The defaults end at `end`. */
static jlt_node *shortened(jlt_runtime *rt, const jlt_node *definition, const jlt_node *full,
                           size_t given, size_t end) {
    jlt_node *head = JLT_NEW(rt, jlt_node, .kind = JLT_NODE_CALL, .place = full->place);
    jlt_node *call = copy(rt, head), *callee = jlt_node_child(full, 0);
    if (callee->kind == JLT_NODE_DECLARE) {
        forward(rt, head, call, callee);
    } else {
        JLT_PUSH(rt, head->children, callee);
        JLT_PUSH(
            rt, call->children,
            JLT_NEW(rt, jlt_node, .kind = JLT_NODE_NAME, .place = callee->place, .name = "self#"));
    }
    for (size_t i = 1; i < given; i++)
        forward(rt, head, call, without_default(jlt_node_child(full, i)));
    end = need_each_other(full, given, end) ? given + 1 : end;
    for (size_t i = given; i < end; i++)
        JLT_PUSH(rt, call->children, jlt_node_child(jlt_node_child(full, i), 1));
    jlt_node *method = with_head(rt, definition, head, false);
    method->children.items[1] = call;
    method->self = jlt_node_child(call, 0);
    return method;
}

jlt_node_list jlt_optional_expand(jlt_runtime *rt, const jlt_node *definition) {
    jlt_node_list methods = {0};
    const jlt_node *full = jlt_node_head(definition);
    jlt_node *plain = copy(rt, full);
    size_t first = 0, end = 0;
    for (size_t i = 0; i < full->children.count; i++) {
        jlt_node *parameter = jlt_node_child(full, i);
        if (first && !is_optional(parameter) && parameter->kind != JLT_NODE_SPLAT)
            jlt_runtime_raise(rt, &parameter->place,
                              "syntax: optional positional arguments must occur at end");
        if (first && is_optional(parameter) && is_unnamed(jlt_node_child(full, i - 1)))
            jlt_runtime_refuse(rt, &parameter->place, "an optional argument after an optional `_`");
        first = first || !is_optional(parameter) ? first : i;
        end = is_optional(parameter) ? i + 1 : end;
        plain->children.items[i] = without_default(parameter);
    }
    JLT_PUSH(rt, methods, end ? with_head(rt, definition, plain, true) : definition);
    for (size_t given = first; given < end; given++)
        JLT_PUSH(rt, methods, shortened(rt, definition, full, given, end));
    return methods;
}
