/* Reading and assigning variables, and the closures that capture them. */
#include "codegen/lower/lowerer.h"

void lower_open_variables(lowerer *l, const jlt_node *body) {
    const jlt_variable *last_set = l->scope.newest;
    jlt_scope_collect(l->rt, &l->scope, body);
    if (!jlt_scope_has_closure(body))
        return;
    bool is_set = false;
    for (jlt_variable *each = l->scope.newest; each != l->scope.outer; each = each->older) {
        is_set |= each == last_set;
        if (each->kind != JLT_VARIABLE_SLOT || !jlt_scope_needs_box(body, each, is_set))
            continue;
        jlt_instr *value =
            is_set ? lower_load(l, each->slot, each->name) : lower_base(l, "__unset");
        lower_store(l, each->slot, LOWER_CALL(l, "__Box", value));
        each->is_boxed = true;
    }
}

/* What the variable itself holds: its value, or its box. */
static jlt_instr *holder(lowerer *l, const jlt_variable *variable) {
    if (variable->kind == JLT_VARIABLE_SLOT)
        return lower_load(l, variable->slot, variable->name);
    if (variable->value)
        return variable->value;
    const char *message = jlt_heap_format(
        l->rt, "UndefVarError: `%s` not defined in static parameter matching", variable->name);
    return LOWER_CALL(l, "__raise", lower_text(l, message));
}

jlt_instr *lower_read(lowerer *l, const char *name) {
    if (jlt_name_is_placeholder(name))
        jlt_runtime_raise(l->rt, l->place, "syntax: all-underscore identifiers are write-only");
    const jlt_variable *variable = jlt_scope_find(&l->scope, name);
    if (variable && variable->is_boxed)
        return LOWER_CALL(l, "__unbox", holder(l, variable), lower_text(l, name));
    if (variable && variable->kind != JLT_VARIABLE_GLOBAL)
        return holder(l, variable);
    if (strcmp(name, ":") == 0)
        return lower_base(l, "__range");
    jlt_global *global = jlt_global_find(l->c, l->method->module, name);
    global->used |= !l->checking && l->method->module == &l->c->main;
    if (global->constant || (l->declaring && global->value.type))
        return lower_constant(l, global->value);
    jlt_instr *instr = lower_append(l, JLT_OP_GET_GLOBAL, NULL);
    instr->global = global;
    return instr;
}

static void assign_global(lowerer *l, const char *name, jlt_instr *value) {
    jlt_global *global = jlt_global_own(l->c, l->method->module, name, l->place);
    /* Julia complains only if the assignment runs. */
    if (global->constant && l->place != &l->method->body->place)
        jlt_runtime_refuse(l->rt, l->place, "code that may assign to the constant `%s`", name);
    if (global->constant)
        jlt_runtime_raise(l->rt, l->place, "invalid assignment to constant Main.%s", name);
    global->declared = true;
    lower_append(l, JLT_OP_SET_GLOBAL, value)->global = global;
}

static void assign_name(lowerer *l, const char *name, jlt_instr *value) {
    const jlt_variable *variable = jlt_scope_find(&l->scope, name);
    if (jlt_name_is_placeholder(name))
        return;
    if (!variable || variable->kind == JLT_VARIABLE_GLOBAL) {
        assign_global(l, name, value);
        return;
    }
    if (variable->type)
        value = lower_convert(l, lower(l, variable->type, true), value);
    if (variable->is_boxed)
        LOWER_CALL(l, "__set_field", holder(l, variable), lower_int(l, 1), value);
    else if (variable->kind == JLT_VARIABLE_SLOT)
        lower_store(l, variable->slot, value);
    else
        jlt_runtime_refuse(l->rt, l->place, "assigning to `%s` here", name);
}

static jlt_instr *number_type(lowerer *l, size_t number) {
    return lower_type_value(l, jlt_type_from_value(l->rt, jlt_value_int(l->rt, (int64_t)number)));
}

