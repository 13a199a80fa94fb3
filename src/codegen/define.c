/* Definitions of methods, closures and types. */
#include "codegen/code.h"

static bool is_bounded(const jlt_node *node) {
    return node->kind == JLT_NODE_CALL && node->children.count == 3 &&
           jlt_node_child(node, 0)->name && strcmp(jlt_node_child(node, 0)->name, "<:") == 0;
}

/* ---- Methods ------------------------------------------------------------------------------- */

static void add(jlt_compiler *c, jlt_method *method, jlt_type_vector types) {
    method->signature = jlt_type_tuple(c->rt, types.items, types.count);
    jlt_type_note_uses(c->rt, method->signature, false);
    /* Julia reports a malformed body even if the method is never called. */
    if (method->module != &c->base && method->body)
        jlt_code_lower(c, method, NULL, c->file);
    jlt_method_add(c, method);
}

/* Gives the method a copy of each of the family's variables, and returns `type` in terms of them.
 */
static const jlt_type *adopt(jlt_runtime *rt, jlt_method *method, const jlt_family *family,
                             const jlt_type *type, const char *name) {
    const jlt_type *copies[JLT_MAX_TYPE_VARS];
    for (size_t i = 0; i < family->vars.count; i++) {
        const jlt_type *var = family->vars.items[i];
        copies[i] = jlt_type_var(rt, name ? name : var->name, method->vars.count,
                                 jlt_type_substitute(rt, var->bound, family->vars, copies));
        JLT_PUSH(rt, method->vars, copies[i]);
    }
    return jlt_type_substitute(rt, type, family->vars, copies);
}

/* x, x::T, ::T or (a, b), perhaps followed by dots. Returns the type. */
static const jlt_type *read_parameter(jlt_compiler *c, jlt_method *method, const jlt_node *node) {
    jlt_runtime *rt = c->rt;
    const jlt_type *type = rt->types.any;
    if (method->has_varargs)
        jlt_runtime_raise(rt, &node->place, "syntax: invalid \"...\" on non-final argument");
    bool repeats = node->kind == JLT_NODE_SPLAT, shared = node->no_specialize;
    node = repeats ? jlt_node_child(node, 0) : node;
    if ((shared || node->no_specialize) && method->parameters.count < 64)
        method->unspecialised |= (uint64_t)1 << method->parameters.count;
    if (node->kind == JLT_NODE_DECLARE) {
        type = jlt_code_lower_type(c, method, jlt_node_child(node, 0), !repeats);
        const jlt_type *expanded = jlt_alias_try_expand(rt, type);
        type = expanded ? expanded : adopt(rt, method, type->family, type->family->alias, "_");
        node = node->children.count == 2 ? jlt_node_child(node, 1) : NULL;
    }
    if (type == rt->types.bottom)
        jlt_runtime_refuse(rt, &method->place, "an argument of type Union{}");
    if (node && node->kind != JLT_NODE_NAME && node->kind != JLT_NODE_TUPLE)
        jlt_runtime_raise(rt, &node->place, "syntax: this is not a valid function argument name");
    JLT_PUSH(rt, method->parameters, node);
    type = repeats ? jlt_type_vararg(rt, type, NULL) : type;
    method->has_varargs = type->kind == JLT_TYPE_VARARG;
    return type;
}

/* Reads the `where` and the result type around a signature, and returns the call inside. */
static const jlt_node *read_head(jlt_compiler *c, jlt_method *method, const jlt_node *definition) {
    const jlt_node *head = jlt_node_child(definition, 0);
    method->place = definition->place;
    method->body = jlt_node_child(definition, 1);
    method->inlining = definition->inlining;
    method->is_helper = method->module == &c->base && method->inlining != JLT_INLINE_NEVER;
    if (head->kind == JLT_NODE_WHERE) {
        for (size_t i = 1; i < head->children.count; i++)
            jlt_code_add_variable(c, method, jlt_node_child(head, i));
        head = jlt_node_child(head, 0);
    }
    if (head->kind == JLT_NODE_DECLARE && head->children.count == 2) {
        method->result_type = jlt_node_child(head, 0);
        head = jlt_node_child(head, 1);
    }
    if (head->kind != (definition->kind == JLT_NODE_LAMBDA ? JLT_NODE_TUPLE : JLT_NODE_CALL))
        jlt_runtime_refuse(c->rt, &head->place,
                           "a function definition that is not name(arguments)");
    return head;
}

