#include "codegen/scope.h"

static const jlt_variable *search(const jlt_variable *from, const jlt_variable *to,
                                  const char *name) {
    for (; from != to; from = from->older)
        if (strcmp(from->name, name) == 0)
            return from;
    return NULL;
}

const jlt_variable *jlt_scope_find(const jlt_scope *scope, const char *name) {
    return search(scope->newest, NULL, name);
}

const jlt_variable *jlt_scope_add(jlt_runtime *rt, jlt_scope *scope, const char *name,
                                  jlt_instr *value) {
    if (jlt_name_is_operator(name))
        jlt_runtime_refuse(rt, NULL, "the operator %s as a variable", name);
    scope->newest = JLT_NEW(rt, jlt_variable, .name = name, .value = value, .older = scope->newest,
                            .kind = value ? JLT_VARIABLE_FIXED : JLT_VARIABLE_SLOT,
                            .slot = value ? 0 : scope->slot_count++);
    return scope->newest;
}

static const char *assigned_name(const jlt_node *node) {
    bool assigns = node->kind == JLT_NODE_ASSIGN || node->kind == JLT_NODE_UPDATE;
    return assigns ? jlt_node_child(node, 0)->name : NULL;
}

bool jlt_scope_assigns(const jlt_node *node, const char *name) {
    const char *assigned = assigned_name(node);
    if (assigned && strcmp(assigned, name) == 0)
        return true;
    for (size_t i = 0; i < node->children.count; i++)
        if (jlt_scope_assigns(jlt_node_child(node, i), name))
            return true;
    return false;
}

static void note_declaration(jlt_runtime *rt, jlt_scope *scope, const jlt_node *node) {
    if (node->kind != JLT_NODE_GLOBAL && node->kind != JLT_NODE_LOCAL)
        return;
    const jlt_node *declared = jlt_node_child(node, 0);
    const char *name = declared->name ? declared->name : assigned_name(declared);
    if (!name)
        jlt_runtime_refuse(rt, &node->place,
                           "`global` or `local` before anything but a plain name");
    const jlt_variable *visible = jlt_scope_find(scope, name);
    const jlt_variable *own = search(scope->newest, scope->outer, name);
    if (node->kind == JLT_NODE_GLOBAL) {
        if (visible && visible->kind != JLT_VARIABLE_GLOBAL)
            jlt_runtime_refuse(rt, &node->place, "`global %s` where %s is a local variable", name,
                               name);
        scope->newest = JLT_NEW(rt, jlt_variable, .name = name, .kind = JLT_VARIABLE_GLOBAL,
                                .older = scope->newest);
    } else if (own) {
        jlt_runtime_raise(rt, &node->place,
                          "syntax: `local %s`: %s is already declared in this scope", name, name);
    } else {
        jlt_scope_add(rt, scope, name, NULL);
    }
}

static void note_assignment(jlt_runtime *rt, jlt_scope *scope, const jlt_node *node) {
    const char *name = assigned_name(node);
    if (name && !jlt_scope_find(scope, name))
        jlt_scope_add(rt, scope, name, NULL);
}

/* Of a loop, only the condition or the first collection belongs to the scope around it. */
static void visit(jlt_runtime *rt, jlt_scope *scope, const jlt_node *node,
                  void (*note)(jlt_runtime *, jlt_scope *, const jlt_node *)) {
    note(rt, scope, node);
    if (node->kind == JLT_NODE_WHILE || node->kind == JLT_NODE_FOR)
        visit(rt, scope, jlt_node_child(node, node->kind == JLT_NODE_FOR), note);
    else
        for (size_t i = 0; i < node->children.count; i++)
            visit(rt, scope, jlt_node_child(node, i), note);
}

/* In a file, a loop at the top level is no different: what it assigns is its own, never a global.
 */
void jlt_scope_collect(jlt_runtime *rt, jlt_scope *scope, const jlt_node *body) {
    visit(rt, scope, body, note_declaration);
    visit(rt, scope, body, note_assignment);
}