static void destructure(lowerer *l, const jlt_node *target, jlt_instr *value) {
    jlt_instr_list items = {0};
    JLT_LIST(const jlt_node *) targets = {0};
    size_t count = target->children.count;
    for (size_t i = 0, slurps = 0; i < count; i++) {
        const jlt_node *each = jlt_node_child(target, i);
        bool takes_rest = each->kind == JLT_NODE_SPLAT && !slurps++;
        if (takes_rest)
            value =
                LOWER_CALL(l, "__slurp", value, number_type(l, i), number_type(l, count - i - 1));
        JLT_PUSH(l->rt, targets, takes_rest ? jlt_node_child(each, 0) : each);
    }
    value = LOWER_CALL(l, "__indexable", value, lower_int(l, (int64_t)count));
    for (size_t i = 0; i < count; i++)
        JLT_PUSH(l->rt, items, LOWER_CALL(l, "__nth", value, number_type(l, i + 1)));
    /* Julia assigns the plain names first, so `v[i], i = pair` stores at the new i. */
    for (int names = 1; names >= 0; names--)
        for (size_t i = 0; i < items.count; i++)
            if ((targets.items[i]->kind == JLT_NODE_NAME) == names)
                lower_assign(l, targets.items[i], items.items[i]);
}

void lower_assign(lowerer *l, const jlt_node *target, jlt_instr *value) {
    if (target->kind == JLT_NODE_DECLARE && target->children.count == 2) {
        target = jlt_node_child(target, 1);
        if (target->kind != JLT_NODE_NAME || !jlt_scope_find(&l->scope, target->name))
            jlt_runtime_refuse(l->rt, &target->place, "a type declaration on anything but a local");
    }
    if (target->kind == JLT_NODE_NAME)
        assign_name(l, target->name, value);
    else if (target->kind == JLT_NODE_TUPLE)
        destructure(l, target, value);
    else if (target->kind == JLT_NODE_INDEX)
        lower_set_index(l, target, value);
    else if (target->kind == JLT_NODE_FIELD)
        lower_set_field(l, target, lower_child(l, target, 0), value);
    else
        jlt_runtime_raise(l->rt, &target->place, "syntax: invalid assignment location");
}

/* ---- Closures ------------------------------------------------------------------------------ */

/* What a closure captures follows from the syntax, so every instance shares its type. */
jlt_instr *lower_closure(lowerer *l, const jlt_node *node) {
    jlt_runtime *rt = l->rt;
    const char *name = jlt_scope_function_name(node);
    if (node->kind == JLT_NODE_FUNCTION && (!name || !jlt_scope_find(&l->scope, name)))
        jlt_runtime_refuse(rt, l->place, "a global method that is defined inside other code");
    jlt_method method = {.module = l->method->module, .constructs = l->method->constructs};
    jlt_instr_list held = {0}, args = {0};
    for (const jlt_variable *each = l->scope.newest; each; each = each->older) {
        if (jlt_scope_find(&l->scope, each->name) != each || jlt_name_is_placeholder(each->name) ||
            !jlt_scope_mentions(node, each->name))
            continue;
        bool is_global = each->kind == JLT_VARIABLE_GLOBAL;
        JLT_PUSH(rt, method.captures,
                 {each->name, is_global, each->is_boxed, each->type, each->is_type_variable});
        if (each->is_type_variable && each->value)
            JLT_PUSH(rt, held, lower_type_value(l, jlt_type_from_value(rt, each->value->value)));
        else if (!is_global)
            JLT_PUSH(rt, held, holder(l, each));
    }
    if (!node->closure)
        ((jlt_node *)node)->closure = jlt_define_closure(l->c, &method, name, node);
    JLT_PUSH(rt, args, lower_base(l, "__closure"));
    JLT_PUSH(rt, args, lower_type_value(l, node->closure));
    for (size_t i = 0; i < held.count; i++)
        JLT_PUSH(rt, args, held.items[i]);
    jlt_instr *closure = lower_call(l, args.items, args.count);
    if (name)
        assign_name(l, name, closure);
    return closure;
}