static void finish(jlt_compiler *c, jlt_method *method, const jlt_type *callee,
                   const jlt_node *head) {
    jlt_type_vector types = {0};
    JLT_PUSH(c->rt, types, callee);
    for (size_t i = head->kind == JLT_NODE_CALL; i < head->children.count; i++)
        JLT_PUSH(c->rt, types, read_parameter(c, method, jlt_node_child(head, i)));
    add(c, method, types);
}

/* f, Base.f, Point{T} or (p::Poly). Returns the type of what is called. */
static const jlt_type *read_callee(jlt_compiler *c, jlt_method *method, const jlt_node *node,
                                   const jlt_node *self) {
    jlt_runtime *rt = c->rt;
    if (node->kind == JLT_NODE_DECLARE) {
        const jlt_type *type = read_parameter(c, method, node), *made = jlt_type_denoted(rt, type);
        if (!made && (!type->family || !type->family->is_users))
            jlt_runtime_refuse(rt, &node->place,
                               "making anything but one of the program's types callable");
        return type;
    }
    JLT_PUSH(rt, method->parameters, self);
    if (node->kind == JLT_NODE_NAME) {
        const jlt_type *type =
            jlt_global_function(c, method->module, node->name, &node->place).type;
        if (!jlt_type_denoted(rt, type))
            return type;
    }
    if (node->kind == JLT_NODE_BASE)
        return jlt_global_base(c, node->name, &node->place).type;
    return jlt_type_singleton(rt, jlt_code_lower_type(c, method, node, false));
}

static const char *name_of_callee(jlt_compiler *c, const jlt_type *callee) {
    const jlt_type *made = jlt_type_denoted(c->rt, callee);
    const jlt_family *family = (made && made->family ? made : callee)->family;
    const char *module = family->is_users ? "Main" : "Base";
    if (made || family->function_name || family->is_closure)
        return jlt_heap_format(c->rt, "%s.%s", module,
                               family->function_name ? family->function_name : family->name);
    return jlt_heap_format(c->rt, "(::%s.%s)", module, family->name);
}

static void define_method(jlt_compiler *c, jlt_method *method, const jlt_node *definition) {
    const jlt_node *head = read_head(c, method, definition);
    const jlt_type *callee = read_callee(c, method, jlt_node_child(head, 0), definition->self);
    method->name = name_of_callee(c, callee);
    if (strcmp(method->name, "Base.__construct") == 0)
        method->generator = JLT_GENERATE_NEW;
    else if (strcmp(method->name, "Base.__apply") == 0)
        method->generator = JLT_GENERATE_SPLAT;
    finish(c, method, callee, head);
}

static void define_methods(jlt_compiler *c, jlt_module *module, const jlt_type *constructs,
                           const jlt_node *definition) {
    jlt_node_list all = jlt_optional_expand(c->rt, definition);
    for (size_t i = 0; i < all.count; i++)
        define_method(
            c, JLT_NEW(c->rt, jlt_method, .module = module, .constructs = i ? NULL : constructs),
            all.items[i]);
}

void jlt_define_method(jlt_compiler *c, jlt_module *module, const jlt_node *definition) {
    const jlt_node *name = jlt_node_child(definition, 0);
    if (definition->children.count == 2)
        define_methods(c, module, NULL, definition);
    else if (name->kind == JLT_NODE_NAME)
        jlt_global_function(c, module, name->name, &name->place);
    else
        jlt_runtime_refuse(c->rt, &name->place,
                           "a function definition that is not name(arguments)");
}

/* A closure's type has a parameter for each value that it holds. Its methods read from those the
 * type variables that they borrow. */
