#include "codegen/lower/scope.h"

static jlt_variable *search(jlt_variable *from, const jlt_variable *to, const char *name) {
    for (; from != to; from = from->older)
        if (strcmp(from->name, name) == 0)
            return from;
    return NULL;
}

jlt_variable *jlt_scope_find(const jlt_scope *scope, const char *name) {
    return search(scope->newest, NULL, name);
}

jlt_variable *jlt_scope_add(jlt_runtime *rt, jlt_scope *scope, const char *name, jlt_instr *value) {
    if (jlt_name_is_operator(name) && !jlt_operator_is_free(name))
        jlt_runtime_refuse(rt, NULL, "the operator %s as a variable", name);
    scope->newest = JLT_NEW(rt, jlt_variable, .name = name, .value = value, .older = scope->newest,
                            .kind = value ? JLT_VARIABLE_FIXED : JLT_VARIABLE_SLOT,
                            .slot = value ? 0 : scope->slot_count++);
    return scope->newest;
}

/* ---- Reading the tree ---------------------------------------------------------------------- */

static bool is_closure(const jlt_node *node) {
    return node->kind == JLT_NODE_LAMBDA || node->kind == JLT_NODE_FUNCTION;
}

/* x::T gives x. */
static const jlt_node *undeclared(const jlt_node *node) {
    return node->kind == JLT_NODE_DECLARE && node->children.count == 2 ? jlt_node_child(node, 1)
                                                                       : node;
}

const char *jlt_scope_function_name(const jlt_node *node) {
    const jlt_node *head = node->kind == JLT_NODE_FUNCTION ? jlt_node_head(node) : NULL;
    bool named =
        head && head->kind == JLT_NODE_CALL && jlt_node_child(head, 0)->kind == JLT_NODE_NAME;
    return named ? jlt_node_child(head, 0)->name : NULL;
}

static bool is_here(const jlt_node *node, const char *name) {
    return node->kind == JLT_NODE_NAME && !node->is_defined && strcmp(node->name, name) == 0;
}

/* Does this target or list of parameters give the name a value? */
static bool binds(const jlt_node *target, const char *name) {
    target = undeclared(target->kind == JLT_NODE_OPTIONAL ? jlt_node_child(target, 0) : target);
    bool is_list = target->kind == JLT_NODE_TUPLE || target->kind == JLT_NODE_SPLAT ||
                   target->kind == JLT_NODE_CALL;
    for (size_t i = 0; is_list && i < target->children.count; i++)
        if (binds(jlt_node_child(target, i), name))
            return true;
    return is_here(target, name);
}

static bool assigns_here(const jlt_node *node, const char *name) {
    const char *function = jlt_scope_function_name(node);
    if (node->kind == JLT_NODE_ASSIGN || node->kind == JLT_NODE_UPDATE)
        return binds(jlt_node_child(node, 0), name);
    return function && strcmp(function, name) == 0;
}

/* Leaves out the parts where a parameter or a loop's variable has the name. */
static bool any(const jlt_node *node, const char *name,
                bool (*test)(const jlt_node *, const char *)) {
    if (test(node, name) || (node->next_method && any(node->next_method, name, test)))
        return true;
    const jlt_node *head = is_closure(node) ? jlt_node_head(node) : NULL;
    if (head && binds(head, name)) {
        for (size_t i = 0; i < head->children.count; i++) {
            const jlt_node *parameter = jlt_node_child(head, i);
            if (parameter->kind == JLT_NODE_OPTIONAL &&
                any(jlt_node_child(parameter, 1), name, test))
                return true;
            if (binds(parameter, name))
                break;
        }
        return false;
    }
    for (size_t i = 0; i < node->children.count; i++) {
        bool is_target = node->kind == JLT_NODE_FOR && i % 2 == 0 && i + 1 < node->children.count;
        if (is_target && binds(jlt_node_child(node, i), name))
            return any(jlt_node_child(node, i + 1), name, test);
        if (any(jlt_node_child(node, i), name, test))
            return true;
    }
    return false;
}

bool jlt_scope_assigns(const jlt_node *node, const char *name) {
    return any(node, name, assigns_here);
}

