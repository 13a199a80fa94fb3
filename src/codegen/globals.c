#include "codegen/compiler.h"
#include "codegen/embedded.h"

#include <ctype.h>

static jlt_global *lookup(const jlt_module *module, const char *name) {
    jlt_global *global;
    HASH_FIND(hh, module->globals, name, (unsigned)strlen(name), global);
    return global;
}

static jlt_global *create(jlt_runtime *rt, jlt_module *module, const char *name) {
    jlt_global *global = JLT_NEW(rt, jlt_global, .name = name);
    HASH_ADD_KEYPTR(hh, module->globals, name, (unsigned)strlen(name), global);
    return global;
}

static jlt_global *exported(const jlt_compiler *c, const char *name) {
    return strncmp(name, "__", 2) == 0 ? NULL : lookup(&c->base, name);
}

static bool is_in_julia(const char *name) {
    size_t size = strlen(name);
    for (const char *at = jlt_base_names_text; (at = strstr(at, name)); at++)
        if ((at == jlt_base_names_text || isspace((unsigned char)at[-1])) &&
            isspace((unsigned char)at[size]))
            return true;
    return jlt_name_is_operator(name) && !jlt_operator_is_free(name);
}

jlt_global *jlt_global_find(jlt_compiler *c, jlt_module *module, const char *name) {
    jlt_global *global = lookup(module, name);
    if (!global)
        global = exported(c, name);
    return global ? global : create(c->rt, module, name);
}

jlt_global *jlt_global_own(jlt_compiler *c, jlt_module *module, const char *name,
                           const jlt_place *place) {
    jlt_global *global = lookup(module, name);
    if (module == &c->main) {
        const jlt_global *shadowed = exported(c, name);
        if (!global && jlt_name_is_operator(name) && !jlt_operator_is_free(name))
            jlt_runtime_refuse(c->rt, place, "a new operator %s; to extend Base's, write Base.:%s",
                               name, name);
        if (!global && shadowed && shadowed->used)
            jlt_runtime_refuse(c->rt, place, "defining `%s` after Base.%s has been used", name,
                               name);
    }
    return global ? global : create(c->rt, module, name);
}

void jlt_global_define(jlt_compiler *c, jlt_global *global, jlt_value value,
                       const jlt_place *place) {
    if (global->constant)
        jlt_runtime_refuse(c->rt, place, "redefining the constant `%s`", global->name);
    if (global->declared && !global->value.type)
        jlt_runtime_refuse(c->rt, place, "defining `%s` after code that may assign to it",
                           global->name);
    if (global->declared)
        jlt_runtime_raise(c->rt, place,
                          "cannot declare Main.%s constant; it was already declared global",
                          global->name);
    global->value = value;
    global->constant = true;
}

jlt_value jlt_global_function(jlt_compiler *c, jlt_module *module, const char *name,
                              const jlt_place *place) {
    jlt_runtime *rt = c->rt;
    /* Julia would add the method to Base's type of that name, with a warning. */
    if (module == &c->main && isupper((unsigned char)*name) && !lookup(module, name) &&
        is_in_julia(name))
        jlt_runtime_refuse(rt, place, "adding a method to Base.%s without naming Base", name);
    jlt_global *global = jlt_global_own(c, module, name, place);
    if (!global->value.type) {
        jlt_family *family = JLT_NEW(
            rt, jlt_family, .name = jlt_heap_format(rt, "typeof(%s)", name),
            .layout = JLT_LAYOUT_STRUCT, .super = rt->types.function, .function_name = name,
            .is_users = module == &c->main, .calls = JLT_NEW(rt, jlt_function, .module = module));
        jlt_global_define(c, global, (jlt_value){.type = jlt_type_bare(rt, family)}, place);
        ((jlt_type *)global->value.type)->is_hidden |= jlt_operator_is_free(name);
    }
    const jlt_type *type = global->value.type;
    if (!global->constant || !(jlt_type_denoted(rt, type) || type->family->function_name))
        jlt_runtime_raise(rt, place, "cannot define function %s; it already has a value", name);
    return global->value;
}

jlt_value jlt_global_base(jlt_compiler *c, const char *name, const jlt_place *place) {
    const jlt_global *global = lookup(&c->base, name);
    if (!global || !global->constant)
        jlt_runtime_refuse(c->rt, place, "Base.%s", name);
    return global->value;
}

void jlt_global_import(jlt_compiler *c, const char *name, const jlt_place *place) {
    jlt_value value = jlt_global_base(c, name, place);
    const jlt_global *own = lookup(&c->main, name);
    if (own && own->value.type != value.type)
        jlt_runtime_refuse(c->rt, place, "importing `%s`, which the program has defined", name);
    if (!own)
        jlt_global_define(c, create(c->rt, &c->main, name), value, place);
}

void jlt_global_undefined(jlt_compiler *c, const jlt_global *global) {
    if (is_in_julia(global->name))
        jlt_runtime_refuse(c->rt, NULL, "Base.%s", global->name);
    jlt_runtime_raise(c->rt, NULL, "UndefVarError: `%s` not defined in `Main`", global->name);
}

void jlt_local_undefined(jlt_compiler *c, const char *name) {
    const jlt_global *global = lookup(&c->main, name);
    const char *hint = "";
    if (global && global->value.type && !global->constant)
        hint = jlt_heap_format(c->rt, " (to assign to the global, write `global %s`)", name);
    jlt_runtime_raise(c->rt, NULL, "UndefVarError: `%s` not defined in local scope%s", name, hint);
}