static void define_closure_method(jlt_compiler *c, jlt_method *method, jlt_family *family,
                                  const jlt_node *definition) {
    jlt_runtime *rt = c->rt;
    jlt_type_vector held = {0};
    for (size_t i = 0; i < method->captures.count; i++) {
        const jlt_capture *capture = &method->captures.items[i];
        if (capture->is_type_variable) {
            const jlt_type *var =
                jlt_type_var(rt, capture->name, method->vars.count, rt->types.any);
            JLT_PUSH(rt, method->vars, var);
            JLT_PUSH(rt, held, jlt_type_singleton(rt, var));
        } else if (!capture->is_global) {
            JLT_PUSH(rt, held, rt->types.wildcard);
        }
    }
    while (family->vars.count < held.count)
        JLT_PUSH(rt, family->vars, jlt_type_var(rt, "T", 0, rt->types.any));
    const jlt_type *callee = jlt_type_apply(rt, family, held.items, held.count);
    const jlt_node *head = read_head(c, method, definition);
    method->name = name_of_callee(c, callee);
    /* As in Julia, a local function reaches itself through the variable, which is then boxed. */
    JLT_PUSH(rt, method->parameters, definition->self);
    finish(c, method, callee, head);
}

const jlt_type *jlt_define_closure(jlt_compiler *c, const jlt_method *shared, const char *name,
                                   const jlt_node *definition) {
    jlt_runtime *rt = c->rt;
    jlt_family *family =
        JLT_NEW(rt, jlt_family, .layout = JLT_LAYOUT_STRUCT, .super = rt->types.function,
                .is_closure = true, .is_users = shared->module == &c->main,
                .name = jlt_heap_format(rt, "%s#%zu", name ? name : "", ++c->closure_count));
    for (; definition; definition = definition->next_method) {
        jlt_node_list all = jlt_optional_expand(rt, definition);
        for (size_t i = 0; i < all.count; i++)
            define_closure_method(c, jlt_heap_copy(rt, shared, sizeof *shared), family,
                                  all.items[i]);
    }
    return jlt_type_bare(rt, family);
}

/* ---- Types --------------------------------------------------------------------------------- */

/* With `inferred`, it is Point(x::T, y::T); without, Point{T}(x, y), which converts. */
static void add_default_constructor(jlt_compiler *c, const jlt_method *scope, bool inferred) {
    jlt_runtime *rt = c->rt;
    jlt_family *family = scope->constructs->family;
    jlt_method *method =
        JLT_NEW(rt, jlt_method, .module = scope->module, .place = scope->place,
                .constructs = scope->constructs, .is_helper = true,
                .generator = JLT_GENERATE_DEFAULT_CONSTRUCTOR,
                .name = name_of_callee(c, jlt_type_singleton(rt, scope->constructs)));
    const jlt_type *full =
        adopt(rt, method, family,
              jlt_type_apply(rt, family, family->vars.items, family->vars.count), NULL);
    jlt_type_vector types = {0};
    JLT_PUSH(rt, types, jlt_type_singleton(rt, inferred ? scope->constructs : full));
    for (size_t i = 0; i < family->fields.count; i++)
        JLT_PUSH(rt, types,
                 inferred ? jlt_type_substitute(rt, family->fields.items[i], family->vars,
                                                method->vars.items)
                          : rt->types.any);
    const jlt_type *all = jlt_type_tuple(rt, types.items, types.count);
    for (size_t i = method->vars.count; i--;) {
        size_t uses = jlt_type_occurrences(all, method->vars.items[i]);
        for (size_t later = i + 1; later < method->vars.count; later++)
            uses += jlt_type_occurrences(method->vars.items[later]->bound, method->vars.items[i]);
        if (!uses)
            return;
    }
    add(c, method, types);
}