bool jlt_scope_mentions(const jlt_node *node, const char *name) {
    return any(node, name, is_here);
}

static bool declares_here(const jlt_node *node, const char *name) {
    for (size_t i = 0; node->kind == JLT_NODE_FOR && i + 1 < node->children.count; i += 2)
        if (binds(jlt_node_child(node, i), name))
            return true;
    return node->kind == JLT_NODE_LOCAL &&
           (binds(jlt_node_child(node, 0), name) || assigns_here(jlt_node_child(node, 0), name));
}

bool jlt_scope_redeclares(const jlt_node *node, const char *name) {
    return any(node, name, declares_here);
}

bool jlt_scope_has_closure(const jlt_node *node) {
    for (size_t i = 0; !is_closure(node) && i < node->children.count; i++)
        if (jlt_scope_has_closure(jlt_node_child(node, i)))
            return true;
    return is_closure(node);
}

/* ---- Boxes --------------------------------------------------------------------------------- */

typedef struct history {
    bool is_set, is_captured;
    size_t assignments;
} history;

static bool captures_here(const jlt_node *node, const char *name) {
    return is_closure(node) && jlt_scope_mentions(node, name);
}

/* To Julia, each method of a local function is an assignment to it. */
static bool has_several_methods(const jlt_node *node) {
    const jlt_node *head = node->kind == JLT_NODE_FUNCTION ? jlt_node_head(node) : NULL;
    for (size_t i = 0; head && i < head->children.count; i++)
        if (jlt_node_child(head, i)->kind == JLT_NODE_OPTIONAL)
            return true;
    return node->next_method != NULL;
}

/* Goes through the code in the order that it runs. */
static bool changes_under_closure(const jlt_node *node, const char *name, history *seen) {
    if (captures_here(node, name)) {
        seen->is_captured = true;
        return !seen->is_set || jlt_scope_assigns(node, name);
    }
    bool is_loop = node->kind == JLT_NODE_WHILE || node->kind == JLT_NODE_FOR;
    bool branches = is_loop || node->kind == JLT_NODE_IF || node->kind == JLT_NODE_AND ||
                    node->kind == JLT_NODE_OR || node->kind == JLT_NODE_COMPARE;
    if (is_loop && jlt_scope_assigns(node, name) && any(node, name, captures_here))
        return true;
    bool was_set = seen->is_set;
    for (size_t i = 0; !is_closure(node) && i < node->children.count; i++) {
        if (changes_under_closure(jlt_node_child(node, i), name, seen))
            return true;
        seen->is_set = branches ? was_set : seen->is_set;
    }
    if (!assigns_here(node, name))
        return false;
    seen->is_set = true;
    seen->assignments += has_several_methods(node) ? 2 : 1;
    return seen->is_captured;
}

bool jlt_scope_needs_box(const jlt_node *body, const jlt_variable *variable, bool is_set) {
    history seen = {.is_set = is_set, .assignments = is_set};
    return changes_under_closure(body, variable->name, &seen) ||
           (seen.is_captured && seen.assignments > 1 && !variable->type);
}

/* ---- Declaring variables ------------------------------------------------------------------- */

static void note_target(jlt_runtime *rt, jlt_scope *scope, const jlt_node *target, bool fresh) {
    const jlt_node *name = undeclared(target);
    bool is_list = name->kind == JLT_NODE_TUPLE || name->kind == JLT_NODE_SPLAT;
    for (size_t i = 0; is_list && i < name->children.count; i++)
        note_target(rt, scope, jlt_node_child(name, i), fresh);
    if (name->kind != JLT_NODE_NAME)
        return;
    jlt_variable *variable = fresh ? NULL : jlt_scope_find(scope, name->name);
    if (!variable)
        variable = jlt_scope_add(rt, scope, name->name, NULL);
    if (name == target || variable->type == jlt_node_child(target, 0))
        return;
    if (variable->kind != JLT_VARIABLE_SLOT || variable->type ||
        search(scope->newest, scope->outer, name->name) != variable)
        jlt_runtime_refuse(rt, &target->place, "this type declaration for `%s`", name->name);
    variable->type = jlt_node_child(target, 0);
}

