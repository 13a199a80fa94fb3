/* Method tables: definition, dispatch and invalidation. */
#include "codegen/code.h"

jlt_function *jlt_function_of(const jlt_compiler *c, const jlt_type *callee) {
    const jlt_type *denoted = jlt_type_denoted(c->rt, callee);
    const jlt_family *family = (denoted ? denoted : callee)->family;
    return family && (denoted || family->function_name) ? family->function : NULL;
}

/* ---- Dispatch ------------------------------------------------------------------------------ */

static bool applies(const jlt_compiler *c, const jlt_method *method, const jlt_type *signature) {
    return jlt_type_is_sub(c->rt, signature, method->signature);
}

/* The prelude writes `= __absent` for a call that is known to be a MethodError in Julia too. */
static bool is_absent(const jlt_compiler *c, const jlt_method *method) {
    return method->module == &c->base && method->body->kind == JLT_NODE_NAME &&
           strcmp(method->body->name, "__absent") == 0;
}

/* The most specific method that applies. If there is a tie, *rival is one that it does not beat. */
static const jlt_method *most_specific(const jlt_compiler *c, const jlt_type *signature,
                                       const jlt_method **rival) {
    const jlt_function *function = jlt_function_of(c, signature->params[0]);
    const jlt_method *best = NULL;
    *rival = NULL;
    for (size_t i = 0; function && i < function->methods.count; i++) {
        const jlt_method *method = function->methods.items[i];
        if (applies(c, method, signature) && (!best || applies(c, best, method->signature)))
            best = method;
    }
    for (size_t i = 0; best && i < function->methods.count; i++) {
        const jlt_method *method = function->methods.items[i];
        if (applies(c, method, signature) && !applies(c, method, best->signature))
            *rival = method;
    }
    return best;
}

static const jlt_method *dispatch(const jlt_compiler *c, const jlt_type *signature) {
    const jlt_method *rival, *best = most_specific(c, signature, &rival);
    return best && !rival && !is_absent(c, best) ? best : NULL;
}

jlt_instance *jlt_instance_find(jlt_compiler *c, const jlt_type *signature) {
    jlt_runtime *rt = c->rt;
    jlt_instance *instance;
    HASH_FIND_PTR(c->instances, &signature, instance);
    if (instance)
        return instance;
    instance =
        JLT_NEW(rt, jlt_instance, .target.signature = signature, .method = dispatch(c, signature));
    HASH_ADD_PTR(c->instances, target.signature, instance);
    jlt_function *function = jlt_function_of(c, signature->params[0]);
    if (function)
        JLT_PUSH(rt, function->instances, instance);
    if (function && function->builtin)
        instance->target.entry = function->builtin->entry;
    return instance;
}

/* Julia has further rules for ordering types of which neither is a subtype of the other. */
static bool ordered_by_subtyping(const jlt_runtime *rt, const jlt_type *a, const jlt_type *b) {
    for (size_t i = 0; i < a->count; i++)
        if (!jlt_type_is_sub(rt, a->params[i], b->params[i]) &&
            !jlt_type_is_sub(rt, b->params[i], a->params[i]))
            return false;
    return true;
}

void jlt_instance_reject(jlt_compiler *c, const jlt_instance *instance) {
    jlt_runtime *rt = c->rt;
    const jlt_type *signature = instance->target.signature, *callee = signature->params[0];
    const jlt_type *denoted = jlt_type_denoted(rt, callee);
    const jlt_function *function = jlt_function_of(c, callee);
    if (!function && !denoted)
        jlt_runtime_raise(rt, NULL, "MethodError: objects of type %s are not callable",
                          callee->name);
    const char *call =
        jlt_heap_format(rt, "%s(%s)", denoted ? denoted->name : function->name,
                        jlt_type_list(rt, signature->params + 1, signature->count - 1, "::"));
    const jlt_method *rival, *best = most_specific(c, signature, &rival);
    if (!function || (function->module == &c->base && (!best || rival)))
        jlt_runtime_refuse(rt, NULL, "the method Base.%s", call);
    if (!rival)
        jlt_runtime_raise(rt, NULL, "MethodError: no method matching %s", call);
    if (!ordered_by_subtyping(rt, best->signature, rival->signature))
        jlt_runtime_refuse(rt, NULL,
                           "choosing between the overlapping methods of lines %u and %u for %s",
                           best->place.line, rival->place.line, call);
    jlt_runtime_raise(rt, NULL,
                      "MethodError: %s is ambiguous between the methods of lines %u and %u", call,
                      best->place.line, rival->place.line);
}

jlt_subject jlt_instance_subject(jlt_compiler *c, jlt_instance *instance) {
    if (instance->subject || !jlt_is_active())
        return instance->subject;
    jlt_runtime *rt = c->rt;
    const jlt_method *method = instance->method;
    const jlt_type *signature = instance->target.signature;
    const char *family = jlt_heap_format(rt, "%s.%s", method->module->name, method->name);
    const char *name =
        method->is_toplevel
            ? jlt_heap_format(rt, "%s at line %u", family, method->place.line)
            : jlt_heap_format(rt, "%s(%s)", family,
                              jlt_type_list(rt, signature->params + 1, signature->count - 1, ""));
    instance->subject =
        jlt_subject_intern(name, family, method->place.source->path, (int)method->place.line);
    return instance->subject;
}

