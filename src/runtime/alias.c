/* Other names for types: `const Pair2{T} = Tuple{T,T}`, and a `where` outside a signature. */
#include "runtime/value.h"

const jlt_type *jlt_alias_create(jlt_runtime *rt, jlt_type_vector vars, const jlt_type *body) {
    return jlt_type_bare(rt, JLT_NEW(rt, jlt_family, .name = "an alias", .vars = vars,
                                     .super = rt->types.any, .alias = body));
}

static size_t count_members(const jlt_type *type) {
    return type->kind == JLT_TYPE_UNION ? type->count : 1;
}

static const jlt_type *member(const jlt_type *type, size_t index) {
    return type->kind == JLT_TYPE_UNION ? type->params[index] : type;
}

/* A variable that is one parameter of the outermost type is the same as a wildcard. */
static bool may_be_wildcard(const jlt_type *body, const jlt_type *var) {
    for (size_t i = 0; i < count_members(body); i++) {
        const jlt_type *type = member(body, i);
        size_t direct = type == var, all = jlt_type_occurrences(type, var);
        for (size_t j = 0; j < type->count; j++)
            direct += type->params[j] == var;
        if (all > 1 || all != direct)
            return false;
    }
    return !var->bound->has_vars;
}

const jlt_type *jlt_alias_try_expand(jlt_runtime *rt, const jlt_type *type) {
    if (!jlt_type_is_alias(type))
        return type;
    const jlt_family *family = type->family;
    jlt_type_vector with = {0};
    for (size_t i = 0; i < type->count; i++) {
        const jlt_type *param = type->params[i], *var = family->vars.items[i];
        if (param->kind == JLT_TYPE_WILDCARD && !may_be_wildcard(family->alias, var))
            return NULL;
        JLT_PUSH(rt, with, param == rt->types.wildcard ? jlt_type_wildcard(rt, var->bound) : param);
    }
    const jlt_type *body = jlt_type_substitute(rt, family->alias, family->vars, with.items);
    if (body->kind == JLT_TYPE_WILDCARD)
        return body->bound;
    /* This checks the parameters, and drops a wildcard's bound if the family implies it. */
    bool is_parametric = body->family && body->family->vars.count;
    return is_parametric ? jlt_type_instantiate(rt, jlt_type_bare(rt, body->family), body->params,
                                                body->count)
                         : body;
}

const jlt_type *jlt_alias_expand(jlt_runtime *rt, const jlt_type *type, const jlt_place *place) {
    const jlt_type *expanded = jlt_alias_try_expand(rt, type);
    if (!expanded)
        jlt_runtime_refuse(rt, place,
                           "`where` outside a signature or a test of a type, unless "
                           "each variable is one parameter of the type");
    return expanded;
}

/* ---- Printing ------------------------------------------------------------------------------ */

/*
 * Julia looks for aliases in the module of a type's name. It finds a union's parameters only if
 * each member has them all.
 */
static bool is_printed(jlt_runtime *rt, const jlt_type *body, jlt_type_vector vars) {
    bool is_users = false;
    for (size_t i = 0; i < count_members(body); i++) {
        const jlt_type *type = member(body, i);
        for (size_t v = 0; v < vars.count; v++)
            if (!type->family || !jlt_type_occurrences(type, vars.items[v]))
                return false;
        is_users |= type->family && type->family->is_users;
    }
    return is_users && !(body->family && body == jlt_type_bare(rt, body->family));
}

void jlt_alias_declare(jlt_runtime *rt, const char *name, const jlt_type *type) {
    jlt_family alias = jlt_type_is_alias(type) ? *type->family : (jlt_family){.alias = type};
    if (!is_printed(rt, alias.alias, alias.vars))
        return;
    if (type->family && !jlt_type_is_alias(type)) {
        const jlt_type **params = jlt_heap_copy(rt, type->params, type->count * sizeof(jlt_type *));
        for (size_t i = 0; i < type->count; i++) {
            if (params[i]->kind != JLT_TYPE_WILDCARD)
                continue;
            const jlt_type *var = type->family->vars.items[i];
            const jlt_type *bound =
                params[i] != rt->types.wildcard
                    ? params[i]->bound
                    : jlt_type_substitute(rt, var->bound, type->family->vars, params);
            JLT_PUSH(rt, alias.vars,
                     params[i] = jlt_type_var(rt, var->name, alias.vars.count, bound));
        }
        alias.alias = jlt_type_apply(rt, type->family, params, type->count);
    }
    alias.name = name;
    JLT_PUSH(rt, rt->types.aliases, jlt_type_bare(rt, jlt_heap_copy(rt, &alias, sizeof alias)));
}

/* The alias with the parameters that make it hold `part`, or NULL. */
static const jlt_type *solve(jlt_runtime *rt, const jlt_type *alias, const jlt_type *part) {
    if (part == jlt_alias_try_expand(rt, alias))
        return alias;
    jlt_type_env env = {.vars = alias->family->vars};
    if (!jlt_type_match(rt, part, alias->family->alias, &env))
        return NULL;
    for (size_t i = 0; i < alias->count; i++) {
        const jlt_type *found = env.types[i];
        if (!found || (found->has_vars && found->kind != JLT_TYPE_VAR))
            return NULL;
        if (found->has_vars)
            env.types[i] = jlt_type_is_sub(rt, env.vars.items[i]->bound, found->bound)
                               ? rt->types.wildcard
                               : jlt_type_wildcard(rt, found->bound);
    }
    return jlt_type_apply(rt, alias->family, env.types, alias->count);
}

const jlt_type *jlt_alias_find(jlt_runtime *rt, const jlt_type *type) {
    if (type->family && (!type->family->is_users || type == jlt_type_bare(rt, type->family)))
        return NULL;
    jlt_type_vector whole = {0}, partial = {0};
    for (size_t a = 0; a < rt->types.aliases.count; a++) {
        const jlt_type *last = NULL;
        for (size_t i = 0; i < count_members(type); i++) {
            const jlt_type *alias = solve(rt, rt->types.aliases.items[a], member(type, i));
            const jlt_type *held = alias ? jlt_alias_try_expand(rt, alias) : NULL;
            if (!held || alias == last || !jlt_type_is_sub(rt, held, type))
                continue;
            jlt_type_vector *list = jlt_type_is_sub(rt, type, held) ? &whole : &partial;
            JLT_PUSH(rt, *list, last = alias);
        }
    }
    if (whole.count == 1 || type->kind != JLT_TYPE_UNION)
        return whole.count == 1 ? whole.items[0] : NULL;
    if (whole.count + partial.count > 1)
        jlt_runtime_refuse(rt, NULL, "printing %s, which Julia names by several aliases",
                           jlt_type_name(rt, type));
    return partial.count ? partial.items[0] : NULL;
}