void jlt_scope_add_target(jlt_runtime *rt, jlt_scope *scope, const jlt_node *target) {
    note_target(rt, scope, target, true);
}

static void note_declaration(jlt_runtime *rt, jlt_scope *scope, const jlt_node *node) {
    if (node->kind != JLT_NODE_GLOBAL && node->kind != JLT_NODE_LOCAL)
        return;
    const jlt_node *target = jlt_node_child(node, 0);
    if (target->kind == JLT_NODE_ASSIGN || target->kind == JLT_NODE_UPDATE)
        target = jlt_node_child(target, 0);
    bool several = target->kind == JLT_NODE_TUPLE;
    for (size_t i = 0; i < (several ? target->children.count : 1); i++) {
        const jlt_node *item = several ? jlt_node_child(target, i) : target;
        const char *name = undeclared(item)->name;
        if ((node->kind == JLT_NODE_LOCAL ? undeclared(item) : item)->kind != JLT_NODE_NAME)
            jlt_runtime_refuse(rt, &node->place,
                               "`global` or `local` before anything but a plain name");
        const jlt_variable *visible = jlt_scope_find(scope, name);
        if (node->kind == JLT_NODE_GLOBAL) {
            if (visible && visible->kind != JLT_VARIABLE_GLOBAL)
                jlt_runtime_refuse(rt, &node->place, "`global %s` where %s is a local variable",
                                   name, name);
            scope->newest = JLT_NEW(rt, jlt_variable, .name = name, .kind = JLT_VARIABLE_GLOBAL,
                                    .older = scope->newest);
        } else if (search(scope->newest, scope->outer, name)) {
            jlt_runtime_raise(rt, &node->place,
                              "syntax: `local %s`: %s is already declared in this scope", name,
                              name);
        } else {
            note_target(rt, scope, item, true);
        }
    }
}

/* As in Julia, a local function has all the methods of its block from the first one on. */
static void gather_methods(jlt_runtime *rt, const jlt_node *block) {
    for (size_t i = 0; i < block->children.count; i++) {
        jlt_node *last = jlt_node_child(block, i);
        const char *name = jlt_scope_function_name(last);
        for (size_t k = i + 1; name && k < block->children.count; k++) {
            jlt_node *later = jlt_node_child(block, k);
            const char *its = jlt_scope_function_name(later);
            if (!its || strcmp(its, name) != 0)
                continue;
            last->next_method = later;
            last = later;
            block->children.items[k] =
                JLT_NEW(rt, jlt_node, .kind = JLT_NODE_NAME, .place = later->place, .name = name);
        }
    }
}

static void note_assignment(jlt_runtime *rt, jlt_scope *scope, const jlt_node *node) {
    const char *function = jlt_scope_function_name(node);
    if (node->kind == JLT_NODE_ASSIGN || node->kind == JLT_NODE_UPDATE)
        note_target(rt, scope, jlt_node_child(node, 0), false);
    if (node->kind == JLT_NODE_BLOCK)
        gather_methods(rt, node);
    if (!function)
        return;
    if (jlt_scope_find(scope, function))
        jlt_runtime_refuse(
            rt, &node->place,
            "a local function with methods in several blocks, or with a variable's name");
    jlt_scope_add(rt, scope, function, NULL);
}

/* Of a loop, only the condition or the first collection belongs to the scope around it. */
static void visit(jlt_runtime *rt, jlt_scope *scope, const jlt_node *node,
                  void (*note)(jlt_runtime *, jlt_scope *, const jlt_node *)) {
    note(rt, scope, node);
    if (node->kind == JLT_NODE_WHILE || node->kind == JLT_NODE_FOR)
        visit(rt, scope, jlt_node_child(node, node->kind == JLT_NODE_FOR), note);
    else if (!is_closure(node))
        for (size_t i = 0; i < node->children.count; i++)
            visit(rt, scope, jlt_node_child(node, i), note);
}

/* In a file, what a top-level loop assigns is its own too, and never a global. */
void jlt_scope_collect(jlt_runtime *rt, jlt_scope *scope, const jlt_node *body) {
    visit(rt, scope, body, note_declaration);
    visit(rt, scope, body, note_assignment);
}