/* ---- Definition ---------------------------------------------------------------------------- */

/* Methods are defined only at the top level, so none of the code that this drops is running. */
static void invalidate(jlt_compiler *c, jlt_instance *root, const jlt_method *definition) {
    jlt_instance_list stale = {0};
    JLT_PUSH(c->rt, stale, root);
    for (size_t i = 0; i < stale.count; i++) {
        jlt_instance *old = stale.items[i];
        for (size_t j = 0; j < old->callers.count; j++)
            JLT_PUSH(c->rt, stale, old->callers.items[j]);
        *old = (jlt_instance){.target.signature = old->target.signature,
                              .method = old->method,
                              .invalidated_by = old->native ? definition : old->invalidated_by,
                              .hh = old->hh};
    }
}

static void add_method(jlt_compiler *c, jlt_function *function, jlt_method *method) {
    size_t i = 0;
    while (i < function->methods.count &&
           function->methods.items[i]->signature != method->signature)
        i++;
    if (i == function->methods.count)
        JLT_PUSH(c->rt, function->methods, method);
    else
        function->methods.items[i] = method;

    for (i = 0; i < function->instances.count; i++) {
        jlt_instance *instance = function->instances.items[i];
        if (!applies(c, method, instance->target.signature))
            continue;
        const jlt_method *chosen = dispatch(c, instance->target.signature);
        if (chosen != instance->method) {
            instance->method = chosen;
            invalidate(c, instance, method);
        }
    }
}

/* where {T, S <: Bound} */
static void read_vars(jlt_compiler *c, jlt_method *method, const jlt_node *where) {
    if (method->module != &c->base || where->children.count > JLT_MAX_TYPE_VARS)
        jlt_runtime_refuse(c->rt, &where->place, "where");
    for (size_t i = 1; i < where->children.count; i++) {
        const jlt_node *var = jlt_node_child(where, i);
        const jlt_type *bound = c->rt->types.any;
        if (var->kind == JLT_NODE_CALL) {
            bound = jlt_code_lower_type(c, method, jlt_node_child(var, 2));
            var = jlt_node_child(var, 1);
        }
        JLT_PUSH(c->rt, method->vars, jlt_type_var(c->rt, var->name, i - 1, bound));
    }
}

/* x, x::T or ::T. Returns the type. */
static const jlt_type *read_parameter(jlt_compiler *c, jlt_method *method, const jlt_node *node) {
    const jlt_type *type = c->rt->types.any;
    if (node->kind == JLT_NODE_DECLARE) {
        type = jlt_code_lower_type(c, method, jlt_node_child(node, 0));
        node = node->children.count == 2 ? jlt_node_child(node, 1) : NULL;
    }
    if (type == c->rt->types.bottom)
        jlt_runtime_refuse(c->rt, &method->place, "an argument of type Union{}");
    if (node && node->kind != JLT_NODE_NAME)
        jlt_runtime_raise(c->rt, &node->place,
                          "syntax: this is not a valid function argument name");
    JLT_PUSH(c->rt, method->parameters, node);
    return type;
}

void jlt_method_define(jlt_compiler *c, jlt_module *module, const jlt_node *definition) {
    jlt_runtime *rt = c->rt;
    jlt_method *method =
        JLT_NEW(rt, jlt_method, .module = module, .place = definition->place,
                .body = jlt_node_child(definition, 1), .inlining = definition->inlining);
    const jlt_node *head = jlt_node_child(definition, 0);
    if (head->kind == JLT_NODE_WHERE) {
        read_vars(c, method, head);
        head = jlt_node_child(head, 0);
    }
    if (head->kind == JLT_NODE_DECLARE && head->children.count == 2) {
        method->result_type = jlt_node_child(head, 0);
        head = jlt_node_child(head, 1);
    }
    if (head->kind != JLT_NODE_CALL || jlt_node_child(head, 0)->kind != JLT_NODE_NAME)
        jlt_runtime_refuse(rt, &head->place, "a function definition that is not name(arguments)");
    method->name = jlt_node_child(head, 0)->name;

    jlt_type_vector types = {0};
    JLT_PUSH(rt, types, jlt_global_function(c, module, method->name, &head->place).type);
    JLT_PUSH(rt, method->parameters, NULL);
    for (size_t i = 1; i < head->children.count; i++)
        JLT_PUSH(rt, types, read_parameter(c, method, jlt_node_child(head, i)));
    method->signature = jlt_type_apply(rt, rt->types.tuple->family, types.items, types.count);

    /* Julia reports a malformed body even if the method is never called. */
    if (module != &c->base)
        jlt_code_lower(c, method, NULL, c->file);
    add_method(c, jlt_function_of(c, types.items[0]), method);
}