static const jlt_type *read_supertype(jlt_compiler *c, const jlt_method *scope,
                                      const jlt_node *node) {
    jlt_runtime *rt = c->rt;
    const jlt_type *super = jlt_code_lower_type(c, scope, node, false);
    bool valid = super->family && super->family->layout == JLT_LAYOUT_BOXED &&
                 super->family != scope->constructs->family &&
                 super->family->super != rt->types.type;
    for (size_t i = 0; i < super->count; i++)
        valid &= super->params[i]->kind != JLT_TYPE_WILDCARD;
    if (!valid)
        jlt_runtime_raise(rt, &node->place, "invalid subtyping in definition of %s",
                          scope->constructs->family->name);
    /* Julia's Base gives these hundreds of methods. */
    if (scope->module == &c->main && !super->family->is_users &&
        (super->count || super == jlt_type_super(rt, rt->types.string)))
        jlt_runtime_refuse(rt, &node->place, "a subtype of %s", super->family->name);
    return super;
}

static void read_field(jlt_compiler *c, const jlt_method *scope, const jlt_node *node) {
    jlt_runtime *rt = c->rt;
    jlt_family *family = scope->constructs->family;
    const jlt_type *type = rt->types.any;
    if (node->kind == JLT_NODE_DECLARE && node->children.count == 2) {
        type = jlt_code_lower_type(c, scope, jlt_node_child(node, 0), false);
        node = jlt_node_child(node, 1);
    }
    if (node->kind != JLT_NODE_NAME || type == rt->types.bottom || type->kind == JLT_TYPE_VARARG)
        jlt_runtime_refuse(rt, &node->place, "anything but a field or a constructor in a struct");
    for (size_t i = 0; i < family->field_names.count; i++)
        if (strcmp(family->field_names.items[i], node->name) == 0)
            jlt_runtime_raise(rt, &node->place, "syntax: duplicate field name: \"%s\"", node->name);
    JLT_PUSH(rt, family->field_names, node->name);
    JLT_PUSH(rt, family->fields, type);
}

void jlt_define_type(jlt_compiler *c, jlt_module *module, const jlt_node *definition) {
    jlt_runtime *rt = c->rt;
    const jlt_node *head = jlt_node_child(definition, 0);
    const jlt_node *super = is_bounded(head) ? jlt_node_child(head, 2) : NULL;
    head = super ? jlt_node_child(head, 1) : head;
    jlt_method *scope = JLT_NEW(rt, jlt_method, .module = module, .place = definition->place);
    for (size_t i = 1; head->kind == JLT_NODE_CURLY && i < head->children.count; i++)
        jlt_code_add_variable(c, scope, jlt_node_child(head, i));
    head = head->kind == JLT_NODE_CURLY ? jlt_node_child(head, 0) : head;
    if (head->kind != JLT_NODE_NAME)
        jlt_runtime_raise(rt, &head->place, "syntax: invalid type signature");

    /* Programs cannot name this type, but they can print it. */
    bool is_qualified = module == &c->base && strcmp(head->name, "__TwicePrecision") == 0;
    jlt_family *family =
        JLT_NEW(rt, jlt_family, .name = is_qualified ? "Base.TwicePrecision" : head->name,
                .vars = scope->vars, .is_users = module == &c->main,
                .layout = definition->kind == JLT_NODE_ABSTRACT ? JLT_LAYOUT_BOXED
                          : definition->is_mutable              ? JLT_LAYOUT_POINTER
                                                                : JLT_LAYOUT_STRUCT);
    scope->constructs = jlt_type_bare(rt, family);
    jlt_global_define(c, jlt_global_own(c, module, head->name, &head->place),
                      jlt_value_type(rt, scope->constructs), &head->place);
    family->super = super ? read_supertype(c, scope, super) : rt->types.any;
    for (size_t i = 1; i < definition->children.count; i++) {
        if (jlt_node_child(definition, i)->kind == JLT_NODE_FUNCTION)
            family->may_lack_fields = true;
        else
            read_field(c, scope, jlt_node_child(definition, i));
    }
    for (size_t i = 1; i < definition->children.count; i++)
        if (jlt_node_child(definition, i)->kind == JLT_NODE_FUNCTION &&
            jlt_node_child(definition, i)->children.count == 2)
            define_methods(c, module, scope->constructs, jlt_node_child(definition, i));
    for (int inferred = 0; inferred < 2; inferred++)
        if (definition->kind == JLT_NODE_STRUCT && !family->may_lack_fields)
            add_default_constructor(c, scope, inferred);
}
